//! A drawing's rendering passes: what each draws, and how its attachments start and end.

use ash::vk::ResolveModeFlags;
use glam::{UVec2, Vec3};

use super::{Access, Drawing, DriverResolve, ImagePlan, Output, Role, Stage};
use crate::features::resolve;
use crate::filters::FAR;
use crate::gpu::{Load, Region};

/// One rendering pass.
#[derive(Clone, Debug)]
pub struct PassPlan {
    /// Its trips over the geometry.
    pub stages: &'static [Stage],
    /// The colour attachments, in the order of their locations.
    pub colors: Vec<AttachmentPlan>,
    /// The depth or stencil attachment.
    pub depth_stencil: Option<AttachmentPlan>,
}

/// One attachment of a pass.
#[derive(Clone, Copy, Debug)]
pub struct AttachmentPlan {
    /// Which image it is.
    pub role: Role,
    /// How it starts.
    pub load: Load,
    /// Whether its samples outlast the pass.
    pub store: bool,
    /// How it is resolved at the end, and into what. Rendering to single-sampled has a mode but no image.
    pub resolve: Option<(ResolveModeFlags, Option<Role>)>,
}

impl Drawing {
    /// Its passes, over a scene with this background.
    pub fn passes(&self, background: Vec3) -> Vec<PassPlan> {
        let passes: &[&[Stage]] = match () {
            // The IDs can be read only once their pass has ended.
            () if self.gathers_ids() => &[&[Stage::Prepass], &[Stage::Main]],
            () if self.has_prepass() => &[&[Stage::Prepass, Stage::Main]],
            () => &[&[Stage::Main]],
        };
        let pass = |stages: &'static [Stage]| {
            let attach = |image: &ImagePlan| AttachmentPlan {
                role: image.role,
                load: self.load(image.role, stages, background),
                store: image.access != Access::Transient,
                resolve: self.attachment_resolve(image.role).filter(|_| stages.contains(&Stage::Main)),
            };
            let colors = self.color_attachments(stages[0]).map(attach).collect();
            PassPlan { stages, colors, depth_stencil: self.attached(Role::Depth).map(attach) }
        };
        passes.iter().copied().map(pass).collect()
    }

    /// How the driver resolves an attachment at the end of the main pass, and into which other image.
    pub fn attachment_resolve(&self, role: Role) -> Option<(ResolveModeFlags, Option<Role>)> {
        let depth = self.depth_resolve().filter(|_| self.driver().resolves_depth);
        match (role, self.driver().resolve) {
            (Role::Color, Some(DriverResolve::Pass)) => Some((ResolveModeFlags::AVERAGE, Some(Role::Resolved))),
            (Role::Color, Some(DriverResolve::SingleSampled)) => Some((ResolveModeFlags::AVERAGE, None)),
            (Role::Depth, Some(DriverResolve::SingleSampled)) => Some((ResolveModeFlags::SAMPLE_ZERO, None)),
            (Role::Depth, _) => depth.map(|mode| (resolve::flag(mode), Some(Role::ResolvedDepth))),
            _ => None,
        }
    }

    /// The strips of an area that each have a pipeline rate of their own.
    pub fn viewports(&self, area: Region) -> impl Iterator<Item = (usize, Region)> {
        let (size, count) = (self.size, self.rates.as_ref().map_or(1, |rates| rates.viewports.len() as u32));
        let width = size.x.div_ceil(count).next_multiple_of(8);
        let strip = move |index: u32| Region { origin: UVec2::new(index * width, 0), size: UVec2::new(width, size.y) };
        (0..count).filter_map(move |index| Some((index as usize, strip(index).intersection(area)?)))
    }

    /// The image with a role, if passes draw to it.
    pub fn attached(&self, role: Role) -> Option<&ImagePlan> {
        self.image(role).filter(|image| image.access != Access::Storage)
    }

    pub(super) fn color_attachments(&self, stage: Stage) -> impl Iterator<Item = &ImagePlan> {
        let ids = stage == Stage::Prepass && self.gathers_ids();
        let roles: &[Role] = if ids { &[Role::Ids] } else { &[Role::Color, Role::Albedo, Role::Normal, Role::Mask] };
        roles.iter().filter_map(|&role| self.attached(role))
    }

    fn load(&self, role: Role, stages: &[Stage], background: Vec3) -> Load {
        match (role, self.output) {
            (Role::Depth, _) if self.has_prepass() && stages == [Stage::Main] => Load::Keep,
            (Role::Depth, _) => Load::Depth(0.0),
            (Role::Color, Output::Forward | Output::Taps(_)) => Load::Color(background.extend(0.0).into()),
            // Deferred shading keeps in alpha how much of the lit surface shows.
            (Role::Color, Output::GBuffer(_)) => Load::Color(background.extend(1.0).into()),
            (Role::Color, Output::Motion) => Load::Color([0.0, 0.0, FAR, FAR]),
            // The normal says which samples have one.
            (Role::Albedo, _) => Load::Discard,
            _ => Load::Color([0.0; 4]),
        }
    }
}
