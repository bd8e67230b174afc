//! The machine's front: one agent's events, and the decisions on them.

use std::sync::Arc;

use super::event::{Event, Stop};
use super::record::{Record, Switch};
use super::reply::{Reply, Verdict};
use super::turn::{Boundary, Notice, Resume, Step, Turn};
use crate::budget::{Effort, Offer, Route};
use crate::config::{Mode, Settings};
use crate::guard::{Allowance, Channel};
use crate::progress::ToolResult;
use crate::text::head;
use crate::wording::{Language, model, user};

/// A message up to this long ("继续", "go on") carries on the request before it.
const FOLLOW_UP_CHARS: usize = 16;
/// How much of what a cut removed `/cot-guard last` can show.
const EXCERPT_CHARS: usize = 200;
/// Stands in for a block of which nothing is kept, as providers reject an empty one.
const NOTHING_KEPT: &str = "…";

pub struct Session {
    settings: Arc<Settings>,
    pub record: Record,
    /// The switch of the agent that this one works for.
    inherited: Option<Switch>,
    /// The language of the user's messages, once they have shown one.
    spoken: Option<Language>,
    locale: Language,
    allowance: Allowance,
    effort: Effort,
    turn: Option<Box<Turn>>,
    events: Vec<Report>,
}

/// An event, and where it happened.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub event: Event,
    pub turn: u32,
    pub step: u32,
    /// The guard only watched: nothing was done.
    pub observed: bool,
}

pub enum Opening {
    /// Leave the request alone.
    Pass,
    Watch(Box<Reply>),
    /// Don't ask the model: this text is the reply, and ends the turn.
    Answer(String),
}

/// How the provider ended a reply that did not fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Normal,
    MaxTokens,
}

/// The end of a cut reply, in place of the provider's.
#[derive(Debug, PartialEq, Eq)]
pub struct Rewrite {
    /// The blocks that are still open, each with the text that history keeps.
    pub kept: Vec<(u32, Channel, String)>,
    /// A new block that tells the user what happened.
    pub added: (Channel, String),
}

impl Session {
    /// `locale` is spoken until the user's messages show a language.
    pub fn new(settings: Arc<Settings>, locale: Language) -> Self {
        Self {
            settings,
            record: Record::default(),
            inherited: None,
            spoken: None,
            locale,
            allowance: Allowance::default(),
            effort: Effort::default(),
            turn: None,
            events: Vec::new(),
        }
    }

    pub fn reconfigure(&mut self, settings: Arc<Settings>) {
        self.settings = settings;
    }

    /// This is a subagent, and `parent` the switch of the agent above it.
    pub fn inherit(&mut self, parent: Option<Switch>) {
        self.inherited = if self.settings.include_subagents { parent } else { Some(Switch::Off) };
    }

    pub fn switch(&self) -> Switch {
        self.record.switch.or(self.inherited).unwrap_or(match self.settings.mode {
            Mode::Act => Switch::On,
            Mode::Observe => Switch::Observe,
        })
    }

    pub fn language(&self) -> Language {
        Language::chosen(self.settings.language, self.spoken.unwrap_or(self.locale))
    }

    /// What follows belongs to turn `number`.
    pub fn enter_turn(&mut self, number: u32) {
        if self.turn.as_ref().is_none_or(|turn| turn.number != number) {
            self.turn = Some(Box::new(Turn::new(number)));
        }
    }

    pub fn user_message(&mut self, text: &str) {
        self.spoken = Language::of_message(text, self.spoken);
        let turn = self.turn.get_or_insert_default();
        let asked = Allowance::of(text);
        if std::mem::replace(&mut turn.prompted, true) || head(text, FOLLOW_UP_CHARS) == text {
            self.allowance.merge(asked);
        } else {
            self.allowance = asked;
        }
        turn.start_afresh();
    }

    /// A request is about to go to the model. A retry is a new one.
    pub fn begin_reply(&mut self) -> Opening {
        let stop = self.turn.get_or_insert_default().course.stop.take();
        match (self.switch(), stop) {
            (Switch::Off, _) => Opening::Pass,
            (Switch::On, Some(stop)) => Opening::Answer(user::stopped(self.language(), stop)),
            _ => Opening::Watch(Box::new(Reply::new(&self.settings, &self.allowance))),
        }
    }

    /// [`Reply::push`] asked for a cut. With `None` the reply streams on.
    pub fn interrupt(&mut self, reply: &mut Reply) -> Option<Rewrite> {
        let verdict = reply.verdict.take()?;
        self.cut(reply, verdict)
    }

    /// The reply ended by itself. With `None` it stands as it is.
    pub fn finish(&mut self, reply: &mut Reply, finish: Finish, now_ms: u64) -> Option<Rewrite> {
        let exhausted = || reply.exhausted().filter(|_| finish == Finish::MaxTokens);
        let verdict = reply.suspicion.or_else(exhausted);
        let rewrite = verdict.and_then(|verdict| self.cut(reply, verdict));
        // After `max-tokens` the host allows one more step at most, so nothing is asked of it.
        if rewrite.is_none() && finish == Finish::Normal {
            self.commit(reply, None, now_ms);
        }
        rewrite
    }

    pub fn tool_result(&mut self, result: &ToolResult) {
        if self.switch() != Switch::Off {
            let event =
                self.turn.as_mut().and_then(|turn| turn.tool_result(result, &self.settings));
            self.report(event);
        }
    }

    /// The request for a model to write this boundary's anchors, if one is wanted.
    pub fn refine_request(&self, stopping: bool) -> Option<model::RefineRequest> {
        let turn = self.turn.as_ref().filter(|_| self.settings.enable_llm_refine && self.acts())?;
        let reasoning = turn.anchor_source(&self.settings, stopping)?;
        let long_enough =
            reasoning.chars().count() >= self.settings.min_reasoning_chars.max(1) as usize;
        long_enough.then(|| model::refine_request(reasoning, &self.settings))
    }

    /// Another step is about to start. `written` is the answer to the refine request.
    pub fn next_step(&mut self, host_reminds: bool, written: Option<&str>) -> Option<Notice> {
        self.boundary(false, host_reminds, written)
    }

    /// The turn is about to end. A notice gives it another step.
    pub fn turn_stopping(&mut self, written: Option<&str>) -> Option<Notice> {
        self.boundary(true, false, written)
    }

    /// Whether [`route`](Self::route) may change the coming request's effort.
    pub fn minds_effort(&self) -> bool {
        self.low_effort().is_some() || self.effort.is_lowered()
    }

    /// The route that the coming request should take instead of `current`.
    pub fn route(&mut self, current: Route, offer: &Offer) -> Option<Route> {
        let low = self.low_effort().map(str::to_owned);
        self.effort.route(current, low.as_deref(), offer)
    }

    /// The agent's work is over, whether it finished, failed or was stopped.
    pub fn idle(&mut self) {
        self.turn = None;
    }

    /// Steps in a row so far without a conclusion, and with nothing new.
    pub fn streaks(&self) -> (u32, u32) {
        self.turn.as_ref().map_or((0, 0), |turn| turn.course.streaks())
    }

    pub fn drain_events(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.events)
    }

    fn acts(&self) -> bool {
        self.switch() == Switch::On
    }

    fn low_effort(&self) -> Option<&str> {
        let effort = self.settings.downgrade_reasoning_effort.trim();
        let due = self.turn.as_ref().is_some_and(|turn| turn.wants_low_effort(&self.settings));
        (due && self.acts() && !effort.is_empty()).then_some(effort)
    }

    fn cut(&mut self, reply: &mut Reply, verdict: Verdict) -> Option<Rewrite> {
        if self.switch() == Switch::Off {
            return None;
        }
        let cut = reply.measure(verdict);
        let text = &mut reply.blocks[verdict.block].text;
        let removed = head(&text[verdict.keep..verdict.at], EXCERPT_CHARS);
        self.record.last_cut = Some((cut.cause, removed.to_owned()));
        self.report_at(1, Event::Cut(cut));
        if !self.acts() {
            return None;
        }
        text.truncate(verdict.keep);
        let open = reply.blocks.iter().filter(|block| block.open);
        let kept = open.map(|block| {
            let text = if block.text.trim().is_empty() { NOTHING_KEPT } else { &block.text };
            (block.index, block.channel, text.to_owned())
        });
        let kept = kept.collect();
        let language = self.language();
        let ladder = &mut self.turn.get_or_insert_default().course.ladder;
        let added = match ladder.climb(cut.cause, self.settings.max_resumes) {
            Ok(rung) => {
                self.commit(
                    reply,
                    Some(Resume { cause: cut.cause, channel: cut.channel, rung }),
                    0,
                );
                (Channel::Reasoning, user::resuming(language, cut.cause, rung))
            }
            Err(stop) => (Channel::Text, self.give_up(reply, stop)),
        };
        Some(Rewrite { kept, added })
    }

    fn give_up(&mut self, reply: &mut Reply, stop: Stop) -> String {
        self.report_at(1, Event::Stopped(stop));
        // The host joins a reply's text blocks with nothing between them.
        let gap = if reply.take_text(Channel::Text).is_empty() { "" } else { "\n\n" };
        gap.to_owned() + &user::stopped(self.language(), stop)
    }

    fn commit(&mut self, reply: &mut Reply, resume: Option<Resume>, ended_ms: u64) {
        let reasoning = reply.take_text(Channel::Reasoning);
        let text = reply.take_text(Channel::Text);
        let step = Step { reasoning, text, called: reply.calling, resume, ended_ms };
        let event = self.turn.get_or_insert_default().commit(step, &self.settings);
        self.report(event);
    }

    fn boundary(
        &mut self,
        stopping: bool,
        host_reminds: bool,
        written: Option<&str>,
    ) -> Option<Notice> {
        let (switch, language) = (self.switch(), self.language());
        let turn = self.turn.as_mut()?;
        if switch == Switch::Off {
            turn.start_afresh();
            return None;
        }
        let at = Boundary { settings: &self.settings, language, stopping, host_reminds, written };
        let said = turn.boundary(&at);
        self.report(said.events);
        if !said.anchors.is_empty() {
            self.record.last_anchors = said.anchors;
        }
        said.notice.filter(|_| switch == Switch::On)
    }

    fn report(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.report_at(0, event);
        }
    }

    /// `ahead` is 1 for an event of a step that is not committed yet.
    fn report_at(&mut self, ahead: u32, event: Event) {
        let observed = !self.acts();
        self.record.count(&event, !observed);
        let (turn, steps) = self.turn.as_ref().map_or((0, 0), |turn| (turn.number, turn.steps));
        self.events.push(Report { event, turn, step: steps + ahead, observed });
    }
}
