//! Frame times. Modes take turns, so that a change of clock speed or load touches them all alike.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::{Clips, Progress};
use crate::caps::{Caps, DeviceKind};
use crate::gpu::Commands;
use crate::render::Renderer;

/// Long enough for an idle GPU to raise its clocks.
pub const WARM_UP: Duration = Duration::from_millis(200);
/// Fast frames get more rounds than were asked for, until this has passed or there are [`ENOUGH_ROUNDS`].
const LEAST_DURATION: Duration = Duration::from_secs(1);
const ENOUGH_ROUNDS: usize = 100;

/// What a frame costs. A round draws every moment once and takes their mean; the times are medians over the rounds.
#[derive(Clone, Debug, Serialize)]
pub struct Timing {
    /// The GPU's milliseconds, summed over the passes.
    pub gpu_ms: f64,
    /// The range of the middle half of the rounds.
    pub spread_ms: f64,
    /// The GPU's milliseconds in each pass.
    pub passes: Vec<PassTime>,
    /// The CPU's milliseconds to record the commands.
    pub cpu_ms: f64,
    /// From the start of recording until the GPU has finished.
    pub wall_ms: f64,
    /// Whether the device has timestamps. Without them `gpu_ms` is `wall_ms`.
    pub timestamps: bool,
    /// How many rounds there were.
    pub rounds: usize,
    /// How often the timed frames allocated device memory.
    pub allocations: u64,
}

impl Timing {
    /// The spread as a percentage of the time.
    pub fn spread_percent(&self) -> f64 {
        100.0 * self.spread_ms / self.gpu_ms.max(f64::MIN_POSITIVE)
    }
}

/// The time of one pass.
#[derive(Clone, Debug, Serialize)]
pub struct PassTime {
    /// Its name.
    pub name: &'static str,
    /// Its milliseconds.
    pub gpu_ms: f64,
}

/// One round of one mode.
#[derive(Default)]
struct Round {
    passes: Vec<(&'static str, f64)>,
    cpu_ms: f64,
    wall_ms: f64,
    allocations: u64,
}

/// The least number of rounds: as asked, or fewer where frames are slow because a CPU draws them.
pub fn least_rounds(asked: Option<u32>, caps: &Caps) -> usize {
    asked.unwrap_or(if caps.device.kind == DeviceKind::Cpu { 2 } else { 5 }) as usize
}

/// Times renderers that share a device, over at least `least_rounds` rounds.
pub fn time(
    renderers: &mut [Renderer],
    commands: &mut Commands,
    clips: &Clips,
    least_rounds: usize,
    progress: Progress,
) -> Result<Vec<Timing>> {
    let start = Instant::now();
    loop {
        for renderer in renderers.iter_mut() {
            commands.run(|commands| renderer.draw(commands, clips.shot(clips.times[0], 0)))?;
        }
        if start.elapsed() >= WARM_UP {
            break;
        }
    }

    let (start, mut done) = (Instant::now(), 0);
    let mut rounds = Vec::from_iter(renderers.iter().map(|_| Vec::new()));
    while done < least_rounds || (done < ENOUGH_ROUNDS && start.elapsed() < LEAST_DURATION) {
        progress("timing", done.min(least_rounds), least_rounds);
        for (renderer, rounds) in renderers.iter_mut().zip(&mut rounds) {
            rounds.push(Round::run(renderer, commands, clips)?);
        }
        done += 1;
    }
    Ok(rounds.iter().map(|rounds| summarize(rounds)).collect())
}

impl Round {
    fn run(renderer: &mut Renderer, commands: &mut Commands, clips: &Clips) -> Result<Self> {
        let (mut round, share) = (Self::default(), 1.0 / clips.times.len() as f64);
        for &time in &clips.times {
            // A mode that looks back must not be timed on a cut.
            if renderer.plan().settling_frames() > 1 {
                commands.run(|commands| renderer.draw(commands, clips.shot(time, -1)))?;
            }
            let (allocations, start) = (commands.device().allocations(), Instant::now());
            round.cpu_ms += share
                * commands.run(|commands| {
                    renderer.draw(commands, clips.shot(time, 0))?;
                    Ok(milliseconds_since(start))
                })?;
            round.wall_ms += share * milliseconds_since(start);
            round.allocations += commands.device().allocations() - allocations;
            round.passes.extend(commands.timings()?.into_iter().map(|(name, time)| (name, share * time)));
        }
        Ok(round)
    }

    fn gpu_ms(&self, wanted: impl Fn(&str) -> bool) -> f64 {
        self.passes.iter().filter(|(name, _)| wanted(name)).map(|(_, time)| time).sum()
    }
}

fn summarize(rounds: &[Round]) -> Timing {
    let at = |share: f64, value: &dyn Fn(&Round) -> f64| quantile(rounds.iter().map(value), share);
    let mut passes: Vec<PassTime> = Vec::new();
    for &(name, _) in &rounds[0].passes {
        if passes.iter().all(|pass| pass.name != name) {
            passes.push(PassTime { name, gpu_ms: at(0.5, &|round| round.gpu_ms(|pass| pass == name)) });
        }
    }
    let timestamps = !passes.is_empty();
    let total = |round: &Round| if timestamps { round.gpu_ms(|_| true) } else { round.wall_ms };
    Timing {
        gpu_ms: at(0.5, &total),
        spread_ms: at(0.75, &total) - at(0.25, &total),
        passes,
        cpu_ms: at(0.5, &|round| round.cpu_ms),
        wall_ms: at(0.5, &|round| round.wall_ms),
        timestamps,
        rounds: rounds.len(),
        allocations: rounds.iter().map(|round| round.allocations).sum(),
    }
}

/// The value that this share of the values, of which there is at least one, lies below.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let place = share * (values.len() - 1) as f64;
    let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

/// The time since `start`.
pub fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}
