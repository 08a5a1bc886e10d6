//! Pipelines, described by plain values with every multisample setting in view.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;

use super::image::aspects;
use super::{Chain, Device, Layout, NamedConstants, Spirv};

/// How a fragment's output meets what an attachment holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// Overwrites it.
    Replace,
    /// Overwrites all but its alpha.
    ReplaceColor,
    /// Leaves it alone.
    Keep,
    /// Adds to it.
    Add,
    /// Lays premultiplied colour over it.
    Over,
    /// Like `Over`, but the attachment's alpha becomes the share of the old colour that still shows.
    Attenuate,
}

/// A colour attachment as a pipeline sees it.
#[derive(Clone, Copy, Debug)]
pub struct ColorTarget {
    /// Its format.
    pub format: vk::Format,
    /// How it is written.
    pub blend: Blend,
}

/// The depth test.
#[derive(Clone, Copy, Debug)]
pub struct DepthTest {
    /// When a sample passes.
    pub compare: vk::CompareOp,
    /// Whether passing stores its depth.
    pub write: bool,
}

/// One interleaved vertex buffer.
#[derive(Clone, Copy, Debug)]
pub struct VertexLayout {
    /// Bytes from one vertex to the next.
    pub stride: u32,
    /// The format and offset at each location.
    pub attributes: &'static [(vk::Format, u32)],
}

/// `VkPipelineMultisampleStateCreateInfo`.
#[derive(Debug)]
pub struct Multisample {
    /// `rasterizationSamples`.
    pub samples: u32,
    /// `minSampleShading`, if sample shading is on.
    pub min_shading: Option<f32>,
    /// `pSampleMask`.
    pub mask: u32,
    /// `alphaToCoverageEnable`.
    pub alpha_to_coverage: bool,
    /// `alphaToOneEnable`.
    pub alpha_to_one: bool,
    /// Its `pNext`.
    pub chain: Chain,
}

/// A graphics pipeline for triangle lists. Viewport, scissor, culling and winding are always dynamic.
#[derive(Debug)]
pub struct Graphics {
    /// For debuggers and messages.
    pub name: String,
    /// The vertex shader.
    pub vertex: Spirv,
    /// The fragment shader.
    pub fragment: Option<Spirv>,
    /// Specialisation constants for both.
    pub constants: NamedConstants,
    /// `None` if the vertex shader fetches its own data.
    pub vertex_layout: Option<VertexLayout>,
    /// The colour attachments.
    pub colors: Vec<ColorTarget>,
    /// The depth or stencil attachment's format, or `UNDEFINED`.
    pub depth_stencil_format: vk::Format,
    /// The depth test, if on.
    pub depth: Option<DepthTest>,
    /// The stencil test for both faces, if on.
    pub stencil: Option<vk::StencilOpState>,
    /// The multisample state.
    pub multisample: Multisample,
    /// Create flags.
    pub flags: vk::PipelineCreateFlags,
    /// Further dynamic states.
    pub dynamic: Vec<vk::DynamicState>,
    /// The `pNext` of `VkGraphicsPipelineCreateInfo`.
    pub chain: Chain,
    /// The `pNext` of the viewport state.
    pub viewport_chain: Chain,
}

impl Graphics {
    /// One sample, no attachments and nothing switched on.
    pub fn new(name: impl Into<String>, vertex: Spirv, fragment: Option<Spirv>) -> Self {
        Self {
            name: name.into(),
            vertex,
            fragment,
            constants: Vec::new(),
            vertex_layout: None,
            colors: Vec::new(),
            depth_stencil_format: vk::Format::UNDEFINED,
            depth: None,
            stencil: None,
            multisample: Multisample {
                samples: 1,
                min_shading: None,
                mask: !0,
                alpha_to_coverage: false,
                alpha_to_one: false,
                chain: Chain::default(),
            },
            flags: vk::PipelineCreateFlags::empty(),
            dynamic: Vec::new(),
            chain: Chain::default(),
            viewport_chain: Chain::default(),
        }
    }
}

/// A built pipeline. Clones share it.
#[derive(Clone)]
pub struct Pipeline(pub(super) Arc<PipelineInner>);

pub(super) struct PipelineInner {
    device: Arc<Device>,
    pub raw: vk::Pipeline,
    pub bind_point: vk::PipelineBindPoint,
    pub layout: Arc<Layout>,
}

impl Pipeline {
    /// Builds a compute pipeline with the one descriptor set that its shader declares.
    pub fn compute(device: &Arc<Device>, shader: Spirv, constants: &NamedConstants) -> Result<Self> {
        let (layout, module) = (Layout::new(device, &[shader.slots])?, Module::new(device, shader, constants)?);
        let constants = module.constants();
        let stage = module.stage(vk::ShaderStageFlags::COMPUTE, &constants);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout.raw);
        // SAFETY: everything that `info` points to outlives the call.
        let built = unsafe { device.raw.create_compute_pipelines(device.pipeline_cache, &[info], None) };
        Self::own(device, shader.name, built, vk::PipelineBindPoint::COMPUTE, layout)
    }

    /// Builds a graphics pipeline for dynamic rendering.
    pub fn graphics(device: &Arc<Device>, layout: &Arc<Layout>, desc: &Graphics) -> Result<Self> {
        let module = |shader: Spirv| Module::new(device, shader, &desc.constants);
        let (vertex, fragment) = (module(desc.vertex)?, desc.fragment.map(module).transpose()?);
        let (vertex_constants, fragment) =
            (vertex.constants(), fragment.as_ref().map(|module| (module, module.constants())));
        let mut stages = vec![vertex.stage(vk::ShaderStageFlags::VERTEX, &vertex_constants)];
        stages
            .extend(fragment.iter().map(|(module, constants)| module.stage(vk::ShaderStageFlags::FRAGMENT, constants)));

        // SAFETY: everything that `info` points to outlives the call.
        let built = desc.with_create_info(&stages, layout.raw, |info| unsafe {
            device.raw.create_graphics_pipelines(device.pipeline_cache, &[*info], None)
        });
        Self::own(device, &desc.name, built, vk::PipelineBindPoint::GRAPHICS, layout.clone())
    }

    /// The layout that it was built with.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.0.layout
    }

    fn own(
        device: &Arc<Device>,
        name: &str,
        built: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
        bind_point: vk::PipelineBindPoint,
        layout: Arc<Layout>,
    ) -> Result<Self> {
        let built = built.map_err(|(_, error)| error);
        let raw = built.with_context(|| format!("the driver cannot build the pipeline {name}"))?[0];
        device.name(raw, name);
        Ok(Self(Arc::new(PipelineInner { device: device.clone(), raw, bind_point, layout })))
    }
}

impl Drop for PipelineInner {
    fn drop(&mut self) {
        // SAFETY: pending commands hold a reference, so the GPU has finished with it.
        unsafe { self.device.raw.destroy_pipeline(self.raw, None) };
    }
}

impl Graphics {
    /// Lends the struct that creates it.
    pub fn with_create_info<T>(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
        with: impl FnOnce(&vk::GraphicsPipelineCreateInfo) -> T,
    ) -> T {
        let (buffers, attributes) = self.vertex_layout.map(VertexLayout::describe).unwrap_or_default();
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo { p_next: self.viewport_chain.head(), ..Default::default() }
            .viewport_count(1)
            .scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let (multisample, depth_stencil) = (self.multisample.state(), self.depth_stencil_state());
        let blends = Vec::from_iter(self.colors.iter().map(|target| target.blend.state()));
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        use vk::DynamicState as State;
        let states =
            [&[State::VIEWPORT, State::SCISSOR, State::CULL_MODE, State::FRONT_FACE], &self.dynamic[..]].concat();
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&states);

        let formats = Vec::from_iter(self.colors.iter().map(|target| target.format));
        let format_of = |aspect: vk::ImageAspectFlags| {
            Some(self.depth_stencil_format).filter(|&format| aspects(format).contains(aspect)).unwrap_or_default()
        };
        let rendering = vk::PipelineRenderingCreateInfo { p_next: self.chain.head(), ..Default::default() }
            .color_attachment_formats(&formats)
            .depth_attachment_format(format_of(vk::ImageAspectFlags::DEPTH))
            .stencil_attachment_format(format_of(vk::ImageAspectFlags::STENCIL));
        let info =
            vk::GraphicsPipelineCreateInfo { p_next: std::ptr::from_ref(&rendering).cast(), ..Default::default() }
                .flags(self.flags)
                .stages(stages)
                .vertex_input_state(&vertex_input)
                .input_assembly_state(&assembly)
                .viewport_state(&viewport)
                .rasterization_state(&raster)
                .multisample_state(&multisample)
                .depth_stencil_state(&depth_stencil)
                .color_blend_state(&blend)
                .dynamic_state(&dynamic)
                .layout(layout);
        with(&info)
    }

    fn depth_stencil_state(&self) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
        vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(self.depth.is_some())
            .depth_write_enable(self.depth.is_some_and(|depth| depth.write))
            .depth_compare_op(self.depth.map_or(vk::CompareOp::ALWAYS, |depth| depth.compare))
            .stencil_test_enable(self.stencil.is_some())
            .front(self.stencil.unwrap_or_default())
            .back(self.stencil.unwrap_or_default())
    }
}

impl Multisample {
    fn state(&self) -> vk::PipelineMultisampleStateCreateInfo<'_> {
        vk::PipelineMultisampleStateCreateInfo { p_next: self.chain.head(), ..Default::default() }
            .rasterization_samples(vk::SampleCountFlags::from_raw(self.samples))
            .sample_shading_enable(self.min_shading.is_some())
            .min_sample_shading(self.min_shading.unwrap_or(0.0))
            .sample_mask(std::slice::from_ref(&self.mask))
            .alpha_to_coverage_enable(self.alpha_to_coverage)
            .alpha_to_one_enable(self.alpha_to_one)
    }
}

impl VertexLayout {
    fn describe(self) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
        let attribute = |(location, &(format, offset)): (u32, &(vk::Format, u32))| {
            vk::VertexInputAttributeDescription { location, binding: 0, format, offset }
        };
        (
            vec![vk::VertexInputBindingDescription::default().stride(self.stride)],
            (0..).zip(self.attributes).map(attribute).collect(),
        )
    }
}

impl Blend {
    fn state(self) -> vk::PipelineColorBlendAttachmentState {
        use vk::BlendFactor as Factor;
        let write = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        let blend = |source_alpha: Factor, old: Factor| {
            let color = write.blend_enable(true).src_color_blend_factor(Factor::ONE).dst_color_blend_factor(old);
            color.src_alpha_blend_factor(source_alpha).dst_alpha_blend_factor(old)
        };
        match self {
            Self::Replace => write,
            Self::ReplaceColor => write.color_write_mask(!vk::ColorComponentFlags::A & vk::ColorComponentFlags::RGBA),
            Self::Keep => Default::default(),
            Self::Add => blend(Factor::ONE, Factor::ONE),
            Self::Over => blend(Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA),
            Self::Attenuate => blend(Factor::ZERO, Factor::ONE_MINUS_SRC_ALPHA),
        }
    }
}

/// A shader module, which is needed only while a pipeline is being built.
struct Module<'a> {
    device: &'a Device,
    raw: vk::ShaderModule,
    entries: Vec<vk::SpecializationMapEntry>,
    values: Vec<u32>,
}

impl<'a> Module<'a> {
    fn new(device: &'a Device, shader: Spirv, constants: &NamedConstants) -> Result<Self> {
        let entry = |(place, &(_, constant_id)): (u32, _)| vk::SpecializationMapEntry {
            constant_id,
            offset: 4 * place,
            size: 4,
        };
        let (entries, values) = ((0..).zip(shader.constants).map(entry).collect(), shader.values(constants)?);
        // Embedded bytes need not be aligned as words.
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(shader.code);
        // SAFETY: `words` outlives the call.
        let raw = unsafe { device.raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None) }
            .with_context(|| format!("the driver cannot load the shader {}", shader.name))?;
        Ok(Self { device, raw, entries, values })
    }

    fn constants(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.entries).data(bytemuck::cast_slice(&self.values))
    }

    fn stage(
        &self,
        stage: vk::ShaderStageFlags,
        constants: &'a vk::SpecializationInfo,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(stage)
            .module(self.raw)
            .name(c"main")
            .specialization_info(constants)
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: a pipeline does not depend on its modules once built.
        unsafe { self.device.raw.destroy_shader_module(self.raw, None) };
    }
}
