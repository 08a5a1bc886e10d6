use std::collections::HashSet;

use glam::Vec3;

use super::*;
use crate::mode::{Mode, View};
use crate::scene::{Alpha, LightKind, Shading};

/// Every mode that a lesson opens with, or that one use of a control makes from its featured mode.
fn modes(lesson: &Lesson) -> Vec<Mode> {
    let mut edits = vec![format!("={}", lesson.mode), format!("={}", lesson.versus)];
    for control in lesson.controls {
        if let Control::Choice { edits: choices, .. } = control {
            edits.extend(choices.iter().map(|(_, edit)| edit.to_string()));
        }
    }
    let featured: Mode = lesson.mode.parse().unwrap();
    edits.iter().map(|edit| featured.edited(edit).unwrap_or_else(|error| panic!("{}: {error}", lesson.name))).collect()
}

#[test]
fn lessons_have_distinct_names_and_follow_the_chapters() {
    assert_eq!(LESSONS.iter().map(|lesson| lesson.name).collect::<HashSet<_>>().len(), LESSONS.len());
    assert!(LESSONS.is_sorted_by_key(|lesson| lesson.chapter as u8));
    assert_eq!([LESSONS[0].name, LESSONS[LESSONS.len() - 1].name], ["one-pixel", "playground"]);
    assert_eq!(find("Courtyard").unwrap().name, "courtyard");
    assert!(find("court").is_none());
}

#[test]
fn every_control_names_something_real() {
    for lesson in LESSONS {
        let modes = modes(lesson);
        assert_ne!(modes[0], modes[1], "{}", lesson.name);
        lesson.view.parse::<View>().unwrap();
        for mode in &modes {
            crate::plan::check(mode).unwrap_or_else(|error| panic!("{}: {error}", lesson.name));
        }
        for control in lesson.controls {
            match *control {
                Control::Views(views) => assert!(views.iter().all(|view| view.parse::<View>().is_ok()), "{views:?}"),
                Control::Slider { option, range: [low, high, _] } => {
                    assert!(
                        [low, high].iter().all(|end| modes[0].edited(&format!("{option}={end}")).is_ok()),
                        "{option}"
                    );
                }
                Control::Knob { index, range: [low, high], .. } => assert!((low..=high).contains(&lesson.knobs[index])),
                Control::Choice { .. } | Control::Locations | Control::CommandLine => {}
            }
        }
    }
}

#[test]
fn content_is_well_formed_at_both_ends_of_every_knob() {
    for lesson in LESSONS {
        assert_well_formed(lesson.name, &lesson.scene());
        for control in lesson.controls {
            let Control::Knob { index, range, .. } = *control else { continue };
            for end in range {
                let mut knobs = lesson.knobs.to_vec();
                knobs[index] = end;
                assert_well_formed(lesson.name, &(lesson.content)(&knobs));
            }
        }
    }
}

fn assert_well_formed(name: &str, scene: &Scene) {
    assert!((1..=60).contains(&scene.instances.len()), "{name} has {} draws", scene.instances.len());
    for mesh in &scene.meshes {
        assert!(mesh.indices.iter().all(|&index| (index as usize) < mesh.vertices.len()), "{name}");
        assert!(bytemuck::cast_slice::<_, f32>(&mesh.vertices).iter().all(|number| number.is_finite()), "{name}");
        assert!(mesh.vertices.iter().all(|vertex| Vec3::from(vertex.normal).is_normalized()), "{name}");
    }
    let pose = scene.pose(1.0);
    assert!(pose.transforms.iter().chain([&pose.camera.transform]).all(|transform| transform.is_finite()), "{name}");
}

#[test]
fn motion_loops_without_a_jump() {
    for lesson in LESSONS {
        let scene = lesson.scene();
        let [first, last] = [0.0, -1e-4].map(|time| scene.pose(time));
        let all = |pose: crate::scene::Pose| pose.transforms.into_iter().chain([pose.camera.transform]);
        assert!(all(first).zip(all(last)).all(|(a, b)| a.abs_diff_eq(b, 0.01)), "{}", lesson.name);
    }
}

#[test]
fn every_aspect_shows_all_that_a_wide_picture_does() {
    for lesson in &LESSONS[1..] {
        let camera = lesson.scene().pose(0.0).camera;
        let corner = camera.view_to_clip(16.0 / 9.0).inverse().project_point3(Vec3::new(1.0, 1.0, 0.5));
        for aspect in [0.3, 1.0, 890.0 / 660.0, 4.0] {
            let reach = camera.view_to_clip(aspect).project_point3(corner).truncate().max_element();
            assert!((reach - 1.0).abs() < 1e-3, "{} at {aspect}: {reach}", lesson.name);
        }
    }
}

#[test]
fn the_courtyard_is_a_realistic_load() {
    let scene = find("courtyard").unwrap().scene();
    let lights = scene.pose(0.0).lights;
    assert!(lights.len() >= 256 && lights.iter().all(|light| light.range.is_finite()), "{}", lights.len());
    assert!(lights.iter().any(|light| matches!(light.kind, LightKind::Spot { .. })));
    assert!((40_000..=80_000).contains(&scene.triangles()), "{}", scene.triangles());
    assert_eq!(scene.materials.iter().map(|material| material.shading).collect::<HashSet<_>>().len(), 4);
    assert!(
        scene.materials.iter().any(|material| material.alpha == Alpha::Blend && material.shading != Shading::Unlit)
    );
}

#[test]
fn the_animated_square_shows_one_rising_alpha_at_a_time() {
    let scene = (find("alpha-patterns").unwrap().content)(&[0.0, 256.0]);
    let book = scene.instances.len() - 1;
    for step in [0.0, 51.0, 255.0] {
        let pose = scene.pose(step + 0.5);
        let to_clip = pose.camera.view_to_clip(1.0) * pose.camera.transform.inverse() * pose.transforms[book];
        let vertices = scene.meshes[scene.instances[book].mesh].vertices.iter();
        let seen = vertices.filter(|vertex| (0.0..=1.0).contains(&to_clip.project_point3(vertex.position.into()).z));
        assert_eq!(seen.map(|vertex| vertex.color[3]).collect::<Vec<_>>(), [step / 255.0; 8]);
    }
}
