use std::cell::RefCell;
use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use structured_zstd::encoding::CompressionLevel::Fastest;
use structured_zstd::encoding::compress_to_vec;

use super::*;
use crate::agent::{Cause, Rung, Stop};
use crate::config::Settings;
use crate::wording::{Language, user};

fn looping() -> String {
    "先看日志 🎉 再改代码。\n".to_owned() + &"好。\n执行。\n".repeat(100)
}

fn chunk(chunk: Value) -> Value {
    json!({"type": "chunk", "chunk": chunk})
}

/// A block that streams `pieces`, of which history keeps `kept`.
fn block(index: u32, kind: &str, pieces: &[&str], kept: &str) -> Vec<Value> {
    vec![
        chunk(json!({"type": "block-start", "index": index, "blockType": kind})),
        json!({"type": format!("{kind}-chunks"), "index": index, "dt": [0], "texts": pieces}),
        chunk(json!({"type": "block-end", "index": index, "block": {"type": kind, "text": kept}})),
    ]
}

fn thought(text: &str) -> Vec<Value> {
    block(0, "reasoning", &[text], text)
}

/// A log of one turn, built event by event.
struct Log {
    version: u32,
    lines: Vec<String>,
}

impl Log {
    fn new(version: u32, mut header: Value) -> Self {
        (header["type"], header["version"]) = (json!("session"), json!(version));
        let mut log = Self { version, lines: vec![format!("{header}\n")] };
        log.event("turn/start", json!({"turn": 1}));
        log
    }

    fn event(&mut self, kind: &str, data: Value) -> &mut Self {
        let seq = if kind.ends_with("-chunks") { "seq0" } else { "seq" };
        self.lines
            .push(format!("{}\n", json!({"type": kind, seq: self.lines.len() - 1, "data": data})));
        self
    }

    fn reply(&mut self, step: u32, mut stream: Vec<Value>, finish: &str) -> &mut Self {
        stream.push(chunk(json!({"type": "finish", "reason": {"kind": finish}})));
        let content: Vec<_> = stream.iter().filter_map(|each| each["chunk"].get("block")).collect();
        let mut data = json!({"turn": 1, "step": step, "message": {"content": content}});
        if self.version > 0 {
            data["stream"] = stream.into();
        } else {
            for mut row in stream {
                (row["turn"], row["step"]) = (json!(1), json!(step));
                let kind = row["type"].as_str().filter(|&kind| kind != "chunk");
                let kind = kind.unwrap_or("assistant/chunk").to_owned();
                self.event(&kind, row);
            }
        }
        match finish {
            "error" if self.version == 0 => self,
            "error" => self.event("assistant/attempt", data),
            _ => self.event("assistant/message", data),
        }
    }

    /// A frame for each line.
    fn frames(&self) -> Vec<Vec<u8>> {
        self.lines.iter().map(|line| compress_to_vec(line.as_bytes(), Fastest)).collect()
    }

    fn replay(&self) -> Replayed {
        replay(self.lines.concat().as_bytes()).0.unwrap()
    }
}

/// The outcome, and the text of every block.
fn replay(bytes: &[u8]) -> (Result<Replayed, Fault>, Vec<String>) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let texts = RefCell::new(Vec::new());
    let outcome = Replayer::new(&Settings::default(), runtime.handle().clone())
        .replay(file.path(), &|passage| texts.borrow_mut().push(passage.text.to_owned()));
    (outcome, texts.into_inner())
}

fn steps(replayed: &Replayed) -> Vec<u32> {
    replayed.findings.iter().map(|finding| finding.step).collect()
}

/// Loops in steps 1 and 2.
fn two_loops() -> Log {
    let mut log = Log::new(4, json!({}));
    log.reply(1, thought(&looping()), "stop").reply(2, thought(&looping()), "stop");
    log
}

#[test]
fn a_failed_attempt_and_its_retry_are_judged_apart() {
    for version in [0, 3] {
        let mut log = Log::new(version, json!({}));
        log.reply(1, thought(&looping()), "error").reply(1, thought("Fine."), "stop");
        let (replayed, texts) = replay(log.lines.concat().as_bytes());
        let replayed = replayed.unwrap();
        assert_eq!((replayed.steps, steps(&replayed)), (1, vec![1]));
        assert_eq!(texts, [looping(), "Fine.".to_owned()]);
    }
}

#[test]
fn a_message_without_a_stream_is_read_unless_it_rewrites_history() {
    let mut log = Log::new(4, json!({}));
    let content = json!([{"type": "reasoning", "text": looping()}]);
    log.event("assistant/message", json!({"turn": 1, "step": 1, "message": {"content": content}}));
    assert_eq!(steps(&log.replay()), [1]);
    log.lines[2] = log.lines[2].replacen('{', r#"{"surfaceOp": {"op": "replace"}, "#, 1);
    assert_eq!(log.replay().findings, []);
}

#[test]
fn a_fork_is_read_from_where_it_left_its_parent() {
    let mut old = Log::new(0, json!({"seedLength": 6}));
    old.reply(1, thought(&looping()), "stop").reply(2, thought(&looping()), "stop");
    assert_eq!(steps(&old.replay()), [2]);

    let mut new = Log::new(4, json!({"isSeeded": true}));
    for (step, inherited) in [(1, true), (2, true), (3, false)] {
        new.reply(step, thought(&looping()), "stop");
        new.event("session/end-seed", json!({"inherited": inherited}));
    }
    assert_eq!(steps(&new.replay()), [3]);
}

#[test]
fn a_real_cut_is_known_by_the_block_that_the_plugin_adds() {
    let rung = Rung { resume: 1, of: 3, earlier: 0 };
    for (version, language) in [(0, Language::Zh), (4, Language::En)] {
        let resuming = user::resuming(language, Cause::Manual, rung);
        let stopped = user::stopped(language, Stop::MaxResumes { resumes: 3 });
        let cut = |kind, mark: &[&str]| {
            [
                block(0, "reasoning", &["想一想。再想想。"], "想一想。"),
                block(1, kind, mark, &mark.concat()),
            ]
            .concat()
        };
        let mut log = Log::new(version, json!({}));
        log.reply(1, cut("reasoning", &[&resuming]), "stop");
        // The model's own words, though they quote ours.
        log.reply(2, cut("text", &["[cot-guard]", " stopped that turn."]), "stop");
        log.reply(3, cut("text", &[&stopped]), "stop");
        let summary = |finding: Finding| match finding.kind {
            Kind::Cut { read, kept, recovered, .. } => (finding.step, read, kept, recovered),
            other => panic!("{other:?}"),
        };
        let found: Vec<_> = log.replay().findings.into_iter().map(summary).collect();
        assert_eq!(found, [(1, 8, 4, true), (3, 8, 4, false)]);
    }
}

#[test]
fn a_torn_end_costs_only_the_last_frame_or_line() {
    let log = two_loops();
    let plain = log.lines.iter().map(|line| line.clone().into_bytes()).collect();
    for mut parts in [log.frames(), plain] {
        let last = parts.pop().unwrap();
        for length in (0..last.len() - 8).step_by(last.len() / 40).chain(1..8) {
            let replayed = replay(&[&parts.concat(), &last[..length]].concat()).0.unwrap();
            assert_eq!((steps(&replayed), replayed.faults.len()), (vec![1], 0), "{length}");
        }
        assert!(matches!(replay(&parts[0][..12]).0, Err(Fault::NotALog)));
    }
}

#[test]
fn damage_is_reported_with_what_could_be_read() {
    let mut log = two_loops();
    let mut frames = log.frames();
    frames[3][..4].fill(0);
    let replayed = replay(&frames.concat()).0.unwrap();
    assert_eq!(steps(&replayed), [1]);
    assert!(matches!(replayed.faults[..], [Fault::Corrupt { line: 4 }]));

    log.lines[2].replace_range(40.., "\n");
    let replayed = log.replay();
    assert_eq!(steps(&replayed), [2]);
    assert!(matches!(replayed.faults[..], [Fault::BadJson { line: 3, .. }]));
}

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_format_and_any_deltas_give_the_cut_of_check(size in 1..40_usize, old: bool, start in "\\PC{0,40}") {
        let text = start + &looping();
        let units: Vec<_> = text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
        let pieces: Vec<_> = units.chunks(size).map(<[String]>::concat).collect();
        let mut log = Log::new(if old { 0 } else { 4 }, json!({}));
        log.reply(1, block(0, "reasoning", &["PIECES"], &text), "stop");
        let written = log.lines.concat().replace("PIECES", &pieces.join(r#"",""#));
        let found = replay(written.as_bytes()).0.unwrap().findings.remove(0).kind;
        let expected = Sample::reasoning("", text).cut(&Settings::default()).unwrap();
        prop_assert_eq!(found, Kind::Excess(expected));
    }

    #[test]
    fn a_damaged_byte_never_costs_what_came_before_it(at: prop::sample::Index, byte: u8, compressed: bool) {
        let log = two_loops();
        let mut parts = if compressed { log.frames() } else { log.lines.into_iter().map(String::into_bytes).collect() };
        *at.get_mut(&mut parts[3]) = byte;
        prop_assert_eq!(steps(&replay(&parts.concat()).0.unwrap())[0], 1);
    }
}
