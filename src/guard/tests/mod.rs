//! The detectors, as the state machine drives them.

mod arguments;
mod calls;
mod cases;
mod endings;
mod healthy;
mod loops;
mod properties;
mod requests;
mod second_tries;
mod settings;

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Allowance, Channel, Detector, Endings, Loop};

const CHANNELS: [Channel; 2] = [Channel::Reasoning, Channel::Text];
const THOUGHT: &str =
    "超时集中在每小时的整点，和定时对账任务重合。对账会一次性锁住整张流水表，写入只能排队。\n\n";
const ENGLISH_THOUGHT: &str = "The cache key hashes the lockfile but not the toolchain, so a \
    compiler bump restores stale objects. Adding the version to the key should fix it.\n\n";
const FILLERS: &[&str] = &["好的", "开始", "这就写", "行", "调用工具", "马上改", "继续"];

/// The verdict on a block that arrives cut at `ends`.
fn stream(
    settings: Value,
    channel: Channel,
    allowance: &Allowance,
    text: &str,
    ends: impl IntoIterator<Item = usize>,
) -> Option<Loop> {
    let settings = Arc::new(serde_json::from_value(settings).unwrap());
    let mut detector = Detector::new(&settings, channel, allowance);
    let mut ends = ends.into_iter().chain([text.len()]);
    ends.find_map(|end| detector.advance(&text[..end])).or_else(|| detector.finish(text).stopped)
}

fn asked(prompt: &str, channel: Channel, text: &str) -> Option<Loop> {
    stream(json!({}), channel, &Allowance::of(prompt), text, [])
}

fn thinking(settings: Value, text: &str) -> Option<Loop> {
    stream(settings, Channel::Reasoning, &Allowance::default(), text, [])
}

/// Seeded choices, so that every run sees the same texts.
struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % sides
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.roll(choices.len())]
    }

    /// Stands for something that was not said before.
    fn ideographs(&mut self, count: usize) -> String {
        (0..count).filter_map(|_| char::from_u32(0x6000 + self.roll(4000) as u32)).collect()
    }

    fn name(&mut self) -> String {
        (0..6).map(|_| char::from(b'a' + self.roll(26) as u8)).collect()
    }
}

/// `count` pieces, numbered from one.
fn pieces(count: usize, mut piece: impl FnMut(usize, &mut Dice) -> String) -> String {
    let mut dice = Dice(7);
    (1..=count).map(|number| piece(number, &mut dice)).collect()
}

fn chant(count: usize, pool: &[&str], separator: &str) -> String {
    pieces(count, |_, dice| [dice.pick(pool), separator].concat())
}
