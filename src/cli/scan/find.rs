//! Which files are the session logs under some paths.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::replay::Fault;

pub struct Log {
    pub path: PathBuf,
    pub bytes: u64,
    /// False for a file that only its extension speaks for. It may be any JSONL.
    pub expected: bool,
}

/// Each session's log once, in its newest format, and the paths that could not be read.
pub fn find_logs(roots: &[PathBuf]) -> (Vec<Log>, Vec<(PathBuf, Fault)>) {
    let mut sessions = BTreeMap::new();
    let mut missed = Vec::new();
    for root in roots {
        let walk = WalkDir::new(root).follow_links(true).into_iter();
        for entry in
            walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "node_modules")
        {
            match entry {
                Ok(entry) => {
                    let Some(log) = as_log(&entry) else { continue };
                    let real = log.path.canonicalize().unwrap_or_else(|_| log.path.clone());
                    // An upgrade leaves the old file beside the new one. Of a log and its unpacked
                    // copy, the log is the one that is kept up to date.
                    let format = format_of(&real);
                    let rank = (format, !is_plain(&real), log.expected);
                    let session = if format.is_some() { real.with_file_name("") } else { real };
                    if sessions.get(&session).is_none_or(|(best, _)| rank > *best) {
                        sessions.insert(session, (rank, log));
                    }
                }
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    // A link that leads nowhere, or back to a folder above, hides no log.
                    let named = error.depth() == 0;
                    let error =
                        error.into_io_error().filter(|e| named || e.kind() != ErrorKind::NotFound);
                    missed.extend(error.map(|error| (path, error.into())));
                }
            }
        }
    }
    (sessions.into_values().map(|(_, log)| log).collect(), missed)
}

fn as_log(entry: &DirEntry) -> Option<Log> {
    let path = entry.path();
    let compressed = has_extension(path, "zstd") || has_extension(path, "zst");
    let compressed = compressed && is_plain(&path.with_extension(""));
    let expected = entry.depth() == 0 || compressed || format_of(path).is_some();
    let wanted = expected || is_plain(path);
    let metadata = wanted.then(|| entry.metadata().ok())??;
    metadata.is_file().then(|| Log { path: path.to_owned(), bytes: metadata.len(), expected })
}

fn is_plain(path: &Path) -> bool {
    has_extension(path, "jsonl")
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The format of a file that is named as DSH names its logs: `session[.vN].jsonl[.zstd]`.
pub fn format_of(path: &Path) -> Option<u32> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    let name = name.strip_suffix(".zstd").unwrap_or(&name);
    match name.strip_prefix("session")?.strip_suffix(".jsonl")? {
        "" => Some(0),
        version => version.strip_prefix(".v")?.parse().ok(),
    }
}
