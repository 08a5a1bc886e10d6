//! Creating a drawing's images and pipelines.

use ash::vk;
use heck::ToSnakeCase;

use super::writer::Body;
use crate::explain::pipelines::SurfacePipeline;
use crate::explain::reflect::{c_name, reflect_struct};
use crate::explain::value::listed;
use crate::gpu::{ImageDesc, aspects};
use crate::plan::Drawing;
use crate::render::{describe_pipeline, describe_rate_tiles};

const CREATE_IMAGE: &str = "\
// Allocates and binds an image's memory. A transient attachment can have lazily allocated memory, if there is any.
typedef VkResult (*BindMemory)(VkDevice device, VkImage image);

static VkResult create_image(VkDevice device, BindMemory bind, const VkImageCreateInfo *info,
                             VkImageAspectFlags aspects, Image *made) {
    VkResult result = vkCreateImage(device, info, NULL, &made->image);
    if (result == VK_SUCCESS) result = bind(device, made->image);
    ZEROED(VkImageViewCreateInfo, view);
    view.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO;
    view.image = made->image;
    view.viewType = VK_IMAGE_VIEW_TYPE_2D;
    view.format = info->format;
    view.subresourceRange.aspectMask = made->aspects = aspects;
    view.subresourceRange.levelCount = view.subresourceRange.layerCount = 1;
    for (uint32_t layer = 0; result == VK_SUCCESS && layer < info->arrayLayers; layer++) {
        view.subresourceRange.baseArrayLayer = layer;
        result = vkCreateImageView(device, &view, NULL, &made->views[layer]);
    }
    return result;
}
";

/// Each image, with its member's name in `Images`.
pub fn image_descs(drawing: &Drawing) -> Vec<(String, ImageDesc)> {
    let descs = drawing.images.iter().map(|image| drawing.describe(image)).chain(describe_rate_tiles(drawing));
    descs.map(|desc| (desc.name.to_snake_case(), desc)).collect()
}

pub fn images(drawing: &Drawing) -> String {
    let (mut body, images) = (Body::default(), image_descs(drawing));
    body.line("VkResult result = VK_SUCCESS;");
    for (name, desc) in &images {
        body.line("");
        // SAFETY: it holds no pointers.
        let info = body.declare_as(&unsafe { reflect_struct(&desc.create_info()) }, name);
        let aspects = c_name(aspects(desc.format));
        body.line(format!(
            "if (result == VK_SUCCESS) result = create_image(device, bind, &{info}, {aspects}, &images->{name});"
        ));
    }
    body.line("return result;");
    let layers = images.iter().filter_map(|(_, desc)| desc.layers).max().unwrap_or(1);
    let members = listed(images.iter().map(|(name, _)| name));
    format!(
        "typedef struct {{ VkImage image; VkImageAspectFlags aspects; VkImageView views[{layers}]; }} Image;\n\
         typedef struct {{ Image {members}; }} Images;\n\n{CREATE_IMAGE}\n{}",
        body.finish("", "VkResult create_images(VkDevice device, BindMemory bind, Images *images)")
    )
}

pub fn pipelines(drawing: &Drawing, pipelines: &[SurfacePipeline]) -> Vec<String> {
    let function = |pipeline: &SurfacePipeline| {
        let (mut body, desc) = (Body::default(), describe_pipeline(drawing, pipeline.key));
        let stages = vec![Default::default(); 1 + usize::from(desc.fragment.is_some())];
        // SAFETY: all that the struct points to lives for the length of the closure.
        let info = desc.with_create_info(&stages, vk::PipelineLayout::null(), |info| unsafe { reflect_struct(info) });
        let info = body.declare(&info);
        body.line(format!(
            "return vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &{info}, NULL, &pipelines->{});",
            pipeline.name
        ));
        let shaders = if stages.len() == 1 { "the vertex shader alone" } else { "the vertex and the fragment shader" };
        let signature = format!(
            "VkResult create_{}_pipeline(\n    VkDevice device, VkPipelineLayout layout, const VkPipelineShaderStageCreateInfo *stages,\n    \
             const VkPipelineVertexInputStateCreateInfo *vertex_input, Pipelines *pipelines)",
            pipeline.name
        );
        body.finish(&format!("{}. The stages are {shaders}.", pipeline.title), &signature)
    };
    let members = listed(pipelines.iter().map(|pipeline| &pipeline.name));
    [format!("typedef struct {{ VkPipeline {members}; }} Pipelines;\n")]
        .into_iter()
        .chain(pipelines.iter().map(function))
        .collect()
}
