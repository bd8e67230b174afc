//! `--export`: blocks as the JSONL that `check` reads.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Serialize;
use tempfile::TempPath;

use super::find::format_of;
use super::words;
use crate::agent::Ending;
use crate::cli::home::Home;
use crate::cli::status::{Refusal, Status};
use crate::cli::terminal::{Terminal, json_line, shown};
use crate::guard::Channel;
use crate::replay::Passage;
use crate::wording::Language;

/// Starts every record, so that an earlier export can be told from a file that must not be lost.
const SOURCE: &str = "dsh-cot-guard scan";
const POISONED: &str = "a reader's panic ends the scan";

pub struct Export {
    path: PathBuf,
    /// Every block, rather than those of findings.
    all: bool,
    /// The file that is written, and the real path that it gets once it is whole. A pipe or a
    /// device has none, and is written directly.
    draft: Option<(TempPath, PathBuf)>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finish: Option<&'static str>,
    prompt: &'a str,
    text: &'a str,
}

/// Refuses a file among DSH's sessions, and one that holds anything but an earlier export.
pub fn check_target(path: &Path, home: &Home, language: Language) -> Result<(), Refusal> {
    let folder = std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
    let among_sessions = folder
        .zip(home.sessions().canonicalize().ok())
        .is_some_and(|(folder, sessions)| folder.starts_with(sessions));
    let message = if among_sessions || format_of(path).is_some() {
        words::export_to_session(language, &shown(path))
    } else if holds_data(path) && !is_export(path) {
        words::export_over_file(language, &shown(path))
    } else {
        return Ok(());
    };
    Err(Refusal(Status::WrongCall, message))
}

fn holds_data(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

fn is_export(path: &Path) -> bool {
    let mark = format!(r#"{{"source":"{SOURCE}""#);
    let mut start = vec![0; mark.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == mark.as_bytes()
}

impl Export {
    pub fn create(path: &Path, all: bool) -> io::Result<Self> {
        let existing = match File::options().append(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            opened => Some(opened?),
        };
        let (file, draft) = match existing {
            Some(device) if !path.is_file() => (device, None),
            _ => {
                let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
                // Only its owner can read it, as with the logs that it comes from.
                let draft = tempfile::Builder::new()
                    .prefix("cot-guard-export-")
                    .tempfile_in(real.parent().unwrap_or(&real));
                let (file, draft) = draft?.into_parts();
                (file, Some((draft, real)))
            }
        };
        let sink = Sink { file: BufWriter::new(file), blocks: 0, outcome: Ok(()) };
        Ok(Self { path: path.to_owned(), all, draft, sink: Mutex::new(sink) })
    }

    pub fn write(&self, passage: &Passage) {
        let Passage { session, turn, step, channel, text, prompt, tool, ending, is_finding } =
            *passage;
        let mut sink = self.sink.lock().expect(POISONED);
        if (self.all || is_finding) && sink.outcome.is_ok() {
            sink.blocks += 1;
            let id = format!("{session}/{turn}.{step}#{}", sink.blocks);
            let finish = (ending == Ending::MaxTokens).then_some("max-tokens");
            let line =
                json_line(&Record { source: SOURCE, id, channel, tool, finish, prompt, text });
            sink.outcome = writeln!(sink.file, "{line}");
        }
    }

    /// A scan that could not read all its logs leaves an earlier export as it is.
    pub fn finish(self, read_all: bool, terminal: &mut Terminal) {
        let (language, path) = (terminal.language, shown(&self.path));
        if !read_all && holds_data(&self.path) {
            return terminal.complain(Status::Failed, &words::export_kept(language, &path));
        }
        match self.save() {
            Ok(blocks) => terminal.note(&words::exported(language, &path, blocks)),
            Err(error) => {
                terminal.complain(Status::Failed, &words::export_failed(language, &path, &error))
            }
        }
    }

    fn save(self) -> io::Result<u64> {
        let Sink { file, blocks, outcome } = self.sink.into_inner().expect(POISONED);
        outcome?;
        let file = file.into_inner()?;
        if let Some((draft, real)) = self.draft {
            file.sync_all()?;
            drop(file);
            draft.persist(real)?;
        }
        Ok(blocks)
    }
}
