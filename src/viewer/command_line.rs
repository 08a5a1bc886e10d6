//! The command that opens the window as it is now.

use super::session::Session;
use super::side::{LEFT, RIGHT};

/// Quoted for a POSIX shell.
pub fn command_line(session: &Session) -> String {
    let name = &session.subject.name;
    let target = if name.starts_with('-') { format!("./{name}") } else { name.clone() };
    let off = Vec::from_iter(session.off.iter().map(ToString::to_string));
    let without = [&session.options.without[..], &off].concat();
    let options = [
        ("--mode", Some(session.sides[RIGHT].mode.to_string())),
        ("--versus", Some(session.sides[LEFT].mode.to_string())),
        ("--view", (session.view != session.subject.opening_view()).then(|| session.view.to_string())),
        ("--size", session.size.map(|size| format!("{}x{}", size.x, size.y))),
        ("--time", (session.is_animated() && !session.is_moving()).then(|| session.shot().time.to_string())),
        ("--without", (!without.is_empty()).then(|| without.join(","))),
        ("--pattern", session.options.pattern.as_ref().map(|path| path.to_string_lossy().into_owned())),
        ("--device", session.options.device.clone()),
        ("--show-on", session.show_on.clone()),
    ];
    let given = options.into_iter().filter_map(|(option, value)| Some(format!(" {option} {}", quote(&value?))));
    format!("samplescope {}{}", quote(&target), String::from_iter(given))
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
