//! `--export`: blocks as the JSONL that `check` reads.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use serde::Serialize;

use super::find::format_of;
use super::words;
use crate::cli::home::Home;
use crate::cli::status::{Refusal, Status};
use crate::cli::terminal::{Terminal, json_line, shown};
use crate::guard::Channel;
use crate::replay::Passage;
use crate::wording::Language;

/// Starts every record, so that an earlier export can be told from a file that must not be lost.
const SOURCE: &str = "dsh-cot-guard scan";

pub struct Export {
    path: PathBuf,
    /// Every block, rather than those of findings.
    all: bool,
    sink: Mutex<Sink>,
}

struct Sink {
    file: BufWriter<File>,
    blocks: u64,
    outcome: io::Result<()>,
}

#[derive(Serialize)]
struct Record<'a> {
    source: &'static str,
    id: String,
    channel: Channel,
    prompt: &'a str,
    text: &'a str,
}

/// Refuses a file among DSH's sessions, and one that holds anything but an earlier export.
pub fn check_target(path: &Path, home: &Home, language: Language) -> Result<(), Refusal> {
    let folder = std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
    let among_sessions = folder
        .zip(home.sessions().canonicalize().ok())
        .is_some_and(|(folder, sessions)| folder.starts_with(sessions));
    let holds_data = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    let message = if among_sessions || format_of(path).is_some() {
        words::export_to_session(language, &shown(path))
    } else if holds_data && !is_export(path) {
        words::export_over_file(language, &shown(path))
    } else {
        return Ok(());
    };
    Err(Refusal(Status::WrongCall, message))
}

fn is_export(path: &Path) -> bool {
    let mark = format!(r#"{{"source":"{SOURCE}""#);
    let mut start = vec![0; mark.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == mark.as_bytes()
}

impl Export {
    pub(in crate::cli) fn create(
        path: &Path,
        all: bool,
        language: Language,
    ) -> Result<Self, Refusal> {
        let mut options = OpenOptions::new();
        // As private as the logs that it comes from.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create(true).truncate(true).open(path).map_err(|error| {
            Refusal(Status::Failed, words::export_failed(language, &shown(path), &error))
        })?;
        let sink = Sink { file: BufWriter::new(file), blocks: 0, outcome: Ok(()) };
        Ok(Self { path: path.to_owned(), all, sink: Mutex::new(sink) })
    }

    pub fn write(&self, passage: &Passage) {
        let Passage { session, turn, step, channel, text, prompt, is_finding } = *passage;
        let mut sink = self.sink();
        if (self.all || is_finding) && sink.outcome.is_ok() {
            sink.blocks += 1;
            let id = format!("{session}/{turn}.{step}#{}", sink.blocks);
            let line = json_line(&Record { source: SOURCE, id, channel, prompt, text });
            sink.outcome = writeln!(sink.file, "{line}");
        }
    }

    pub fn finish(&self, terminal: &mut Terminal) {
        let (language, path, mut sink) = (terminal.language, shown(&self.path), self.sink());
        match std::mem::replace(&mut sink.outcome, Ok(())).and_then(|()| sink.file.flush()) {
            Ok(()) => terminal.note(&words::exported(language, &path, sink.blocks)),
            Err(error) => {
                terminal.complain(Status::Failed, &words::export_failed(language, &path, &error))
            }
        }
    }

    fn sink(&self) -> MutexGuard<'_, Sink> {
        self.sink.lock().expect("a reader's panic ends the scan")
    }
}
