//! `info`: the devices, and what the chosen one can do.

use anyhow::Result;
use serde_json::json;
use strum::IntoEnumIterator;

use crate::app::text::{heading, printable, route, table};
use crate::app::{CapsSource, Options, Survey, print};
use crate::caps::Caps;
use crate::features::Feature;
use crate::mode::{List, Reduce};

pub(super) fn run(source: &CapsSource, options: &Options) -> Result<()> {
    let survey = Survey::new(source, options)?;
    let caps = &survey.caps;
    if options.json {
        let features = Vec::from_iter(Feature::iter().map(|feature| {
            json!({"name": feature, "extension": feature.source(), "route": feature.route(caps).0, "reason": reason(&survey, feature)})
        }));
        let devices = Vec::from_iter(survey.devices.iter().map(|(device, _)| device));
        return survey.print_json(json!({"devices": devices, "features": features, "caps": caps}));
    }
    let origin = survey.origin.as_ref().map(|origin| format!("\n  {}", printable(origin)));
    let sections = [
        ("Devices", devices(&survey) + &origin.unwrap_or_default()),
        ("Features", features(&survey)),
        ("Sample counts", sample_counts(caps)),
        ("Sample locations", locations(caps)),
        ("Shading rates", rates(caps)),
        ("Usable mixed samples", mixed(caps)),
        ("Resolves", resolves(caps)),
    ];
    let sections =
        sections.map(|(title, body)| format!("{}\n{}", heading(title), if body.is_empty() { "  none" } else { &body }));
    print(sections.join("\n\n"))
}

fn reason(survey: &Survey, feature: Feature) -> String {
    let removed = if survey.removed.contains(&feature) { " (removed by --without)" } else { "" };
    format!("{}{removed}", feature.route(&survey.caps).1)
}

fn devices(survey: &Survey) -> String {
    table(survey.devices.iter().enumerate().map(|(index, (device, shortcoming))| {
        let state = match shortcoming {
            Some(lack) => format!("lacks {lack}"),
            None if index == survey.chosen => heading("chosen"),
            None => String::new(),
        };
        [
            index.to_string(),
            device.to_string(),
            device.kind.to_string(),
            format!("Vulkan {}", device.api_version),
            state,
        ]
    }))
}

fn features(survey: &Survey) -> String {
    let rows = Feature::iter()
        .map(|feature| [feature.to_string(), route(feature.route(&survey.caps).0), feature.source().to_owned()]);
    let reasons = Feature::iter().map(|feature| reason(survey, feature));
    Vec::from_iter(table(rows).lines().zip(reasons).map(|(row, reason)| format!("{row}\n      {reason}"))).join("\n")
}

fn sample_counts(caps: &Caps) -> String {
    let limits = &caps.framebuffer;
    let kinds = [
        ("colour", limits.color),
        ("integer colour", limits.integer),
        ("depth", limits.depth),
        ("stencil", limits.stencil),
        ("no attachments", limits.no_attachments),
    ];
    let mut rows = vec![["", "attachment", "sampled", "storage"].map(String::from).to_vec()];
    rows.extend(kinds.map(|(kind, counts)| vec![kind.to_owned(), counts.to_string()]));
    rows.extend(caps.formats.iter().map(|(format, uses)| {
        vec![format.to_string(), uses.attachment.to_string(), uses.sampled.to_string(), uses.storage.to_string()]
    }));
    table(rows)
}

fn yes_no(label: &str, value: bool) -> [String; 2] {
    [label.to_owned(), if value { "yes" } else { "no" }.to_owned()]
}

fn locations(caps: &Caps) -> String {
    let support = &caps.locations;
    let mut rows = vec![
        yes_no("standard locations", caps.limits.standard_locations),
        ["vertex subpixel bits".to_owned(), caps.limits.subpixel_bits.to_string()],
    ];
    if caps.has(Feature::SampleLocations) {
        rows.extend(
            support
                .grids
                .iter()
                .map(|(count, grid)| [format!("largest grid at {count}×"), format!("{}×{}", grid.x, grid.y)]),
        );
        rows.push([
            "coordinates".to_owned(),
            format!("{} to {}, {} bits", support.range[0], support.range[1], support.subpixel_bits),
        ]);
        rows.push(yes_no("variable within a pass", support.variable));
    }
    table(rows)
}

fn rates(caps: &Caps) -> String {
    let (support, mut rows) = (&caps.rates, Vec::new());
    let tile = |label: &str, tile: glam::UVec2| [label.to_owned(), format!("{}×{}", tile.x, tile.y)];
    if caps.has(Feature::ShadingRate) {
        rows.extend(support.rates.iter().map(|(count, rates)| [format!("at {count}×"), spaced(rates)]));
        rows.push(yes_no("per primitive", support.primitive));
        rows.push(support.tile.map_or(yes_no("attachment", false), |size| tile("attachment tile", size)));
        rows.push(yes_no("min, max and mul combiners", support.all_combiners));
        rows.push(yes_no("with a sample mask", support.with_sample_mask));
        rows.push(yes_no("with custom locations", support.with_custom_locations));
    }
    rows.extend(
        caps.has(Feature::RateEnums)
            .then(|| ["most invocations per pixel".to_owned(), support.most_invocations.to_string()]),
    );
    rows.extend(caps.has(Feature::RateImage).then(|| tile("rate image tile", caps.rate_image_tile)));
    rows.extend(caps.has(Feature::DensityMap).then(|| tile("density map tile", caps.density_tile)));
    table(rows)
}

fn mixed(caps: &Caps) -> String {
    let rows = [Reduce::Merge, Reduce::Truncate].into_iter().flat_map(|reduce| {
        [("with depth", true), ("without depth only", false)].map(|(label, with_depth)| {
            let found = caps.mixed.iter().filter(|found| (found.reduce, found.with_depth) == (reduce, with_depth));
            [
                format!("{reduce}, {label}"),
                spaced(&Vec::from_iter(found.map(|found| format!("{}/{}", found.raster, found.color)))),
            ]
        })
    });
    table(rows.filter(|[_, found]| caps.has(Feature::MixedSamples) && !found.is_empty()))
}

fn resolves(caps: &Caps) -> String {
    table([["depth".to_owned(), spaced(&caps.depth_resolves)], ["stencil".to_owned(), spaced(&caps.stencil_resolves)]])
}

fn spaced<T: std::fmt::Display + Clone>(values: &[T]) -> String {
    List(values.to_vec()).to_string().replace(',', " ")
}
