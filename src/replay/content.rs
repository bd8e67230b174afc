//! Whether an input of `check` is one text or records. Its content tells, as a pipe has no name.

use std::io::{Cursor, Read};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::input::{Batch, Batches, Fault, MAX_LINE_BYTES, count_lines, decoded, whole_text};
use super::log_file::ZSTD_MAGIC;

/// Enough lines to see past a title or a damaged record.
const SAMPLED_LINES: usize = 64;

pub enum Content<'a> {
    Text(String),
    Records(Box<dyn Iterator<Item = Result<Batch, Fault>> + 'a>),
}

/// The fields that make an object a record, or the header of a session log.
#[derive(Deserialize)]
struct Marks {
    text: Option<IgnoredAny>,
    #[serde(rename = "type", default)]
    kind: Value,
}

impl<'a> Content<'a> {
    /// `is_jsonl` if the input's name promises records, so that it is never read as a text.
    pub fn read(source: impl Read + 'a, is_jsonl: bool) -> Result<Self, Fault> {
        let (mut source, mut start) = (decoded(source), Vec::new());
        source.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_to_end(&mut start)?;
        if start.starts_with(ZSTD_MAGIC) {
            return Err(Fault::IsALog);
        }
        let lines = start.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        let records: Vec<_> = lines.take(SAMPLED_LINES).map(is_record).collect();
        let starts_with_record = records.first() == Some(&true);
        if !starts_with_record && let Some(records) = records_of_document(&start) {
            return Ok(Self::Records(Box::new(records.into_iter().map(Ok))));
        }
        let mostly_records = records.iter().filter(|&&is| is).count() * 2 > records.len();
        if is_jsonl || starts_with_record || mostly_records {
            return Ok(Self::Records(Box::new(Batches::new(Cursor::new(start).chain(source)))));
        }
        whole_text(&start).map(Self::Text)
    }
}

fn is_record(json: &[u8]) -> bool {
    json.trim_ascii_start().starts_with(b"{")
        && serde_json::from_slice(json)
            .is_ok_and(|Marks { text, kind }| text.is_some() || kind == "session")
}

/// The records of a JSON array, or of objects that span lines as `jq` prints them.
fn records_of_document(bytes: &[u8]) -> Option<Vec<Batch>> {
    let mut items = Vec::new();
    for value in Deserializer::from_slice(bytes).into_iter::<&RawValue>() {
        let value = value.ok()?;
        items.extend(serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value]));
    }
    if bytes.len() > MAX_LINE_BYTES || !items.iter().any(|item| is_record(item.get().as_bytes())) {
        return None;
    }
    let (mut line, mut counted) = (1, 0);
    let as_line = |item: &RawValue| {
        let offset = item.get().as_ptr().addr() - bytes.as_ptr().addr();
        line += count_lines(&bytes[std::mem::replace(&mut counted, offset)..offset]);
        Batch { bytes: item.get().replace('\n', " ").into_bytes(), first_line: line }
    };
    Some(items.into_iter().map(as_line).collect())
}
