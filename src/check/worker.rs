//! The process that runs checks. It reads one request per line, and answers each with a line.

use std::io::{BufRead, Write};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::runner::Runner;
use super::tally::{Mismatch, Tally};
use super::{Check, Outcome, Status};
use crate::caps::Gpu;
use crate::gpu::Instance;

/// Begins each reply, since drivers and layers print to standard output too.
pub(super) const MARK: &str = "samplescope-reply:";

/// Trouble that is caused on purpose, to show that it is noticed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Injection {
    /// The driver is given the fault that the check looks for.
    Fault,
    /// The worker dies.
    Crash,
    /// The worker never answers.
    Hang,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub name: String,
    pub injection: Option<Injection>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reply {
    pub outcome: Outcome,
    /// Whether a Vulkan call failed, after which the device cannot be trusted with another check.
    pub broken: bool,
    pub device_lost: bool,
}

/// Answers requests until standard input ends.
pub fn serve(gpu: &Gpu) -> Result<()> {
    let (checks, mut runner) = (Check::all(), None);
    for line in requests() {
        let request: Request = serde_json::from_str(&line)?;
        let check = checks.iter().find(|check| check.name == request.name).context("no such check")?;
        let reply = reply(run(gpu, &mut runner, check, request.injection));
        writeln!(std::io::stdout(), "{MARK}{}", serde_json::to_string(&reply)?)?;
    }
    Ok(())
}

/// Read on a thread of their own, so that a worker which hangs in the driver still ends if its supervisor is killed.
fn requests() -> mpsc::Receiver<String> {
    const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(30);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let _ = std::io::stdin().lock().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        drop(sender);
        std::thread::sleep(TIME_TO_CLEAN_UP);
        std::process::abort();
    });
    receiver
}

fn run(gpu: &Gpu, slot: &mut Option<Runner>, check: &Check, injection: Option<Injection>) -> Result<Outcome> {
    let features = check.device_features(&gpu.caps);
    let runner = match slot.take().filter(|runner| runner.enabled == features) {
        Some(runner) => slot.insert(runner),
        None => slot.insert(Runner::open(gpu, features)?),
    };
    runner.fault = match injection {
        None => None,
        Some(Injection::Fault) => Some(check.family.fault),
        Some(Injection::Crash) => std::process::abort(),
        Some(Injection::Hang) => loop {
            std::thread::park();
        },
    };
    let mut tally = Tally::default();
    let fact = (check.family.run)(runner, check.case, &mut tally)?;
    let compared = format!("{} comparisons agree", tally.finish()?);
    let detail = fact.as_ref().map_or(compared.clone(), |fact| format!("{compared}; {fact}"));
    Ok(Outcome { fact, ..Outcome::new(Status::Pass, detail) })
}

fn reply(result: Result<Outcome>) -> Reply {
    let error = result.as_ref().err();
    let broken = error.is_some_and(|error| !error.is::<Mismatch>());
    let device_lost = error.and_then(|error| error.downcast_ref()) == Some(&ash::vk::Result::ERROR_DEVICE_LOST);
    let mut outcome = result.unwrap_or_else(|error| {
        let values = error.downcast_ref::<Mismatch>().map(|first| (first.expected.clone(), first.actual.clone()));
        let (expected, actual) = values.unzip();
        let detail = if device_lost { "the device was lost".to_owned() } else { format!("{error:#}") };
        Outcome { expected, actual, ..Outcome::new(Status::Fail, detail) }
    });
    outcome.validation_errors = Instance::take_validation_errors();
    if outcome.status == Status::Pass && !outcome.validation_errors.is_empty() {
        (outcome.status, outcome.detail) = (Status::Fail, "the validation layer reported an error".to_owned());
    }
    Reply { outcome, broken, device_lost }
}
