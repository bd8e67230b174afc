//! Drives the live machine through one log, and notes what it would have done.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use tokio::runtime::Handle;

use super::attempt::{Attempt, Blocks, Position};
use super::finding::{Excess, Finding, Kind, excerpt};
use super::input::Fault;
use super::log::{self, Activity};
use super::record::{Call, Outcome};
use crate::agent::{Author, Ending, Input, Output, Place, Session};
use crate::config::{Mode, Settings};
use crate::event::{Action, Cut, Event, Remedy, Stop};
use crate::guard::Channel;
use crate::text::{head, token_tenths};
use crate::wording::Language;

pub struct Replayer {
    settings: Arc<Settings>,
    workers: Handle,
    /// Bytes of files read so far.
    pub progress: AtomicU64,
}

/// What one log held.
#[derive(Default)]
pub struct Replayed {
    pub session: String,
    pub title: String,
    pub turns: u64,
    pub steps: u64,
    pub findings: Vec<Finding>,
    /// When the plugin failed a turn, and its reason.
    pub stops: Vec<(u64, String)>,
    /// An estimate for all our notices.
    pub injected_tokens: u64,
    /// The first fault, and one that ended the reading. All else in the log was read.
    pub faults: Vec<Fault>,
}

/// A block of reasoning or text, with what `check` needs to judge it again.
pub struct Passage<'a> {
    pub session: &'a str,
    pub turn: u32,
    pub step: u32,
    pub channel: Channel,
    pub text: &'a str,
    pub prompt: &'a str,
    pub is_finding: bool,
}

impl Replayer {
    pub fn new(settings: &Settings, workers: Handle) -> Self {
        // Anchors are no finding, and the cap on reminders would hide a turn's later streaks.
        let settings = Settings {
            mode: Mode::Observe,
            enable_tool_inject: false,
            max_reminders_per_turn: 0,
            ..settings.clone()
        };
        Self { settings: Arc::new(settings), workers, progress: AtomicU64::new(0) }
    }

    /// `seen` is given every block.
    pub fn replay(&self, path: &Path, seen: &dyn Fn(Passage)) -> Result<Replayed, Fault> {
        let (header, batches) = log::read(path, &self.workers, &self.progress)?;
        let mut session = Session::new(Arc::clone(&self.settings), Language::En);
        if header.origin.as_deref() == Some("subagent") {
            session.handle(Input::Inherit { parent: None });
        }
        let mut run = Run {
            session,
            seen,
            min_streak: self.settings.max_steps_without_conclusion,
            replayed: Replayed { session: header.id, ..Replayed::default() },
            position: None,
            model: Arc::default(),
            now_ms: 0,
            waiting: None,
            verdict: None,
            prompt: String::new(),
            calls: HashMap::new(),
            silence: None,
            stall: None,
            cuts: Vec::new(),
        };
        batches.flatten().for_each(|activity| run.take(activity));
        run.take(Activity::TurnEnd(None));
        Ok(run.replayed)
    }
}

struct Run<'a> {
    session: Session,
    seen: &'a dyn Fn(Passage),
    /// Steps without a conclusion that make a streak. The machine also speaks up before that.
    min_streak: u32,
    replayed: Replayed,
    /// The step under way.
    position: Option<Position>,
    model: Arc<str>,
    now_ms: u64,
    /// The last attempt. It is played once we know whether a row says that it was cut.
    waiting: Option<Attempt>,
    /// The cut that the machine would make in the attempt being played.
    verdict: Option<Cut>,
    prompt: String,
    calls: HashMap<String, Call>,
    /// Findings that later steps can still change, by their place in the list.
    silence: Option<usize>,
    stall: Option<usize>,
    cuts: Vec<usize>,
}

impl Run<'_> {
    fn take(&mut self, activity: Activity) {
        match activity {
            Activity::Title(title) => return self.replayed.title = excerpt(&title),
            Activity::Action(Action::Cut(cut)) if !cut.summary => {
                return self.play(Some(cut), false);
            }
            _ => self.play(None, matches!(activity, Activity::TurnEnd(Some(_)))),
        }
        match activity {
            Activity::Reply(attempt) => self.waiting = Some(attempt),
            Activity::Prompt(author, text) => {
                match author {
                    Author::Guard => {
                        self.replayed.injected_tokens +=
                            text.chars().map(token_tenths).sum::<u64>().div_ceil(10)
                    }
                    Author::User => self.start_afresh(),
                    Author::Task => {}
                }
                if author != Author::Guard {
                    self.prompt.clone_from(&text);
                }
                self.send(Input::Message { author, text });
            }
            Activity::Action(Action::Compacted { succeeded: true }) => {
                self.amend_remedy(|old| old.max(Remedy::Compact))
            }
            Activity::Action(Action::FallbackFailed) => self.amend_remedy(|_| Remedy::Notice),
            Activity::Action(_) | Activity::Title(_) => {}
            Activity::TurnStart(number) => {
                self.end_turn();
                self.replayed.turns += 1;
                self.send(Input::Turn { number });
            }
            Activity::TurnEnd(stop) => {
                self.replayed.stops.extend(stop.map(|reason| (self.now_ms, reason)));
                self.end_turn();
            }
            Activity::Call(call) => drop(self.calls.insert(call.id.clone(), call)),
            Activity::Result(Outcome { call_id, text, attachments, is_error, time_ms: now_ms }) => {
                if let Some(Call { name, arguments, .. }) = self.calls.remove(&call_id) {
                    self.now_ms = now_ms;
                    self.send(Input::ToolResult {
                        name,
                        arguments,
                        text,
                        attachments,
                        is_error,
                        now_ms,
                    });
                }
            }
            Activity::Fault(fault) => {
                let faults = &mut self.replayed.faults;
                if faults.is_empty()
                    || !matches!(fault, Fault::BadJson { .. } | Fault::NotText { .. })
                {
                    faults.push(fault);
                }
            }
        }
    }

    /// Plays the waiting attempt. `row` is its cut as the plugin recorded it, and `stopped` says that
    /// the plugin failed the turn after it.
    fn play(&mut self, row: Option<Cut>, stopped: bool) {
        let Some(mut attempt) = self.waiting.take() else { return };
        let position = attempt.position;
        if !self.position.is_some_and(|last| last.same_step(position)) {
            self.end_step();
            self.replayed.steps += 1;
        }
        (self.position, self.now_ms) = (Some(position), position.time_ms);
        self.model = Arc::clone(&attempt.model);
        // Version 0.1.0 wrote no rows and failed no turns: its block alone marks a cut.
        let was_cut = attempt.remove_our_block() && !stopped || row.is_some();
        if was_cut {
            attempt.ending = Ending::Cut;
        }
        let blocks = attempt.play(|input| self.send(input));

        let found = match (was_cut, self.verdict.take()) {
            (true, verdict) => self.note_real_cut(&blocks, row, verdict),
            (false, verdict) => verdict.and_then(|cut| self.note_excess(&blocks, cut)),
        };
        for (at, block) in blocks.all.iter().enumerate() {
            let (channel, is_finding) = (block.kind.channel(), found == Some(at));
            if channel != Channel::Arguments || is_finding {
                let (session, prompt) = (&self.replayed.session, &self.prompt);
                let Position { turn, step, .. } = position;
                (self.seen)(Passage {
                    session,
                    turn,
                    step,
                    channel,
                    text: &block.text,
                    prompt,
                    is_finding,
                });
            }
        }
    }

    fn amend_remedy(&mut self, amend: fn(Remedy) -> Remedy) {
        if let Some(&at) = self.cuts.last() {
            let remedy = &mut self.replayed.findings[at].remedy;
            *remedy = remedy.map(amend);
        }
    }

    /// Returns the block that the finding is about.
    fn note_excess(&mut self, blocks: &Blocks, cut: Cut) -> Option<usize> {
        let at = *blocks.positions.get(&cut.block)?;
        self.note(Kind::Excess(Excess::of(cut, &blocks.all[at].text)));
        Some(at)
    }

    /// Returns the block that the finding is about.
    fn note_real_cut(
        &mut self,
        blocks: &Blocks,
        row: Option<Cut>,
        verdict: Option<Cut>,
    ) -> Option<usize> {
        let blocks = &blocks.all;
        let trimmed = blocks.iter().rposition(|block| block.kept < block.text.len());
        let in_channel =
            row.and_then(|row| blocks.iter().rposition(|it| it.kind.channel() == row.channel));
        let at = in_channel.or(trimmed).or(blocks.len().checked_sub(1))?;
        let text = &blocks[at].text;
        let (kept, removed) =
            text.split_at(row.map_or(blocks[at].kept, |row| head(text, row.kept_chars).len()));
        let cut = self.note(Kind::Cut {
            cause: row.or(verdict).map(|cut| cut.cause),
            channel: blocks[at].kind.channel(),
            read: text.chars().count(),
            kept: kept.chars().count(),
            excerpt: excerpt(removed),
            recovered: false,
        });
        self.replayed.findings[cut].remedy = row.and_then(|row| row.remedy);
        self.cuts.push(cut);
        Some(at)
    }

    fn end_step(&mut self) {
        if self.position.is_none() {
            return;
        }
        // A log does not say whether a job was alive.
        self.send(Input::Boundary {
            place: Place::NextStep,
            now_ms: self.now_ms,
            busy: false,
            host_reminds: false,
        });
        self.calls.clear();
        let (silent, stalled) = self.session.streaks();
        for (open, length) in [(&mut self.silence, silent), (&mut self.stall, stalled)] {
            match open.map(|at| &mut self.replayed.findings[at].kind) {
                Some(Kind::Silence { steps } | Kind::Stall { steps, .. }) if length > 0 => {
                    *steps = length;
                }
                _ => *open = None,
            }
        }
        self.position = None;
    }

    /// The user speaks or the turn ends, so no streak goes on and no cut can still be made good.
    fn start_afresh(&mut self) {
        self.end_step();
        (self.silence, self.stall) = (None, None);
        self.cuts.clear();
    }

    fn end_turn(&mut self) {
        self.start_afresh();
        self.send(Input::Idle {});
    }

    /// Gives the machine an input, and notes what it reports.
    fn send(&mut self, input: Input) {
        for output in self.session.handle(input) {
            let Output::Report(report) = output else { continue };
            match report.event {
                Event::Action(Action::Cut(cut)) => self.verdict = Some(cut),
                Event::Recovered { .. } => {
                    for at in self.cuts.drain(..) {
                        if let Kind::Cut { recovered, .. } = &mut self.replayed.findings[at].kind {
                            *recovered = true;
                        }
                    }
                }
                Event::NoConclusionStreak(reminder)
                    if self.silence.is_none() && reminder.streak >= self.min_streak =>
                {
                    self.silence = Some(self.note(Kind::Silence { steps: reminder.streak }));
                }
                Event::Stalled(stall) if self.stall.is_none() => {
                    let kind = Kind::Stall { steps: stall.steps, same: stall.same, stopped: false };
                    self.stall = Some(self.note(kind));
                }
                Event::Stopped(Stop::Stalled { steps }) => {
                    // With a limit of one step, no nudge comes before the stop.
                    let first = Kind::Stall { steps, same: Default::default(), stopped: true };
                    match self.stall.map(|at| &mut self.replayed.findings[at].kind) {
                        Some(Kind::Stall { stopped, .. }) => *stopped = true,
                        _ => self.stall = Some(self.note(first)),
                    }
                }
                Event::Stopped(Stop::MaxSteps { steps }) => {
                    self.note(Kind::MaxSteps { steps });
                }
                _ => {}
            }
        }
    }

    /// Returns the finding's position.
    fn note(&mut self, kind: Kind) -> usize {
        let Position { turn, step, time_ms } = self.position.unwrap_or_default();
        self.replayed.findings.push(Finding {
            turn,
            step,
            time_ms,
            model: Arc::clone(&self.model),
            remedy: None,
            kind,
        });
        self.replayed.findings.len() - 1
    }
}
