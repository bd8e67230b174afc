//! One agent's state machine, as a class.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use napi_derive::napi;

use super::plugin::{Loaded, Plugin};
use super::replies;
use super::values::{Notice, Opening, RefineRequest, Rewrite, Route, ToolResult};
use crate::agent::{self, Command, Finish, Reply, Switch};
use crate::budget::Offer;
use crate::wording::{Language, status};

#[napi]
pub struct Session {
    id: String,
    core: agent::Session,
    loaded: Rc<RefCell<Loaded>>,
    /// The replies under way.
    replies: Vec<u32>,
}

impl Session {
    /// Runs one event through the machine and publishes what it reports.
    fn drive<T>(&mut self, event: impl FnOnce(&mut agent::Session) -> T) -> T {
        let decision = event(&mut self.core);
        for report in self.core.drain_events() {
            self.loaded.borrow_mut().publish(&self.id, self.core.language(), &report);
        }
        decision
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.idle();
    }
}

#[napi]
impl Session {
    #[napi(constructor, catch_unwind)]
    pub fn new(plugin: &Plugin, id: String, locale: String) -> Self {
        let settings = Arc::clone(&plugin.loaded.borrow().settings);
        let core = agent::Session::new(settings, Language::of_locale(&locale));
        Self { id, core, loaded: Rc::clone(&plugin.loaded), replies: Vec::new() }
    }

    /// Carries the session over to a plugin that was loaded again.
    #[napi(catch_unwind)]
    pub fn reconfigure(&mut self, plugin: &Plugin) {
        self.loaded = Rc::clone(&plugin.loaded);
        self.core.reconfigure(Arc::clone(&plugin.loaded.borrow().settings));
    }

    /// This is a subagent, and `parent` the agent above it.
    #[napi(catch_unwind)]
    pub fn inherit(&mut self, parent: Option<&Session>) {
        self.core.inherit(parent.map(|parent| parent.core.switch()));
    }

    #[napi(catch_unwind)]
    pub fn enter_turn(&mut self, turn: u32) {
        self.core.enter_turn(turn);
    }

    #[napi(catch_unwind)]
    pub fn user_message(&mut self, text: String) {
        self.core.user_message(&text);
    }

    #[napi(catch_unwind)]
    pub fn begin_reply(&mut self) -> Opening {
        match self.core.begin_reply() {
            agent::Opening::Pass => Opening::default(),
            agent::Opening::Answer(text) => Opening { answer: Some(text), reply: None },
            agent::Opening::Watch(reply) => {
                let reply = replies::open(reply);
                self.replies.push(reply);
                Opening { answer: None, reply: Some(reply) }
            }
        }
    }

    /// `push` asked for a cut. With no rewrite the reply streams on.
    #[napi(catch_unwind)]
    pub fn interrupt(&mut self, reply: u32) -> Option<Rewrite> {
        self.drive(|core| replies::with_reply(reply, |reply| core.interrupt(reply)))?
            .map(Into::into)
    }

    /// The reply ended by itself, and did not fail. With no rewrite it stands as it is.
    #[napi(catch_unwind)]
    pub fn finish(&mut self, reply: u32, max_tokens: bool, now_ms: f64) -> Option<Rewrite> {
        let finish = if max_tokens { Finish::MaxTokens } else { Finish::Normal };
        self.drive(|core| {
            replies::with_reply(reply, |reply| core.finish(reply, finish, now_ms as u64))
        })?
        .map(Into::into)
    }

    #[napi(catch_unwind)]
    pub fn release(&mut self, reply: u32) {
        self.replies.retain(|&open| open != reply);
        replies::release(reply);
    }

    #[napi(catch_unwind)]
    pub fn tool_result(&mut self, result: ToolResult) {
        self.drive(|core| core.tool_result(&crate::progress::ToolResult::from(&result)));
    }

    /// The request for a model to write this boundary's anchors, if one is wanted.
    #[napi(catch_unwind)]
    pub fn refine_request(&self, stopping: bool) -> Option<RefineRequest> {
        self.core.refine_request(stopping).map(Into::into)
    }

    /// Another step is about to start. `written` is the answer to the refine request.
    #[napi(catch_unwind)]
    pub fn next_step(&mut self, host_reminds: bool, written: Option<String>) -> Option<Notice> {
        self.drive(|core| core.next_step(host_reminds, written.as_deref())).map(Into::into)
    }

    /// The turn is about to end. A notice gives it another step.
    #[napi(catch_unwind)]
    pub fn turn_stopping(&mut self, written: Option<String>) -> Option<Notice> {
        self.drive(|core| core.turn_stopping(written.as_deref())).map(Into::into)
    }

    /// Whether `route` may change the coming request's effort.
    #[napi(catch_unwind)]
    pub fn minds_effort(&self) -> bool {
        self.core.minds_effort()
    }

    /// The route to take instead of `current`, whose model offers `efforts`.
    #[napi(catch_unwind)]
    pub fn route(
        &mut self,
        current: Route,
        efforts: Vec<String>,
        default_effort: Option<String>,
    ) -> Option<Route> {
        self.core.route(current.into(), &Offer { efforts, default: default_effort }).map(Into::into)
    }

    /// The agent's work is over: frees all that belongs to the turn.
    #[napi(catch_unwind)]
    pub fn idle(&mut self) {
        self.replies.drain(..).for_each(replies::release);
        self.core.idle();
    }

    /// Runs `/cot-guard`, and returns its answer.
    #[napi(catch_unwind)]
    pub fn command(&mut self, input: String) -> String {
        let (language, switch) = (self.core.language(), self.core.switch());
        let record = &mut self.core.record;
        match Command::parse(&input) {
            Command::Status => {
                status::status(language, switch, record, &self.loaded.borrow().warnings(language))
            }
            Command::Last => status::last(language, record),
            Command::Switch(switch) => {
                record.switch = Some(switch);
                status::switched(language, switch)
            }
            Command::Cut => {
                let reply = self.replies.last().filter(|_| switch == Switch::On);
                let accepted =
                    reply.and_then(|&reply| replies::with_reply(reply, Reply::request_cut));
                status::cut_requested(language, switch, accepted == Some(true))
            }
            Command::Unknown => status::usage(language),
        }
    }
}
