//! The event log: JSON lines, written off the host's thread.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use serde::Serialize;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

pub struct EventLog {
    path: Arc<Path>,
    /// One blocking thread, so lines keep their order. It ends by itself when there is no work.
    runtime: Runtime,
    last_write: Option<JoinHandle<()>>,
    failure: Arc<OnceLock<String>>,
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
        Ok(Self {
            path: std::path::absolute(expand_home(path))?.into(),
            runtime: Builder::new_current_thread().max_blocking_threads(1).build()?,
            last_write: None,
            failure: Arc::default(),
        })
    }

    pub fn write(&mut self, entry: impl Serialize) {
        let at = format!("{:.3}", jiff::Timestamp::now());
        let line = serde_json::to_string(&Line { at, entry }).expect("entries are maps") + "\n";
        let (path, failure) = (Arc::clone(&self.path), Arc::clone(&self.failure));
        self.last_write = Some(self.runtime.spawn_blocking(move || {
            if let Err(error) = append(&path, &line) {
                failure.get_or_init(|| error.to_string());
            }
        }));
    }

    /// Waits until every line is written.
    pub fn flush(&mut self) {
        if let Some(write) = self.last_write.take() {
            drop(self.runtime.block_on(write));
        }
    }

    /// Why the first line that failed did.
    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }
}

impl Drop for EventLog {
    fn drop(&mut self) {
        self.flush();
    }
}

/// One write in append mode, so that lines stay whole when processes share the file. Opening it
/// each time lets the user move or delete it while DSH runs.
fn append(path: &Path, line: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::File::options().create(true).append(true).open(path)?.write_all(line.as_bytes())
}

pub fn expand_home(path: &str) -> PathBuf {
    let below_home =
        path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\']));
    match below_home.zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest.trim_start_matches(['/', '\\'])),
        None => path.into(),
    }
}
