//! Which files are the session logs under some paths.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::replay::{Fault, session_id};

pub struct Log {
    pub path: PathBuf,
    pub bytes: u64,
    /// False for a file that only its extension speaks for. It may be any JSONL.
    pub expected: bool,
}

/// Each session's log once, in its newest format, and the paths that could not be read.
pub fn find_logs(roots: &[PathBuf]) -> (Vec<Log>, Vec<(PathBuf, Fault)>) {
    let mut places = BTreeMap::<_, Vec<_>>::new();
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
                    let place = if format_of(&real).is_some() {
                        real.with_file_name("")
                    } else {
                        real.clone()
                    };
                    places.entry(place).or_default().push((real, log));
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
    (places.into_values().flat_map(newest_of_each_session).collect(), missed)
}

/// An upgrade leaves the old file beside the new one, but a user may also gather the logs of
/// several sessions in a folder. Each log comes with its real path.
fn newest_of_each_session(mut logs: Vec<(PathBuf, Log)>) -> Vec<Log> {
    // Of a log and its unpacked copy, the log is the one that is kept up to date.
    logs.sort_by_key(|(real, log)| Reverse((format_of(real), !is_jsonl(real), log.expected)));
    if logs.len() > 1 {
        let mut seen = HashSet::new();
        logs.retain(|(real, _)| seen.insert(session_id(real).ok_or_else(|| real.clone())));
    }
    logs.into_iter().map(|(_, log)| log).collect()
}

fn as_log(entry: &DirEntry) -> Option<Log> {
    let path = entry.path();
    let compressed = has_extension(path, "zstd") || has_extension(path, "zst");
    let compressed = compressed && is_jsonl(&path.with_extension(""));
    let expected = entry.depth() == 0 || compressed || format_of(path).is_some();
    let wanted = expected || is_jsonl(path);
    let metadata = wanted.then(|| entry.metadata().ok())??;
    metadata.is_file().then(|| Log { path: path.to_owned(), bytes: metadata.len(), expected })
}

pub fn is_jsonl(path: &Path) -> bool {
    has_extension(path, "jsonl") || has_extension(path, "ndjson")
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
