//! The real binary on an X server of its own, driven by `xdotool` and seen through `xwd`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};
use tempfile::TempDir;

use crate::common::binary;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// A child that does not outlive its test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Asked politely, so that the X server removes its socket.
        if matches!(self.0.try_wait(), Ok(None)) {
            let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
            let _ = self.0.wait();
        }
    }
}

pub struct Window {
    program: Process,
    _server: Process,
    display: String,
    id: String,
    lines: Receiver<String>,
    log: Vec<String>,
    folder: TempDir,
}

impl Window {
    /// Starts the program in an empty folder, with its trace on.
    pub fn start(arguments: &[&str], environment: &[(&str, &str)]) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is needed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (display, folder) = (format!(":{number}"), TempDir::new().unwrap());

        let mut program = binary();
        program.args(arguments).env("DISPLAY", &display).env("SAMPLESCOPE_TRACE", "1").env_remove("WAYLAND_DISPLAY");
        program.envs(environment.iter().copied()).current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut program = Process(program.spawn().unwrap());
        let (errors, (sender, lines)) = (BufReader::new(program.0.stderr.take().unwrap()), channel());
        std::thread::spawn(move || errors.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { program, _server: server, display, id: String::new(), lines, log: Vec::new(), folder }
    }

    /// Starts it and gives it the keys. There is no window manager to do that.
    pub fn open(arguments: &[&str], environment: &[(&str, &str)]) -> Self {
        let mut window = Self::start(arguments, environment);
        window.expect(&["window opened"]);
        window.id = window.xdotool(&["search", "--sync", "--onlyvisible", "--name", "^samplescope"]);
        window.xdotool(&["mousemove", "1919", "1199"]);
        window.command("windowfocus", &[]);
        window
    }

    /// Waits for a line on standard error that has all of these in it.
    pub fn expect(&mut self, parts: &[&str]) -> String {
        loop {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else { panic!("no {parts:?} in {:#?}", self.log) };
            assert!(!line.contains("(failed"), "{line}");
            println!("{line}");
            self.log.push(line.clone());
            if parts.iter().all(|part| line.contains(part)) {
                return line;
            }
        }
    }

    pub fn xdotool(&self, arguments: &[&str]) -> String {
        let output =
            Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).output().expect("xdotool is needed");
        assert!(output.status.success(), "{arguments:?}: {}\n{:#?}", String::from_utf8_lossy(&output.stderr), self.log);
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// Runs one of xdotool's commands on this window.
    pub fn command(&self, name: &str, arguments: &[&str]) -> String {
        self.xdotool(&[&[name, &self.id], arguments].concat())
    }

    pub fn press(&self, key: &str) {
        self.xdotool(&["key", key]);
    }

    /// Presses the key that opens a field, and enters text there.
    pub fn enter(&self, key: &str, text: &str) {
        self.press(key);
        self.xdotool(&["type", "--delay", "0", text]);
        self.press("Return");
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.command("windowsize", &[&width.to_string(), &height.to_string()]);
    }

    /// Drags with the left button, and takes the pointer away.
    pub fn drag(&self, from: [u32; 2], to: [u32; 2]) {
        for (point, then) in [(from, "mousedown"), (to, "mouseup")] {
            let [x, y] = point.map(|value| value.to_string());
            // Paced like a hand, since the panels look at the pointer once per frame.
            self.xdotool(&["mousemove", "--window", &self.id, &x, &y, "sleep", "0.5", then, "1", "sleep", "0.5"]);
        }
        self.xdotool(&["mousemove", "1919", "1199"]);
    }

    /// What a window manager does to minimise and restore it.
    pub fn hide_and_show(&self) {
        self.xdotool(&["windowunmap", &self.id, "windowmap", &self.id, "windowfocus", &self.id]);
    }

    /// Moves the pointer to and fro over the picture, every 8 ms or so.
    pub fn wave(&self, moves: u32) {
        let xs = Vec::from_iter((0..moves).map(|index| (300 + 5 * (index % 60)).to_string()));
        self.xdotool(&Vec::from_iter(xs.iter().flat_map(|x| ["mousemove", x, "300", "sleep", "0.008"])));
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn resident_bytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.program.0.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim().trim_end_matches(" kB").parse::<u64>().unwrap() * 1024
    }

    /// What the X server holds for the window.
    pub fn pixels(&self) -> RgbImage {
        let dump = Command::new("xwd")
            .args(["-silent", "-display", &self.display, "-id", &self.id])
            .output()
            .expect("xwd is needed");
        assert!(dump.status.success(), "the window has gone: {:#?}", Vec::from_iter(self.lines.try_iter()));
        let field = |index: usize| u32::from_be_bytes(dump.stdout[4 * index..][..4].try_into().unwrap()) as usize;
        let (start, pixel_bytes, row_bytes) = (field(0) + 12 * field(19), field(11) / 8, field(12));
        RgbImage::from_fn(field(4) as u32, field(5) as u32, |x, y| {
            let bytes = &dump.stdout[start + y as usize * row_bytes + x as usize * pixel_bytes..];
            Rgb([bytes[2], bytes[1], bytes[0]])
        })
    }

    /// Saves the window, if `SAMPLESCOPE_SCREENSHOTS` names a folder for that.
    pub fn save(&self, name: &str) {
        if let Some(folder) = std::env::var_os("SAMPLESCOPE_SCREENSHOTS") {
            // What is read back for the panels follows the picture.
            std::thread::sleep(Duration::from_millis(500));
            self.pixels().save(Path::new(&folder).join(format!("{name}.png"))).unwrap();
        }
    }

    /// Looks until `find` sees what it wants.
    pub fn until<T>(&self, what: &str, find: impl Fn(&RgbImage) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let pixels = self.pixels();
            if let Some(found) = find(&pixels) {
                return found;
            }
            if start.elapsed() > PATIENCE / 3 {
                let path = std::env::var_os("SAMPLESCOPE_SCREENSHOTS").unwrap_or(env!("CARGO_TARGET_TMPDIR").into());
                let path = Path::new(&path).join("window.png");
                pixels.save(&path).unwrap();
                panic!("the window never showed {what}; see {}", path.display());
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Waits for the end, and returns the exit status and all of standard error.
    pub fn wait(&mut self) -> (Option<i32>, String) {
        self.log.extend(std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok()));
        assert!(self.lines.try_recv() == Err(std::sync::mpsc::TryRecvError::Disconnected), "it never exited");
        (self.program.0.wait().unwrap().code(), self.log.join("\n"))
    }

    /// Waits for a clean exit, and returns the standard output.
    pub fn finish(mut self) -> String {
        let (status, log) = self.wait();
        assert_eq!(status, Some(0), "{log}");
        std::io::read_to_string(self.program.0.stdout.take().unwrap()).unwrap()
    }

    /// Returns how many presents there were, and how many frames of the scene.
    pub fn quit(mut self) -> [u32; 2] {
        self.press("Escape");
        let line = self.expect(&["presented", "drew"]);
        self.finish();
        let (presents, frames) = line.split_once("presented ").unwrap().1.split_once(", drew ").unwrap();
        [presents, frames].map(|count| count.parse().unwrap())
    }
}
