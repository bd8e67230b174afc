//! Drives the live machine through one log, and notes what it would have done.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use tokio::runtime::Handle;

use super::ahead::map_ahead;
use super::attempt::{Attempt, Place, Streamed};
use super::finding::{Excess, Finding, Kind, excerpt};
use super::input::Fault;
use super::log::{self, Activity, Happening};
use super::record::{Call, Header, Outcome};
use crate::agent::{Cause, Cut, Event, Opening, Reply, Session, Stop, Switch};
use crate::config::{Mode, Settings};
use crate::guard::Channel;
use crate::progress::ToolResult;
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
        // A reply depends on the user's messages alone. A second machine that sees only those
        // can therefore open replies early, for the detectors to run side by side.
        let mut opener = self.session(&header);
        let opened = batches.map(|batch| open_replies(&mut opener, batch));
        let streamed = map_ahead(&self.workers, opened, |batch| {
            let stream = |activity| match activity {
                Activity::<Opened>::Reply((attempt, reply)) => {
                    Activity::Reply(attempt.stream(reply))
                }
                Activity::Other(happening) => Activity::Other(happening),
            };
            batch.into_iter().map(stream).collect::<Vec<_>>()
        });
        let mut run = Run::new(self.session(&header), header.id, &self.settings);
        for activity in streamed.flatten() {
            match activity {
                Activity::Reply(streamed) => run.reply(streamed, seen),
                Activity::Other(happening) => run.happened(happening),
            }
        }
        run.end_turn();
        Ok(run.replayed)
    }

    fn session(&self, header: &Header) -> Session {
        let mut session = Session::new(Arc::clone(&self.settings), Language::En);
        if header.origin.as_deref() == Some("subagent") {
            session.inherit(None);
        }
        session
    }
}

type Opened = (Attempt, Box<Reply>);

/// The batch with a [`Reply`] for each attempt that the guard would watch, and its size in bytes.
fn open_replies(
    opener: &mut Session,
    batch: Vec<Activity<Attempt>>,
) -> (Vec<Activity<Opened>>, usize) {
    let (mut opened, mut bytes) = (Vec::new(), 0);
    for activity in batch {
        match activity {
            Activity::Reply(attempt) => {
                if let Opening::Watch(reply) = opener.begin_reply() {
                    bytes += attempt.bytes;
                    opened.push(Activity::Reply((attempt, reply)));
                }
            }
            Activity::Other(happening) => {
                match &happening {
                    Happening::TurnStart(turn) => opener.enter_turn(*turn),
                    Happening::TurnEnd => opener.idle(),
                    Happening::User(text) => {
                        opener.user_message(text);
                        bytes += text.len();
                    }
                    Happening::Call(call) => bytes += call.arguments.len(),
                    Happening::Result(outcome) => bytes += outcome.text.len(),
                    Happening::Title(_) | Happening::Fault(_) => {}
                }
                opened.push(Activity::Other(happening));
            }
        }
    }
    (opened, bytes)
}

struct Run {
    session: Session,
    /// Steps without a conclusion that make a streak. The machine also speaks up before that.
    min_streak: u32,
    replayed: Replayed,
    /// The step under way.
    place: Option<Place>,
    prompt: String,
    calls: HashMap<String, Call>,
    /// Findings that later steps can still change, by position.
    silence: Option<usize>,
    stall: Option<usize>,
    cuts: Vec<usize>,
}

impl Run {
    fn new(session: Session, id: String, settings: &Settings) -> Self {
        Self {
            session,
            min_streak: settings.max_steps_without_conclusion,
            replayed: Replayed { session: id, ..Replayed::default() },
            place: None,
            prompt: String::new(),
            calls: HashMap::new(),
            silence: None,
            stall: None,
            cuts: Vec::new(),
        }
    }

    fn happened(&mut self, happening: Happening) {
        match happening {
            Happening::Title(title) => self.replayed.title = excerpt(&title),
            Happening::User(text) => {
                self.start_afresh();
                // The words have had their effect, on the replies that the opener made.
                self.session.user_message("");
                self.prompt = text;
            }
            Happening::TurnStart(turn) => {
                self.end_turn();
                self.replayed.turns += 1;
                self.session.enter_turn(turn);
            }
            Happening::TurnEnd => self.end_turn(),
            Happening::Call(call) => drop(self.calls.insert(call.id.clone(), call)),
            Happening::Result(Outcome { call_id, text, is_error, time_ms: now_ms }) => {
                if let Some(Call { name, arguments, .. }) = &self.calls.remove(&call_id) {
                    let result = ToolResult {
                        name,
                        arguments,
                        text: &text,
                        attachments: &[],
                        is_error,
                        now_ms,
                    };
                    self.session.tool_result(&result);
                    self.note_events();
                }
            }
            Happening::Fault(fault) => {
                let faults = &mut self.replayed.faults;
                if faults.is_empty()
                    || !matches!(fault, Fault::BadJson { .. } | Fault::NotText { .. })
                {
                    faults.push(fault);
                }
            }
        }
    }

    fn reply(&mut self, mut streamed: Streamed, seen: &dyn Fn(Passage)) {
        let place = streamed.place;
        if !self.place.is_some_and(|last| last.same_step(place)) {
            self.end_step();
            self.replayed.steps += 1;
        }
        self.place = Some(place);
        // A real cut is acted on, so that the machine tells whether progress follows it.
        self.session.record.switch = streamed.was_cut.then_some(Switch::On);
        let reply = &mut streamed.reply;
        if self.session.interrupt(reply).is_none()
            && let Some(finish) = streamed.finish
        {
            self.session.finish(reply, finish, place.time_ms);
        }
        self.session.record.switch = None;

        let verdict = self.note_events().filter(|cut| cut.cause != Cause::Manual);
        let found = match (streamed.was_cut, verdict) {
            (true, _) => self.note_real_cut(&streamed, verdict),
            (false, Some(cut)) => self.note_excess(&streamed, cut),
            (false, None) => None,
        };
        for (at, block) in streamed.blocks.iter().enumerate() {
            seen(Passage {
                session: &self.replayed.session,
                turn: place.turn,
                step: place.step,
                channel: block.channel,
                text: &block.text,
                prompt: &self.prompt,
                is_finding: found == Some(at),
            });
        }
    }

    /// Returns the block that the finding is about.
    fn note_excess(&mut self, streamed: &Streamed, cut: Cut) -> Option<usize> {
        let blocks = &streamed.blocks;
        let last = || blocks.iter().rposition(|block| block.channel == cut.channel);
        let at = streamed.interrupted.or_else(last)?;
        self.note(Kind::Excess(Excess::of(cut, &blocks[at].text)));
        Some(at)
    }

    /// Returns the block that the finding is about.
    fn note_real_cut(&mut self, streamed: &Streamed, verdict: Option<Cut>) -> Option<usize> {
        let blocks = &streamed.blocks;
        let trimmed = blocks.iter().rposition(|block| block.kept < block.text.len());
        let at = trimmed.or(blocks.len().checked_sub(1))?;
        let (kept, removed) = blocks[at].text.split_at(blocks[at].kept);
        let cut = self.note(Kind::Cut {
            cause: verdict.map(|cut| cut.cause),
            channel: blocks[at].channel,
            read: blocks[at].text.chars().count(),
            kept: kept.chars().count(),
            excerpt: excerpt(removed),
            recovered: false,
        });
        self.cuts.push(cut);
        Some(at)
    }

    fn end_step(&mut self) {
        if self.place.is_none() {
            return;
        }
        self.session.next_step(false, None);
        self.calls.clear();
        self.note_events();
        let (silent, stalled) = self.session.streaks();
        for (open, length) in [(&mut self.silence, silent), (&mut self.stall, stalled)] {
            match open.map(|at| &mut self.replayed.findings[at].kind) {
                Some(Kind::Silence { steps } | Kind::Stall { steps, .. }) if length > 0 => {
                    *steps = length;
                }
                _ => *open = None,
            }
        }
        self.place = None;
    }

    /// The user speaks or the turn ends, so no streak goes on and no cut can still be made good.
    fn start_afresh(&mut self) {
        self.end_step();
        (self.silence, self.stall) = (None, None);
        self.cuts.clear();
    }

    fn end_turn(&mut self) {
        self.start_afresh();
        self.session.idle();
    }

    /// Notes what the machine has reported. A cut is returned instead, as it needs its block.
    fn note_events(&mut self) -> Option<Cut> {
        let mut verdict = None;
        for report in self.session.drain_events() {
            match report.event {
                Event::Cut(cut) => verdict = Some(cut),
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
        verdict
    }

    /// Returns the finding's position.
    fn note(&mut self, kind: Kind) -> usize {
        let Place { turn, step, time_ms } = self.place.unwrap_or_default();
        self.replayed.findings.push(Finding { turn, step, time_ms, kind });
        self.replayed.findings.len() - 1
    }
}
