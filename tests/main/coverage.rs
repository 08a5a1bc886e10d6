//! Pictures of unlit triangles against values worked out here from the sample positions, on both routes.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use image::RgbaImage;
use samplescope::mode::View;
use samplescope::scene::{Alpha, Material, Pattern, Stencil};

use crate::rig::{Canvas, Job, difference, encode, unlit};

const SIZE: (u32, u32) = (37, 23);
const ROUTES: [&str; 2] = ["", "all"];

/// The specification's standard locations, in sixteenths, as hexadecimal x and y.
fn standard(samples: usize) -> Vec<Vec2> {
    let table =
        ["88", "cc 44", "62 e6 2a ae", "95 7b d9 53 3d 17 bf f1", "99 75 5a c7 36 ad db b3 6e 81 42 2c 08 f4 ef 10"];
    let position = |text| {
        u8::from_str_radix(text, 16).map(|both| Vec2::new((both >> 4).into(), (both & 15).into()) / 16.0).unwrap()
    };
    table[samples.ilog2() as usize].split(' ').map(position).collect()
}

/// Overlapping, intersecting and thin triangles, with their corners on the grid of sixteenths.
struct Soup(Vec<([Vec3; 3], Vec3)>);

impl Soup {
    fn new(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut triangle = |index| {
            let mut corner = || {
                Vec3::new(
                    rng.u32(..=SIZE.0 * 16) as f32 / 16.0,
                    rng.u32(..=SIZE.1 * 16) as f32 / 16.0,
                    rng.f32() * 20.0 - 10.0,
                )
            };
            let mut corners = [corner(), corner(), corner()];
            if index % 3 == 0 {
                corners[2] = corners[1].with_x((corners[1].x - 0.5).abs());
            }
            (corners, Vec3::new(rng.f32(), rng.f32(), rng.f32()))
        };
        Self((0..9).map(&mut triangle).collect())
    }

    fn job(&self, flat: bool) -> Job {
        let mut canvas = Canvas::new(SIZE.0, SIZE.1, flat);
        self.0.iter().for_each(|(corners, color)| canvas.triangle(*corners, unlit(color.extend(1.0))));
        canvas.job()
    }

    /// Each triangle's height at a point, if it covers it; `None` on an edge, where Vulkan leaves the result open.
    fn heights(&self, point: Vec2) -> Option<Vec<Option<f64>>> {
        let height = |corners: &[Vec3; 3]| {
            let to = corners.map(|corner| (corner.xy() - point).as_dvec2());
            let weights = [to[1].perp_dot(to[2]), to[2].perp_dot(to[0]), to[0].perp_dot(to[1])];
            let total: f64 = weights.iter().sum();
            let least = weights.iter().map(|weight| weight / total).fold(f64::MAX, f64::min);
            (least != 0.0).then(|| {
                (least > 0.0 && total != 0.0)
                    .then(|| (0..3).map(|i| weights[i] * f64::from(corners[i].z)).sum::<f64>() / total)
            })
        };
        self.0.iter().map(|(corners, _)| height(corners)).collect()
    }

    /// The colour seen at a point; `None` on an edge or an intersection.
    fn color(&self, point: Vec2) -> Option<Vec3> {
        let mut hits = Vec::from_iter(
            self.heights(point)?.into_iter().zip(&self.0).filter_map(|(height, (_, color))| Some((height?, *color))),
        );
        hits.sort_by(|a, b| b.0.total_cmp(&a.0));
        (hits.len() < 2 || hits[0].0 - hits[1].0 > 1e-3).then(|| hits.first().map_or(Vec3::ZERO, |hit| hit.1))
    }

    /// The mask of each triangle in a pixel, with no depth test.
    fn masks(&self, pixel: Vec2, positions: &[Vec2]) -> Option<Vec<u32>> {
        let samples: Vec<_> = positions.iter().map(|position| self.heights(pixel + position)).collect::<Option<_>>()?;
        Some(
            (0..self.0.len())
                .map(|triangle| {
                    (0..).zip(&samples).map(|(bit, heights)| u32::from(heights[triangle].is_some()) << bit).sum()
                })
                .collect(),
        )
    }
}

/// Compares every pixel for which there is an expected colour, and that must be nearly all.
fn assert_matches(picture: &RgbaImage, what: &str, expected: impl Fn(Vec2) -> Option<Vec3>) {
    let mut compared = 0;
    for (x, y, actual) in picture.enumerate_pixels() {
        let Some(color) = expected(Vec2::new(x as f32, y as f32)) else { continue };
        let wanted = color.to_array().map(encode);
        assert!(
            (0..3).all(|i| (f32::from(actual[i]) - wanted[i]).abs() <= 1.0),
            "{what} at {x},{y}: {actual:?}, not {wanted:?}"
        );
        compared += 1;
    }
    assert!(compared * 10 >= picture.width() * picture.height() * 9, "{what}: only {compared} pixels were compared");
}

fn assert_averages(soup: &Soup, mode: &str, positions: impl Fn(Vec2) -> Vec<Vec2>) {
    for without in ROUTES {
        assert_matches(
            &soup.job(false).without(without).render(mode),
            &format!("{mode} without {without:?}"),
            |pixel| {
                let positions = positions(pixel);
                Some(
                    positions.iter().map(|position| soup.color(pixel + position)).sum::<Option<Vec3>>()?
                        / positions.len() as f32,
                )
            },
        );
    }
}

#[test]
fn every_count_averages_the_standard_locations() {
    assert_averages(&Soup::new(1), "none", |_| standard(1));
    for samples in [2, 4, 8, 16] {
        for family in ["msaa", "ssaa"] {
            assert_averages(&Soup::new(samples as u64), &format!("{family}{samples}"), |_| standard(samples));
        }
    }
}

#[test]
fn options_that_keep_coverage_keep_the_picture() {
    let options = "prepass post-depth coverage-to-color centroid shading=0.5 rate=2x2 rate=radial deferred=all deferred=edges \
        resolve=pass resolve=command resolve=single-sampled resolve=box resolve=tone depth-resolve=min fragment-mask";
    for option in options.split_whitespace() {
        assert_averages(&Soup::new(3), &format!("msaa4+{option}"), |_| standard(4));
    }
}

#[test]
fn custom_locations_and_grids_move_the_samples() {
    let at = |x: u8, y: u8| Vec2::new(x.into(), y.into()) / 16.0;
    assert_averages(&Soup::new(5), "msaa4+locations=0,0:4,4:8,8:15,13", |_| {
        vec![at(0, 0), at(4, 4), at(8, 8), at(15, 13)]
    });
    assert_averages(&Soup::new(6), "msaa4+locations=ordered", |_| vec![at(4, 4), at(12, 4), at(4, 12), at(12, 12)]);
    assert_averages(&Soup::new(7), "locations=1,14", |_| vec![at(1, 14)]);
    let cells = [[at(1, 1), at(2, 9)], [at(15, 0), at(9, 3)], [at(0, 15), at(7, 7)], [at(12, 14), at(14, 5)]];
    assert_averages(&Soup::new(8), "msaa2+locations=2x2/1,1:2,9:15,0:9,3:0,15:7,7:12,14:14,5", |pixel| {
        cells[pixel.x as usize % 2 + pixel.y as usize % 2 * 2].to_vec()
    });
}

#[test]
fn truncation_keeps_the_first_samples() {
    for (n, m) in [(2, 1), (4, 2), (8, 4), (16, 8)] {
        assert_averages(&Soup::new(9), &format!("mixed{n}/{m}+reduce=truncate"), |_| standard(n)[..m].to_vec());
    }
}

#[test]
fn masks_remove_samples_and_an_override_adds_them() {
    let soup = Soup::new(10);
    for without in ["", "all,sample-mask"] {
        for mode in ["msaa4+sample-mask=0x6", "msaa4+shader-mask=0x6"] {
            assert_matches(&soup.job(false).without(without).render(mode), mode, |pixel| {
                Some((soup.color(pixel + standard(4)[1])? + soup.color(pixel + standard(4)[2])?) / 4.0)
            });
        }
        assert_matches(&soup.job(true).without(without).render("msaa4+override-mask=0x7"), "override", |pixel| {
            let last = soup.masks(pixel, &standard(4))?.iter().rposition(|&mask| mask != 0);
            Some(last.map_or(Vec3::ZERO, |triangle| soup.0[triangle].1 * 0.75))
        });
    }
}

#[test]
fn merging_and_modulation_follow_the_covered_share() {
    let soup = Soup::new(11);
    // From the covered share to the factors for colour and for alpha.
    type Factors = fn(f32) -> [f32; 2];
    let cases: [(&str, usize, Factors); 6] = [
        ("mixed4/1", 4, |_| [1.0, 1.0]),
        ("mixed8/1+modulate=rgba", 8, |share| [share, share]),
        ("mixed8/1+modulate=rgb", 8, |share| [share, 1.0]),
        ("over16", 16, |share| [share, share]),
        ("over2", 2, |share| [share, share]),
        ("over4+table=0.25,0.25,1,1", 4, |share| [if share > 0.5 { 1.0 } else { 0.25 }; 2]),
    ];
    for (mode, samples, factors) in cases {
        for without in ROUTES {
            assert_matches(&soup.job(true).without(without).render(mode), mode, |pixel| {
                let fragments =
                    soup.masks(pixel, &standard(samples))?.into_iter().zip(&soup.0).filter(|(mask, _)| *mask != 0);
                Some(fragments.fold(Vec3::ZERO, |under, (mask, (_, color))| {
                    let [rgb, alpha] = factors(mask.count_ones() as f32 / samples as f32);
                    color * rgb + under * (1.0 - alpha)
                }))
            });
        }
    }
}

#[test]
fn a_merge_writes_only_what_passes_the_depth_test() {
    let mut canvas = Canvas::new(4, 1, false);
    canvas.rectangle(Vec2::ZERO, Vec2::new(2.47, 1.0), 1.0, unlit(Vec4::new(1.0, 0.0, 0.0, 1.0)));
    canvas.rectangle(Vec2::new(-9.0, -9.0), Vec2::new(40.0, 2.0), -1.0, unlit(Vec4::new(0.0, 1.0, 0.0, 1.0)));
    let job = canvas.job();
    for without in ROUTES {
        // The far rectangle is drawn last, and takes the whole of the pixel in which any of it shows.
        let picture = job.without(without).render("mixed8/1");
        assert_eq!(Vec::from_iter(picture.pixels().map(|pixel| pixel[1])), [0, 0, 255, 255]);
    }
}

#[test]
fn the_stencil_buffer_fills_paths_even_odd() {
    let (soup, white) = (Soup::new(12), unlit(Vec4::ONE));
    let mut canvas = Canvas::new(SIZE.0, SIZE.1, true);
    soup.0
        .iter()
        .for_each(|(corners, _)| canvas.triangle(*corners, Material { stencil: Stencil::Toggle, ..white.clone() }));
    canvas.triangle(
        [Vec3::new(-1.0, -1.0, 0.0), Vec3::new(99.0, -1.0, 0.0), Vec3::new(-1.0, 99.0, 0.0)],
        Material { stencil: Stencil::Cover, ..white },
    );
    let job = canvas.job();
    for (mode, samples) in [("msaa4", 4), ("msaa16", 16), ("over8", 8), ("over16", 16)] {
        for without in ROUTES {
            assert_matches(&job.without(without).render(mode), mode, |pixel| {
                let inside = soup.masks(pixel, &standard(samples))?.iter().fold(0, |inside, mask| inside ^ mask);
                Some(Vec3::splat(inside.count_ones() as f32 / samples as f32))
            });
        }
    }
}

/// The area of a triangle within a pixel, by integrating the height of its vertical sections.
fn exact_area(corners: [Vec3; 3], pixel: Vec2) -> f32 {
    const STEPS: u32 = 2000;
    let corners: [DVec2; 3] = corners.map(|corner| (corner.xy() - pixel).as_dvec2());
    let section = |x: f64| {
        let crossings = [(0, 1), (1, 2), (2, 0)]
            .map(|(a, b)| (corners[a], corners[b]))
            .into_iter()
            .filter(|(a, b)| (a.x < x) != (b.x < x));
        let heights =
            Vec::from_iter(crossings.map(|(a, b)| (a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)).clamp(0.0, 1.0)));
        if heights.is_empty() { 0.0 } else { (heights[0] - heights[1]).abs() }
    };
    ((0..STEPS).map(|step| section((f64::from(step) + 0.5) / f64::from(STEPS))).sum::<f64>() / f64::from(STEPS)) as f32
}

#[test]
fn area_is_exact_along_edges_and_leaves_no_seams() {
    let at = |x, y| Vec3::new(x, y, 0.0);
    let (a, b, c, d) = (at(1.37, 2.11), at(20.71, 1.03), at(17.29, 13.83), at(3.01, 14.77));
    let shapes =
        [([a, b, c], Vec3::X), ([a, c, d], Vec3::ONE), ([at(22.1, 1.2), at(23.93, 14.6), at(22.13, 1.1)], Vec3::Y)];
    for background in [Vec3::ZERO, Vec3::new(0.1, 0.2, 0.7)] {
        let mut canvas = Canvas::new(25, 16, false);
        shapes.iter().for_each(|(corners, color)| canvas.triangle(*corners, unlit(color.extend(1.0))));
        canvas.triangle(
            [Vec3::splat(-5.0), Vec3::new(90.0, -5.0, -5.0), Vec3::new(-5.0, 90.0, -5.0)],
            unlit(background.extend(1.0)),
        );
        assert_matches(&canvas.job().render("area"), "area", |pixel| {
            Some(
                shapes
                    .iter()
                    .fold(background, |sum, (corners, color)| sum + (color - background) * exact_area(*corners, pixel)),
            )
        });
    }
}

/// Stripes one pixel wide, whose borders lie a third of the way across each pixel.
fn stripes() -> Job {
    let mut canvas = Canvas::new(16, 8, false);
    let material = canvas.builder.material(Material { pattern: Pattern::Stripes, ..unlit(Vec4::ONE) });
    let sheet =
        samplescope::scene::Shape::polygon([Vec2::new(-8.0, -4.0), Vec2::new(30.0, -4.0), Vec2::new(-8.0, 30.0)]);
    canvas.builder.add(material, sheet.mapped(|at, _| Vec2::new(at.x + 8.0 + 0.67, 0.0)));
    canvas.job()
}

fn stripe_at(x: f32) -> Vec3 {
    Vec3::splat(1.0 - (x + 0.67).floor() % 2.0)
}

#[test]
fn shading_happens_at_the_centre_or_at_each_sample() {
    for without in ROUTES {
        for samples in [2, 4, 8, 16] {
            let job = stripes().without(without);
            assert_matches(&job.render(&format!("msaa{samples}")), "per pixel", |pixel| Some(stripe_at(pixel.x + 0.5)));
            assert_matches(&job.render(&format!("msaa{samples}+shading=1")), "per sample", |pixel| {
                Some(
                    standard(samples).iter().map(|position| stripe_at(pixel.x + position.x)).sum::<Vec3>()
                        / samples as f32,
                )
            });
        }
    }
}

#[test]
fn sample_shading_keeps_its_promise() {
    for without in ROUTES {
        for (fraction, promised) in [(0.0, 1), (0.25, 2), (0.5, 4), (0.75, 6), (1.0, 8)] {
            let counts =
                stripes().without(without).view(View::Invocations).record(&format!("msaa8+shading={fraction}"));
            assert!(counts.iter().all(|&count| count >= promised), "{fraction}: {counts:?}");
        }
    }
    let counts = stripes().view(View::Invocations).record("msaa4");
    assert!(counts.iter().filter(|&&count| count == 1).count() > counts.len() * 3 / 4, "{counts:?}");
    assert!(difference(&stripes().render("msaa4+shading=0.5"), &stripes().render("msaa4")).worst > 50);
}

#[test]
fn a_block_is_shaded_at_its_centre() {
    for without in ROUTES {
        for (mode, width, pixels) in [
            ("rate=2x2", 2.0, 4),
            ("rate=4x2", 4.0, 8),
            ("msaa4+rate=2x1", 2.0, 2),
            ("rate=4x4", 4.0, 16),
            ("msaa8+rate=4x4", 2.0, 4),
            ("rate=1x2", 1.0, 2),
        ] {
            let job = stripes().without(without);
            assert_matches(&job.render(mode), mode, |pixel| Some(stripe_at(((pixel.x / width).floor() + 0.5) * width)));
            assert!(job.view(View::Rate).record(mode).iter().all(|&recorded| recorded == pixels), "{mode}");
        }
    }
}

#[test]
fn combiners_join_the_pipeline_and_primitive_rates() {
    let mut canvas = Canvas::new(8, 8, false);
    canvas.rectangle(Vec2::ZERO, Vec2::splat(8.0), 0.0, Material { rate: Some([2, 2]), ..unlit(Vec4::ONE) });
    let job = canvas.job().view(View::Rate);
    for (pipeline, combiner, pixels) in
        [("1x2", "keep", 2), ("4x4", "replace", 4), ("2x1", "min", 2), ("4x2", "max", 8), ("2x2", "mul", 16)]
    {
        for without in ROUTES {
            let rates = job.without(without).record(&format!("rate={pipeline},primitive+combine={combiner}"));
            assert!(rates.iter().all(|&recorded| recorded == pixels), "{combiner}: {rates:?}");
        }
    }
}

#[test]
fn a_lone_combiner_leaves_out_a_pipeline_rate_that_was_not_named() {
    let mut canvas = Canvas::new(256, 256, false);
    canvas.rectangle(Vec2::ZERO, Vec2::splat(256.0), 0.0, Material { rate: Some([2, 2]), ..unlit(Vec4::ONE) });
    let job = canvas.job().view(View::Rate);
    for without in ROUTES {
        let corner_and_middle = |combiners: &str| {
            let rates = job.without(without).record(&format!("rate=primitive,radial+combine={combiners}"));
            [rates[0], rates[128 * 256 + 128]]
        };
        assert_eq!([corner_and_middle("min"), corner_and_middle("min,min")], [[4, 1], [1, 1]]);
    }
}

#[test]
fn only_masks_taken_after_the_depth_test_find_an_intersection() {
    let mut canvas = Canvas::new(8, 4, false);
    // Two planes that each cover the picture, and cross at x = 3.47.
    for slope in [0.2, -0.2] {
        canvas.triangle(
            [(-1.0, -1.0), (30.0, -1.0), (-1.0, 30.0)].map(|(x, y)| Vec3::new(x, y, (x - 3.47) * slope)),
            unlit(Vec4::ONE),
        );
    }
    let job = canvas.job().view(View::Edges);
    let marked = |picture: RgbaImage| Vec::from_iter((0..8).filter(|&x| picture[(x, 1)][2] < picture[(x, 1)][0]));
    for without in ["", "coverage-to-color", "all"] {
        for samples in [4, 8] {
            let job = job.without(without);
            assert_eq!(marked(job.render(&format!("msaa{samples}+post-depth"))), [3]);
            assert_eq!(marked(job.render(&format!("msaa{samples}+coverage-to-color"))), [3]);
            assert!(!marked(job.render(&format!("msaa{samples}"))).contains(&3));
        }
    }
}

#[test]
fn every_alpha_mode_keeps_its_end_points_and_its_average() {
    for without in ["", "all,alpha-to-coverage"] {
        for (mode, at_three_quarters) in [
            ("test", 1.0),
            ("blend", 0.75),
            ("unsorted", 0.75),
            ("coverage", 0.75),
            ("sharp", 1.0),
            ("mask", 1.0),
            ("supersample", 1.0),
        ] {
            let mut canvas = Canvas::new(24, 8, false);
            for (x, alpha) in [(0.0, 0.0), (8.0, 0.75), (16.0, 1.0)] {
                canvas.rectangle(
                    Vec2::new(x, 0.0),
                    Vec2::new(x + 8.0, 8.0),
                    0.0,
                    Material { alpha: Alpha::Mask(0.5), ..unlit(Vec4::ONE.with_w(alpha)) },
                );
            }
            let picture = canvas.job().without(without).render(&format!("msaa4+alpha={mode}"));
            let linear = |value: u8| {
                (0..=1000)
                    .map(|step| step as f32 / 1000.0)
                    .find(|&linear| encode(linear) >= f32::from(value) - 0.01)
                    .unwrap()
            };
            let mean = |first: u32| (0..64).map(|i| linear(picture[(first + i % 8, i / 8)][0])).sum::<f32>() / 64.0;
            assert_eq!([mean(0), mean(16)], [0.0, 1.0], "{mode}");
            assert!((mean(8) - at_three_quarters).abs() < 0.07, "{mode}: {}", mean(8));
        }
    }
}

#[test]
fn coverage_storage_weighs_by_every_sample_until_a_colour_is_evicted() {
    // Strips of different colours, each half a pixel or an eighth of one wide.
    let strips = |per_pixel: u32| {
        let mut canvas = Canvas::new(2, 1, true);
        for strip in 0..per_pixel {
            let left =
                if per_pixel == 2 { [-1.0, 0.29][strip as usize] } else { (strip as f32 - 0.3) / per_pixel as f32 };
            canvas.triangle(
                [(left, -9.0), (left, 9.0), (60.0, 0.0)].map(|(x, y)| Vec3::new(x, y, 0.0)),
                unlit(Vec3::splat((strip + 1) as f32 / per_pixel as f32).extend(1.0)),
            );
        }
        canvas.job()
    };
    let right_of_edge = standard(16).iter().filter(|position| position.x > 0.29).count() as f32 / 16.0;
    assert!((f32::from(strips(2).render("csaa16")[(0, 0)][0]) - encode(0.5 + 0.5 * right_of_edge)).abs() <= 1.0);
    let is_marked = |job: Job| job.view(View::Evictions).render("csaa16")[(0, 0)][1] < 50;
    assert!(!is_marked(strips(2)) && is_marked(strips(8)));
}
