//! Bytes as text and as lines, in bounded memory.

use std::io::{self, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memrchr};

/// The limit on a line, a reply and a text file. A reply of 256,000 tokens makes a line of about
/// 6 MiB, and logs full of lines at the limit are still read in about 250 MB.
pub const MAX_LINE_MIB: usize = 16;
pub const MAX_LINE_BYTES: usize = MAX_LINE_MIB << 20;
/// Large enough to be worth a trip to another thread, small enough to stay in a core's cache.
const BATCH_BYTES: usize = 256 << 10;

/// What is wrong with an input. Lines count from 1.
#[derive(Debug)]
pub enum Fault {
    Io(io::Error),
    /// The compressed data is damaged at or after this line.
    Corrupt {
        line: u64,
    },
    NotText {
        line: u64,
    },
    LongLine {
        line: u64,
    },
    LongReply {
        line: u64,
    },
    LongText,
    BadJson {
        line: u64,
        error: serde_json::Error,
    },
    /// A line of `check`'s input that has no string `text`.
    NoText {
        line: u64,
    },
    /// One JSON document, where a record on each line is expected.
    NotLines,
    /// A session log was given to `check`.
    IsALog,
    NotALog,
    /// JSONL, but of another kind than a session log.
    OtherJsonl,
    Sqlite,
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// `source` as UTF-8 without a byte order mark. A mark for UTF-16 is followed.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// A whole text file, with the line ends that a model writes.
pub fn whole_text(bytes: &[u8]) -> Result<String, Fault> {
    if bytes.len() > MAX_LINE_BYTES {
        return Err(Fault::LongText);
    }
    Ok(as_text(bytes, 1)?.replace("\r\n", "\n").replace('\r', "\n"))
}

/// `bytes`, which start on line `first_line`, if they are text.
pub fn as_text(bytes: &[u8], first_line: u64) -> Result<&str, Fault> {
    let fault = |at: usize| Fault::NotText { line: first_line + count_lines(&bytes[..at]) };
    let text = simdutf8::compat::from_utf8(bytes).map_err(|error| fault(error.valid_up_to()))?;
    memchr(0, bytes).map_or(Ok(text), |at| Err(fault(at)))
}

pub fn count_lines(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', bytes).count() as u64
}

/// Whole lines.
pub struct Batch {
    pub bytes: Vec<u8>,
    pub first_line: u64,
}

pub struct Line<'a> {
    pub number: u64,
    pub bytes: &'a [u8],
    /// False for a last line without a line end, which may be still being written.
    pub ended: bool,
}

impl Batch {
    /// The lines that are not blank.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let ends = memchr_iter(b'\n', &self.bytes).chain([self.bytes.len()]);
        let mut start = 0;
        let lines = ends.zip(self.first_line..).map(move |(end, number)| {
            let bytes = self.bytes[std::mem::replace(&mut start, end + 1)..end].trim_ascii();
            Line { number, bytes, ended: end < self.bytes.len() }
        });
        lines.filter(|line| !line.bytes.is_empty())
    }
}

/// The lines of a source. A fault is the last item, and comes after all the lines before it.
pub struct Batches<R> {
    source: Option<R>,
    /// The start of the next line.
    rest: Vec<u8>,
    line: u64,
    failure: Option<io::Error>,
}

impl<R: Read> Batches<R> {
    pub fn new(source: R) -> Self {
        Self { source: Some(source), rest: Vec::new(), line: 1, failure: None }
    }

    fn batch(&mut self, bytes: Vec<u8>) -> Batch {
        let first_line = self.line;
        self.line += count_lines(&bytes);
        Batch { bytes, first_line }
    }
}

impl<R: Read> Iterator for Batches<R> {
    type Item = Result<Batch, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut bytes = std::mem::take(&mut self.rest);
        while let Some(source) = &mut self.source {
            let from = bytes.len();
            bytes.reserve(BATCH_BYTES);
            let read = source.take(BATCH_BYTES as u64).read_to_end(&mut bytes);
            let new = &bytes[from..];
            if from + memchr(b'\n', new).unwrap_or(new.len()) > MAX_LINE_BYTES {
                self.source = None;
                return Some(Err(Fault::LongLine { line: self.line }));
            }
            let whole = memrchr(b'\n', new).map_or(0, |at| from + at + 1);
            match read {
                Ok(BATCH_BYTES) if whole == 0 => continue,
                Ok(BATCH_BYTES) => self.rest = bytes.split_off(whole),
                Ok(_) => self.source = None,
                Err(error) => {
                    (self.source, self.failure) = (None, Some(error));
                    bytes.truncate(whole);
                }
            }
            if !bytes.is_empty() {
                return Some(Ok(self.batch(bytes)));
            }
        }
        match self.failure.take()? {
            // A torn last frame: DSH is still writing, or was killed while it wrote.
            error if error.kind() == ErrorKind::UnexpectedEof => None,
            error if error.kind() == ErrorKind::InvalidData => {
                Some(Err(Fault::Corrupt { line: self.line }))
            }
            error => Some(Err(error.into())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(source: impl Read) -> Vec<Result<(u64, usize), Fault>> {
        let of = |batch: Result<Batch, Fault>| match batch {
            Ok(batch) => batch.lines().map(|line| Ok((line.number, line.bytes.len()))).collect(),
            Err(fault) => vec![Err(fault)],
        };
        Batches::new(source).flat_map(of).collect()
    }

    #[test]
    fn lines_keep_their_numbers_across_batches() {
        let sizes = [3, BATCH_BYTES - 5, 0, 1, 3 * BATCH_BYTES, BATCH_BYTES, 7];
        let text = sizes.map(|size| "x".repeat(size)).join("\n");
        let expected: Vec<_> = (1..).zip(sizes).filter(|&(_, size)| size > 0).collect();
        let found: Vec<_> = lengths(text.as_bytes()).into_iter().map(Result::unwrap).collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn an_endless_line_is_refused_after_the_lines_before_it() {
        let found = lengths(b"ab\n".chain(io::repeat(b'x')));
        assert!(matches!(found[..], [Ok((1, 2)), Err(Fault::LongLine { line: 2 })]));
        assert!(matches!(whole_text(&vec![b'x'; MAX_LINE_BYTES + 1]), Err(Fault::LongText)));
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        let gbk = b"one\n\xba\xc3\xa1\xa3\n";
        assert!(matches!(whole_text(gbk), Err(Fault::NotText { line: 2 })));
        assert!(matches!(whole_text(b"o\0k\0"), Err(Fault::NotText { line: 1 })));
    }
}
