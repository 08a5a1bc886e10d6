//! The report for a terminal.

use anstyle::AnsiColor;
use bytesize::ByteSize;

use super::{Ranked, Report};
use crate::app::text::{self, colored, heading};
use crate::features::Route;

impl Report {
    /// The table, with its legend and the verdict.
    pub fn table(&self) -> String {
        let columns = [
            "",
            "mode",
            "route",
            "  GPU ms",
            "spread",
            "  FLIP",
            "PSNR dB",
            "flicker",
            "    memory",
            "shaded",
            "passes, ms",
        ];
        let rows = self.standings.results.iter().map(cells);
        let table = text::table([columns.map(heading)].into_iter().chain(rows));
        let title = heading(text::printable(&self.target));
        let mut lines = vec![
            format!("{title}: {}\n\n{table}\n", self.method()),
            "* No native mode beats it on both time and FLIP. Lower is better, but for PSNR.".to_owned(),
            "Blur lowers flicker too, so read it beside FLIP. Shaded is fragment invocations per pixel.".to_owned(),
        ];
        let fallbacks = self.standings.rows().filter(|row| row.route != Route::Native);
        lines.extend(
            fallbacks.map(|row| format!("{} is {}, so its time is not ranked: {}", row.mode, row.route, row.reason)),
        );
        lines.extend(self.noise_floor());
        lines.extend(self.standings.verdict().map(|verdict| format!("\n{}", heading(verdict))));
        lines.join("\n")
    }
}

fn cells(Ranked { row, unbeaten }: &Ranked) -> [String; 11] {
    let (timing, quality) = (&row.timing, row.quality);
    let passes = timing.passes.iter().filter(|pass| pass.gpu_ms >= 0.02 * timing.gpu_ms);
    [
        if *unbeaten { colored("*", AnsiColor::Green) } else { String::new() },
        row.mode.to_string(),
        text::route(row.route),
        format!("{:8.3}", timing.gpu_ms),
        format!("{:5.1}%", timing.spread_percent()),
        format!("{:6.4}", quality.flip),
        format!("{:7.2}", quality.psnr),
        format!("{:7.3}", quality.flicker),
        format!("{:>10}", ByteSize(row.memory_bytes).to_string()),
        row.invocations_per_pixel.map_or("     -".to_owned(), |count| format!("{count:6.2}")),
        Vec::from_iter(passes.map(|pass| format!("{} {:.2}", pass.name, pass.gpu_ms))).join(", "),
    ]
}
