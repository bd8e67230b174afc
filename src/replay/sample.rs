//! One text, replayed as the whole of a reply.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::attempt::ANY_TOOL;
use super::finding::Excess;
use super::input::{Fault, Line, as_text};
use super::json_text::JsonText;
use crate::agent::{Adapter, Author, BlockKind, Ending, Input, Output, Session};
use crate::config::{Mode, Settings};
use crate::event::{Action, Event, Report};
use crate::guard::Channel;
use crate::wording::Language;

pub struct Sample {
    pub id: Value,
    pub text: String,
    pub channel: Channel,
    pub prompt: String,
    tool: String,
    ending: Ending,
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
    #[serde(default)]
    tool: Value,
    #[serde(default)]
    finish: Value,
    #[serde(rename = "type", default)]
    kind: Value,
}

impl Sample {
    pub fn reasoning(id: &str, text: String) -> Self {
        let (prompt, tool) = Default::default();
        Self {
            id: id.into(),
            text,
            channel: Channel::Reasoning,
            prompt,
            tool,
            ending: Ending::Normal,
        }
    }

    /// A line of `{id, text, channel?, prompt?, tool?, finish?}`. Without an id, it is named by `file` and line.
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
        let channel = match record.channel.unwrap_or_default().trim().to_ascii_lowercase().as_str()
        {
            "text" => Channel::Text,
            "arguments" => Channel::Arguments,
            _ => Channel::Reasoning,
        };
        Ok(Self {
            id: if record.id.is_null() {
                format!("{file}:{}", line.number).into()
            } else {
                record.id
            },
            text: text.map_err(bad)?.into_string(),
            channel,
            tool: record.tool.as_str().unwrap_or_default().into(),
            ending: if record.finish == "max-tokens" { Ending::MaxTokens } else { Ending::Normal },
            prompt: record.prompt.unwrap_or_default().into_string(),
        })
    }

    /// The cut that the loop detectors make, if any.
    pub fn cut(&self, settings: &Settings) -> Option<Excess> {
        let settings =
            Settings { mode: Mode::Observe, max_reasoning_tokens: 0, ..settings.clone() };
        let mut session = Session::new(Arc::new(settings), Language::En);
        let kind = match self.channel {
            Channel::Reasoning => BlockKind::Reasoning,
            Channel::Text => BlockKind::Text,
            Channel::Arguments => BlockKind::ToolCall,
        };
        let blocks = match self.tool.as_str() {
            ANY_TOOL => self.text.split_inclusive('\n').collect(),
            _ => vec![self.text.as_str()],
        };
        let chunks = (0..).zip(&blocks).flat_map(|(index, text)| {
            let text = if blocks.len() > 1 { text.trim_end() } else { text }.to_owned();
            [
                Input::Delta { index, kind, text, tool: Some(self.tool.clone()) },
                Input::BlockEnd { index },
            ]
        });
        let opening = [
            Input::Message { author: Author::User, text: self.prompt.clone() },
            Input::Request { summary: false, adapter: Adapter::Other },
        ];
        let finish = Input::Finish { ending: self.ending, signed: false, now_ms: 0 };
        let inputs = opening.into_iter().chain(chunks).chain([finish]);
        let mut cut =
            inputs.flat_map(|input| session.handle(input)).find_map(|output| match output {
                Output::Report(Report { event: Event::Action(Action::Cut(cut)), .. }) => Some(cut),
                _ => None,
            })?;
        let before: usize =
            blocks[..cut.block as usize].iter().map(|text| text.chars().count()).sum();
        cut.read_chars += before;
        Some(Excess::of(cut, &self.text))
    }
}
