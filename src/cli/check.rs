//! `check`: the loop detectors over texts.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::Check;
use super::bar;
use super::scan::is_jsonl;
use super::status::{Refusal, Status};
use super::terminal::{BOLD, Terminal, grouped, json_line, paint, shown};
use crate::config::Settings;
use crate::replay::{Batch, Content, Fault, Sample};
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
    if !args.json && (texts > 0 || !terminal.has_failed()) {
        if cuts > 0 {
            terminal.line(&bar::legend(terminal.language));
        }
        terminal.line(&checked(terminal.language, texts, cuts));
    }
    Ok(())
}

impl Checker<'_> {
    fn file(&mut self, path: &Path) -> Result<(), Fault> {
        let (name, language) = (path.to_string_lossy(), self.terminal.language);
        let content = if name == STDIN {
            if io::stdin().is_terminal() {
                self.terminal.note(&reading_stdin(language));
            }
            Content::read(io::stdin().lock(), false)?
        } else if path.is_dir() {
            // Windows would report this as a lack of permission.
            return Err(io::Error::from(io::ErrorKind::IsADirectory).into());
        } else {
            Content::read(File::open(path)?, is_jsonl(path))?
        };
        match content {
            Content::Records(batches) => self.records(batches, path, &name)?,
            Content::Text(text) => {
                if text.is_empty() {
                    self.terminal.complain(Status::Ran, &empty(language, &shown(path)));
                } else if starts_like_json(&text) {
                    self.terminal.complain(Status::Ran, &read_as_text(language, &shown(path)));
                }
                self.judge(&Sample::reasoning(&name, text));
            }
        }
        Ok(())
    }

    /// A bad record is named, and the others are still judged.
    fn records(
        &mut self,
        batches: impl Iterator<Item = Result<Batch, Fault>>,
        path: &Path,
        name: &str,
    ) -> Result<(), Fault> {
        for batch in batches {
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

/// Below any code fence and comments.
fn starts_like_json(text: &str) -> bool {
    let is_preamble = |line: &&str| line.trim().is_empty() || line.starts_with(['`', '#', '/']);
    let mut marks =
        text.lines().skip_while(is_preamble).flat_map(str::chars).filter(|c| !c.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('[' | '{'), Some('{' | '"')))
}

fn empty(language: Language, path: &str) -> String {
    say!(
        language,
        "{path}：内容为空，没有可检查的文本。",
        "{path}: this is empty, so there is nothing to check."
    )
}

fn read_as_text(language: Language, path: &str) -> String {
    say!(
        language,
        "{path}：看起来是 JSON，但不是带 \"text\" 字段的有效记录，因此按一整段文本检查。",
        "{path}: this looks like JSON, but not like valid records with a \"text\", so it is checked as one text."
    )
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
