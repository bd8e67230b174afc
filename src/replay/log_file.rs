//! The lines of a session log's file, compressed or not.

use std::error::Error;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::input::{Batches, Fault, decoded};

pub const ZSTD_MAGIC: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
const READ_BYTES: usize = 64 << 10;

/// `progress` counts the bytes read from the file.
pub fn open<'a>(
    path: &Path,
    progress: &'a AtomicU64,
) -> Result<Batches<Box<dyn Read + 'a>>, Fault> {
    let mut file = BufReader::with_capacity(READ_BYTES, Counted(File::open(path)?, progress));
    let start = file.fill_buf()?;
    if start.starts_with(SQLITE_MAGIC) {
        return Err(Fault::Sqlite);
    }
    let compressed = start.iter().zip(ZSTD_MAGIC).all(|(a, b)| a == b);
    Ok(Batches::new(if compressed {
        Box::new(Frames { source: file, decoder: FrameDecoder::new() })
    } else {
        Box::new(decoded(file))
    }))
}

/// The id in a log's header.
pub fn session_id(path: &Path) -> Option<String> {
    let first = open(path, &AtomicU64::new(0)).ok()?.next()?.ok()?;
    let header: serde_json::Value = serde_json::from_slice(first.lines().next()?.bytes).ok()?;
    header["id"].as_str().map(str::to_owned)
}

struct Counted<'a>(File, &'a AtomicU64);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.fetch_add(read as u64, Ordering::Relaxed);
        Ok(read)
    }
}

/// DSH appends a zstd frame at every flush, and ruzstd's own reader stops after the first.
struct Frames<R> {
    source: R,
    decoder: FrameDecoder,
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self { source, decoder } = self;
        while decoder.can_collect() == 0 {
            if !decoder.is_finished() {
                let block = BlockDecodingStrategy::UptoBlocks(1);
                decoder.decode_blocks(&mut *source, block).map_err(as_io_error)?;
                continue;
            }
            let stored = decoder.get_checksum_from_data();
            if stored.is_some() && stored != decoder.get_calculated_checksum() {
                return Err(ErrorKind::InvalidData.into());
            }
            if source.fill_buf()?.is_empty() {
                return Ok(0);
            }
            match decoder.reset(&mut *source) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => drop(io::copy(&mut source.take(length.into()), &mut io::sink())?),
                started => started.map_err(as_io_error)?,
            }
        }
        decoder.read(buffer)
    }
}

/// Keeps the kind of a failed read, by which a torn frame is told from a damaged one.
fn as_io_error(error: FrameDecoderError) -> io::Error {
    let mut causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    let failed_read = causes.find_map(|cause| cause.downcast_ref::<io::Error>());
    io::Error::new(failed_read.map_or(ErrorKind::InvalidData, io::Error::kind), error)
}
