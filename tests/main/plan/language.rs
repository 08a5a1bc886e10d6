//! Modes as text, and the rules that refuse them.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::cases;
use crate::random::random_mode;
use samplescope::mode::{Base, EXAMPLES, Mode};
use samplescope::plan::check;

#[test]
fn random_modes_make_sense_and_reach_every_base_and_option() {
    let modes = Vec::from_iter(cases(3000).map(|mut rng| random_mode(&mut rng)));
    assert!(modes.iter().all(|mode| check(mode).is_ok()));
    for base in Base::all() {
        assert!(modes.iter().any(|mode| mode.base == base), "{base}");
    }
    for option in Mode::OPTIONS {
        assert!(modes.iter().any(|mode| mode.written(option).is_some()), "{option}");
    }
}

#[test]
fn modes_print_and_parse_back_unchanged_in_any_order_and_case() {
    for mut rng in cases(3000) {
        let mode = random_mode(&mut rng);
        let text = mode.to_string();
        assert_eq!(text.parse::<Mode>().unwrap(), mode);
        let mut parts = Vec::from_iter(text.split('+'));
        rng.shuffle(&mut parts);
        assert_eq!(parts.join(" + ").to_uppercase().parse::<Mode>().unwrap().to_string(), text);
    }
    for example in EXAMPLES {
        let mode: Mode = example.parse().unwrap();
        assert_eq!(mode.to_string().parse::<Mode>().unwrap(), mode);
    }
}

#[test]
fn the_nearest_mode_in_a_refusal_is_accepted() {
    let mut reasons = BTreeSet::new();
    for mut rng in cases(3000) {
        let mut mode = random_mode(&mut rng);
        for _ in 0..rng.u32(1..=6) {
            mode = mode.edited(&random_mode(&mut rng).to_string()).unwrap();
        }
        if rng.bool() {
            mode = mode.edited(&format!("-{}", rng.choice(Mode::OPTIONS).unwrap())).unwrap();
        }
        let Err(refusal) = check(&mode) else { continue };
        let (reason, nearest) = refusal.0.split_once(". The nearest mode that does is ").expect(&refusal.0);
        assert!(check(&nearest.parse().unwrap()).is_ok(), "{refusal}");
        reasons.insert(reason.rsplit(' ').next().unwrap().to_owned());
    }
    assert!(reasons.len() > 15, "too few kinds of refusal came up: {reasons:?}");
}

/// A valid mode with a few of its characters removed, repeated or replaced.
fn mangled(rng: &mut Rng) -> String {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "+", "=", ",", ":", "/", "x", "-", ".", " ", "0", "1", "9", "16", "0x", "0b", "e9", "e-50", "-0", "nan", "inf", "4294967296",
        "é", "×", "İ", "\0", "\n", "\u{1b}[2J", "😀", "msaa", "accum", "mixed", "+none",
    ];
    let mut text = Vec::from_iter(random_mode(rng).to_string().chars());
    for _ in 0..rng.u32(1..=3) {
        let start = rng.usize(..=text.len());
        let end = (start + rng.usize(..4)).min(text.len());
        let piece = match rng.u32(..4) {
            0 => Vec::new(),
            1 => text[start..].repeat(rng.usize(..4)),
            _ => PIECES[rng.usize(..PIECES.len())].chars().collect(),
        };
        text.splice(start..end, piece);
    }
    String::from_iter(text)
}

#[test]
fn the_parser_survives_mangled_text() {
    let mut accepted = 0;
    for mut rng in cases(10_000) {
        let text = mangled(&mut rng);
        match text.parse::<Mode>() {
            Ok(mode) => {
                assert_eq!(mode.to_string().parse::<Mode>().ok().as_ref(), Some(&mode), "{text:?}");
                accepted += u32::from(check(&mode).is_ok());
            }
            Err(error) => assert!(!error.0.is_empty() && !error.0.contains(char::is_control), "{text:?}: {error}"),
        }
    }
    assert!(accepted > 100, "too little of the text was close to a mode");
}
