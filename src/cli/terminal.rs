//! Standard output and error, and the exit status that goes with what was said on them.

use std::fmt::Write as _;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::path::Path;

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::faults;
use super::status::Status;
use crate::replay::Fault;
use crate::text::{is_steering, one_line};
use crate::wording::Language;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const RED: Style = AnsiColor::Red.on_default();

pub struct Terminal {
    pub language: Language,
    /// Drops colours where they are not wanted. `None` once a write has failed.
    out: Option<BufWriter<AutoStream<Stdout>>>,
    status: Status,
}

impl Terminal {
    pub fn new(language: Language) -> Self {
        let out = BufWriter::new(AutoStream::auto(io::stdout()));
        Self { language, out: Some(out), status: Status::Ran }
    }

    /// False once nobody reads the output.
    pub fn is_open(&self) -> bool {
        self.out.is_some()
    }

    pub fn line(&mut self, line: &str) {
        self.write(|out| writeln!(out, "{line}"));
    }

    pub fn flush(&mut self) {
        self.write(Write::flush);
    }

    /// A line on standard error, where it does not disturb JSON.
    pub fn note(&mut self, message: &str) {
        self.flush();
        // There is nowhere left to report that standard error is closed.
        let _ = writeln!(io::stderr(), "{message}");
    }

    pub fn complain(&mut self, status: Status, message: &str) {
        self.note(&format!("dsh-cot-guard: {message}"));
        self.worsen(status);
    }

    pub fn fault(&mut self, path: &Path, fault: &Fault) {
        let message = faults::input(self.language, &shown(path), fault);
        self.complain(Status::Failed, &message);
    }

    pub fn has_failed(&self) -> bool {
        self.status > Status::Ran
    }

    pub fn worsen(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub fn finish(mut self) -> Status {
        self.flush();
        self.status
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<AutoStream<Stdout>>) -> io::Result<()>) {
        let Some(Err(error)) = self.out.as_mut().map(write) else { return };
        self.out = None;
        // A reader such as `head` has had enough, which is no failure.
        if error.kind() != ErrorKind::BrokenPipe {
            self.fault(Path::new("stdout"), &error.into());
        }
    }
}

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

/// 12,345.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A file's name is someone else's text too.
pub fn shown(path: &Path) -> String {
    one_line(&path.to_string_lossy())
}

/// One line of JSON. It escapes the control characters that JSON itself would let through.
pub fn json_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("all keys are strings");
    if !json.contains(is_steering) {
        return json;
    }
    json.chars().fold(String::new(), |mut line, c| {
        if is_steering(c) {
            let _ = write!(line, "\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
        line
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_its_value_without_a_raw_control_character() {
        let text = "好\u{1b}[2J\u{9b}\u{7f}\u{202e}";
        let line = json_line(&text);
        assert_eq!(line, r#""好\u001b[2J\u009b\u007f\u202e""#);
        assert_eq!(serde_json::from_str::<String>(&line).unwrap(), text);
    }
}
