//! `check`: the loop detectors over texts.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::Check;
use super::bar;
use super::status::Refusal;
use super::terminal::{BOLD, Terminal, grouped, json_line, paint};
use crate::config::Settings;
use crate::replay::{Batches, Fault, Sample, decoded, read_text};
use crate::text::one_line;
use crate::wording::{Language, say};

const STDIN: &str = "-";

struct Checker<'a> {
    terminal: &'a mut Terminal,
    settings: Settings,
    json: bool,
    texts: u64,
    cuts: u64,
}

pub fn run(args: &Check, terminal: &mut Terminal) -> Result<(), Refusal> {
    let settings = args.settings.settings(terminal)?;
    let mut checker = Checker { terminal, settings, json: args.json, texts: 0, cuts: 0 };
    let stdin = [PathBuf::from(STDIN)];
    for path in if args.files.is_empty() { &stdin } else { &args.files[..] } {
        if let Err(fault) = checker.file(path) {
            checker.terminal.fault(path, &fault);
        }
    }
    let Checker { terminal, texts, cuts, .. } = checker;
    if !args.json && texts > 0 {
        if cuts > 0 {
            terminal.line(&bar::legend(terminal.language));
        }
        terminal.line(&checked(terminal.language, texts, cuts));
    }
    Ok(())
}

impl Checker<'_> {
    fn file(&mut self, path: &Path) -> Result<(), Fault> {
        let name = path.to_string_lossy();
        let text = if name == STDIN {
            if io::stdin().is_terminal() {
                self.terminal.note(&reading_stdin(self.terminal.language));
            }
            read_text(io::stdin().lock())?
        } else if path.is_dir() {
            // Windows would report this as a lack of permission.
            return Err(io::Error::from(io::ErrorKind::IsADirectory).into());
        } else if name.to_lowercase().ends_with(".jsonl.zstd") {
            return Err(Fault::IsALog);
        } else if name.to_lowercase().ends_with(".jsonl") {
            return self.records(path, &name);
        } else {
            read_text(File::open(path)?)?
        };
        self.judge(&Sample::reasoning(&name, text));
        Ok(())
    }

    /// A bad record is named, and the others are still judged.
    fn records(&mut self, path: &Path, name: &str) -> Result<(), Fault> {
        for batch in Batches::new(decoded(File::open(path)?)) {
            for line in batch?.lines() {
                match Sample::parse(&line, name) {
                    _ if !self.terminal.is_open() => return Ok(()),
                    Ok(sample) => self.judge(&sample),
                    // These would come again on every line.
                    Err(fault @ (Fault::IsALog | Fault::NotLines | Fault::NotText { .. })) => {
                        return Err(fault);
                    }
                    Err(fault) => self.terminal.fault(path, &fault),
                }
            }
        }
        Ok(())
    }

    fn judge(&mut self, sample: &Sample) {
        let (cut, language) = (sample.cut(&self.settings), self.terminal.language);
        self.texts += 1;
        self.cuts += u64::from(cut.is_some());
        if self.json {
            let cut = cut.map(|cut| json!({"at": cut.at, "keep": cut.keep, "kind": cut.cause}));
            self.terminal.line(&json_line(&json!({"id": sample.id, "cut": cut})));
        } else if let Some(cut) = cut {
            let id =
                one_line(&sample.id.as_str().map_or_else(|| sample.id.to_string(), str::to_owned));
            let (id, what) = (paint(BOLD, &id), bar::heading(language, &cut));
            self.terminal.line(&format!("{id}  {what}\n{}\n", bar::explain(language, &cut)));
        }
    }
}

fn checked(language: Language, texts: u64, cuts: u64) -> String {
    let (texts, shown) = (grouped(texts), grouped(cuts));
    match cuts {
        0 => say!(
            language,
            "检查了 {texts} 段文本，没有发现循环。",
            "Texts checked: {texts}. No loop found."
        ),
        _ => say!(
            language,
            "检查了 {texts} 段文本，其中 {shown} 段会被截断。",
            "Texts checked: {texts}. Would be cut: {shown}."
        ),
    }
}

fn reading_stdin(language: Language) -> String {
    let keys = if cfg!(windows) { "Ctrl+Z, Enter" } else { "Ctrl+D" };
    say!(language, "请粘贴文本，然后按 {keys}。", "Paste a text, then press {keys}.")
}
