//! Puts `faulty_loader.c` between the program and Vulkan.

use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::common::binary;

pub struct FaultyLoader {
    /// The value of `LD_LIBRARY_PATH` that selects it.
    pub path: String,
    pub folder: TempDir,
}

impl FaultyLoader {
    pub fn build() -> Self {
        // SAFETY: loading the system's Vulkan library runs only its own initialisers.
        let _loaded = unsafe { ash::Entry::load() }.unwrap();
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let real = maps.split_whitespace().find(|word| word.contains("/libvulkan.so")).unwrap();
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("loader.c"), include_str!("faulty_loader.c")).unwrap();
        let mut compiler = Command::new("cc");
        compiler.args(["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "loader.c", "-o", "libvulkan.so.1"]);
        assert!(compiler.arg(format!("-DREAL_LOADER={real:?}")).current_dir(&folder).status().unwrap().success());
        let others = std::env::var("LD_LIBRARY_PATH").unwrap_or_default();
        Self { path: format!("{}:{others}", folder.path().display()), folder }
    }
}

#[test]
fn every_vulkan_error_names_what_was_being_done() {
    let loader = FaultyLoader::build();
    let calls = "EnumerateInstanceExtensionProperties EnumerateInstanceLayerProperties CreateInstance \
        EnumerateDeviceExtensionProperties CreateDevice CreatePipelineCache CreateSampler CreateCommandPool CreateFence \
        CreateQueryPool ResetCommandPool AllocateCommandBuffers BeginCommandBuffer EndCommandBuffer ResetFences \
        QueueSubmit2 CreateBuffer BindBufferMemory AllocateMemory MapMemory CreateImage BindImageMemory CreateImageView \
        CreateShaderModule CreateDescriptorSetLayout CreatePipelineLayout CreateDescriptorPool AllocateDescriptorSets \
        ResetDescriptorPool CreateGraphicsPipelines CreateComputePipelines";
    for call in calls.split_whitespace() {
        let mut command = binary();
        command.args(["render", "foliage", "--size", "8x8", "-o"]).arg(loader.folder.path().join("picture.png"));
        command.env("LD_LIBRARY_PATH", &loader.path).env("FAIL", format!("vk{call}")).stdout(Stdio::null());
        let output = command.output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        let error = errors.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or_default();
        let names_it = ["cannot ", "the driver cannot ", "the device failed while ", "no usable Vulkan driver"];
        assert!(
            output.status.code() == Some(1) && names_it.iter().any(|start| error.starts_with(start)),
            "{call}: {errors}"
        );
    }
}
