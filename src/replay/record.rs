//! One line of a session log, in any of DSH's formats.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::attempt::{Chunk, Place};
use super::json_text::JsonText;
use crate::agent::Finish;
use crate::guard::Channel;

/// The first line.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Header {
    #[serde(rename = "type")]
    pub kind: String,
    pub id: String,
    pub origin: Option<String>,
    /// In format 0, the events that a fork copied from its parent.
    pub seed_length: Option<u64>,
    /// Later formats mark the end of that copy instead.
    pub is_seeded: bool,
}

pub enum Record {
    Title(String),
    User(String),
    TurnStart(u32),
    TurnEnd,
    /// Part of a stream, in format 0.
    Chunks(Place, Vec<Chunk>),
    /// The end of an attempt. It has the `stream` from format 2 on; `kept` is what history got.
    Message {
        place: Place,
        stream: Vec<Chunk>,
        kept: Vec<Chunk>,
        complete: bool,
    },
    Call(Call),
    Result(Outcome),
    /// What came before was copied from the parent of this fork.
    InheritedEnd,
}

pub struct Call {
    pub id: String,
    pub name: String,
    pub arguments: String,
}

pub struct Outcome {
    pub call_id: String,
    pub text: String,
    pub is_error: bool,
    pub time_ms: u64,
}

impl Record {
    /// `None` for a line that a replay has no use for, or whose `seq` is below `first_seq`.
    pub fn parse(line: &str, first_seq: u64) -> serde_json::Result<Option<Self>> {
        let Some(read) = reader(type_of(line)?) else { return Ok(None) };
        let event: Event = serde_json::from_str(line)?;
        // Compaction rewrites earlier history, and is not new activity.
        let rewrites = event.surface_op.is_some_and(|op| op.get().starts_with('{'));
        if rewrites || event.seq.is_some_and(|seq| seq < first_seq) {
            return Ok(None);
        }
        let data = event.data;
        Ok(read(Place { turn: data.turn, step: data.step, time_ms: event.time as u64 }, data))
    }
}

/// DSH writes the type first, so most lines are passed over without being parsed.
fn type_of(line: &str) -> serde_json::Result<&str> {
    #[derive(Deserialize)]
    struct Typed<'a> {
        #[serde(rename = "type", borrow)]
        kind: &'a RawValue,
    }
    match line.strip_prefix(r#"{"type":""#).and_then(|rest| rest.split_once('"')) {
        Some((kind, rest)) if rest.ends_with('}') => Ok(kind),
        _ => Ok(serde_json::from_str::<Typed>(line)?.kind.get().trim_matches('"')),
    }
}

fn reader(kind: &str) -> Option<fn(Place, Data) -> Option<Record>> {
    Some(match kind {
        "session/title" => |_, data| Some(Record::Title(data.title.into_string())),
        "session/end-seed" => |_, data| data.inherited.then_some(Record::InheritedEnd),
        "turn/start" => |place, _| Some(Record::TurnStart(place.turn)),
        "turn/end" => |_, _| Some(Record::TurnEnd),
        "user/message" => {
            |_, data| (data.source.kind == "user").then(|| Record::User(text_of(data.content)))
        }
        "assistant/chunk" => |place, data| Some(Record::Chunks(place, vec![data.chunk?.read()?])),
        "reasoning-chunks" => |place, data| Some(data.packed(place, Channel::Reasoning)),
        "text-chunks" => |place, data| Some(data.packed(place, Channel::Text)),
        "assistant/attempt" => |place, data| Some(data.message(place, false)),
        "assistant/message" => |place, data| Some(data.message(place, true)),
        "tool/call" => |_, data| {
            let arguments = data.arguments.into_string();
            Some(Record::Call(Call { id: data.call_id, name: data.name, arguments }))
        },
        "tool/result" => |place, data| {
            let mut result = *data.message?;
            // Below format 4 the result is the message's first block.
            if result.tool_call_id.is_empty() {
                result = result.content.into_iter().next()?;
            }
            let Content { tool_call_id: call_id, is_error, content, .. } = result;
            let text = text_of(content);
            Some(Record::Result(Outcome { call_id, text, is_error, time_ms: place.time_ms }))
        },
        _ => return None,
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event<'a> {
    #[serde(alias = "seq0")]
    seq: Option<u64>,
    #[serde(alias = "time0", default)]
    time: f64,
    #[serde(borrow)]
    surface_op: Option<&'a RawValue>,
    #[serde(default)]
    data: Data,
}

/// The fields of all the events that are read.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Data {
    turn: u32,
    step: u32,
    title: JsonText,
    inherited: bool,
    source: Kinded,
    content: Vec<Content>,
    chunk: Option<Piece>,
    index: u32,
    texts: JsonText,
    message: Option<Box<Content>>,
    stream: Vec<Piece>,
    interrupted: Option<IgnoredAny>,
    call_id: String,
    name: String,
    arguments: JsonText,
}

impl Data {
    fn packed(self, place: Place, channel: Channel) -> Record {
        Record::Chunks(place, vec![Chunk::Text { index: self.index, channel, text: self.texts }])
    }

    fn message(self, place: Place, succeeded: bool) -> Record {
        let stream: Vec<_> = self.stream.into_iter().filter_map(Piece::read).collect();
        let blocks = self.message.filter(|_| stream.is_empty()).into_iter().flat_map(|m| m.content);
        let kept = (0..).zip(blocks).map(|(index, block)| block.ending(index)).collect();
        Record::Message { place, stream, kept, complete: succeeded && self.interrupted.is_none() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Kinded {
    kind: String,
}

/// A message, or a block of one.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Content {
    #[serde(rename = "type")]
    kind: BlockType,
    text: JsonText,
    content: Vec<Content>,
    tool_call_id: String,
    is_error: bool,
}

impl Content {
    fn ending(self, index: u32) -> Chunk {
        let ending = |channel| Chunk::End { index, channel, kept: self.text };
        self.kind.channel().map_or(Chunk::Call, ending)
    }
}

fn text_of(blocks: Vec<Content>) -> String {
    let texts = blocks.into_iter().filter(|block| block.kind == BlockType::Text);
    let texts = texts.map(|block| block.text.into_string());
    texts.reduce(|all, text| all + "\n" + &text).unwrap_or_default()
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum BlockType {
    Reasoning,
    Text,
    #[default]
    #[serde(other)]
    Other,
}

impl BlockType {
    fn channel(self) -> Option<Channel> {
        match self {
            Self::Reasoning => Some(Channel::Reasoning),
            Self::Text => Some(Channel::Text),
            Self::Other => None,
        }
    }
}

/// A chunk, a wrapper around one, or a run of deltas.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Piece {
    #[serde(rename = "type")]
    kind: PieceType,
    chunk: Option<Box<Piece>>,
    index: u32,
    block_type: BlockType,
    #[serde(alias = "texts")]
    text: JsonText,
    block: Option<Box<Content>>,
    reason: Kinded,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum PieceType {
    Chunk,
    BlockStart,
    #[serde(alias = "reasoning-chunks")]
    ReasoningDelta,
    #[serde(alias = "text-chunks")]
    TextDelta,
    #[serde(alias = "tool-call-chunks")]
    ToolCallDelta,
    BlockEnd,
    Finish,
    #[default]
    #[serde(other)]
    Other,
}

impl Piece {
    fn read(self) -> Option<Chunk> {
        let Self { index, text, .. } = self;
        Some(match self.kind {
            PieceType::Chunk => return self.chunk?.read(),
            PieceType::BlockStart => self
                .block_type
                .channel()
                .map_or(Chunk::Call, |channel| Chunk::Start { index, channel }),
            PieceType::ReasoningDelta => Chunk::Text { index, channel: Channel::Reasoning, text },
            PieceType::TextDelta => Chunk::Text { index, channel: Channel::Text, text },
            PieceType::ToolCallDelta => Chunk::Call,
            PieceType::BlockEnd => self.block?.ending(index),
            PieceType::Finish => Chunk::Finish(match self.reason.kind.as_str() {
                "error" | "aborted" => None,
                "max-tokens" => Some(Finish::MaxTokens),
                _ => Some(Finish::Normal),
            }),
            PieceType::Other => return None,
        })
    }
}
