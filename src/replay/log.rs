//! A session log as what happened in it, read once and in order.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use tokio::runtime::Handle;

use super::ahead::map_ahead;
use super::attempt::{Attempt, Chunk, Position};
use super::deltas;
use super::input::{Batch, Fault, Line, MAX_LINE_BYTES, as_text};
use super::log_file::open;
use super::record::{Call, Header, Outcome, Record};
use crate::agent::{Author, Ending};
use crate::event::Action;

pub enum Activity {
    Reply(Attempt),
    /// The model of the last reply, as its message names it. A discarded attempt has no message.
    Signed(String),
    Title(String),
    Prompt(Author, String),
    Action(Action),
    TurnStart(u32),
    /// With our reason, if we failed the turn.
    TurnEnd(Option<String>),
    Call(Call),
    Result(Outcome),
    Fault(Fault),
}

pub type Activities = Vec<Activity>;

/// The log's header, and its activities in batches.
/// `progress` counts the bytes read from the file.
pub fn read(
    path: &Path,
    workers: &Handle,
    progress: &AtomicU64,
) -> Result<(Header, impl Iterator<Item = Activities> + Send), Fault> {
    let mut batches = open(path, progress)?;
    // DSH creates a log with its header in place, so one without it is damaged rather than torn.
    let first = batches.next().ok_or(Fault::NotALog)??;
    let line = first.lines().next().ok_or(Fault::NotALog)?;
    let header = match serde_json::from_slice::<Header>(line.bytes) {
        Ok(header) if header.kind == "session" => header,

        Err(error) if !error.is_data() => return Err(Fault::NotALog),
        _ => return Err(Fault::OtherJsonl),
    };
    let inherited_lines = if header.is_seeded { inherited_lines(path)? } else { 0 };
    let first_seq = header.seed_length.unwrap_or(0);

    let sized = std::iter::once(Ok(first)).chain(batches).map(|batch| {
        let bytes = batch.as_ref().map_or(0, |batch| batch.bytes.len());
        (batch, bytes)
    });
    let mut parsed = map_ahead(workers, sized, move |batch| match batch {
        Err(fault) => vec![Err(fault)],
        Ok(batch) => {
            let own = batch.lines().filter(|line| line.number > inherited_lines);
            own.filter_map(|line| parse(&line, first_seq)).collect()
        }
    });
    let mut joiner = Joiner::default();
    Ok((header, std::iter::from_fn(move || joiner.next(&mut parsed))))
}

/// The line of a fork's last mark. A fork of a fork has several, so this takes a pass of its own.
fn inherited_lines(path: &Path) -> Result<u64, Fault> {
    let finder = memchr::memmem::Finder::new("end-seed");
    let last_in = |batch: Batch| {
        let candidates = batch.lines().filter(|line| finder.find(line.bytes).is_some());
        let is_mark = |line: &Line| matches!(parse(line, 0), Some(Ok((_, Record::InheritedEnd))));
        candidates.filter(is_mark).last().map(|line| line.number)
    };
    Ok(open(path, &AtomicU64::new(0))?.flatten().filter_map(last_in).last().unwrap_or(0))
}

/// A record with the number of its line.
type Parsed = Result<(u64, Record), Fault>;

fn parse(line: &Line, first_seq: u64) -> Option<Parsed> {
    let bytes = deltas::joined(line.bytes);
    let record = as_text(&bytes, line.number).and_then(|text| {
        Record::parse(text, first_seq).map_err(|error| Fault::BadJson { line: line.number, error })
    });
    match record {
        Ok(record) => Some(Ok((line.number, record?))),
        Err(fault) => line.ended.then_some(Err(fault)),
    }
}

/// Joins chunks into attempts.
#[derive(Default)]
struct Joiner {
    open: Option<Attempt>,
    /// The step whose chunks came last. In format 0 its message only repeats them.
    streamed: Option<Position>,
    model: Arc<str>,
    ready: Activities,
    ended: bool,
}

impl Joiner {
    fn next(&mut self, batches: &mut impl Iterator<Item = Vec<Parsed>>) -> Option<Activities> {
        if self.ended {
            return None;
        }
        let Some(batch) = batches.next() else {
            self.ended = true;
            self.close();
            return Some(std::mem::take(&mut self.ready));
        };
        for parsed in batch {
            let (line, record) = match parsed {
                Ok(parsed) => parsed,
                Err(fault) => {
                    self.ready.push(Activity::Fault(fault));
                    continue;
                }
            };
            self.take(record);
            if self.open.take_if(|attempt| attempt.bytes > MAX_LINE_BYTES).is_some() {
                self.ready.push(Activity::Fault(Fault::LongReply { line }));
                self.ended = true;
                break;
            }
        }
        Some(std::mem::take(&mut self.ready))
    }

    fn take(&mut self, record: Record) {
        let activity = match record {
            Record::Chunks(position, chunks) => {
                self.streamed = Some(position);
                return self.extend(position, chunks);
            }
            Record::Message { position, stream, kept, complete, model } => {
                let repeats = self.streamed.take().is_some_and(|last| last.same_step(position));
                self.extend(position, if stream.is_empty() && !repeats { kept } else { stream });
                // The host takes a stream that just ends for one that finished.
                if let Some(attempt) = self.open.as_mut().filter(|_| complete) {
                    attempt.ending = Ending::Normal;
                }
                self.close();
                return self.ready.extend(model.map(Activity::Signed));
            }
            Record::InheritedEnd => return,
            // A title arrives in the middle of a stream.
            Record::Title(title) => {
                return self.ready.push(Activity::Title(title));
            }
            Record::Model(model) => return self.model = model.into(),
            Record::Prompt(author, text) => Activity::Prompt(author, text),
            Record::Action(action) => Activity::Action(action),
            Record::TurnStart(turn) => Activity::TurnStart(turn),
            Record::TurnEnd(stop) => Activity::TurnEnd(stop),
            Record::Call(call) => Activity::Call(call),
            Record::Result(outcome) => Activity::Result(outcome),
        };
        self.close();
        self.ready.push(activity);
    }

    fn extend(&mut self, position: Position, chunks: Vec<Chunk>) {
        for chunk in chunks {
            let is_over =
                |open: &Attempt| !open.position.same_step(position) || open.is_restarted_by(&chunk);
            if self.open.as_ref().is_some_and(is_over) {
                self.close();
            }
            let finishes = matches!(chunk, Chunk::Finish(_));
            let attempt =
                self.open.get_or_insert_with(|| Attempt::new(position, Arc::clone(&self.model)));
            attempt.position = position;
            attempt.push(chunk);
            if finishes {
                self.close();
            }
        }
    }

    fn close(&mut self) {
        self.ready.extend(self.open.take().map(Activity::Reply));
    }
}
