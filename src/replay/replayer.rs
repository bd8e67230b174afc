//! Drives the live machine through one log, and notes what it would have done.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use tokio::runtime::Handle;

use super::ahead::for_each_ahead;
use super::attempt::{Attempt, Blocks};
use super::finding::{Excess, Finding, Kind, Progress, RealCut, excerpt, tokens};
use super::input::Fault;
use super::log::{self, Activity};
use super::notes::Notes;
use super::record::{Call, Outcome};
use crate::agent::{Author, Ending, Input, Output, Place, Session};
use crate::config::{Mode, Settings};
use crate::event::{Action, Cause, Cut, Event, MARK, Remedy};
use crate::guard::Channel;
use crate::text::{head, one_line};
use crate::wording::Language;

/// Longer than any reason that we give for a stop.
const REASON_CHARS: usize = 160;

pub struct Replayer {
    /// What came earlier is played, as it sets the machine's state, but is not reported.
    since_ms: u64,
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
    /// An estimate for all our notices.
    pub injected_tokens: u64,
    /// The first fault, and one that ended the reading. All else in the log was read.
    pub faults: Vec<Fault>,
}

/// A block, with what `check` needs to judge it again.
pub struct Passage<'a> {
    pub session: &'a str,
    pub turn: u32,
    pub step: u32,
    pub channel: Channel,
    pub text: &'a str,
    pub prompt: &'a str,
    pub tool: Option<&'a str>,
    pub ending: Ending,
    pub is_finding: bool,
}

impl Replayer {
    pub fn new(settings: &Settings, since_ms: u64, workers: Handle) -> Self {
        // Anchors are no finding, and the cap on reminders would hide a turn's later streaks.
        let settings = Settings {
            mode: Mode::Observe,
            enable_tool_inject: false,
            max_reminders_per_turn: 0,
            ..settings.clone()
        };
        Self { since_ms, settings: Arc::new(settings), workers, progress: AtomicU64::new(0) }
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
            since_ms: self.since_ms,
            replayed: Replayed { session: header.id, ..Replayed::default() },
            notes: Notes::new(self.settings.max_steps_without_conclusion),
            in_step: false,
            turn_counted: false,
            now_ms: 0,
            waiting: None,
            verdict: None,
            stop: None,
            prompt: String::new(),
            calls: HashMap::new(),
        };
        for_each_ahead(batches, |batch| batch.into_iter().for_each(|activity| run.take(activity)));
        run.take(Activity::TurnEnd(None));
        let mut findings = run.notes.findings;
        findings.retain(|finding| finding.time_ms >= self.since_ms);
        Ok(Replayed { findings, ..run.replayed })
    }
}

struct Run<'a> {
    session: Session,
    seen: &'a dyn Fn(Passage),
    since_ms: u64,
    replayed: Replayed,
    notes: Notes,
    in_step: bool,
    turn_counted: bool,
    now_ms: u64,
    /// The last attempt. It is played once we know whether a row says that it was cut.
    waiting: Option<Attempt>,
    /// The cut that the machine would make in the attempt being played.
    verdict: Option<Cut>,
    /// What the plugin said when it gave up this turn.
    stop: Option<String>,
    prompt: String,
    calls: HashMap<String, Call>,
}

impl Run<'_> {
    fn take(&mut self, activity: Activity) {
        match activity {
            Activity::Title(title) => return self.replayed.title = excerpt(&title),
            Activity::Signed(model) => {
                return self
                    .waiting
                    .iter_mut()
                    .for_each(|attempt| attempt.model = (&*model).into());
            }
            Activity::Action(Action::Cut(cut)) if !cut.summary => {
                return self.play(Some(cut), false);
            }
            _ => self.play(None, matches!(activity, Activity::TurnEnd(Some(_)))),
        }
        match activity {
            Activity::Reply(attempt) => self.waiting = Some(attempt),
            Activity::Prompt(author, text) => {
                if author == Author::User {
                    self.end_step();
                    self.notes.close();
                }
                if author != Author::Guard {
                    self.prompt.clone_from(&text);
                } else if self.now_ms >= self.since_ms {
                    self.replayed.injected_tokens += tokens(&text);
                }
                self.send(Input::Message { author, text });
            }
            Activity::Action(Action::Compacted { succeeded: true }) => {
                self.notes.amend_remedy(|old| old.max(Remedy::Compact))
            }
            Activity::Action(Action::FallbackFailed) => self.notes.amend_remedy(|_| Remedy::Notice),
            Activity::Action(Action::Cut(cut)) => {
                self.notes.add(Kind::RefusedSummary(cut.cause));
            }
            Activity::Action(_) | Activity::Signed(_) | Activity::Title(_) => {}
            Activity::TurnStart(number) => {
                self.end_turn();
                self.send(Input::Turn { number });
            }
            Activity::TurnEnd(stop) => {
                self.stop = stop.or(self.stop.take());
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
        let (position, ending) = (attempt.position, attempt.ending);
        let counts = position.time_ms >= self.since_ms;
        if !(self.in_step && self.notes.position.same_step(position)) {
            self.end_step();
            self.replayed.steps += u64::from(counts);
        }
        self.replayed.turns += u64::from(counts && !self.turn_counted);
        self.turn_counted |= counts;
        (self.in_step, self.now_ms) = (true, position.time_ms);
        (self.notes.position, self.notes.model) = (position, Arc::clone(&attempt.model));
        // Version 0.1.0 wrote no rows and failed no turns: its block alone marks a cut or a stop.
        let ours = attempt.remove_our_block();
        let was_cut = row.is_some() || !stopped && ours.as_ref().is_some_and(|it| it.follows_model);
        self.stop = ours.and_then(|ours| ours.stop);
        if was_cut {
            attempt.ending = Ending::Cut;
        }
        let mut blocks = attempt.play(|input| self.send(input));

        let found = match (was_cut, self.verdict.take()) {
            (true, verdict) => self.note_real_cut(&blocks, row, verdict),
            (false, verdict) => verdict.and_then(|cut| self.note_excess(&mut blocks, cut)),
        };
        for (at, block) in blocks.all.iter().enumerate() {
            let (channel, is_finding) = (block.kind.channel(), found == Some(at));
            if counts && (channel != Channel::Arguments || is_finding) {
                (self.seen)(Passage {
                    session: &self.replayed.session,
                    turn: position.turn,
                    step: position.step,
                    channel,
                    text: &block.text,
                    prompt: &self.prompt,
                    tool: block.tool.as_deref(),
                    ending,
                    is_finding,
                });
            }
        }
    }

    /// Returns the block that the finding is about.
    fn note_excess(&mut self, blocks: &mut Blocks, mut cut: Cut) -> Option<usize> {
        let mut at = *blocks.positions.get(&cut.block)?;
        if cut.cause == Cause::CallStorm {
            let before;
            (at, before) = blocks.join_calls(at);
            cut.read_chars += before;
        }
        self.notes.add(Kind::Excess(Excess::of(cut, &blocks.all[at].text)));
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
        self.notes.add(Kind::Cut(RealCut {
            cause: row.or(verdict).map(|cut| cut.cause),
            channel: blocks[at].kind.channel(),
            read: text.chars().count(),
            kept: kept.chars().count(),
            excerpt: excerpt(removed),
            // A notice was the only remedy of version 0.1.0.
            remedy: row.map_or(self.stop.is_none().then_some(Remedy::Notice), |row| row.remedy),
            progress: Progress::None,
        }));
        Some(at)
    }

    fn end_step(&mut self) {
        if !std::mem::take(&mut self.in_step) {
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
        self.notes.streaks(self.session.streaks());
    }

    fn end_turn(&mut self) {
        self.end_step();
        if let Some(said) = self.stop.take() {
            self.notes.add(Kind::Stop { reason: first_sentence(&said) });
        }
        self.notes.close();
        self.turn_counted = false;
        self.send(Input::Idle {});
    }

    /// Gives the machine an input, and notes what it reports.
    fn send(&mut self, input: Input) {
        for output in self.session.handle(input) {
            let Output::Report(report) = output else { continue };
            match report.event {
                Event::Action(Action::Cut(cut)) => self.verdict = Some(cut),
                event => self.notes.event(event),
            }
        }
    }
}

/// That of a message of ours gives the reason. The rest is advice.
fn first_sentence(message: &str) -> String {
    let message = message.trim().trim_start_matches(MARK).trim_start();
    one_line(head(message.split(['.', '。']).next().unwrap_or_default(), REASON_CHARS))
}
