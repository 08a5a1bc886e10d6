//! Runs the real binary, as a user would.

use std::process::{Command, Output};

use serde_json::Value;

/// `SAMPLESCOPE` names the binary where the tests run on a machine other than the one that built them.
pub fn binary() -> Command {
    Command::new(std::env::var_os("SAMPLESCOPE").unwrap_or(env!("CARGO_BIN_EXE_samplescope").into()))
}

pub fn samplescope(arguments: &[&str]) -> Output {
    binary().args(arguments).output().unwrap()
}

/// Runs a command under validation and returns its JSON.
pub fn json(arguments: &[&str]) -> Value {
    let output = samplescope(&[arguments, &["--json", "--validate"]].concat());
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Asserts that a command exits with `code`, prints no result, and mentions each of `words`.
pub fn assert_refused(arguments: &[&str], code: i32, words: &[&str]) {
    let output = samplescope(arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{arguments:?}: {message}");
    assert!(output.stdout.is_empty() && words.iter().all(|word| message.contains(word)), "{arguments:?}: {message}");
}

/// Copies of a JSON file, each with a few seeded cuts, repeats and insertions.
pub fn mutations(original: &[u8], count: u64) -> impl Iterator<Item = Vec<u8>> {
    const PIECES: [&[u8]; 12] =
        [b"0", b"1", b"9", b"-", b"e99", b"4294967296", b"null", b"[", b"{", b"\"", b"\\ud800", b"\xff"];
    (0..count).map(|seed| {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), original.to_vec());
        for _ in 0..random.usize(1..=3) {
            let start = random.usize(..bytes.len());
            let end = bytes.len().min(start + random.usize(..8));
            let choices = [&[][..], &bytes[start..end].repeat(2), PIECES[random.usize(..PIECES.len())]];
            let replacement = choices[random.usize(..choices.len())].to_vec();
            bytes.splice(start..end, replacement);
        }
        bytes
    })
}
