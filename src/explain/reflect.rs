//! Reads the very structs that go to the driver, field by field.

use std::ffi::c_void;
use std::fmt::Debug;

use ash::vk::{self, Handle, TaggedStructure};
use heck::ToLowerCamelCase;

use super::value::{Struct, Value};
use crate::gpu::Chain;

/// A Vulkan type that can become a [`Value`].
pub(super) trait Reflect {
    /// What C calls it.
    const C_TYPE: &'static str;

    /// # Safety
    /// Every pointer in it must be valid, as for the Vulkan call that takes it.
    unsafe fn reflect(&self) -> Value;
}

/// # Safety
/// As for [`Reflect::reflect`].
pub(super) unsafe fn reflect_struct(raw: &impl Reflect) -> Struct {
    // SAFETY: the caller's promise.
    let Value::Struct(reflected) = (unsafe { raw.reflect() }) else { unreachable!("only structs are passed") };
    reflected
}

/// The structs of a chain, in the order in which they were added.
pub fn chained(chain: &Chain) -> Vec<Struct> {
    let pointee = |pointer: &Value| match pointer {
        Value::Pointer(_, values) if let [Value::Struct(link)] = &values[..] => Some(link.clone()),
        _ => None,
    };
    // SAFETY: a chain owns all that its structs point to.
    let first = pointee(&unsafe { next(chain.head()) });
    let mut links = Vec::from_iter(std::iter::successors(first, |link| pointee(link.get("pNext")?)));
    links.reverse();
    links
}

/// An enumerant or a mask as C spells it.
pub(super) fn c_name(named: impl Reflect + Named) -> String {
    // SAFETY: it holds no pointers.
    let Value::Names(names) = (unsafe { named.reflect() }) else { unreachable!("`Named` types have names") };
    if names.is_empty() { "0".to_owned() } else { Vec::from_iter(names.into_iter().map(|(_, full)| full)).join(" | ") }
}

/// An enumeration or a mask.
pub(super) trait Named {}

macro_rules! plain {
    ($($rust:ty, $c:literal, $value:expr;)*) => {$(
        impl Reflect for $rust {
            const C_TYPE: &'static str = $c;
            unsafe fn reflect(&self) -> Value { $value(*self) }
        }
    )*};
}

plain! {
    u32, "uint32_t", |number: u32| Value::Integer(number.into());
    i32, "int32_t", |number: i32| Value::Integer(number.into());
    f32, "float", Value::Float;
    vk::ImageView, "VkImageView", |view: vk::ImageView| Value::Handle(view.as_raw());
}

impl<T: Reflect, const N: usize> Reflect for [T; N] {
    const C_TYPE: &'static str = T::C_TYPE;

    unsafe fn reflect(&self) -> Value {
        // SAFETY: the caller's promise.
        Value::Array(self.iter().map(|item| unsafe { item.reflect() }).collect())
    }
}

/// ash's name for one enumerant or bit, and C's, which has the type's prefix and ends with the vendor's tag.
fn names(enumerant: impl Debug, prefix: &str, bit: &str, vendor: &str) -> (String, String) {
    let short = format!("{enumerant:?}");
    // ash adds this to a name that would begin with a digit.
    let name = short.strip_prefix("TYPE_").unwrap_or(&short);
    let tag = ["_KHR", "_EXT", "_NV", "_AMD"].into_iter().find(|tag| name.ends_with(tag)).unwrap_or_default();
    (short.clone(), format!("VK_{prefix}_{}{bit}{tag}{vendor}", &name[..name.len() - tag.len()]))
}

/// Those marked `unless_zero` are mostly of switched-off state, where naming the zero would only be noise.
macro_rules! enums {
    ($($name:ident $prefix:literal $($vendor:literal)? $(=> $quiet:ident)?;)*) => {$(
        impl Named for vk::$name {}
        impl Reflect for vk::$name {
            const C_TYPE: &'static str = concat!("Vk", stringify!($name));
            unsafe fn reflect(&self) -> Value {
                let is_shown = self.as_raw() != 0 || concat!($(stringify!($quiet))?).is_empty();
                Value::Names(Vec::from_iter(is_shown.then(|| names(self, $prefix, "", concat!($($vendor)?)))))
            }
        }
    )*};
}

enums! {
    StructureType "STRUCTURE_TYPE";
    Format "FORMAT" => unless_zero;
    ImageType "IMAGE_TYPE";
    ImageLayout "IMAGE_LAYOUT" => unless_zero;
    PrimitiveTopology "PRIMITIVE_TOPOLOGY";
    CompareOp "COMPARE_OP" => unless_zero;
    StencilOp "STENCIL_OP" => unless_zero;
    BlendFactor "BLEND_FACTOR" => unless_zero;
    DynamicState "DYNAMIC_STATE";
    AttachmentLoadOp "ATTACHMENT_LOAD_OP";
    AttachmentStoreOp "ATTACHMENT_STORE_OP";
    CoverageModulationModeNV "COVERAGE_MODULATION_MODE" "_NV";
    CoverageReductionModeNV "COVERAGE_REDUCTION_MODE" "_NV";
    FragmentShadingRateCombinerOpKHR "FRAGMENT_SHADING_RATE_COMBINER_OP" "_KHR";
    FragmentShadingRateTypeNV "FRAGMENT_SHADING_RATE_TYPE" "_NV";
    FragmentShadingRateNV "FRAGMENT_SHADING_RATE" "_NV";
    ShadingRatePaletteEntryNV "SHADING_RATE_PALETTE_ENTRY" "_NV";
}

macro_rules! masks {
    ($($name:ident $c:literal $prefix:literal;)*) => {$(
        impl Named for vk::$name {}
        impl Reflect for vk::$name {
            const C_TYPE: &'static str = $c;
            unsafe fn reflect(&self) -> Value {
                let bits = (0..8 * size_of::<Self>()).map(|bit| Self::from_raw(1 << bit)).filter(|&bit| self.contains(bit));
                Value::Names(bits.map(|bit| names(bit, $prefix, "_BIT", "")).collect())
            }
        }
    )*};
}

masks! {
    SampleCountFlags "VkSampleCountFlagBits" "SAMPLE_COUNT";
    ImageCreateFlags "VkImageCreateFlags" "IMAGE_CREATE";
    ImageUsageFlags "VkImageUsageFlags" "IMAGE_USAGE";
    ImageAspectFlags "VkImageAspectFlags" "IMAGE_ASPECT";
    PipelineCreateFlags "VkPipelineCreateFlags" "PIPELINE_CREATE";
    ColorComponentFlags "VkColorComponentFlags" "COLOR_COMPONENT";
    ResolveModeFlags "VkResolveModeFlagBits" "RESOLVE_MODE";
    PipelineStageFlags2 "VkPipelineStageFlags2" "PIPELINE_STAGE_2";
    AccessFlags2 "VkAccessFlags2" "ACCESS_2";
}

/// # Safety
/// The pointer must be null or lead to `count` valid values.
unsafe fn pointer<T: Reflect>(first: *const T, count: u32) -> Value {
    let indices = 0..if first.is_null() { 0 } else { count as usize };
    // SAFETY: the caller's promise.
    Value::Pointer(T::C_TYPE, indices.map(|index| unsafe { (*first.add(index)).reflect() }).collect())
}

/// The member of the union that the attachment's layout calls for, if it is cleared.
fn clear_value(attachment: &vk::RenderingAttachmentInfo) -> Value {
    // SAFETY: every member is plain numbers.
    let (color, depth) = unsafe { (attachment.clear_value.color.float32, attachment.clear_value.depth_stencil.depth) };
    let member = match attachment.image_layout {
        vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL => ("color.float32", Value::Array(color.map(Value::Float).into())),
        _ => ("depthStencil.depth", Value::Float(depth)),
    };
    let fields = (attachment.load_op == vk::AttachmentLoadOp::CLEAR).then(|| (member.0.to_owned(), member.1));
    Value::Struct(Struct { name: "VkClearValue", fields: fields.into_iter().collect() })
}

/// A field is read by its type, unless it is marked: `bool`, `next` for a chain, `one` or `[count]` for a pointer,
/// `clear` for a clear value, or a parameter's name.
#[rustfmt::skip]
macro_rules! field {
    ($raw:ident, $field:ident) => { $raw.$field.reflect() };
    ($raw:ident, $field:ident, bool) => { Value::Bool($raw.$field != 0) };
    ($raw:ident, $field:ident, next) => { next($raw.$field) };
    ($raw:ident, $field:ident, one) => { pointer($raw.$field, 1) };
    ($raw:ident, $field:ident, [$count:ident]) => { pointer($raw.$field, $raw.$count) };
    ($raw:ident, $field:ident, clear) => { clear_value($raw) };
    ($raw:ident, $field:ident, $parameter:literal) => { Value::Parameter($parameter) };
}

/// Only the fields that are ever set need be listed. A debug build panics if another one is.
macro_rules! structs {
    ($($name:ident { $($field:ident $(: $kind:tt)?),* })*) => {$(
        impl Reflect for rust_type!($name) {
            const C_TYPE: &'static str = concat!("Vk", stringify!($name));
            unsafe fn reflect(&self) -> Value {
                #[allow(clippy::needless_update, reason = "some have every field listed")]
                let listed = Self { $($field: self.$field,)* ..Default::default() };
                debug_assert_eq!(format!("{listed:?}"), format!("{self:?}"), "a field is set but not listed");
                let raw = self;
                // SAFETY: the caller's promise.
                #[allow(unused_unsafe, reason = "some hold only flags")]
                let fields = unsafe { vec![$((stringify!($field).to_lower_camel_case(), field!(raw, $field $(, $kind)?))),*] };
                Value::Struct(Struct { name: Self::C_TYPE, fields })
            }
        }
    )*};
}

/// Structs that begin with `sType` and `pNext`.
macro_rules! tagged {
    ($($name:ident { $($fields:tt)* })*) => {
        macro_rules! rust_type { ($tagged:ident) => { vk::$tagged<'_> }; }
        structs! { $($name { s_type, p_next: next, $($fields)* })* }

        /// # Safety
        /// The pointer must be null or a valid `pNext`.
        unsafe fn next(link: *const c_void) -> Value {
            // SAFETY: the caller's promise, and each struct is what its `sType` says.
            unsafe {
                match link.cast::<vk::BaseInStructure>().as_ref().map(|link| link.s_type) {
                    None => Value::Pointer("void", Vec::new()),
                    $(Some(vk::$name::STRUCTURE_TYPE) => pointer(link.cast::<vk::$name>(), 1),)*
                    Some(other) => unreachable!("{other:?} is not in the table"),
                }
            }
        }
    };
}

mod untagged {
    use super::*;

    macro_rules! rust_type {
        (ShadingRatePaletteNV) => { vk::ShadingRatePaletteNV<'_> };
        ($name:ident) => { vk::$name };
    }

    structs! {
        Offset2D { x, y }
        Extent2D { width, height }
        Extent3D { width, height, depth }
        Rect2D { offset, extent }
        SampleLocationEXT { x, y }
        PhysicalDeviceFeatures { independent_blend: bool, sample_rate_shading: bool, alpha_to_one: bool }
        StencilOpState { pass_op, compare_op, compare_mask, write_mask }
        PipelineColorBlendAttachmentState {
            blend_enable: bool, src_color_blend_factor, dst_color_blend_factor, src_alpha_blend_factor,
            dst_alpha_blend_factor, color_write_mask
        }
        ShadingRatePaletteNV {
            shading_rate_palette_entry_count, p_shading_rate_palette_entries: [shading_rate_palette_entry_count]
        }
    }
}

tagged! {
    PhysicalDeviceVulkan13Features { synchronization2: bool, dynamic_rendering: bool }
    PhysicalDeviceCoverageReductionModeFeaturesNV { coverage_reduction_mode: bool }
    PhysicalDeviceFragmentShadingRateFeaturesKHR {
        pipeline_fragment_shading_rate: bool, primitive_fragment_shading_rate: bool,
        attachment_fragment_shading_rate: bool
    }
    PhysicalDeviceFragmentShadingRateEnumsFeaturesNV {
        fragment_shading_rate_enums: bool, supersample_fragment_shading_rates: bool
    }
    PhysicalDeviceShadingRateImageFeaturesNV { shading_rate_image: bool }
    PhysicalDeviceFragmentDensityMapFeaturesEXT {
        fragment_density_map: bool, fragment_density_map_non_subsampled_images: bool
    }
    PhysicalDeviceMultisampledRenderToSingleSampledFeaturesEXT { multisampled_render_to_single_sampled: bool }

    ImageCreateInfo { flags, image_type, format, extent, mip_levels, array_layers, samples, usage }

    GraphicsPipelineCreateInfo {
        flags, stage_count, p_stages: "stages", p_vertex_input_state: "vertex_input", p_input_assembly_state: one,
        p_viewport_state: one, p_rasterization_state: one, p_multisample_state: one, p_depth_stencil_state: one,
        p_color_blend_state: one, p_dynamic_state: one, layout: "layout"
    }
    PipelineRenderingCreateInfo {
        color_attachment_count, p_color_attachment_formats: [color_attachment_count], depth_attachment_format,
        stencil_attachment_format
    }
    PipelineInputAssemblyStateCreateInfo { topology }
    PipelineViewportStateCreateInfo { viewport_count, scissor_count }
    PipelineRasterizationStateCreateInfo { line_width }
    PipelineMultisampleStateCreateInfo {
        rasterization_samples, sample_shading_enable: bool, min_sample_shading, p_sample_mask: one,
        alpha_to_coverage_enable: bool, alpha_to_one_enable: bool
    }
    PipelineDepthStencilStateCreateInfo {
        depth_test_enable: bool, depth_write_enable: bool, depth_compare_op, stencil_test_enable: bool, front, back
    }
    PipelineColorBlendStateCreateInfo { attachment_count, p_attachments: [attachment_count] }
    PipelineDynamicStateCreateInfo { dynamic_state_count, p_dynamic_states: [dynamic_state_count] }
    SampleLocationsInfoEXT {
        sample_locations_per_pixel, sample_location_grid_size, sample_locations_count,
        p_sample_locations: [sample_locations_count]
    }
    PipelineSampleLocationsStateCreateInfoEXT { sample_locations_enable: bool, sample_locations_info }
    AttachmentSampleCountInfoAMD {
        color_attachment_count, p_color_attachment_samples: [color_attachment_count], depth_stencil_attachment_samples
    }
    PipelineCoverageReductionStateCreateInfoNV { coverage_reduction_mode }
    PipelineCoverageModulationStateCreateInfoNV {
        coverage_modulation_mode, coverage_modulation_table_enable: bool, coverage_modulation_table_count,
        p_coverage_modulation_table: [coverage_modulation_table_count]
    }
    PipelineCoverageToColorStateCreateInfoNV { coverage_to_color_enable: bool, coverage_to_color_location }
    PipelineFragmentShadingRateStateCreateInfoKHR { fragment_size, combiner_ops }
    PipelineFragmentShadingRateEnumStateCreateInfoNV { shading_rate_type, shading_rate, combiner_ops }
    PipelineViewportShadingRateImageStateCreateInfoNV {
        shading_rate_image_enable: bool, viewport_count, p_shading_rate_palettes: [viewport_count]
    }

    RenderingInfo {
        render_area, layer_count, color_attachment_count, p_color_attachments: [color_attachment_count],
        p_depth_attachment: one, p_stencil_attachment: one
    }
    RenderingAttachmentInfo {
        image_view, image_layout, resolve_mode, resolve_image_view, resolve_image_layout, load_op, store_op,
        clear_value: clear
    }
    MultisampledRenderToSingleSampledInfoEXT { multisampled_render_to_single_sampled_enable: bool, rasterization_samples }
    RenderingFragmentShadingRateAttachmentInfoKHR { image_view, image_layout, shading_rate_attachment_texel_size }
    RenderingFragmentDensityMapAttachmentInfoEXT { image_view, image_layout }
}
