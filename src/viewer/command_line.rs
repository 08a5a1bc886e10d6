//! The commands that open the window as it is now, and that measure what it shows. They are quoted for a POSIX shell.

use super::session::Session;
use super::side::{LEFT, RIGHT};

/// An option's name, and its value if it is to be given.
type Setting = (&'static str, Option<String>);

pub fn command_line(session: &Session) -> String {
    let own = [
        ("--mode", Some(session.sides[RIGHT].mode.to_string())),
        ("--versus", Some(session.sides[LEFT].mode.to_string())),
        ("--view", (session.view != session.subject.opening_view()).then(|| session.view.to_string())),
        ("--show-on", session.show_on.clone()),
    ];
    line("samplescope", session, own)
}

/// It has each side's mode once, unless that is the reference.
pub fn compare_line(session: &Session) -> String {
    let is_scored = |side: usize| session.drawn_side(side) == side && session.reference_side() != Some(side);
    let modes = [LEFT, RIGHT].map(|side| ("--mode", is_scored(side).then(|| session.sides[side].mode.to_string())));
    line("samplescope compare", session, modes)
}

fn line(command: &str, session: &Session, own: impl IntoIterator<Item = Setting>) -> String {
    let name = &session.subject.name;
    let target = if name.starts_with('-') { format!("./{name}") } else { name.clone() };
    let off = Vec::from_iter(session.off.iter().map(ToString::to_string));
    let without = [&session.options.without[..], &off].concat();
    let viewing = session.subject.viewpoint.viewing();
    // These have indices in place of the file's names.
    let facts = session.subject.scene().map(|scene| viewing.facts(&scene, session.shot())).unwrap_or_default();
    let shared = [
        ("--size", session.picture_size().map(|size| format!("{}x{}", size.x, size.y))),
        ("--time", (session.is_animated() && !session.is_moving()).then(|| session.shot().time.to_string())),
        ("--camera", viewing.camera.as_ref().map(|_| facts.camera)),
        ("--motion", viewing.motion.map(|motion| motion.to_string())),
        ("--clip", facts.clip.map(|clip| clip.to_string())),
        ("--exposure", viewing.exposure.map(|stops| stops.to_string())),
        ("--background", viewing.background.as_ref().map(|background| background.text.clone())),
        ("--without", (!without.is_empty()).then(|| without.join(","))),
        ("--pattern", session.options.pattern.as_ref().map(|path| path.to_string_lossy().into_owned())),
        ("--device", session.options.device.clone()),
    ];
    let given =
        own.into_iter().chain(shared).filter_map(|(option, value)| Some(format!(" {option} {}", quote(&value?))));
    format!("{command} {}{}", quote(&target), String::from_iter(given))
}

fn quote(word: &str) -> String {
    let plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "+-_=,.:/".contains(c));
    if plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn a_shell_reads_each_quoted_word_back() {
        for word in ["msaa4+locations=2x2/rotated", "my model's $HOME `true`; *.glb", "a\nb\\", "模型", ""] {
            let script = format!("printf '[%s]' {}", super::quote(word));
            let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("[{word}]"));
        }
    }
}
