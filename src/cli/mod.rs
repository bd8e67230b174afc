//! The command line: `scan`, `check` and `doctor`.

mod args;
mod bar;
mod check;
pub mod doctor;
mod home;
mod profile;
mod scan;
mod settings;
mod terminal;
mod words;
mod yaml;

use args::Call;
pub use profile::{Flaw, Unreadable};
pub use scan::Totals;
use terminal::Terminal;

use crate::wording::Language;

/// What the Node process that runs the command knows about itself.
pub struct Process {
    pub locale: String,
    pub node_path: String,
    pub node_version: String,
    pub platform: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Ran = 0,
    /// A check failed, or an input could not be read.
    Failed = 1,
    WrongCall = 2,
}

/// Why a command cannot start or go on, in the user's language.
struct Refusal(Status, String);

/// Runs one command on the standard streams.
pub fn run(args: Vec<String>, process: &Process) -> Status {
    let language = Language::of_locale(&process.locale);
    let mut terminal = Terminal::new(language);
    let outcome = args::parse(args, language).and_then(|call| match call {
        Call::Print(text) => {
            terminal.line(text.trim_end());
            Ok(())
        }
        Call::Scan(scan) => scan::run(&scan, &mut terminal),
        Call::Check(check) => check::run(&check, &mut terminal),
        Call::Doctor { profile } => doctor::run(profile.as_deref(), process, &mut terminal),
    });
    if let Err(Refusal(status, message)) = outcome {
        terminal.complain(status, &message);
    }
    terminal.finish()
}
