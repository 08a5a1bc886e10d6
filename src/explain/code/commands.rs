//! Recording a frame: the barriers, the passes and any resolve command.

use std::collections::{BTreeMap, BTreeSet};

use ash::vk::{self, Handle};
use glam::Vec3;
use heck::{ToShoutySnakeCase, ToSnakeCase};

use super::writer::Body;
use crate::explain::pass_chain;
use crate::explain::pipelines::{SurfacePipeline, source};
use crate::explain::reflect::{c_name, chained, reflect_struct};
use crate::explain::value::listed;
use crate::features::sample_locations;
use crate::gpu::{Chain, Region, Use, attachment_info, rendering_info};
use crate::mode::RateVia;
use crate::plan::{Access, AttachmentPlan, Drawing, DriverResolve, PassPlan, Plan, Role};
use crate::render::describe_rate_tiles;

const TRANSITION: &str = "\
typedef struct { VkPipelineStageFlags2 stages; VkAccessFlags2 access; VkImageLayout layout; } Use;

// Waits for one use of an image before the next. Unless it `keeps` them, the contents are given up.
static void transition(VkCommandBuffer commands, const Image *image, Use last, Use next, int keeps, const void *chain) {
    VkImageMemoryBarrier2 barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, chain, last.stages, last.access, next.stages, next.access,
        keeps ? last.layout : VK_IMAGE_LAYOUT_UNDEFINED, next.layout, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED,
        image->image, {image->aspects, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS},
    };
    VkDependencyInfo dependency = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, NULL, 0, 0, NULL, 0, NULL, 1, &barrier};
    vkCmdPipelineBarrier2(commands, &dependency);
}
";

pub fn functions(plan: &Plan, pipelines: &[SurfacePipeline]) -> Vec<String> {
    let drawing = &plan.picture;
    let surfaces = listed(BTreeSet::from_iter(pipelines.iter().map(surfaces)));
    let mut parts = vec![
        TRANSITION.to_owned(),
        format!(
            "// Binds descriptor sets and vertices, and draws the meshes of one kind.\n\
             typedef enum {{ {surfaces} }} Surfaces;\n\
             typedef void (*Draw)(VkCommandBuffer commands, Surfaces surfaces);\n"
        ),
    ];
    let loader = "#define DEVICE_FUNCTION(name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))\n";
    parts.extend(binds_rate_image(drawing).then(|| loader.to_owned()));
    parts.extend(upload_rate_tiles(drawing));
    let names: &[&str] = if drawing.patterns.len() > 1 { &["even_frame", "odd_frame"] } else { &["frame"] };
    let device = if binds_rate_image(drawing) { "VkDevice device, " } else { "" };
    for (phase, name) in names.iter().enumerate() {
        // Each image's first barrier must wait for its last use in the frame before.
        let earlier = Frame::record(plan, pipelines, phase, BTreeMap::new()).uses;
        let signature = format!(
            "void record_{name}({device}VkCommandBuffer commands, const Images *images, const Pipelines *pipelines, Draw draw)"
        );
        parts.push(Frame::record(plan, pipelines, phase, earlier).body.finish("", &signature));
    }
    parts
}

fn surfaces(pipeline: &SurfacePipeline) -> String {
    format!("SURFACES_{}", pipeline.surfaces.to_shouty_snake_case())
}

fn member(role: Role) -> String {
    format!("images->{}", <&str>::from(role).to_snake_case())
}

fn binds_rate_image(drawing: &Drawing) -> bool {
    drawing.driver().rates == Some(RateVia::Image) && describe_rate_tiles(drawing).is_some()
}

fn is_layered(drawing: &Drawing, role: Role) -> bool {
    drawing.image(role).is_some_and(|image| image.layers > 1)
}

/// Declares a use, and returns its variable.
fn declare_use(body: &mut Body, usage: Use) -> String {
    let (name, (stages, access, layout)) = (format!("as_{usage:?}").to_snake_case(), usage.scope());
    body.line(format!("const Use {name} = {{\n{},\n{},\n{},\n}};", c_name(stages), c_name(access), c_name(layout)));
    name
}

fn upload_rate_tiles(drawing: &Drawing) -> Option<String> {
    let (mut body, size) = (Body::default(), describe_rate_tiles(drawing)?.size);
    let (usage, contents) = match drawing.driver().rates {
        Some(RateVia::Density) => (
            Use::DensityMap,
            "Each tile is two bytes: 255 over its fragments' width, and over their height. The host reads the map\n\
             while a frame is recorded, so these commands must have finished by then.",
        ),
        Some(RateVia::Image) => (Use::ShadingRate, "Each tile is one byte: an index into the pipeline's palette."),
        via => (
            if via.is_some() { Use::ShadingRate } else { Use::Read },
            "Each tile is one byte: log2(width) << 2 | log2(height).",
        ),
    };
    let (copied, read) = (declare_use(&mut body, Use::TransferTarget), declare_use(&mut body, usage));
    body.line(format!(
        "transition(commands, &images->rate_tiles, {read}, {copied}, 0, NULL);
        const VkBufferImageCopy copy = {{0, 0, 0, {{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}}, {{0, 0, 0}}, {{{}, {}, 1}}}};
        vkCmdCopyBufferToImage(commands, tiles, images->rate_tiles.image, {copied}.layout, 1, &copy);
        transition(commands, &images->rate_tiles, {copied}, {read}, 1, NULL);",
        size.x, size.y
    ));
    let comment = format!("Call it before the first frame, and whenever the rates change.\n{contents}");
    Some(
        body.finish(&comment, "void upload_rate_tiles(VkCommandBuffer commands, const Images *images, VkBuffer tiles)"),
    )
}

struct Frame<'a> {
    drawing: &'a Drawing,
    phase: usize,
    body: Body,
    /// Each image's last use.
    uses: BTreeMap<Role, Use>,
    /// The images that hold something from this frame.
    written: BTreeSet<Role>,
    /// The variables of the uses that have been declared.
    declared: Vec<(Use, String)>,
    /// What barriers of the depth image chain once it has been drawn to.
    depth_chain: String,
}

impl<'a> Frame<'a> {
    fn record(plan: &'a Plan, pipelines: &[SurfacePipeline], phase: usize, uses: BTreeMap<Role, Use>) -> Self {
        let drawing = &plan.picture;
        let (body, written, declared, depth_chain) = (Body::default(), BTreeSet::new(), Vec::new(), "NULL".to_owned());
        let mut frame = Self { drawing, phase, body, uses, written, declared, depth_chain };
        for image in drawing.images.iter().filter(|image| image.access == Access::Storage) {
            frame.transition(image.role, Use::Storage);
        }
        drawing.passes(Vec3::ZERO).iter().for_each(|pass| frame.pass(pass, pipelines));
        if drawing.driver().resolve == Some(DriverResolve::Command) {
            frame.resolve();
        }
        frame.body.line("");
        for image in drawing.images.iter().filter(|image| image.access == Access::Attached) {
            let is_sampled = drawing.describe(image).usage.contains(vk::ImageUsageFlags::SAMPLED);
            if is_sampled && frame.uses.get(&image.role) != Some(&Use::TransferSource) {
                frame.transition(image.role, Use::Read);
            }
        }
        let lighting =
            drawing.deferred().map(|which| format!("lighting, per sample at {which}: shaders/lighting/deferred.frag"));
        let filters = plan.filters.passes().into_iter().map(|(name, shader)| format!("{name}: {}", source(shader)));
        frame.body.line("// From here shaders take over. In samplescope's source they are:");
        lighting.into_iter().chain(filters).for_each(|step| frame.body.line(format!("//   {step}")));
        frame
    }

    fn use_variable(&mut self, usage: Use) -> String {
        match self.declared.iter().find(|(declared, _)| *declared == usage) {
            Some((_, name)) => name.clone(),
            None => self.declared.push_mut((usage, declare_use(&mut self.body, usage))).1.clone(),
        }
    }

    fn transition(&mut self, role: Role, next: Use) {
        let last = self.uses.insert(role, next).unwrap_or(next);
        let (last, next, keeps) = (self.use_variable(last), self.use_variable(next), !self.written.insert(role));
        let chain = if role == Role::Depth { &self.depth_chain } else { "NULL" };
        self.body.line(format!(
            "transition(commands, &{}, {last}, {next}, {}, {chain});",
            member(role),
            u8::from(keeps)
        ));
    }

    fn pass(&mut self, pass: &PassPlan, pipelines: &[SurfacePipeline]) {
        let (drawing, size, layers) = (self.drawing, self.drawing.size, self.drawing.layers());
        let colors = pass.colors.iter().map(|color| (color, Use::ColorAttachment));
        let attached =
            Vec::from_iter(colors.chain(pass.depth_stencil.iter().map(|depth| (depth, Use::DepthAttachment))));
        if pass.colors.iter().all(|color| color.role != Role::Ids) && self.written.contains(&Role::Ids) {
            self.transition(Role::Ids, Use::Read);
        }
        for &(attachment, usage) in &attached {
            self.transition(attachment.role, usage);
            attachment.resolve.and_then(|(_, into)| into).inspect(|&into| self.transition(into, usage));
        }
        self.body.line("");
        if layers > 1 {
            self.body.line(format!(
                "// The vertex shader shifts the geometry so that the pixels' centres fall on this layer's sample.
                for (uint32_t layer = 0; layer < {layers}; layer++) {{"
            ));
            for &(attachment, usage) in attached.iter().filter(|(attachment, _)| !is_layered(drawing, attachment.role))
            {
                self.transition(attachment.role, usage);
            }
        }
        let mut infos = Vec::from_iter(attached.iter().map(|&(attachment, usage)| self.attachment(attachment, usage)));
        let depth = drawing.attached(Role::Depth).and_then(|image| Some((infos.pop()?, image.format.vk())));
        let tiles = vk::ImageView::from_raw(self.body.handle("images->rate_tiles.views[0]".to_owned()));
        let chain = pass_chain(drawing, tiles);
        let info =
            rendering_info(Region::whole(size), &infos, depth.as_ref().map(|(info, format)| (info, *format)), &chain);
        // SAFETY: all that it points to is still alive.
        let info = self.body.declare(&unsafe { reflect_struct(&info) });
        if binds_rate_image(drawing) {
            self.body.line(
                "DEVICE_FUNCTION(vkCmdBindShadingRateImageNV)(commands, images->rate_tiles.views[0], VK_IMAGE_LAYOUT_SHADING_RATE_OPTIMAL_NV);",
            );
        }
        self.body.line(format!("vkCmdBeginRendering(commands, &{info});\n{{"));
        self.draws(pass, pipelines);
        self.body.line("}\nvkCmdEndRendering(commands);");
        if layers > 1 {
            let adds_up = drawing.average.is_some() && drawing.deferred().is_none();
            self.body.line(if adds_up { "// shaders/emulate/accumulate.comp adds the layer up here.\n}" } else { "}" });
        }
        self.remember_pattern();
    }

    fn attachment(&mut self, plan: &AttachmentPlan, usage: Use) -> vk::RenderingAttachmentInfo<'static> {
        let mut view = |role: Role| {
            let layer = if is_layered(self.drawing, role) { "layer" } else { "0" };
            vk::ImageView::from_raw(self.body.handle(format!("{}.views[{layer}]", member(role))))
        };
        let resolve = plan.resolve.map(|(mode, into)| (mode, into.map(&mut view).unwrap_or_default()));
        attachment_info(view(plan.role), usage, plan.load, plan.store, resolve)
    }

    fn draws(&mut self, pass: &PassPlan, pipelines: &[SurfacePipeline]) {
        let [width, height] = self.drawing.size.to_array();
        self.body.line(format!(
            "const VkViewport viewport = {{0, 0, {width}, {height}, 0, 1}};
            vkCmdSetViewport(commands, 0, 1, &viewport);
            vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
            vkCmdSetFrontFace(commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);"
        ));
        let strips = Vec::from_iter(self.drawing.viewports(Region::whole(self.drawing.size)));
        let rects =
            strips.iter().map(|(_, strip)| format!("{{{{{}, 0}}, {{{}, {height}}}}}", strip.origin.x, strip.size.x));
        self.body.line(format!("const VkRect2D scissors[] = {{{}}};", listed(rects)));
        for (&stage, &(viewport, _)) in
            pass.stages.iter().flat_map(|stage| strips.iter().map(move |strip| (stage, strip)))
        {
            self.body.line(format!("vkCmdSetScissor(commands, 0, 1, &scissors[{viewport}]);"));
            let wanted = (stage, self.phase, viewport);
            for pipeline in pipelines
                .iter()
                .filter(|pipeline| (pipeline.key.stage, pipeline.key.phase, pipeline.key.viewport) == wanted)
            {
                self.body.line(format!(
                    "vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines->{});
                    draw(commands, {});",
                    pipeline.name,
                    surfaces(pipeline)
                ));
            }
        }
    }

    fn remember_pattern(&mut self) {
        let drawing = self.drawing;
        let is_read = drawing.attached(Role::Depth).is_some_and(|depth| depth.access == Access::Attached);
        if drawing.is_native() && drawing.has_depth() && drawing.has_custom_locations() && is_read {
            let mut chain = Chain::default();
            let locations = sample_locations::info(&mut chain, &drawing.patterns[self.phase]);
            chain.push(locations);
            self.body.line("// Compressed depth means nothing without the positions, so its barriers name them.");
            self.depth_chain = format!("&{}", self.body.declare(&chained(&chain)[0]));
        }
    }

    fn resolve(&mut self) {
        let [width, height] = self.drawing.size.to_array();
        self.transition(Role::Color, Use::TransferSource);
        self.transition(Role::Resolved, Use::TransferTarget);
        self.body.line(format!(
            "const VkImageSubresourceLayers layers = {{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}};
            const VkImageResolve region = {{layers, {{0, 0, 0}}, layers, {{0, 0, 0}}, {{{width}, {height}, 1}}}};
            vkCmdResolveImage(commands, images->color.image, as_transfer_source.layout, images->resolved.image, as_transfer_target.layout, 1, &region);"
        ));
    }
}
