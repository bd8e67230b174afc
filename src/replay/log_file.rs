//! The lines of a session log's file, compressed or not.

use std::error::Error;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::iter::successors;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use structured_zstd::decoding::{ContentChecksum, FrameDecoder, StreamingDecoder};

use super::input::{Batches, Fault, decoded};

pub const ZSTD_MAGIC: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
const READ_BYTES: usize = 64 << 10;

/// `progress` counts the bytes read from the file.
pub fn open<'a>(
    path: &Path,
    progress: &'a AtomicU64,
) -> Result<Batches<Box<dyn Read + Send + 'a>>, Fault> {
    let mut file = BufReader::with_capacity(READ_BYTES, Counted(File::open(path)?, progress));
    let start = file.fill_buf()?;
    if start.starts_with(SQLITE_MAGIC) {
        return Err(Fault::Sqlite);
    }
    let compressed = start.iter().zip(ZSTD_MAGIC).all(|(a, b)| a == b);
    Ok(Batches::new(if compressed {
        let mut frames = StreamingDecoder::new(file);
        frames.decoder_mut().set_content_checksum(ContentChecksum::Verify);
        Box::new(Frames(frames))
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

/// Gives a decoder's errors the kinds by which a torn frame is told from a damaged one.
struct Frames<R: Read>(StreamingDecoder<R, FrameDecoder>);

impl<R: Read> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            let Some(wrapped) = error.get_ref() else { return error };
            let mut causes = successors(Some(wrapped as &dyn Error), |&cause| cause.source());
            let failed_read = causes.find_map(|cause| cause.downcast_ref::<io::Error>());
            io::Error::new(failed_read.map_or(ErrorKind::InvalidData, io::Error::kind), error)
        })
    }
}
