//! Shader compilation, descriptors, and the pipeline state that is the same in every example.

use anyhow::Result;
use ash::{Device, vk, vk::ImageUsageFlags as Usage, vk::ShaderStageFlags as Stage};
use shaderc::{CompileOptions, Compiler, EnvVersion, ShaderKind, TargetEnv};

use super::{AREA, Gpu, Image, SIZE};

/// Shaders as a file's name, whose ending gives the stage, and its GLSL; their macros; and the images at bindings 0, 1
/// and so on. An image with storage usage is bound in the general layout, and any other for sampling, read-only.
pub struct Program<'a> {
    pub shaders: &'a [(&'a str, &'a str)],
    pub defines: &'a [(&'a str, u32)],
    pub images: &'a [&'a Image],
}

pub struct Pipeline(vk::PipelineBindPoint, vk::Pipeline, vk::PipelineLayout, vk::DescriptorSet);

impl Gpu<'_> {
    /// Completes `info` for a list of triangles that has no vertex buffer and is not culled.
    pub fn graphics_pipeline(&self, program: Program, info: vk::GraphicsPipelineCreateInfo) -> Result<Pipeline> {
        let (stages, (layout, set)) = (self.compile(&program)?, self.descriptors(program.images)?);
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let list = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports = [vk::Viewport::default().width(SIZE as f32).height(SIZE as f32).max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&[AREA]);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let info = info.stages(&stages).layout(layout).vertex_input_state(&input).input_assembly_state(&list);
        let info = info.viewport_state(&viewport).rasterization_state(&raster);
        let made = unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        let raw = self.own(made.map_err(|(_, error)| error)?[0], Device::destroy_pipeline);
        Ok(Pipeline(vk::PipelineBindPoint::GRAPHICS, raw, layout, set))
    }

    pub fn compute_pipeline(&self, program: Program) -> Result<Pipeline> {
        let (layout, set) = self.descriptors(program.images)?;
        let info = vk::ComputePipelineCreateInfo::default().stage(self.compile(&program)?[0]).layout(layout);
        let made = unsafe { self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        let raw = self.own(made.map_err(|(_, error)| error)?[0], Device::destroy_pipeline);
        Ok(Pipeline(vk::PipelineBindPoint::COMPUTE, raw, layout, set))
    }

    /// Binds a pipeline and its images.
    pub fn bind(&self, commands: vk::CommandBuffer, &Pipeline(point, raw, layout, set): &Pipeline) {
        unsafe { self.device.cmd_bind_pipeline(commands, point, raw) };
        unsafe { self.device.cmd_bind_descriptor_sets(commands, point, layout, 0, &[set], &[]) };
    }

    /// It does not optimise, since NVIDIA's compiler can crash on the output of spirv-opt.
    fn compile(&self, program: &Program) -> Result<Vec<vk::PipelineShaderStageCreateInfo<'static>>> {
        let (device, mut options) = (&self.device, CompileOptions::new()?);
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
        for (name, value) in program.defines.iter().chain(&[("SIZE", SIZE)]) {
            options.add_macro_definition(name, Some(&value.to_string()));
        }
        let compile = |&(name, source): &(&str, &str)| {
            let (kind, stage) = match name.rsplit('.').next() {
                Some("vert") => (ShaderKind::Vertex, Stage::VERTEX),
                Some("frag") => (ShaderKind::Fragment, Stage::FRAGMENT),
                _ => (ShaderKind::Compute, Stage::COMPUTE),
            };
            let spirv = Compiler::new()?.compile_into_spirv(source, kind, name, "main", Some(&options))?;
            let info = vk::ShaderModuleCreateInfo::default().code(spirv.as_binary());
            let module = self.own(unsafe { device.create_shader_module(&info, None) }?, Device::destroy_shader_module);
            Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
        };
        program.shaders.iter().map(compile).collect()
    }

    fn descriptors(&self, images: &[&Image]) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
        let device = &self.device;
        let storage = (vk::DescriptorType::STORAGE_IMAGE, vk::ImageLayout::GENERAL);
        let sampled = (vk::DescriptorType::SAMPLED_IMAGE, vk::ImageLayout::READ_ONLY_OPTIMAL);
        let kind = |image: &Image| if image.info.usage.contains(Usage::STORAGE) { storage } else { sampled };
        let one = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(Stage::ALL);
        let bindings = Vec::from_iter((0..).zip(images).map(|(i, it)| one.binding(i).descriptor_type(kind(it).0)));
        let sizes = [storage, sampled].map(|(ty, _)| vk::DescriptorPoolSize { ty, descriptor_count: 8 });
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layout = device.create_descriptor_set_layout(&info, None)?;
            let layouts = [self.own(layout, Device::destroy_descriptor_set_layout)];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = self.own(device.create_descriptor_pool(&info, None)?, Device::destroy_descriptor_pool);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];
            for (at, image) in (0..).zip(images) {
                let info = [vk::DescriptorImageInfo::default().image_view(image.view).image_layout(kind(image).1)];
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(at).image_info(&info);
                device.update_descriptor_sets(&[write.descriptor_type(kind(image).0)], &[]);
            }
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
            Ok((self.own(device.create_pipeline_layout(&info, None)?, Device::destroy_pipeline_layout), set))
        }
    }
}
