//! The combinations that make no sense on any device.

use crate::error::BadInput;
use crate::mode::{AlphaMode, Base, ColorFormat, Deferred, Layout, Mode, RateSource, RateVia, Reduce, Resolve};
use crate::refuse;
use crate::shaders::MAX_POSITIONS;

/// Why a mode makes no sense, and the edit that mends it.
type Conflict = (String, String);

/// Refuses a senseless mode, with the reason and the nearest mode that makes sense.
pub fn check(mode: &Mode) -> Result<(), BadInput> {
    let Some((reason, _)) = conflict(mode) else { return Ok(()) };
    refuse!("{mode} makes no sense: {reason}. The nearest mode that does is {}", nearest(mode)?);
}

/// The mode itself if it makes sense, or else the nearest one that does.
pub fn nearest(mode: &Mode) -> Result<Mode, BadInput> {
    let mut nearest = mode.clone();
    // Each edit either removes an option or adds what one needs, so this ends long before the bound.
    for _ in 0..2 * Mode::OPTIONS.len() {
        let Some((_, edit)) = conflict(&nearest) else { break };
        nearest = nearest.edited(&edit)?;
    }
    Ok(nearest)
}

fn conflict(mode: &Mode) -> Option<Conflict> {
    [base_conflict, exclusion, missing_partner, count_conflict, rate_conflict].iter().find_map(|rule| rule(mode))
}

/// The first of `options` that is set, as a conflict that removing it mends.
fn forbid(mode: &Mode, options: &[&str], reason: &str) -> Option<Conflict> {
    options.iter().find_map(|name| Some((format!("{} {reason}", mode.written(name)?), format!("-{name}"))))
}

fn merges(mode: &Mode) -> bool {
    matches!(mode.base, Base::Over(_))
        || (matches!(mode.base, Base::Mixed(..)) && mode.reduce != Some(Reduce::Truncate))
}

fn has_rate(mode: &Mode, source: RateSource) -> bool {
    mode.rate.as_ref().is_some_and(|sources| sources.0.contains(&source))
}

/// The options that cause shading at more than one point of a pixel.
fn per_sample_options(mode: &Mode) -> Vec<&'static str> {
    let set = [
        ("shading", true),
        ("alpha", mode.alpha == Some(AlphaMode::Supersample)),
        ("cutouts", mode.cutouts == Some(AlphaMode::Supersample)),
        ("rate", has_rate(mode, RateSource::Cutouts)),
    ];
    set.into_iter().filter(|(_, set)| *set).map(|(name, _)| name).collect()
}

fn driver_resolve(mode: &Mode) -> &'static [&'static str] {
    if mode.resolve.is_some_and(Resolve::is_by_driver) { &["resolve"] } else { &[] }
}

const STORED_PER_SAMPLE: &[&str] = &["post-depth", "coverage-to-color", "deferred", "depth-resolve"];
const PATTERN_AND_MASKS: &[&str] =
    &["locations", "mfaa", "centroid", "sample-mask", "shader-mask", "override-mask", "fragment-mask"];

fn base_conflict(mode: &Mode) -> Option<Conflict> {
    let base = mode.base;
    let without = |options: &[&[&str]], reason: &str| {
        forbid(mode, &options.concat(), &format!("does not go with {base}, which {reason}"))
    };
    let (per_sample, driver) = (per_sample_options(mode), driver_resolve(mode));
    let wide: &[&str] =
        if mode.resolve.is_some_and(Resolve::is_wide) || mode.width.is_some() { &["resolve"] } else { &[] };
    match base {
        Base::None => {
            let needs_samples = [&per_sample[..], driver, &["centroid", "depth-resolve", "fragment-mask"]].concat();
            let edges = mode.deferred == Some(Deferred::Edges);
            let conflict = forbid(mode, &needs_samples, "needs more than one sample").or(forbid(
                mode,
                &["deferred"],
                "needs more than one sample",
            )
            .filter(|_| edges));
            conflict.map(|(reason, _)| (reason, "msaa4".to_owned()))
        }
        Base::Msaa(_) => None,
        Base::Ssaa(n) if mode.shading.is_some() => {
            Some((format!("{base} already shades every sample"), format!("msaa{n}")))
        }
        Base::Ssaa(_) => without(&[&["centroid", "override-mask"]], "shades every sample"),
        Base::Mixed(..) | Base::Over(_) => without(
            &[STORED_PER_SAMPLE, driver],
            "has fewer colours than samples and is resolved in a shader",
        )
        .or_else(|| {
            without(&[&per_sample, &["prepass"]], "merges the samples of each fragment").filter(|_| merges(mode))
        }),
        Base::Coverage(_) => without(
            &[STORED_PER_SAMPLE, driver, &per_sample, &["prepass", "mfaa"]],
            "is modelled in a shader, one fragment at a time",
        ),
        Base::Area => without(
            &[STORED_PER_SAMPLE, PATTERN_AND_MASKS, driver, &per_sample, &["prepass", "rate", "pattern"]],
            "has no samples",
        ),
        Base::Accum(_) => without(
            &[STORED_PER_SAMPLE, PATTERN_AND_MASKS, driver, wide, &["shading", "rate", "pattern"]],
            "averages whole single-sample frames",
        ),
        Base::Checkerboard => without(
            &[PATTERN_AND_MASKS, &["shading", "rate", "resolve", "scale", "taa2", "deferred"]],
            "fixes its own samples and how they are put together",
        ),
        Base::Adaptive => without(
            &[STORED_PER_SAMPLE, PATTERN_AND_MASKS, &per_sample, &["rate", "pattern"]],
            "chooses its own samples and shading",
        ),
    }
}

fn exclusion(mode: &Mode) -> Option<Conflict> {
    let (per_sample, driver) = (per_sample_options(mode), driver_resolve(mode));
    let rules: [(&str, &[&str], &str); _] = [
        ("no-prepass", &["prepass", "post-depth", "coverage-to-color"], "that draws a pre-pass"),
        (
            "taps",
            &[
                &per_sample[..],
                &[
                    "centroid",
                    "rate",
                    "deferred",
                    "post-depth",
                    "coverage-to-color",
                    "override-mask",
                    "mfaa",
                    "locations",
                ],
            ]
            .concat(),
            "taps choose where the pixel is shaded",
        ),
        ("alpha", &["cutouts"], "both say how cut-outs are drawn"),
        ("fxaa", &["mlaa", "smaa"], "one post-process filter is enough"),
        ("mlaa", &["smaa"], "one post-process filter is enough"),
        ("taa", &["taa2"], "both jitter the frame"),
        ("mfaa", &["taa2", "locations"], "both move the samples"),
        ("shading", &["centroid"], "each invocation is already shaded among its own samples"),
        ("rate", &["centroid"], "a block is shaded at its centre"),
        ("override-mask", &["shader-mask"], "the shader writes one mask"),
        (
            "override-mask",
            &[STORED_PER_SAMPLE, &["prepass"]].concat(),
            "samples outside the triangle have no surface of their own",
        ),
        ("override-mask", &per_sample, "an invocation can override only its own samples"),
        ("deferred", driver, "samples must be lit before they are averaged"),
        ("fragment-mask", driver, "the mask is for a resolve in a shader"),
        ("classify", &["post-depth", "coverage-to-color"], "each names the mask to classify by"),
        (
            "deferred",
            if mode.format == Some(ColorFormat::Rg11b10) { &["format"] } else { &[] },
            "transparency needs an alpha channel",
        ),
    ];
    let set = rules.iter().filter_map(|(first, others, reason)| Some((mode.written(first)?, others, reason)));
    let mut conflicts =
        set.filter_map(|(first, others, reason)| forbid(mode, others, &format!("does not go with {first}: {reason}")));
    conflicts.next().or_else(|| {
        let shaded_per_sample = mode.shading.is_some() || matches!(mode.base, Base::Ssaa(_));
        let edges = mode.deferred == Some(Deferred::Edges) && shaded_per_sample;
        edges.then(|| ("with sample shading every pixel is an edge".to_owned(), "deferred=all".to_owned()))
    })
}

fn missing_partner(mode: &Mode) -> Option<Conflict> {
    let to_coverage = mode.has_alpha_to_coverage();
    let modulates = mode.modulate.is_some() || matches!(mode.base, Base::Over(_));
    let add_coverage = (!has_rate(mode, RateSource::Cutouts) && mode.cutouts.is_none()).then_some("alpha=coverage");
    let rules: [(&[&str], bool, &str, Option<&str>); _] = [
        (&["taps"], matches!(mode.base, Base::Msaa(4..) | Base::Adaptive), "msaa4, msaa8 or msaa16", None),
        (&["reduce"], matches!(mode.base, Base::Mixed(..)), "a mixed base such as mixed8/2", None),
        (&["modulate", "table"], merges(mode), "a mixed or over base that merges", None),
        (&["table"], modulates, "modulate", Some("modulate=rgba")),
        (&["combine", "rate-via"], mode.rate.is_some(), "rate", None),
        (&["pattern", "alpha-to-one"], to_coverage, "alpha-to-coverage", add_coverage),
        (&["classify"], mode.deferred == Some(Deferred::Edges), "deferred=edges", None),
        (
            &["width"],
            mode.resolve.is_some_and(|kind| kind.is_wide() || kind == Resolve::Box),
            "a resolve filter such as resolve=tent",
            None,
        ),
        (&["depth-resolve"], mode.resolve != Some(Resolve::SingleSampled), "a multisampled depth image", None),
    ];
    rules.into_iter().filter(|(_, met, ..)| !met).find_map(|(options, _, partner, addition)| {
        let (reason, removal) = forbid(mode, options, &format!("needs {partner}"))?;
        Some((reason, addition.map_or(removal, str::to_owned)))
    })
}

fn count_conflict(mode: &Mode) -> Option<Conflict> {
    let samples = mode.base.samples();
    let wrong = |option: &str, reason: String| forbid(mode, &[option], &reason);
    if let Some(locations) = &mode.locations {
        let positions = samples * locations.grid.element_product();
        if positions > MAX_POSITIONS {
            return wrong("locations", format!("has {positions} positions, and the most is {MAX_POSITIONS}"));
        }
        if matches!(&locations.layout, Layout::Listed(listed) if listed.len() != positions as usize) {
            return wrong("locations", format!("needs {positions} position(s) with {}", mode.base));
        }
    }
    let group = if let Base::Mixed(n, m) = mode.base { n / m } else { samples };
    if mode.table.as_ref().is_some_and(|table| table.0.len() != group as usize) {
        return wrong("table", format!("needs {group} factors with {}", mode.base));
    }
    let masks =
        [("sample-mask", mode.sample_mask), ("shader-mask", mode.shader_mask), ("override-mask", mode.override_mask)];
    if let Some((name, _)) = masks.iter().find(|(_, mask)| mask.is_some_and(|mask| u32::from(mask.0) >> samples != 0)) {
        return wrong(name, format!("has bits beyond the {samples} sample(s) of {}", mode.base));
    }
    wrong("mfaa", "needs a standard pattern with twice the samples, and the largest has 16".to_owned())
        .filter(|_| samples > 8)
}

fn rate_conflict(mode: &Mode) -> Option<Conflict> {
    let sources = &mode.rate.as_ref()?.0;
    let mut stages = Vec::from_iter(sources.iter().map(|source| source.stage()));
    stages.sort();
    let later_sources = stages.iter().filter(|&&stage| stage > 0).count();
    let cutouts = has_rate(mode, RateSource::Cutouts);
    let rules: [(bool, &[&str], &str); 6] = [
        (
            stages.windows(2).any(|pair| pair[0] == pair[1]),
            &["rate"],
            "has two sources for one stage (pipeline, primitive or attachment)",
        ),
        (cutouts && sources.len() > 1, &["rate"], "combines a supersampling rate with a coarse one"),
        (
            cutouts,
            &["combine", "rate-via", "alpha", "cutouts", "shading"],
            "does not go with rate=cutouts, which tests each sample of a cut-out",
        ),
        (
            mode.combine.as_ref().is_some_and(|list| list.0.len() > later_sources),
            &["combine"],
            "has more combiners than there are primitive and attachment sources",
        ),
        (mode.rate_via == Some(RateVia::Image) && stages.contains(&1), &["rate-via"], "has no rate per primitive"),
        (
            mode.rate_via == Some(RateVia::Density) && stages != [2],
            &["rate-via"],
            "takes only rate=radial or rate=content",
        ),
    ];
    rules.into_iter().filter(|(broken, ..)| *broken).find_map(|(_, options, reason)| forbid(mode, options, reason))
}
