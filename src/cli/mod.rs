//! The command line: `scan`, `check` and `doctor`. Each keeps its words beside it.

mod args;
mod bar;
mod check;
mod doctor;
mod faults;
mod help;
mod home;
mod profile;
mod scan;
mod settings;
mod since;
mod status;
mod terminal;
mod yaml;

use args::Call;
pub use doctor::{Process, settings_warnings};
use status::{Refusal, Status};
use terminal::Terminal;

use crate::wording::Language;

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
