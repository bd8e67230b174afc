//! A scan's report for people: the sums, and the worst findings or all of them.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::totals::Totals;
use super::{summary, words};
use crate::cli::bar;
use crate::cli::terminal::{BOLD, DIM, Terminal, paint};
use crate::replay::{Finding, Kind, Progress, Replayed};
use crate::text::{head, one_line};
use crate::wording::Language;

/// The findings that fit on a screen below the sums.
const WORST: usize = 3;
const TITLE_CHARS: usize = 20;

pub struct Report<'a> {
    pub sessions: Vec<&'a Replayed>,
    /// Worst first.
    pub findings: Vec<(&'a Replayed, &'a Finding)>,
    pub since: Option<Timestamp>,
    pub zone: TimeZone,
}

impl Report<'_> {
    pub fn print_short(&self, terminal: &mut Terminal) {
        let language = terminal.language;
        self.print_sums(terminal);
        let went_well = |finding: &Finding| matches!(&finding.kind, Kind::Cut(cut) if cut.progress != Progress::None);
        let worst = self.findings.iter().filter(|(_, finding)| !went_well(finding)).take(WORST);
        for (rank, (session, finding)) in worst.enumerate() {
            if rank == 0 {
                terminal.line(&format!("\n{}", paint(BOLD, &words::worst(language))));
            }
            let (what, title) =
                (words::brief(language, &finding.kind), head(&session.title, TITLE_CHARS));
            terminal.line(format!("  {what}  {title}").trim_end());
            terminal.line(&format!("    {}", paint(DIM, &self.place(language, session, finding))));
        }
        if !self.findings.is_empty() {
            terminal.line(&words::how_to_list(language, self.findings.len()));
        }
    }

    pub fn print_long(&self, terminal: &mut Terminal) {
        let language = terminal.language;
        for (session, finding) in &self.findings {
            terminal.line(&paint(BOLD, &words::finding(language, &finding.kind)));
            terminal.line(&format!("  {}", self.place(language, session, finding)));
            let context = [one_line(&finding.model), session.title.clone()].join("  ");
            if !context.trim().is_empty() {
                terminal.line(&format!("  {}", paint(DIM, context.trim())));
            }
            match &finding.kind {
                Kind::Excess(excess) => terminal.line(&bar::explain(language, excess)),
                Kind::Cut(cut) => {
                    terminal.line(&format!("  {}", words::real_offsets(language, cut)));
                    if !cut.excerpt.is_empty() {
                        terminal.line(&format!("  > {}", cut.excerpt));
                    }
                }
                _ => {}
            }
            terminal.line("");
        }
        if self.findings.iter().any(|(_, finding)| matches!(finding.kind, Kind::Excess(_))) {
            terminal.line(&format!("{}\n", bar::legend(language)));
        }
        self.print_sums(terminal);
    }

    fn print_sums(&self, terminal: &mut Terminal) {
        let totals = Totals::of(&self.sessions, &self.zone);
        let since = self.since.map(|since| self.local(since));
        terminal.line(&summary::lines(terminal.language, &totals, since.as_deref()).join("\n"));
    }

    fn place(&self, language: Language, session: &Replayed, finding: &Finding) -> String {
        let time = finding.time().map_or_else(String::new, |time| self.local(time) + " ");
        time + &words::place(language, &one_line(&session.session), finding)
    }

    fn local(&self, time: Timestamp) -> String {
        self.zone.to_datetime(time).strftime("%F %R").to_string()
    }
}
