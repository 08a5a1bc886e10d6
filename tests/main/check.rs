//! `check` on the installed driver.

use std::path::Path;

use samplescope::check::{Baseline, Change, Status};
use serde_json::{Value, json};

use crate::common::{assert_refused, mutations, samplescope};

/// The driver faults that docs/check.md lists: the start of the driver's name and version, and the check.
const DOCUMENTED: [(&str, &str); 5] = [
    ("llvmpipe Mesa 22.", "static-mask/1x"),
    ("llvmpipe Mesa 22.", "resolve-depth-average/4x"),
    ("SwiftShader", "depth/4x"),
    ("NVIDIA", "resolve-integer/4x"),
    ("NVIDIA", "resolve-integer/8x"),
];

/// Three checks that every Vulkan device runs and passes.
const THREE: &str = "--only=standard-locations/1x,standard-locations/4x,watertight/4x";

struct Run {
    code: i32,
    report: Value,
}

impl Run {
    fn new(arguments: &[&str]) -> Self {
        let output = samplescope(&[&["check", "--json", "--validate"], arguments].concat());
        let report = serde_json::from_slice(&output.stdout);
        let report = report.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        Self { code: output.status.code().unwrap(), report }
    }

    fn checks(&self) -> impl Iterator<Item = &Value> {
        self.report["checks"].as_array().unwrap().iter()
    }

    /// One key of every check; empty where it is absent.
    fn column(&self, key: &str) -> Vec<&str> {
        self.checks().map(|check| check[key].as_str().unwrap_or_default()).collect()
    }
}

fn save(folder: &Path, text: impl AsRef<[u8]>) -> String {
    let path = folder.join("old.json");
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn the_driver_passes_but_for_documented_faults() {
    let run = Run::new(&[]);
    let device = |key: &str| run.report["device"][key].as_str().unwrap();
    let driver = format!("{} {}", device("driver"), device("driver_version"));
    for check in run.checks().filter(|check| check["status"] == "fail") {
        let documented = DOCUMENTED.iter().any(|&(start, name)| driver.starts_with(start) && check["name"] == name);
        assert!(documented && check["validation_errors"].is_null(), "{driver}: {check:#}");
    }
    assert_eq!(run.code, i32::from(run.column("status").contains(&"fail")));
    assert!(run.report["totals"]["pass"].as_u64().unwrap() >= 25);
}

#[test]
fn every_check_notices_its_fault() {
    let run = Run::new(&["--inject=fault"]);
    for check in run.checks().filter(|check| check["status"] != "skip") {
        // Wrong values, not a crash or invalid Vulkan.
        assert!(check["status"] == "fail" && check["expected"] != check["actual"], "{check:#}");
        assert!(check["validation_errors"].is_null(), "{check:#}");
    }
    assert!(run.code == 1 && run.report["totals"]["fail"].as_u64().unwrap() >= 25);
}

#[test]
fn a_failure_gives_its_values_and_a_command_that_repeats_it() {
    let run = Run::new(&["--only=standard-locations/4x", "--inject=fault", "--without=samples-8"]);
    // Geometry moved right by a sixteenth makes the sample at 6,2 seem to be at 5,2.
    assert_eq!((run.column("expected"), run.column("actual")), (vec!["[6.0, 2.0]"], vec!["[5.0, 2.0]"]));
    let command = Vec::from_iter(run.column("reproduce")[0].split(' '));
    assert!(command[0] == "samplescope" && command.contains(&"--without=samples-8"));
    let again = samplescope(&command[1..]);
    let text = String::from_utf8(again.stdout).unwrap();
    assert!(again.status.code() == Some(1) && text.contains(run.column("detail")[0]), "{text}");
    assert!(text.contains(run.column("rule")[0]) && text.contains("0 passed, 1 failed, 0 skipped"), "{text}");
}

#[test]
fn a_crash_or_a_hang_fails_that_check_alone() {
    let crashed = Run::new(&[THREE, "--inject=crash", "--inject-into=standard-locations/4x"]);
    assert_eq!((crashed.code, crashed.column("status")), (1, vec!["pass", "fail", "pass"]));
    assert!(crashed.column("detail")[1].starts_with("crashed"));

    let hung = Run::new(&[THREE, "--inject=hang", "--inject-into=standard-locations/4x", "--timeout=10"]);
    assert_eq!((hung.code, hung.column("status")), (1, vec!["pass", "fail", "pass"]));
    assert!(hung.column("detail")[1].starts_with("hung"));
}

#[test]
fn a_device_that_keeps_hanging_is_left_alone() {
    let run = Run::new(&[THREE, "--only=stencil/4x", "--inject=hang", "--timeout=1"]);
    assert_eq!(run.column("status"), ["fail", "fail", "fail", "skip"]);
    assert!(run.column("detail")[3].starts_with("not run"));
}

#[test]
fn what_the_driver_lacks_is_skipped() {
    let run = Run::new(&["--without=all", "--only=/8x,/2x,/16x,sample-shading,post-depth,rate-,custom-locations"]);
    assert!(run.code == 0 && run.column("status").iter().all(|&status| status == "skip"));
}

#[test]
fn only_regressions_fail_against_a_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let junit = folder.path().join("junit.xml");
    let faulty = [THREE, "--only=centroid/4x", "--inject=fault", "--inject-into=watertight"];
    let old = save(folder.path(), Run::new(&faulty).report.to_string());
    let against = |arguments: &[&str]| {
        let run = Run::new(&[arguments, &["--baseline", &old, "--junit", junit.to_str().unwrap()]].concat());
        let xml = std::fs::read_to_string(&junit).unwrap();
        assert_eq!(xml.matches("<testcase ").count(), run.checks().count());
        (run.code, run.column("change").join(","), xml.matches("<failure").count())
    };
    assert_eq!(against(&faulty), (0, ",,known,".into(), 0));
    assert_eq!(against(&[THREE]), (0, ",,fixed".into(), 0));
    assert_eq!(against(&[THREE, "--inject=fault"]), (1, "regression,regression,known".into(), 2));
    assert_eq!(against(&["--only=centroid/4x", "--without=centroid"]), (1, "regression".into(), 1));
}

#[test]
fn the_list_names_what_only_accepts() {
    let list = String::from_utf8(samplescope(&["check", "--list", "--only", "watertight"]).stdout).unwrap();
    let names = Vec::from_iter(list.lines().map(|line| line.split(' ').next().unwrap()));
    assert_eq!(names, ["watertight/1x", "watertight/2x", "watertight/4x", "watertight/8x", "watertight/16x"]);
}

#[test]
fn bad_arguments_are_refused_before_anything_runs() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(&["check", "--only", "watertite"], 2, &["did you mean watertight", "--list"]);
    assert_refused(&["check", "--junit", "no/such/folder.xml"], 2, &["cannot write"]);
    assert_refused(&["check", "--baseline", "absent.json"], 2, &["absent.json", "not found"]);
    let twice = json!({"name": "depth/4x", "status": "pass"});
    for (baseline, cause) in [
        (json!({"checks": []}), "no checks"),
        (json!({"version": 2, "results": 0}), "version 2"),
        (json!({"features": []}), "missing field `checks`"),
        (json!({"checks": [{"name": "depth/4x", "status": "ok"}]}), "`ok`"),
        (json!({"checks": [twice, twice]}), "twice"),
    ] {
        assert_refused(&["check", "--baseline", &save(folder.path(), baseline.to_string())], 2, &["old.json", cause]);
    }
}

#[test]
fn damaged_baselines_are_read_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let checks = json!([{"name": "a/1x", "status": "pass", "detail": "×"}, {"name": "b/4x", "status": "fail"}]);
    let good = format!("\u{feff}{:#}", json!({"version": 1, "device": {"name": "GPU"}, "checks": checks}));
    let load = |bytes: &[u8]| Baseline::load(Path::new(&save(folder.path(), bytes)));
    let from_powershell = Vec::from_iter(good.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes));
    let baseline = load(&from_powershell).unwrap();
    assert_eq!(baseline.compare("a/1x", Status::Skip), Some(Change::Regression));
    assert_eq!(baseline.compare("new/1x", Status::Fail), Some(Change::Regression));
    assert_eq!(baseline.compare("b/4x", Status::Skip), None);
    for bytes in mutations(good.as_bytes(), 2000) {
        match load(&bytes) {
            Ok(baseline) => assert!(baseline.names().count() > 0),
            Err(error) => assert!(error.is::<samplescope::error::BadInput>()),
        }
    }
}
