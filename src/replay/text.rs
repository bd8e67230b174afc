//! One text, replayed as the whole of a reply.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::agent::{Cut, Event, Finish, Opening, Session};
use crate::config::{Mode, Settings};
use crate::guard::Channel;
use crate::wording::Language;

/// A record of the JSONL that `check` reads.
#[derive(Deserialize)]
pub struct Sample {
    #[serde(default)]
    pub id: Value,
    pub text: String,
    pub channel: Option<String>,
    pub prompt: Option<String>,
}

impl Sample {
    pub fn channel(&self) -> Channel {
        if self.channel.as_deref() == Some("text") { Channel::Text } else { Channel::Reasoning }
    }

    /// The cut that the loop detectors make, if any.
    pub fn cut(&self, settings: &Settings) -> Option<Cut> {
        let settings =
            Settings { mode: Mode::Observe, max_reasoning_tokens: 0, ..settings.clone() };
        let mut session = Session::new(Arc::new(settings), Language::En);
        session.user_message(self.prompt.as_deref().unwrap_or_default());
        let Opening::Watch(mut reply) = session.begin_reply() else { return None };
        reply.focus(0, self.channel());
        if reply.push(&self.text) {
            session.interrupt(&mut reply);
        } else {
            reply.close(0);
            session.finish(&mut reply, Finish::Normal, 0);
        }
        session.drain_events().into_iter().find_map(|report| match report.event {
            Event::Cut(cut) => Some(cut),
            _ => None,
        })
    }
}
