//! `check`: tests the driver.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anstyle::AnsiColor;
use anyhow::{Result, ensure};
use serde_json::json;

use crate::app::text::{colored, heading, printable, progress, table};
use crate::app::{Context, Options, note, print};
use crate::caps::Identity;
use crate::check::{self, Baseline, Change, Check, Entry, Injection, Status, Supervisor};
use crate::files::Output;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// List the checks and their rules, and run nothing
    #[arg(long, conflicts_with_all = ["junit", "baseline"])]
    list: bool,
    /// Only the check of this name, or those whose names contain it; * stands for anything
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    only: Vec<String>,
    /// Also write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// An earlier `check --json`: only regressions from it fail, pass to skip included
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
    /// How long one check may take before it counts as hung
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// Cause trouble on purpose, to see that it is noticed
    #[arg(long, hide = true)]
    inject: Option<Injection>,
    /// The checks that get it [default: all]
    #[arg(long, hide = true, value_name = "PATTERN", value_delimiter = ',', requires = "inject")]
    inject_into: Vec<String>,
    /// Run the checks that standard input names
    #[arg(long, hide = true)]
    worker: bool,
}

pub(super) fn run(options: &Options, arguments: &Arguments) -> Result<()> {
    if arguments.worker {
        return check::serve(&Context::quiet(options)?.gpu);
    }
    let checks = Check::select(&arguments.only)?;
    if arguments.list {
        return list(options, &checks);
    }
    let baseline = arguments.baseline.as_deref().map(Baseline::load).transpose()?;
    let junit = arguments.junit.as_deref().map(Output::new).transpose()?;
    let context = Context::new(options)?;
    let device = &context.gpu.caps.device;

    let worker = [vec!["check".to_owned(), "--worker".to_owned()], device_arguments(&context, options)].concat();
    let mut supervisor = Supervisor::new(worker, Duration::from_secs(arguments.timeout));
    let mut entries = run_all(&mut supervisor, &context, options, arguments, &checks)?;
    let closed = supervisor.finish();
    if let Some(baseline) = &baseline {
        describe_baseline(baseline, device);
        entries.iter_mut().for_each(|entry| entry.change = baseline.compare(&entry.name, entry.outcome.status));
    }

    let saved = junit.map_or(Ok(()), |file| file.write(check::junit(device, &entries)?.as_bytes()));
    let printed = if options.json {
        let [pass, fail, skip] = totals(&entries);
        context.print_json(json!({"totals": {"pass": pass, "fail": fail, "skip": skip}, "checks": entries}))
    } else {
        print(text(device, &entries))
    };
    // The verdict comes first, since a reader that closes the pipe early must not turn a failure into a success.
    let failures = entries.iter().filter(|entry| entry.fails_run()).count();
    saved?;
    ensure!(failures == 0, "{failures} check(s) {}", if baseline.is_some() { "regressed" } else { "failed" });
    closed.and(printed)
}

fn list(options: &Options, checks: &[Check]) -> Result<()> {
    if options.json {
        let entry =
            |check: &Check| json!({"name": check.name, "rule": check.rule(), "specification": check.specification()});
        return Context::new(options)?.print_json(json!({"checks": Vec::from_iter(checks.iter().map(entry))}));
    }
    let width = checks.iter().map(|check| check.name.len()).max().unwrap_or(0);
    print(Vec::from_iter(checks.iter().map(|check| format!("{:width$}  {}", check.name, check.rule()))).join("\n"))
}

/// The options that give another process the same device. None needs quoting in a shell.
fn device_arguments(context: &Context, options: &Options) -> Vec<String> {
    let mut arguments = vec![format!("--device={}", context.gpu.index)];
    let removed = Vec::from_iter(context.removed.iter().map(ToString::to_string));
    arguments.extend((!removed.is_empty()).then(|| format!("--without={}", removed.join(","))));
    arguments.extend(options.validate.then(|| "--validate".to_owned()));
    arguments
}

fn run_all(
    supervisor: &mut Supervisor,
    context: &Context,
    options: &Options,
    arguments: &Arguments,
    checks: &[Check],
) -> Result<Vec<Entry>> {
    let injected = BTreeSet::from_iter(Check::select(&arguments.inject_into)?.into_iter().map(|check| check.name));
    let run = |check: &Check| {
        let injection = arguments.inject.filter(|_| injected.contains(&check.name));
        let mut again = device_arguments(context, options);
        again.extend(injection.map(|injection| format!("--inject={injection}")));
        Ok(Entry::new(check, supervisor.run(&context.gpu.caps, check, injection)?, &again))
    };
    progress("checking", checks.len() as u64).wrap_iter(checks.iter()).map(run).collect()
}

fn describe_baseline(baseline: &Baseline, device: &Identity) {
    if let Some(other) = baseline.device.as_ref().filter(|&name| *name != device.name) {
        note(format_args!("the baseline is from another device: {other}"));
    }
    let known = BTreeSet::from_iter(Check::all().into_iter().map(|check| check.name));
    let unknown = BTreeSet::from_iter(baseline.names().filter(|&name| !known.contains(name)));
    if let Some(first) = unknown.first() {
        note(format_args!("ignoring {} check(s) of the baseline that do not exist, such as {first:?}", unknown.len()));
    }
}

fn totals(entries: &[Entry]) -> [usize; 3] {
    [Status::Pass, Status::Fail, Status::Skip]
        .map(|status| entries.iter().filter(|entry| entry.outcome.status == status).count())
}

fn text(device: &Identity, entries: &[Entry]) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    let title = format!("samplescope {version} on {device}, Vulkan {}, {system} {processor}", device.api_version);
    let families = || entries.chunk_by(|a, b| a.family_and_case().0 == b.family_and_case().0);
    let facts = entries.iter().filter_map(|entry| Some([entry.name.clone(), entry.outcome.fact.clone()?]));
    let failures = entries.iter().filter(|entry| entry.outcome.status == Status::Fail).map(failure);
    let sections = [
        ("Checks", table(families().map(family_row))),
        ("Left to the driver", table(facts)),
        ("Failures", Vec::from_iter(failures).join("\n\n")),
        ("Against the baseline", table(entries.iter().filter_map(change_row))),
    ];
    let sections = sections.into_iter().filter(|(_, body)| !body.is_empty());
    let [pass, fail, skip] = totals(entries);
    let mut parts = vec![title];
    parts.extend(sections.map(|(title, body)| format!("{}\n{body}", heading(title))));
    parts.push(format!("{pass} passed, {fail} failed, {skip} skipped"));
    parts.join("\n\n")
}

/// A family's cases by status. If none ran, the reason at 4×, which every device has, stands for them all.
fn family_row(family: &[Entry]) -> [String; 2] {
    let name = family[0].family_and_case().0.to_owned();
    let skip = colored(Status::Skip, AnsiColor::Yellow);
    if family.iter().all(|entry| entry.outcome.status == Status::Skip) {
        let telling = family.iter().find(|entry| entry.family_and_case().1.starts_with("4x")).unwrap_or(&family[0]);
        return [name, format!("{skip}: {}", telling.outcome.detail)];
    }
    let labels = [(Status::Fail, colored("FAIL", AnsiColor::Red)), (Status::Pass, colored("pass", AnsiColor::Green))];
    let groups = labels.into_iter().chain([(Status::Skip, skip)]).filter_map(|(status, label)| {
        let cases = family.iter().filter(|entry| entry.outcome.status == status);
        let cases = Vec::from_iter(cases.map(|entry| entry.family_and_case().1));
        (!cases.is_empty()).then(|| format!("{label} {}", cases.join(" ")))
    });
    [name, Vec::from_iter(groups).join("   ")]
}

fn failure(entry: &Entry) -> String {
    let lines = entry.particulars().into_iter().map(|(label, text)| [format!("  {label}"), printable(text)]);
    format!("  {}\n{}", colored(&entry.name, AnsiColor::Red), table(lines))
}

fn change_row(entry: &Entry) -> Option<[String; 2]> {
    let words = match (entry.change?, entry.outcome.status) {
        (Change::Regression, Status::Skip) => {
            format!("{}: passed, and is now skipped: {}", colored("regression", AnsiColor::Red), entry.outcome.detail)
        }
        (Change::Regression, _) => format!("{}: fails, and did not", colored("regression", AnsiColor::Red)),
        (Change::Known, _) => "failed then too".to_owned(),
        (Change::Fixed, _) => colored("fixed", AnsiColor::Green),
    };
    Some([entry.name.clone(), words])
}
