//! Results, as they appear in JSON and JUnit.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::{Deserialize, Serialize};

use super::Check;
use crate::caps::Identity;

/// How a check ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// It ran, and the driver kept the promise.
    Pass,
    /// The driver broke the promise, failed, crashed or hung.
    #[default]
    Fail,
    /// It did not run.
    Skip,
}

/// What came of one check.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// What was compared, what went wrong, or what is lacking.
    pub detail: String,
    /// What the driver did where the specification leaves it a choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fact: Option<String>,
    /// The first wrong value, as it should have been.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// And as it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// What the validation layer objected to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub validation_errors: Vec<String>,
}

impl Outcome {
    pub(super) fn new(status: Status, detail: impl Into<String>) -> Self {
        Self { status, detail: detail.into(), ..Self::default() }
    }
}

/// How a result stands to the baseline's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// It passed and no longer does, or it fails and did not.
    Regression,
    /// It failed then too.
    Known,
    /// It failed, and now passes.
    Fixed,
}

/// One line of the report.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// The check's name.
    pub name: String,
    /// What came of it.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// What the driver must do.
    pub rule: &'static str,
    /// For a failure, where the specification says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specification: Option<String>,
    /// For a failure, the command that runs it alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reproduce: Option<String>,
    /// With a baseline, any difference that matters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
}

impl Entry {
    /// `options` are the arguments that chose the device and set up the run.
    pub fn new(check: &Check, outcome: Outcome, options: &[String]) -> Self {
        let failed = outcome.status == Status::Fail;
        Self {
            name: check.name.clone(),
            outcome,
            rule: check.rule(),
            specification: failed.then(|| check.specification()),
            reproduce: failed.then(|| format!("samplescope check --only {} {}", check.name, options.join(" "))),
            change: None,
        }
    }

    /// Whether it makes the whole run fail. No baseline excuses a validation error.
    pub fn fails_run(&self) -> bool {
        match self.change {
            Some(Change::Regression) => true,
            Some(Change::Known) => !self.outcome.validation_errors.is_empty(),
            _ => self.outcome.status == Status::Fail,
        }
    }

    /// The name's two halves: the family, and the sample counts.
    pub fn family_and_case(&self) -> (&str, &str) {
        self.name.split_once('/').unwrap_or((&self.name, ""))
    }

    /// All that a bug report needs, as labelled lines.
    pub fn particulars(&self) -> Vec<(&'static str, &str)> {
        let outcome = &self.outcome;
        let optional = [
            ("expected", &outcome.expected),
            ("actual", &outcome.actual),
            ("specification", &self.specification),
            ("reproduce", &self.reproduce),
        ];
        let mut lines = vec![("rule", self.rule), ("detail", &outcome.detail)];
        lines.extend(outcome.validation_errors.iter().map(|error| ("validation", error.as_str())));
        lines.extend(optional.into_iter().filter_map(|(label, text)| Some((label, text.as_deref()?))));
        lines
    }

    fn test_case(&self) -> TestCase {
        let Outcome { status, detail, fact, .. } = &self.outcome;
        let mut result = match (self.fails_run(), status) {
            (true, _) => TestCaseStatus::non_success(NonSuccessKind::Failure),
            (false, Status::Pass) => TestCaseStatus::success(),
            (false, _) => TestCaseStatus::skipped(),
        };
        result.set_message(match (self.change, status) {
            (Some(Change::Known), _) => format!("fails in the baseline too: {detail}"),
            (Some(Change::Regression), Status::Skip) => format!("passed in the baseline, and is now skipped: {detail}"),
            _ => detail.clone(),
        });
        if *status == Status::Fail {
            let lines = self.particulars().into_iter().map(|(label, text)| format!("{label}: {text}\n"));
            result.set_description(String::from_iter(lines));
        }
        let mut case = TestCase::new(&self.name, result);
        case.set_classname(self.family_and_case().0);
        if let Some(fact) = fact {
            case.set_system_out(fact);
        }
        case
    }
}

/// The report as JUnit XML, in which exactly those cases fail that fail the run.
pub fn junit(device: &Identity, entries: &[Entry]) -> Result<String> {
    let mut suite = TestSuite::new("samplescope check");
    suite.add_properties([("device", device.to_string().as_str()), ("vulkan", &device.api_version)]);
    suite.add_test_cases(entries.iter().map(Entry::test_case));
    Ok(Report::new("samplescope").add_test_suite(suite).to_string()?)
}
