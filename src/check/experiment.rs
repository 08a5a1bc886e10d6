//! One small rendering, as plain data that a [`Fault`](super::fault::Fault) can spoil on its way to the driver.

use ash::vk;

use super::model::{Positions, Triangle};
use super::scenes::SIDE;
use crate::caps::{Caps, Format};
use crate::gpu::Blend;
use crate::mode::{Combiner, DepthResolve, Modulate, Rate};

/// Holds small whole numbers and sixteenths exactly, and blends on every device.
pub const COLOR: Format = Format::Rgba16f;

/// Attachments, the draws into them, and how they are read.
#[derive(Clone)]
pub struct Experiment {
    /// The image's width and height.
    pub side: u32,
    /// `rasterizationSamples`, and the depth or stencil attachment's count.
    pub samples: u32,
    /// The colour attachment.
    pub color: Option<Format>,
    /// Its count.
    pub color_samples: u32,
    /// The depth or stencil attachment. If it has depth, every draw tests and writes it.
    pub depth_stencil: Option<Format>,
    /// In order.
    pub draws: Vec<Draw>,
    /// What happens from one draw to the next.
    pub between: Between,
    /// If set, the resolved image is read in place of the samples.
    pub resolve: Option<Resolve>,
    /// An image that sets the size of fragments.
    pub tiles: Option<Tiles>,
    /// Whether colours are read through AMD's fragment mask.
    pub fragment_mask: bool,
}

/// What happens from one draw to the next.
#[derive(Clone, Copy, PartialEq)]
pub enum Between {
    /// They share a pass.
    Nothing,
    /// The pass ends, and depth goes to a shader-read layout and back.
    Transition,
    /// The same, but depth is then cleared.
    ClearDepth,
}

/// How the driver resolves.
#[derive(Clone, Copy, PartialEq)]
pub enum Resolve {
    /// Colour, at the end of the pass.
    InPass,
    /// The same, from transient attachments that are not stored.
    Transient,
    /// `vkCmdResolveImage`.
    Command,
    /// The attachments have one sample, and the pass multisamples them.
    SingleSampled,
    /// Depth or stencil, at the end of the pass.
    DepthStencil(DepthResolve),
}

/// An image of tiles. Its rates repeat in turn along rows, and each row starts three further on.
#[derive(Clone, Debug)]
pub enum Tiles {
    /// `VK_KHR_fragment_shading_rate`'s attachment.
    Attachment(Vec<Rate>),
    /// `VK_NV_shading_rate_image`'s image; the rates are its palette.
    Palette(Vec<Rate>),
    /// A fragment density map that asks for 2×2 everywhere.
    HalfDensity,
}

impl Tiles {
    /// Which of `count` rates a tile has.
    pub fn index(tile: glam::UVec2, count: usize) -> usize {
        (tile.x + 3 * tile.y) as usize % count
    }
}

/// A fragment shader. Each is a variant of `shaders/check/paint.frag`, or from `Centre` on of `record.frag`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, strum::IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Probe {
    Paint,
    Mask,
    Override,
    Integer,
    PixelDepth,
    Centre,
    InputMask,
    PostDepth,
    Centroid,
    AtCentroid,
    AtOffset,
    SampleInput,
    AtSample,
    SamplePosition,
    FragCoord,
    SampleAtCentre,
    Rate,
    ImageRate,
    Density,
}

impl Probe {
    /// Whether it logs its invocations.
    pub fn records(self) -> bool {
        self >= Self::Centre
    }
}

/// Triangles, and the pipeline that draws them.
#[derive(Clone, Debug)]
pub struct Draw {
    pub triangles: Vec<Triangle>,
    pub probe: Probe,
    pub blend: Blend,
    pub stencil: Option<vk::StencilOpState>,
    pub static_mask: u32,
    pub min_shading: Option<f32>,
    pub alpha_to_coverage: bool,
    pub alpha_to_one: bool,
    pub locations: Option<Positions>,
    /// Whether the locations are set by a command, over others that the pipeline holds.
    pub dynamic_locations: bool,
    pub coverage_to_color: bool,
    pub truncate: bool,
    /// The channels, and the table if any.
    pub modulation: Option<(Modulate, Option<Vec<f32>>)>,
    /// The pipeline's rate, and the combiners with the primitive's and the attachment's.
    pub rate: Option<(Rate, [Combiner; 2])>,
    /// Whether rates are read as `VkFragmentShadingRateNV`.
    pub rate_enums: bool,
}

impl Draw {
    /// With nothing switched on.
    pub fn new(triangles: &[Triangle], probe: Probe) -> Self {
        Self {
            triangles: triangles.to_vec(),
            probe,
            blend: Blend::Replace,
            stencil: None,
            static_mask: !0,
            min_shading: None,
            alpha_to_coverage: false,
            alpha_to_one: false,
            locations: None,
            dynamic_locations: false,
            coverage_to_color: false,
            truncate: false,
            modulation: None,
            rate: None,
            rate_enums: false,
        }
    }

    /// In their own colours.
    pub fn paint(triangles: &[Triangle]) -> Self {
        Self::new(triangles, Probe::Paint)
    }

    /// Adds one to the stencil of every covered sample, and writes no colour.
    pub fn count_in_stencil(triangles: &[Triangle]) -> Self {
        let stencil = stencil(vk::CompareOp::ALWAYS, 0).pass_op(vk::StencilOp::INCREMENT_AND_CLAMP);
        Self { blend: Blend::Keep, stencil: Some(stencil), ..Self::paint(triangles) }
    }

    /// Only where the stencil holds a value.
    pub fn where_stencil_is(self, value: u32) -> Self {
        Self { stencil: Some(stencil(vk::CompareOp::EQUAL, value)), ..self }
    }
}

fn stencil(compare_op: vk::CompareOp, reference: u32) -> vk::StencilOpState {
    vk::StencilOpState { compare_op, reference, compare_mask: 0xff, write_mask: 0xff, ..Default::default() }
}

impl Experiment {
    /// One pass into a colour attachment alone.
    pub fn new(samples: u32, draws: impl Into<Vec<Draw>>) -> Self {
        Self {
            side: SIDE,
            samples,
            color: Some(COLOR),
            color_samples: samples,
            depth_stencil: None,
            draws: draws.into(),
            between: Between::Nothing,
            resolve: None,
            tiles: None,
            fragment_mask: false,
        }
    }

    /// For a draw whose log is all that is read: with no attachment at counts that only rasterization has.
    pub fn logged(caps: &Caps, samples: u32, draw: Draw) -> Self {
        Self { color: caps.counts(COLOR).has(samples).then_some(COLOR), ..Self::new(samples, [draw]) }
    }

    /// With a depth attachment too.
    pub fn with_depth(self) -> Self {
        Self { depth_stencil: Some(Format::D32), ..self }
    }
}
