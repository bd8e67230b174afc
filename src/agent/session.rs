//! The machine's state, and its one way in.

use std::sync::Arc;

use super::input::{Author, Input};
use super::output::Output;
use super::reply::Reply;
use super::route::Routing;
use super::turn::{Course, Turn};
use crate::config::{Mode, Settings};
use crate::event::{Action, Event, Report};
use crate::guard::Allowance;
use crate::progress::ToolResult;
use crate::record::{Record, Switch};
use crate::text::head;
use crate::wording::Language;

/// A message up to this long ("继续", "go on") carries on the request before it.
const FOLLOW_UP_CHARS: usize = 16;

pub struct Session {
    pub(super) settings: Arc<Settings>,
    /// False between an unload of the plugin and its next load.
    loaded: bool,
    pub(super) record: Record,
    pub(super) subagent: bool,
    /// The switch of the agent that this one works for.
    parent: Option<Switch>,
    /// The language of the user's messages, once they have shown one.
    spoken: Option<Language>,
    locale: Language,
    pub(super) allowance: Allowance,
    pub(super) routing: Routing,
    pub(super) turn: Option<Box<Turn>>,
    pub(super) reply: Option<Box<Reply>>,
    /// The size of the last request, as far as the host has told.
    pub(super) context_tokens: u64,
    /// The last message of history that was searched for loops.
    pub(super) searched: u64,
    /// Summaries in a row that looped.
    pub(super) bad_summaries: u32,
    /// Outputs that wait until the host has logged the reply that they are about.
    pub(super) deferred: Vec<Output>,
    pub(super) outputs: Vec<Output>,
}

impl Session {
    /// `locale` is spoken until the user's messages show a language.
    pub fn new(settings: Arc<Settings>, locale: Language) -> Self {
        Self {
            settings,
            loaded: true,
            record: Record::default(),
            subagent: false,
            parent: None,
            spoken: None,
            locale,
            allowance: Allowance::default(),
            routing: Routing::default(),
            turn: None,
            reply: None,
            context_tokens: 0,
            searched: 0,
            bad_summaries: 0,
            deferred: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// Any input is safe at any time: one that does not fit the state has no effect.
    pub fn handle(&mut self, input: Input) -> Vec<Output> {
        match input {
            Input::Configure(settings) => {
                self.loaded = settings.as_ref().is_some_and(|settings| settings.enabled);
                self.settings = settings.unwrap_or_else(|| Arc::clone(&self.settings));
            }
            Input::Inherit { parent } => {
                // A forked subagent's log starts with its parent's commands, which are not its own.
                if !std::mem::replace(&mut self.subagent, true) {
                    self.record.switch = None;
                }
                self.parent = parent;
            }
            Input::Restore { past } => self.restore(past),
            Input::Turn { number } => {
                if self.turn.as_ref().is_none_or(|turn| turn.number != number) {
                    self.turn = Some(Box::new(Turn::new(number)));
                }
            }
            Input::Message { author, text } => self.message(author, &text),
            Input::Command { input, warnings } => self.command(&input, &warnings),

            Input::StepEnded { place } => self.step_ended(place),
            Input::Boundary { place, now_ms, busy, host_reminds } => {
                self.boundary(place, crate::progress::StepEnd { now_ms, busy, host_reminds });
            }
            Input::Model { current } => self.choose_model(current),
            Input::Temperature { current } => self.choose_temperature(current),

            Input::Request { summary, adapter } => self.request(summary, adapter),
            Input::BlockStart { index, kind } => self.enter_block(index, kind, "", None),
            Input::Delta { index, kind, text, tool } => self.enter_block(index, kind, &text, tool),
            Input::BlockEnd { index } => self.end_block(index),
            Input::Usage { input_tokens } => self.context_tokens = input_tokens,
            Input::Finish { ending, signed, now_ms } => self.finish(ending, signed, now_ms),
            Input::RequestFailed { context_full } => self.request_failed(context_full),
            Input::ToolResult { name, arguments, text, attachments, is_error, now_ms } => {
                let (name, arguments, text, attachments) = (&name, &arguments, &text, &attachments);
                self.tool_result(&ToolResult {
                    name,
                    arguments,
                    text,
                    attachments,
                    is_error,
                    now_ms,
                });
            }
            Input::Idle {} => self.idle(),

            Input::LookedUp { current, offer } => self.looked_up(current, offer),
            Input::History { nodes, tokens, asked } => self.history(&nodes, tokens, asked),
            Input::Compacted { succeeded } => self.compacted(succeeded),
            Input::Refined { answer } => self.turn().refined = Some(answer),
        }
        std::mem::take(&mut self.outputs)
    }

    /// The per-chunk path: more text of the block that the last start or delta named.
    #[inline]
    pub fn push(&mut self, text: &str) -> Vec<Output> {
        if self.reply.as_mut().is_some_and(|reply| reply.push(text)) {
            self.act_on_verdict();
        }
        std::mem::take(&mut self.outputs)
    }

    pub fn switch(&self) -> Switch {
        let excluded = self.subagent && !self.settings.include_subagents;
        let inherited = if excluded { Some(Switch::Off) } else { self.parent };
        match (self.loaded, self.record.switch.or(inherited), self.settings.mode) {
            (false, ..) => Switch::Off,
            (_, Some(switch), _) => switch,
            (_, None, Mode::Act) => Switch::On,
            (_, None, Mode::Observe) => Switch::Observe,
        }
    }

    pub fn language(&self) -> Language {
        Language::chosen(self.settings.language, self.spoken.unwrap_or(self.locale))
    }

    /// Steps in a row so far without a conclusion, and with nothing new.
    pub fn streaks(&self) -> (u32, u32) {
        let streaks = |course: &Course| (course.budget.streak(), course.stall.steps());
        self.turn.as_ref().map_or((0, 0), |turn| streaks(&turn.course))
    }

    pub(super) fn acts(&self) -> bool {
        self.switch() == Switch::On
    }

    pub(super) fn turn(&mut self) -> &mut Turn {
        self.turn.get_or_insert_default()
    }

    pub(super) fn course(&mut self) -> &mut Course {
        &mut self.turn().course
    }

    pub(super) fn hear_language(&mut self, author: Author, text: &str) {
        self.spoken = match author {
            Author::User => Language::of_message(text, self.spoken),
            Author::Task => Language::of_task(text, self.spoken),
            Author::Guard | Author::Other => self.spoken,
        };
    }

    fn message(&mut self, author: Author, text: &str) {
        match author {
            Author::Guard => return self.course().exchange.we_said(text),
            Author::Other => return,
            Author::User | Author::Task => {}
        }
        self.hear_language(author, text);
        let asked = Allowance::of(text);
        let prompted = std::mem::replace(&mut self.turn().prompted, true);
        if prompted || head(text, FOLLOW_UP_CHARS) == text {
            self.allowance.merge(asked);
        } else {
            self.allowance = asked;
        }
        // The user's own words outrank whatever we were about to say.
        if author == Author::User {
            self.turn().start_afresh();
            self.bad_summaries = 0;
        }
        self.course().prompted(text);
    }

    fn idle(&mut self) {
        self.reply = None;
        self.routing.broken_fallback = None;
        self.outputs.append(&mut self.deferred);
        if self.turn.take().is_some_and(|turn| turn.course.has_given_up()) {
            self.outputs.push(Output::Wake);
        }
    }

    pub(super) fn report(&mut self, event: Event) {
        self.report_as(event, !self.acts());
    }

    /// Reports something that was done, and has the user told of it.
    pub(super) fn tell(&mut self, action: Action, text: String) {
        self.deferred.push(Output::Tell { input: action.to_row(), text });
        self.report_as(Event::Action(action), false);
    }

    pub(super) fn report_as(&mut self, event: Event, observed: bool) {
        self.record.count(&event, observed);
        let (turn, step) =
            self.turn.as_ref().map_or((0, 0), |turn| (turn.number, turn.step_number));
        self.outputs.push(Output::Report(Report { event, turn, step, observed }));
    }
}
