//! The options that every command takes, and bad input.

use crate::common::{assert_refused, json};

const HEADLINES: [&str; 6] =
    ["sample-locations", "mixed-samples", "sample-shading", "shading-rate", "post-depth-coverage", "coverage-to-color"];

#[test]
fn every_headline_feature_has_a_fallback() {
    let info = json(&["info", "--without", "all"]);
    for name in HEADLINES {
        let feature = info["features"].as_array().unwrap().iter().find(|feature| feature["name"] == name).unwrap();
        assert_eq!(feature["route"], "emulated");
    }
    assert_eq!(info["caps"]["framebuffer"]["color"], serde_json::json!([1, 4]));
}

#[test]
fn bad_devices_and_features_are_named() {
    assert_refused(&["info", "--device", "voodoo"], 2, &["voodoo", "choose from"]);
    assert_refused(&["info", "--without", "sample-location"], 2, &["did you mean sample-locations"]);
    assert_refused(&["info", "--without", "all", "--require", "shading-rate"], 1, &["shading-rate", "emulated"]);
}
