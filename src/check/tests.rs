use glam::{IVec2, UVec2};

use super::model::{self, DEPTH_STEP, Positions, Triangle};
use super::scenes::{self, RULED, SIDE, WHITE, WIDE_SIDE};
use super::tally::{Place, Tally};
use super::*;

const COUNTS: [u32; 5] = [1, 2, 4, 8, 16];

/// The standard patterns, and one that holds every point that a custom pattern may use.
fn patterns() -> impl Iterator<Item = Positions> {
    COUNTS.map(Positions::standard).into_iter().chain([Positions::scattered(225, UVec2::ONE, 0)])
}

#[test]
fn the_model_gives_the_masks_that_hardware_gives() {
    // Everything left of x = 7.5 sixteenths, as measured on an NVIDIA H200.
    let left = Triangle::new([[7, -100], [8, 116], [-500, 8]], WHITE);
    assert_eq!([2, 4, 8].map(|count| Positions::standard(count).coverage(&left, UVec2::ZERO)), [0x2, 0x5, 0x3a]);

    let (positions, behind) = (Positions::standard(8), Triangle { depth: 0.75, ..scenes::everywhere(WHITE) });
    assert_eq!(positions.written(&behind, &[left], UVec2::ZERO), 0xc5);
    assert_eq!([0, 1].map(|sample| positions.visible(&[left, behind], UVec2::ZERO, sample)), [Some(1), Some(0)]);
}

#[test]
fn no_sample_is_on_an_edge_or_a_tie_in_depth() {
    let crossing = scenes::crossing();
    for positions in patterns() {
        for (pixel, sample) in model::samples(0..SIDE, positions.samples()) {
            let point = positions.point(pixel, sample);
            assert!(!crossing.iter().any(|triangle| triangle.touches(point)), "{point}");
            let gap = |other: &Triangle| (other.depth_at(point) - crossing[0].depth_at(point)).abs();
            assert!(crossing[1..].iter().all(|other| gap(other) >= DEPTH_STEP / 2.0));
        }
    }
    for positions in COUNTS.map(Positions::standard) {
        let mut samples = model::samples(0..WIDE_SIDE, positions.samples());
        assert!(!samples.any(|(pixel, sample)| scenes::wide().touches(positions.point(pixel, sample))));
    }
}

#[test]
fn the_mesh_has_many_samples_on_its_edges() {
    for positions in COUNTS.map(Positions::standard) {
        let mesh = scenes::mesh(&positions);
        let layers = |(pixel, sample)| positions.layers(&mesh, pixel, sample);
        let layers = Vec::from_iter(model::samples(1..SIDE - 1, positions.samples()).map(layers));
        assert!(!layers.contains(&0));
        assert!(layers.iter().filter(|&&count| count == 2).count() > 100, "edges");
        assert!(layers.iter().any(|&count| count > 2), "corners");
    }
}

#[test]
fn the_ruler_reads_every_sixteenth() {
    let (ruler, sixteenths) = (scenes::ruler(1), 16 * RULED.start as i32..16 * RULED.end as i32);
    for (x, y) in sixteenths.clone().flat_map(|y| [(sixteenths.start, y), (sixteenths.end, y)]) {
        let last = ruler.iter().rposition(|blade| blade.covers(IVec2::new(x, y))).unwrap();
        assert_eq!(last as i32, y - sixteenths.start);
        assert!(!ruler[last].touches(IVec2::new(x, y)));
    }
}

#[test]
fn a_tally_fails_on_nothing_and_on_nan() {
    assert!(Tally::default().finish().is_err());
    let mut tally = Tally::default();
    tally.about("depth");
    tally.near(Place::Pixel(UVec2::ZERO), [0.5], [0.5], 0.0);
    tally.near(Place::Sample(UVec2::new(3, 4), 2), [0.5], [f32::NAN], 1.0);
    tally.masks(Place::Pixel(UVec2::ZERO), 1, 2);
    let message = "depth, sample 2 of pixel 3,4: expected 0.5, got NaN (2 of 3 comparisons failed)";
    assert_eq!(tally.finish().unwrap_err().to_string(), message);
}

#[test]
fn patterns_pick_names_parts_and_wildcards() {
    let names = |pattern: &str| Vec::from_iter(Check::select(&[pattern.into()]).unwrap().into_iter().map(|c| c.name));
    assert_eq!(names("centroid/4x"), ["centroid/4x"]);
    assert_eq!(names("troid/4"), ["centroid/4x", "interpolate-at-centroid/4x"]);
    assert_eq!(names("Alpha*/1x"), ["alpha-to-coverage/1x", "alpha-to-one/1x"]);
    let all = Check::all();
    assert_eq!(std::collections::BTreeSet::from_iter(all.iter().map(|check| &check.name)).len(), all.len());
}

#[test]
fn the_manual_lists_every_family() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/check.md")).unwrap();
    for check in Check::all() {
        assert!(manual.contains(&format!("`{}`", check.family.name)), "{}", check.family.name);
    }
}
