//! One reply as it was streamed, and its passage through the live [`Reply`].

use super::json_text::JsonText;
use crate::agent::{Finish, Reply};
use crate::guard::Channel;

/// How the block starts that the plugin adds to a reply that it cuts.
const OUR_MARK: &[u8] = b"[cot-guard]";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub turn: u32,
    pub step: u32,
    pub time_ms: u64,
}

impl Place {
    pub fn same_step(self, other: Self) -> bool {
        (self.turn, self.step) == (other.turn, other.step)
    }
}

pub enum Chunk {
    Start {
        index: u32,
        channel: Channel,
    },
    Text {
        index: u32,
        channel: Channel,
        text: JsonText,
    },
    /// Any chunk of a tool call.
    Call,
    End {
        index: u32,
        channel: Channel,
        kept: JsonText,
    },
    /// `None` if the reply failed or was stopped.
    Finish(Option<Finish>),
}

#[derive(Default)]
pub struct Attempt {
    pub place: Place,
    chunks: Vec<Chunk>,
    /// The blocks that have started.
    started: Vec<u32>,
    pub finish: Option<Finish>,
    /// About how much memory it holds.
    pub bytes: usize,
}

/// A block of reasoning or text.
pub struct Block {
    pub index: u32,
    pub channel: Channel,
    /// All that was streamed.
    pub text: String,
    /// The bytes of it that history kept.
    pub kept: usize,
}

/// An attempt that a [`Reply`] has read.
pub struct Streamed {
    pub place: Place,
    pub reply: Box<Reply>,
    pub blocks: Vec<Block>,
    /// The block in which the reply asked for a cut.
    pub interrupted: Option<usize>,
    pub finish: Option<Finish>,
    /// The plugin really cut this reply.
    pub was_cut: bool,
}

impl Attempt {
    pub fn new(place: Place) -> Self {
        Self { place, ..Self::default() }
    }

    /// A block that starts twice belongs to a retry of an attempt that broke off.
    pub fn is_restarted_by(&self, chunk: &Chunk) -> bool {
        matches!(chunk, Chunk::Start { index, .. } if self.started.contains(index))
    }

    pub fn push(&mut self, chunk: Chunk) {
        match &chunk {
            Chunk::Start { index, .. } => self.started.push(*index),
            Chunk::Text { text, .. } => self.bytes += text.bytes.len(),
            _ => {}
        }
        match (self.chunks.last_mut(), chunk) {
            (_, Chunk::Finish(finish)) => self.finish = finish,
            (Some(Chunk::Call), Chunk::Call) => {}
            (
                Some(Chunk::Text { index: last, text, .. }),
                Chunk::Text { index, text: more, .. },
            ) if *last == index => {
                text.append(more);
            }
            (_, chunk) => {
                self.bytes += size_of::<Chunk>();
                self.chunks.push(chunk);
            }
        }
    }

    /// Feeds `reply` as the shim does. Deltas come joined, as chunking never changes a verdict.
    pub fn stream(mut self, reply: Box<Reply>) -> Streamed {
        let was_cut = self.remove_our_block();
        let Self { place, chunks, finish, .. } = self;
        let mut streamed =
            Streamed { place, reply, blocks: Vec::new(), interrupted: None, finish, was_cut };
        let mut suspected = false;
        for chunk in chunks {
            match chunk {
                Chunk::Start { index, channel } => streamed.reply.focus(index, channel),
                Chunk::Text { index, channel, text } => streamed.write(index, channel, text),
                Chunk::Call => streamed.reply.start_call(),
                Chunk::End { index, channel, kept } => {
                    match streamed.blocks.iter_mut().rfind(|block| block.index == index) {
                        Some(block) if was_cut => {
                            block.kept = shared_start(&block.text, &kept.bytes)
                        }
                        Some(_) => {}
                        // An adapter that does not stream gives the whole block here.
                        None => streamed.write(index, channel, kept),
                    }
                    suspected = streamed.reply.close(index);
                }
                Chunk::Finish(_) => {}
            }
        }
        // The machine must count a real cut even if these settings would not have made it.
        if was_cut && !suspected && streamed.reply.request_cut() {
            streamed.reply.focus(u32::MAX, Channel::Reasoning);
            streamed.reply.push("");
        }
        streamed
    }

    /// Takes off the block that the plugin adds to a reply that it cuts. Returns whether it was there.
    fn remove_our_block(&mut self) -> bool {
        let is_text = |chunk: &Chunk| matches!(chunk, Chunk::Text { .. });
        let Some(last) = self.chunks.iter().rposition(is_text) else { return false };
        // A model that quotes the mark streams it in many pieces.
        let marked = matches!(&self.chunks[last], Chunk::Text { text, .. }
            if text.pieces == 1 && text.bytes.trim_ascii_start().starts_with(OUR_MARK));
        // With no block before it, it ends a stalled turn in place of a reply.
        let follows_a_block =
            matches!(self.chunks[..last], [.., Chunk::End { .. }, Chunk::Start { .. }]);
        if marked && follows_a_block {
            self.chunks.truncate(last - 1);
        }
        marked && follows_a_block
    }
}

impl Streamed {
    fn write(&mut self, index: u32, channel: Channel, text: JsonText) {
        if text.bytes.is_empty() {
            return;
        }
        let text = text.into_string();
        self.reply.focus(index, channel);
        let interrupts = self.reply.push(&text);
        let at = match self.blocks.iter().rposition(|block| block.index == index) {
            Some(at) => {
                self.blocks[at].text.push_str(&text);
                at
            }
            None => {
                self.blocks.push(Block { index, channel, text, kept: 0 });
                self.blocks.len() - 1
            }
        };
        self.blocks[at].kept = self.blocks[at].text.len();
        if interrupts {
            self.interrupted = Some(at);
        }
    }
}

fn shared_start(text: &str, other: &[u8]) -> usize {
    text.floor_char_boundary(text.bytes().zip(other).take_while(|(a, b)| a == *b).count())
}
