//! Hands checks to a worker process, and replaces the worker when it crashes, hangs or breaks its device.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::worker::{MARK, Reply, Request};
use super::{Check, Injection, Outcome, Status};
use crate::caps::Caps;

/// After this many hangs or lost devices in a row the GPU is probably stuck, and more work could only harm it.
const MOST_STALLS: u32 = 3;
/// A process that is stuck in a kernel driver may not die, so even the wait after killing one has an end.
const TIME_TO_DIE: Duration = Duration::from_secs(2);

/// Runs checks, one at a time.
pub struct Supervisor {
    arguments: Vec<String>,
    timeout: Duration,
    worker: Option<Worker>,
    stalls: u32,
}

impl Supervisor {
    /// With these `arguments` this program must [`serve`](super::serve). Each check has `timeout` to answer.
    pub fn new(arguments: Vec<String>, timeout: Duration) -> Self {
        Self { arguments, timeout, worker: None, stalls: 0 }
    }

    /// Runs or skips a check. An error means that no worker could be started.
    pub fn run(&mut self, caps: &Caps, check: &Check, injection: Option<Injection>) -> Result<Outcome> {
        if let Err(lacking) = check.offered(caps) {
            return Ok(Outcome::new(Status::Skip, lacking));
        }
        if self.stalls >= MOST_STALLS {
            let reason = format!("not run, since the device hung or was lost in {MOST_STALLS} checks in a row");
            return Ok(Outcome::new(Status::Skip, reason));
        }
        let mut worker = self.worker.take().map_or_else(|| Worker::start(&self.arguments), Ok)?;
        let (outcome, stalled) = match worker.ask(&Request { name: check.name.clone(), injection }, self.timeout) {
            Ok(Reply { outcome, broken, device_lost }) => {
                self.worker = (!broken).then_some(worker);
                (outcome, device_lost)
            }
            Err(RecvTimeoutError::Timeout) => {
                let seconds = self.timeout.as_secs_f32();
                (Outcome::new(Status::Fail, format!("hung: no answer in {seconds} s{}", worker.last_words())), true)
            }
            Err(RecvTimeoutError::Disconnected) => {
                let end = worker.wait(TIME_TO_DIE).map_or("no exit status".to_owned(), |status| status.to_string());
                (Outcome::new(Status::Fail, format!("crashed: {end}{}", worker.last_words())), false)
            }
        };
        self.stalls = if stalled { self.stalls + 1 } else { 0 };
        Ok(outcome)
    }

    /// Lets the worker destroy its device, and fails if that goes wrong.
    pub fn finish(self) -> Result<()> {
        let Some(mut worker) = self.worker else { return Ok(()) };
        drop(worker.child.stdin.take());
        match worker.wait(self.timeout) {
            Some(status) if status.success() => Ok(()),
            Some(status) => bail!("the device could not be closed cleanly: {status}{}", worker.last_words()),
            None => bail!("the driver hung while the device was being closed"),
        }
    }
}

struct Worker {
    child: Child,
    replies: Receiver<Reply>,
    /// Its standard error, where a driver's failed assertion goes.
    messages: Receiver<String>,
}

impl Worker {
    fn start(arguments: &[String]) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().context("cannot start the process that runs the checks")?;
        let reply = |line: String| serde_json::from_str(line.split_once(MARK)?.1).ok();
        let replies = listen(child.stdout.take().context("the worker has no output")?, reply);
        let messages = listen(child.stderr.take().context("the worker has no error output")?, Some);
        Ok(Self { child, replies, messages })
    }

    fn ask(&mut self, request: &Request, timeout: Duration) -> Result<Reply, RecvTimeoutError> {
        // What was said during earlier checks explains nothing about this one.
        self.messages.try_iter().for_each(drop);
        if let Some(input) = &mut self.child.stdin {
            // A worker that cannot be written to has died, which the wait below reports.
            let _ = writeln!(input, "{}", serde_json::json!(request));
        }
        self.replies.recv_timeout(timeout)
    }

    fn wait(&mut self, limit: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < limit => std::thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }

    /// The end of its standard error, to append to a message.
    fn last_words(&self) -> String {
        const LINES: usize = 4;
        let (start, pause) = (Instant::now(), Duration::from_millis(50));
        let next = || self.messages.recv_timeout(pause).ok().filter(|_| start.elapsed() < TIME_TO_DIE);
        let lines = Vec::from_iter(std::iter::from_fn(next).filter(|line| !line.trim().is_empty()));
        lines[lines.len().saturating_sub(LINES)..].iter().map(|line| format!("; {}", line.trim())).collect()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // It fails only if the process has already ended.
        let _ = self.child.kill();
        self.wait(TIME_TO_DIE);
    }
}

/// Passes on what `keep` makes of each line of a stream, until the stream ends.
fn listen<T: Send + 'static>(
    stream: impl std::io::Read + Send + 'static,
    keep: fn(String) -> Option<T>,
) -> Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    let lines = BufReader::new(stream).split(b'\n').map_while(Result::ok);
    let kept = lines.filter_map(move |line| keep(String::from_utf8_lossy(&line).into_owned()));
    std::thread::spawn(move || { kept }.try_for_each(|item| sender.send(item)));
    receiver
}
