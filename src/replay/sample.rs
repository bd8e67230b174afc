//! One text, replayed as the whole of a reply.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::finding::Excess;
use super::input::{Fault, Line, as_text};
use super::json_text::JsonText;
use crate::agent::{Event, Finish, Opening, Session};
use crate::config::{Mode, Settings};
use crate::guard::Channel;
use crate::wording::Language;

pub struct Sample {
    pub id: Value,
    pub text: String,
    pub channel: Channel,
    pub prompt: String,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Record<'a> {
    #[serde(default)]
    id: Value,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    channel: Option<String>,
    prompt: Option<JsonText>,
    #[serde(rename = "type", default)]
    kind: Value,
}

impl Sample {
    pub fn reasoning(id: &str, text: String) -> Self {
        Self { id: id.into(), text, channel: Channel::Reasoning, prompt: String::new() }
    }

    /// A line of `{id, text, channel?, prompt?}`. Without an id, it is named by `file` and line.
    pub fn parse(line: &Line, file: &str) -> Result<Self, Fault> {
        if line.number == 1 && matches!(line.bytes, [b'[', ..] | b"{") {
            return Err(Fault::NotLines);
        }
        let bad = |error| Fault::BadJson { line: line.number, error };
        let record: Record =
            serde_json::from_str(as_text(line.bytes, line.number)?).map_err(bad)?;
        let text = match record.text.map(RawValue::get) {
            Some(text) if text.starts_with('"') => serde_json::from_str::<JsonText>(text),
            _ if record.kind == "session" => return Err(Fault::IsALog),
            _ => return Err(Fault::NoText { line: line.number }),
        };
        let is_text = record.channel.is_some_and(|name| name.trim().eq_ignore_ascii_case("text"));
        Ok(Self {
            id: if record.id.is_null() {
                format!("{file}:{}", line.number).into()
            } else {
                record.id
            },
            text: text.map_err(bad)?.into_string(),
            channel: if is_text { Channel::Text } else { Channel::Reasoning },
            prompt: record.prompt.unwrap_or_default().into_string(),
        })
    }

    /// The cut that the loop detectors make, if any.
    pub fn cut(&self, settings: &Settings) -> Option<Excess> {
        let settings =
            Settings { mode: Mode::Observe, max_reasoning_tokens: 0, ..settings.clone() };
        let mut session = Session::new(Arc::new(settings), Language::En);
        session.user_message(&self.prompt);
        let Opening::Watch(mut reply) = session.begin_reply() else { return None };
        reply.focus(0, self.channel);
        if reply.push(&self.text) {
            session.interrupt(&mut reply);
        } else {
            reply.close(0);
            session.finish(&mut reply, Finish::Normal, 0);
        }
        session.drain_events().into_iter().find_map(|report| match report.event {
            Event::Cut(cut) => Some(Excess::of(cut, &self.text)),
            _ => None,
        })
    }
}
