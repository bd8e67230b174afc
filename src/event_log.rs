//! The event log: JSON lines, written off the host's thread.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io, mem, thread};

use serde::Serialize;

/// A write that takes longer counts as blocked, as on a pipe with no reader or a lost network drive.
const PATIENCE: Duration = Duration::from_secs(1);
/// Lines past this are dropped while a write is blocked.
const MAX_QUEUED_BYTES: usize = 4 << 20;
const BLOCKED: &str = "the write does not finish";

pub struct EventLog(Arc<Shared>);

/// Nothing ever joins the writer's thread, so a blocked write cannot hold up DSH.
struct Shared {
    path: PathBuf,
    queue: Mutex<Queue>,
    idle: Condvar,
    failure: OnceLock<String>,
}

#[derive(Default)]
struct Queue {
    lines: String,
    /// When the current write began. `None` if there is no writer, which ends with its work.
    writing_since: Option<Instant>,
}

#[derive(Serialize)]
struct Line<T> {
    at: String,
    #[serde(flatten)]
    entry: T,
}

impl EventLog {
    /// Nothing is opened or started until the first line.
    pub fn new(path: &str) -> io::Result<Self> {
        Ok(Self(Arc::new(Shared {
            path: std::path::absolute(expand_home(path))?,
            queue: Mutex::default(),
            idle: Condvar::new(),
            failure: OnceLock::new(),
        })))
    }

    pub fn write(&mut self, entry: impl Serialize) {
        let at = format!("{:.3}", jiff::Timestamp::now());
        let line = serde_json::to_string(&Line { at, entry }).expect("entries are maps") + "\n";
        let mut queue = self.0.queue();
        if queue.lines.len() > MAX_QUEUED_BYTES {
            return self.0.fail(BLOCKED);
        }
        queue.lines += &line;
        if queue.writing_since.is_none() {
            let shared = Arc::clone(&self.0);
            match thread::Builder::new().spawn(move || shared.write_queue()) {
                Ok(_) => queue.writing_since = Some(Instant::now()),
                Err(error) => self.0.fail(error),
            }
        }
    }

    /// Waits until every line is written, or a write is blocked.
    pub fn flush(&mut self) {
        let mut queue = self.0.queue();
        while let Some(left) =
            queue.writing_since.and_then(|since| PATIENCE.checked_sub(since.elapsed()))
        {
            queue = self.0.idle.wait_timeout(queue, left).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// Why the first line that failed did, or that a write is blocked now.
    pub fn failure(&self) -> Option<&str> {
        let blocked = || self.0.queue().writing_since.is_some_and(|at| at.elapsed() >= PATIENCE);
        self.0.failure.get().map(String::as_str).or_else(|| blocked().then_some(BLOCKED))
    }
}

impl Drop for EventLog {
    fn drop(&mut self) {
        self.flush();
    }
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fail(&self, reason: impl ToString) {
        self.failure.get_or_init(|| reason.to_string());
    }

    fn write_queue(&self) {
        loop {
            let mut queue = self.queue();
            let lines = mem::take(&mut queue.lines);
            queue.writing_since = (!lines.is_empty()).then(Instant::now);
            drop(queue);
            if lines.is_empty() {
                return self.idle.notify_all();
            }
            append(&self.path, &lines).unwrap_or_else(|error| self.fail(error));
        }
    }
}

/// One write in append mode, so that lines stay whole when processes share the file. Opening it
/// each time lets the user move or delete it while DSH runs.
fn append(path: &Path, lines: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::File::options().create(true).append(true).open(path)?.write_all(lines.as_bytes())
}

fn expand_home(path: &str) -> PathBuf {
    let below_home =
        path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\']));
    match below_home.zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest.trim_start_matches(['/', '\\'])),
        None => path.into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn numbers(text: &str) -> Vec<u64> {
        let number = |line| serde_json::from_str::<Value>(line).unwrap()["n"].as_u64().unwrap();
        text.lines().map(number).collect()
    }

    #[test]
    fn every_line_is_there_and_in_order_after_a_flush() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/events.jsonl");
        let mut log = EventLog::new(path.to_str().unwrap()).unwrap();
        (0..2000).for_each(|n| log.write(json!({"n": n})));
        log.flush();
        assert_eq!(log.failure(), None);
        assert_eq!(numbers(&fs::read_to_string(path).unwrap()), Vec::from_iter(0..2000));
    }

    #[cfg(unix)]
    #[test]
    fn a_pipe_with_no_reader_is_reported_and_holds_nobody_up() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
        let mut log = EventLog::new(path.to_str().unwrap()).unwrap();
        log.write(json!({"n": 7}));
        log.flush();
        assert_eq!(log.failure(), Some(BLOCKED));
        drop(log);
        assert_eq!(numbers(&fs::read_to_string(path).unwrap()), [7]);
    }
}
