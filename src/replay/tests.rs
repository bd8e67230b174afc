use std::cell::RefCell;
use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use structured_zstd::encoding::CompressionLevel::Fastest;
use structured_zstd::encoding::compress_to_vec;

use super::*;
use crate::config::Settings;
use crate::event::Cause;
use crate::guard::Shape;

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
    let outcome = Replayer::new(&Settings::default(), 0, runtime.handle().clone())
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

/// Each real cut's step, cause, characters kept, and whether progress followed.
fn real_cuts(replayed: Replayed) -> Vec<(u32, Option<Cause>, usize, bool)> {
    let cuts = replayed.findings.into_iter().filter_map(|finding| match finding.kind {
        Kind::Cut(cut) => Some((finding.step, cut.cause, cut.kept, cut.progress != Progress::None)),
        Kind::Excess(excess) => panic!("{excess:?}"),
        _ => None,
    });
    cuts.collect()
}

#[test]
fn the_cuts_that_version_0_1_0_wrote_are_known() {
    for format in [0, 3, 4] {
        let log =
            std::fs::read(format!("__test__/fixtures/format-1/dsh-log-{format}.jsonl")).unwrap();
        let found = real_cuts(replay(&log).0.unwrap())
            .into_iter()
            .map(|(step, _, kept, recovered)| (step, kept, recovered));
        assert_eq!(Vec::from_iter(found), [1, 3, 4, 5, 6].map(|step| (step, 263, step == 1)));
    }
}

#[test]
fn a_real_cut_is_known_by_its_row_and_a_filler_is_no_progress() {
    let row = r#" report {"kind":"cut","shape":"chant","channel":"reasoning","readChars":8,"keptChars":4,"remedy":"retry"}"#;
    for (version, answer, recovered) in
        [(0, "改好了。", true), (4, "改好了。", true), (4, "好。执行。", false)]
    {
        let mut log = Log::new(version, json!({}));
        log.reply(1, thought("想一想。再想想。"), "error");
        log.event("command/run", json!({"name": "cot-guard", "args": row}));
        log.reply(1, block(0, "text", &[answer], answer), "stop");
        assert_eq!(real_cuts(log.replay()), [(1, Some(Cause::Loop(Shape::Chant)), 4, recovered)]);
    }
}

#[test]
fn a_model_that_quotes_our_mark_was_not_cut() {
    let quote = block(1, "text", &["[cot-guard]", " stopped it."], "[cot-guard] stopped it.");
    let mut log = Log::new(4, json!({}));
    log.reply(1, [thought("想一想。"), quote].concat(), "stop");
    assert_eq!(log.replay().findings, []);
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
