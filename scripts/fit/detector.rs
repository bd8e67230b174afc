//! The detector's side of `fit.py`. It reads `{text, channel, prompt?}` lines from standard input.
//!
//! - `signals` writes each row that the model would be asked about, as little-endian `i32`s: the
//!   line's number, the characters read so far, and the signals.
//! - `judge MODEL.json` writes a line for each: its cut under that model, or `null`.

#![expect(dead_code, unused_imports, reason = "the library's modules are compiled in whole")]

#[path = "../../src/config/mod.rs"]
mod config;
#[path = "../../src/guard/mod.rs"]
mod guard;

use std::error::Error;
use std::io::{BufWriter, Write, stdin, stdout};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use guard::arguments::Unescaped;
use guard::model::Model;
use guard::signals::Signals;
use guard::tokens::STRIDE;
use guard::{Allowance, Channel, Detector};

#[derive(Deserialize)]
struct Record {
    text: String,
    channel: Channel,
    prompt: Option<String>,
}

fn signals(number: usize, record: &Record, out: &mut impl Write) -> std::io::Result<()> {
    let mut unescaped = Unescaped::default();
    let mut text = &record.text;
    if record.channel == Channel::Arguments {
        unescaped.read(text);
        text = &unescaped.text;
    }
    let mut signals = Signals::new();
    while signals.bytes + STRIDE <= text.len() {
        let read = &text[..text.ceil_char_boundary(signals.bytes + STRIDE)];
        signals.read(read);
        if let Some(row) = signals.row(read, record.channel, 100) {
            for value in [number as i32, signals.characters as i32].iter().chain(&row) {
                out.write_all(&value.to_le_bytes())?;
            }
        }
    }
    Ok(())
}

fn judge(Record { text, channel, prompt }: &Record, model: &'static Model) -> Value {
    let allowance = Allowance::of(prompt.as_deref().unwrap_or_default());
    let mut detector = Detector::with_model(&Arc::default(), *channel, &allowance, Some(model));
    let characters = |bytes: usize| text[..bytes].chars().count();
    detector.finish(text).stopped.map_or(
        Value::Null,
        |cut| json!({"kind": cut.shape, "at": characters(cut.at), "keep": characters(cut.keep)}),
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let model: Option<&'static Model> = match &arguments[..] {
        [command] if command == "signals" => None,
        [command, path] if command == "judge" => {
            Some(Box::leak(serde_json::from_slice(&std::fs::read(path)?)?))
        }
        _ => return Err("usage: fit signals | fit judge MODEL.json".into()),
    };
    let mut out = BufWriter::new(stdout().lock());
    for (number, line) in stdin().lines().enumerate() {
        let record = serde_json::from_str(&line?)?;
        match model {
            Some(model) => writeln!(out, "{}", judge(&record, model))?,
            None => signals(number, &record, &mut out)?,
        }
    }
    Ok(out.flush()?)
}
