//! An earlier report, against which only regressions count.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::{Change, Status};
use crate::error::BadInput;
use crate::files;

/// The statuses of an earlier run.
pub struct Baseline {
    /// The name of the device that it ran on.
    pub device: Option<String>,
    statuses: HashMap<String, Status>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a list of checks")]
struct Saved {
    device: Option<files::SavedDevice>,
    checks: Vec<SavedCheck>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a name and a status")]
struct SavedCheck {
    name: String,
    status: Status,
}

impl Baseline {
    /// Reads what `check --json` wrote.
    pub fn load(path: &Path) -> Result<Self> {
        let remedy = "`samplescope check --json > FILE` writes one";
        let refusal = |cause| BadInput(format!("cannot use {} as a baseline: {cause}; {remedy}", path.display()));
        Ok(files::read_json(path).and_then(Self::new).map_err(refusal)?)
    }

    fn new(saved: Saved) -> Result<Self, String> {
        if saved.checks.is_empty() {
            return Err("it lists no checks".to_owned());
        }
        let mut statuses = HashMap::new();
        for SavedCheck { name, status } in saved.checks {
            if statuses.contains_key(&name) {
                return Err(format!("it lists {name:?} twice"));
            }
            statuses.insert(name, status);
        }
        Ok(Self { device: saved.device.map(|device| device.name), statuses })
    }

    /// The names of its checks.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.statuses.keys().map(String::as_str)
    }

    /// How a check's new status stands to its old one. A failure that the baseline does not hold is a regression.
    pub fn compare(&self, name: &str, now: Status) -> Option<Change> {
        match (self.statuses.get(name), now) {
            (Some(Status::Fail), Status::Fail) => Some(Change::Known),
            (Some(Status::Fail), Status::Pass) => Some(Change::Fixed),
            (Some(Status::Pass), Status::Skip) | (_, Status::Fail) => Some(Change::Regression),
            _ => None,
        }
    }
}
