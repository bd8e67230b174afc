//! One line of a session log, in any of DSH's formats.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::attempt::{Chunk, Position};
use super::json_text::JsonText;
use crate::agent::{Author, BlockKind, Ending};
use crate::budget::Route;
use crate::event::{Action, MARK};

/// Our name as a command, and as the source of a notice.
const NAME: &str = "cot-guard";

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
    Prompt(Author, String),
    /// The model of the requests that follow.
    Model(String),
    /// A row in which the plugin said what it did.
    Action(Action),
    TurnStart(u32),
    /// With our reason, if we failed the turn.
    TurnEnd(Option<String>),
    /// Part of a stream, in format 0.
    Chunks(Position, Vec<Chunk>),
    /// The end of an attempt. It has the `stream` from format 2 on; `kept` is what history got.
    Message {
        position: Position,
        stream: Vec<Chunk>,
        kept: Vec<Chunk>,
        complete: bool,
        model: Option<String>,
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
    pub attachments: Vec<String>,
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
        Ok(read(Position { turn: data.turn, step: data.step, time_ms: event.time as u64 }, data))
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

fn reader(kind: &str) -> Option<fn(Position, Data) -> Option<Record>> {
    Some(match kind {
        "session/title" => |_, data| Some(Record::Title(data.title.into_string())),
        "session/end-seed" => |_, data| data.inherited.then_some(Record::InheritedEnd),
        "turn/start" => |position, _| Some(Record::TurnStart(position.turn)),
        "turn/end" => |_, data| {
            let failure = data.reason.failure;
            Some(Record::TurnEnd(failure.filter(|message| message.starts_with(MARK))))
        },
        "request/header" => |_, data| Some(Record::Model(data.header?.config.model)),
        "command/run" => |_, data| {
            Action::from_row(&data.args.into_string())
                .filter(|_| data.name == NAME)
                .map(Record::Action)
        },
        "user/message" => {
            |_, data| Some(Record::Prompt(data.source.author()?, text_of(data.content)))
        }
        "assistant/chunk" => {
            |position, data| Some(Record::Chunks(position, vec![data.chunk?.read()?]))
        }
        "reasoning-chunks" => |position, data| Some(data.packed(position, BlockKind::Reasoning)),
        "text-chunks" => |position, data| Some(data.packed(position, BlockKind::Text)),
        "tool-call-chunks" => |position, data| Some(data.packed(position, BlockKind::ToolCall)),
        "assistant/attempt" => |position, data| Some(data.message(position, false)),
        "assistant/message" => |position, data| Some(data.message(position, true)),
        "tool/call" => |_, data| {
            let arguments = data.arguments.into_string();
            Some(Record::Call(Call { id: data.call_id, name: data.name, arguments }))
        },
        "tool/result" => |position, data| {
            let mut result = *data.message?;
            // Below format 4 the result is the message's first block.
            if result.tool_call_id.is_empty() {
                result = result.content.into_iter().next()?;
            }
            let Content { tool_call_id: call_id, is_error, content, .. } = result;
            let attachments = content.iter().filter_map(|block| block.attachment.as_ref());
            let attachments = attachments.map(|it| it.attachment_id.clone()).collect();
            let text = text_of(content);
            Some(Record::Result(Outcome {
                call_id,
                text,
                attachments,
                is_error,
                time_ms: position.time_ms,
            }))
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
    source: Source,
    reason: Reason,
    header: Option<RequestHeader>,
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
    /// A command's input, or the deltas of a call.
    args: JsonText,
}

impl Data {
    fn packed(self, position: Position, kind: BlockKind) -> Record {
        let (text, tool) = match kind {
            BlockKind::ToolCall => (self.args, named(self.name)),
            _ => (self.texts, None),
        };
        Record::Chunks(position, vec![Chunk::Text { index: self.index, kind, text, tool }])
    }

    fn message(self, position: Position, succeeded: bool) -> Record {
        let model =
            self.message.as_ref().and_then(|it| Some(it.source["model"].as_str()?.to_owned()));
        let stream: Vec<_> = self.stream.into_iter().filter_map(Piece::read).collect();
        let blocks = self.message.filter(|_| stream.is_empty()).into_iter().flat_map(|m| m.content);
        let kept = (0..).zip(blocks).map(|(index, block)| block.ending(index)).collect();
        Record::Message {
            position,
            stream,
            kept,
            model,
            complete: succeeded && self.interrupted.is_none(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Source {
    kind: String,
    plugin: String,
}

impl Source {
    /// As `authorOf` in `js/host.js`, but a log has our own notices too.
    fn author(&self) -> Option<Author> {
        let name = if self.kind == "plugin" {
            &self.plugin
        } else {
            self.kind.trim_start_matches("plugin:")
        };
        match name {
            "user" => Some(Author::User),
            "goal" | "schedule" | "coordinator" | "agent-message" => Some(Author::Task),
            NAME => Some(Author::Guard),
            _ => None,
        }
    }
}

/// Why a turn or a reply ended. The `reason` of other events is a word, which reads as the default.
#[derive(Default, Deserialize)]
#[serde(from = "Value")]
struct Reason {
    kind: String,
    failure: Option<String>,
}

impl From<Value> for Reason {
    fn from(reason: Value) -> Self {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        Self {
            kind: text(&reason["kind"]).unwrap_or_default(),
            failure: text(&reason["error"]["message"]),
        }
    }
}

#[derive(Deserialize)]
struct RequestHeader {
    config: Route,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Attachment {
    attachment_id: String,
}

fn named(name: String) -> Option<String> {
    (!name.is_empty()).then_some(name)
}

/// A message, or a block of one.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Content {
    #[serde(rename = "type")]
    kind: BlockKind,
    text: JsonText,
    content: Vec<Content>,
    name: String,
    arguments: JsonText,
    attachment: Option<Attachment>,
    source: Value,
    tool_call_id: String,
    is_error: bool,
}

impl Content {
    fn ending(self, index: u32) -> Chunk {
        let kept = if self.kind == BlockKind::ToolCall { self.arguments } else { self.text };
        Chunk::End { index, kind: self.kind, kept, tool: named(self.name) }
    }
}

fn text_of(blocks: Vec<Content>) -> String {
    let texts = blocks.into_iter().filter(|block| block.kind == BlockKind::Text);
    let texts = texts.map(|block| block.text.into_string());
    texts.reduce(|all, text| all + "\n" + &text).unwrap_or_default()
}

/// A chunk, a wrapper around one, or a run of deltas.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Piece {
    #[serde(rename = "type")]
    kind: PieceType,
    chunk: Option<Box<Piece>>,
    index: u32,
    block_type: BlockKind,
    #[serde(alias = "texts", alias = "args", alias = "argumentsDelta")]
    text: JsonText,
    name: String,
    block: Option<Box<Content>>,
    reason: Reason,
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
        let delta = |kind| Chunk::Text { index, kind, text, tool: named(self.name) };
        Some(match self.kind {
            PieceType::Chunk => return self.chunk?.read(),
            PieceType::BlockStart => Chunk::Start { index, kind: self.block_type },
            PieceType::ReasoningDelta => delta(BlockKind::Reasoning),
            PieceType::TextDelta => delta(BlockKind::Text),
            PieceType::ToolCallDelta => delta(BlockKind::ToolCall),
            PieceType::BlockEnd => self.block?.ending(index),
            PieceType::Finish => Chunk::Finish(match self.reason.kind.as_str() {
                "error" | "aborted" => Ending::Failed,
                "max-tokens" => Ending::MaxTokens,
                _ => Ending::Normal,
            }),
            PieceType::Other => return None,
        })
    }
}
