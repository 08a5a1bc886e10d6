//! What is shown of a frame.

/// The picture, or something measured while drawing it.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    clap::ValueEnum,
    serde::Serialize,
    strum::Display,
    strum::EnumString,
    strum::EnumIter,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum View {
    /// The result
    #[default]
    Picture,
    /// The coverage mask of each sample's fragment: grey where full, a colour for each other mask
    Masks,
    /// Orange where a pixel is classed as needing per-sample work
    Edges,
    /// Fragment shader invocations per pixel, from blue (1) through green (4) to red (16)
    Invocations,
    /// Distinct colours per pixel: grey for 1, then from cyan (2) through green (4) to red (16)
    Colors,
    /// Resolved alpha, over a clear alpha of 0
    Alpha,
    /// Resolved depth, nearer in white
    Depth,
    /// The shading rate really used: no tint at 1x1, then blue (2 pixels), green (4), yellow (8), red (16); violet if supersampled
    Rate,
    /// Lights in each fragment's cluster, from blue (1) through green (8) to red (64)
    Lights,
    /// Lights in the cluster that do not reach the fragment, from blue (1) through green (8) to red (64)
    Wasted,
    /// Red where CSAA or EQAA had no room for a colour
    Evictions,
    /// The edges that FXAA, MLAA or SMAA found
    FilterEdges,
    /// The blending weights of FXAA, MLAA or SMAA
    FilterWeights,
    /// Motion vectors
    Velocity,
    /// The history that a temporal filter threw away
    Rejected,
}
