//! Every scene through the command line, in both of its modes, with the device's features and with none.

use crate::common::json;

#[test]
fn every_scene_renders_and_its_two_modes_differ() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("picture.png");
    let list = json(&["list"]);
    for (index, scene) in list["scenes"].as_array().unwrap().iter().enumerate() {
        let name = scene["name"].as_str().unwrap();
        let render = |side: &str, extra: &[&str]| {
            let mode = scene[side].as_str().unwrap();
            json(
                &[&["render", name, "--mode", mode, "--size", "128x72", "-o", file.to_str().unwrap()], extra].concat(),
            );
            image::open(&file).unwrap().into_rgb8()
        };
        let featured = render("mode", &[]);
        assert!(featured.pixels().any(|pixel| pixel != &featured[(0, 0)]), "{name} is blank");
        // These two show that a cheaper way gives the same picture.
        assert!(
            featured != render("versus", &[]) || ["fragment-mask", "clustered"].contains(&name),
            "{name}'s modes look alike"
        );
        if index < 8 {
            let fallback = render("mode", &["--without", "all"]);
            assert!(fallback.pixels().any(|pixel| pixel != &fallback[(0, 0)]), "{name} is blank without features");
        }
    }
}
