//! `/cot-guard`: what its words do, now and when they are read back from the session's log.

use super::input::Past;
use super::output::Output;
use super::session::Session;
use crate::event::{Action, Event, MARK};
use crate::record::Switch;
use crate::wording::status;

/// Version 0.1.0 wrote no rows. Its cuts are known by the summaries of their notices.
const FORMAT_1_RESUMES: [&str; 2] = ["已截断，继续本轮", "cut, and resumed the turn"];

enum Command {
    Status,
    Last,
    Switch(Switch),
    Cut,
    Clean,
    Help,
    Unknown,
}

impl Command {
    fn parse(input: &str) -> Self {
        match input.trim().to_lowercase().as_str() {
            "" | "status" => Self::Status,
            "last" => Self::Last,
            "on" => Self::Switch(Switch::On),
            "off" => Self::Switch(Switch::Off),
            "observe" => Self::Switch(Switch::Observe),
            "cut" => Self::Cut,
            "clean" => Self::Clean,
            "help" | "?" | "-h" | "--help" | "帮助" => Self::Help,
            _ => Self::Unknown,
        }
    }
}

impl Session {
    pub(super) fn command(&mut self, input: &str, warnings: &[String]) {
        let language = self.language();
        let text = match Command::parse(input) {
            Command::Status => status::status(language, self.switch(), &self.record, warnings),
            Command::Last => status::last(language, &self.record),
            Command::Switch(switch) => {
                self.record.switch = Some(switch);
                self.act_on_verdict();
                status::switched(language, switch)
            }
            Command::Cut if !self.acts() => status::switch_on_first(language),
            Command::Cut => {
                let verdict = self.reply.as_ref().and_then(|reply| reply.manual_verdict());
                if let Some(reply) = &mut self.reply {
                    reply.verdict = reply.verdict.or(verdict);
                }
                self.act_on_verdict();
                status::cut_by_hand(language, verdict.is_some())
            }
            Command::Clean => {
                return self.outputs.push(Output::ReadHistory { after: 0, asked: true });
            }
            Command::Help => status::help(language, None),
            Command::Unknown => status::help(language, Some(input.trim())),
        };
        self.outputs.push(Output::Answer { text });
    }

    pub(super) fn restore(&mut self, past: Vec<Past>) {
        for entry in past {
            match entry {
                Past::Message { author, text } => self.hear_language(author, &text),
                Past::Command { input, answer } => self.restore_command(&input, answer),
                Past::Notice { summary } => {
                    self.record.cuts += u32::from(FORMAT_1_RESUMES.contains(&summary.as_str()));
                }
                Past::Route(route) => self.routing.model.saw(|ours| ours.model == route.model),
                Past::Failure { message } => {
                    self.record.stops += u32::from(message.starts_with(MARK))
                }
            }
        }
    }

    fn restore_command(&mut self, input: &str, answer: String) {
        if let Command::Switch(switch) = Command::parse(input) {
            self.record.switch = Some(switch);
        }
        let Some(action) = Action::from_row(input) else { return };
        match &action {
            Action::Cut(_) => self.record.last_cut = Some(answer),
            // The web chat resumes on the model of the last request, which may have been ours.
            Action::Fallback { from, to } => {
                drop(self.routing.model.set(Some(to.clone()), from.clone()))
            }
            _ => {}
        }
        self.record.count(&Event::Action(action), false);
    }
}
