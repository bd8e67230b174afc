//! One reply as it was streamed, and as inputs for the machine.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::json_text::JsonText;
use crate::agent::{Adapter, BlockKind, Ending, Input};
use crate::event::MARK;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub turn: u32,
    pub step: u32,
    pub time_ms: u64,
}

impl Position {
    pub fn same_step(self, other: Self) -> bool {
        (self.turn, self.step) == (other.turn, other.step)
    }
}

pub enum Chunk {
    Start { index: u32, kind: BlockKind },
    Text { index: u32, kind: BlockKind, text: JsonText, tool: Option<String> },
    End { index: u32, kind: BlockKind, kept: JsonText, tool: Option<String> },
    Finish(Ending),
}

pub struct Attempt {
    pub position: Position,
    chunks: Vec<Chunk>,
    /// The blocks that have started.
    started: HashSet<u32>,
    pub ending: Ending,
    /// About how much memory it holds.
    pub bytes: usize,
    pub model: Arc<str>,
}

pub struct Block {
    pub kind: BlockKind,
    /// All that was streamed.
    pub text: String,
    /// The bytes of it that history kept.
    pub kept: usize,
}

/// An attempt's blocks, in order.
#[derive(Default)]
pub struct Blocks {
    pub all: Vec<Block>,
    pub positions: HashMap<u32, usize>,
}

impl Attempt {
    pub fn new(position: Position, model: Arc<str>) -> Self {
        Self {
            position,
            chunks: Vec::new(),
            started: HashSet::default(),
            ending: Ending::Failed,
            bytes: 0,
            model,
        }
    }

    /// A block that starts twice belongs to a retry of an attempt that broke off.
    pub fn is_restarted_by(&self, chunk: &Chunk) -> bool {
        matches!(chunk, Chunk::Start { index, .. } if self.started.contains(index))
    }

    /// Deltas are joined, as chunking never changes a verdict.
    pub fn push(&mut self, chunk: Chunk) {
        match &chunk {
            Chunk::Start { index, .. } => drop(self.started.insert(*index)),
            Chunk::Text { text, .. } => self.bytes += text.bytes.len(),
            _ => {}
        }
        match (self.chunks.last_mut(), chunk) {
            (_, Chunk::Finish(ending)) => self.ending = ending,
            (
                Some(Chunk::Text { index: last, text, tool, .. }),
                Chunk::Text { index, text: more, tool: named, .. },
            ) if *last == index => {
                text.append(more);
                *tool = tool.take().or(named);
            }
            (_, chunk) => {
                self.bytes += size_of::<Chunk>();
                self.chunks.push(chunk);
            }
        }
    }

    /// Takes off the block of ours that ends a turn, and that version 0.1.0 added to every cut reply.
    /// Returns whether it was there, after words of the model's.
    pub fn remove_our_block(&mut self) -> bool {
        let is_text = |chunk: &Chunk| matches!(chunk, Chunk::Text { .. });
        let Some(last) = self.chunks.iter().rposition(is_text) else { return false };
        // A model that quotes the mark streams it in many pieces.
        let marked = matches!(&self.chunks[last], Chunk::Text { text, .. }
            if text.pieces == 1 && text.bytes.trim_ascii_start().starts_with(MARK.as_bytes()));
        if marked && matches!(self.chunks[..last], [Chunk::Start { .. }]) {
            self.chunks.clear();
        } else if marked
            && matches!(self.chunks[..last], [.., Chunk::End { .. }, Chunk::Start { .. }])
        {
            self.chunks.truncate(last - 1);
            return true;
        }
        false
    }

    /// Gives `send` what the shim would have sent.
    pub fn play(self, mut send: impl FnMut(Input)) -> Blocks {
        let mut blocks = Blocks::default();
        send(Input::Request { summary: false, adapter: Adapter::Other });
        for chunk in self.chunks {
            match chunk {
                Chunk::Start { index, kind } => send(Input::BlockStart { index, kind }),
                Chunk::Text { index, kind, text, tool } => {
                    send(blocks.write(index, kind, text, tool))
                }
                Chunk::End { index, kind, kept, tool } => {
                    match blocks.positions.get(&index).map(|&at| &mut blocks.all[at]) {
                        Some(block) if self.ending == Ending::Cut => {
                            block.kept = shared_start(&block.text, &kept.bytes)
                        }
                        Some(_) => {}
                        // An adapter that does not stream gives the whole block here.
                        None => send(blocks.write(index, kind, kept, tool)),
                    }
                    send(Input::BlockEnd { index });
                }
                Chunk::Finish(_) => {}
            }
        }
        send(Input::Finish { ending: self.ending, signed: false, now_ms: self.position.time_ms });
        blocks
    }
}

impl Blocks {
    fn write(
        &mut self,
        index: u32,
        kind: BlockKind,
        text: JsonText,
        tool: Option<String>,
    ) -> Input {
        let text = text.into_string();
        if !text.is_empty() {
            let at = *self.positions.entry(index).or_insert(self.all.len());
            if at == self.all.len() {
                self.all.push(Block { kind, text: String::new(), kept: 0 });
            }
            self.all[at].text.push_str(&text);
            self.all[at].kept = self.all[at].text.len();
        }
        Input::Delta { index, kind, text, tool }
    }
}

fn shared_start(text: &str, other: &[u8]) -> usize {
    text.floor_char_boundary(text.bytes().zip(other).take_while(|(a, b)| a == *b).count())
}
