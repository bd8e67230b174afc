//! Repetition that the user's message asks for. A request only ever raises a bar, to about what
//! was asked, so a message that is misread costs some delay and never the guard.

use std::sync::Arc;

use super::character::Kind;
use super::excerpt::{last_bytes, mentions, opens_with};
use super::judge::Suspect;
use super::pseudo_call::Topics;
use super::register::Register;
use super::{Channel, Shape, numbers};

/// Bytes read from each end of a message. A request comes before or after what was pasted.
const ENDS: usize = 1500;
/// Bytes around a count that belong to its request.
const NEAR: usize = 300;
/// Fewer of anything than this is under every bar anyway.
const FEWEST: usize = 3;
/// More than this is the size of some data, and nothing that a model would write out.
const MOST: usize = 20_000;
/// Counts that are considered in one message, and kept in one turn.
const COUNTS: usize = 16;
/// Copies that "over and over" stands for.
const UNCOUNTED: usize = 200;
/// Percent of what was asked that is allowed, since models count badly.
const SLACK_PERCENT: usize = 150;
/// Bytes for one cell of a grid, with its separator.
const CELL: usize = 4;
/// Bytes at the end of a stretch whose words are looked for in the request.
const PROBE: usize = 96;

/// Verbs that ask for text on the page, as an order has them: "it prints" is only a report.
const WRITE: &[&str] = &[
    "write",
    "print",
    "repeat",
    "repeated",
    "say",
    "output",
    "list",
    "generate",
    "count",
    "type",
    "give",
    "fill",
    "produce",
    "make",
    "create",
    "copy",
    "copies",
    "echo",
    "show",
    "draw",
    "spell",
    "sing",
    "chant",
    "paste",
    "enumerate",
    "reply",
    "respond",
    "answer",
    "return",
    "duplicate",
    "recite",
    "send",
    "tell",
    "put",
    "want",
    "need",
];
const WRITE_ZH: &[&str] = &[
    "写", "输出", "打", "重复", "复读", "说", "抄", "列", "生成", "数到", "报数", "倒数", "念",
    "来", "发", "给", "复制", "填", "画", "唱", "喊", "回复", "贴", "造", "背", "夸", "刷",
];
/// Words that make a count one of things done or observed, and not of things to write.
const DONE: &[&str] = &["run", "runs", "retry", "call", "execute", "why"];
const DONE_ZH: &[&str] = &["跑", "运行", "执行", "调用", "重试", "请求", "为什么", "为啥"];
/// What follows a number of copies.
const TIMES: &[&str] = &["times", "copies", "repetitions", "x ", "遍", "次", "份", "回", "声"];
const SAME: &[&str] =
    &["repeat", "identical", "the same", "重复", "复读", "相同", "一样", "同一", "同样"];
/// What follows a length, a duration or a size.
const MEASURES: &[&str] = &[
    "word", "token", "sec", "minute", "hour", "year", "ms", "px", "kb", "mb", "gb", "%", "字",
    "个字", "词", "秒", "分", "小时", "年", "元",
];
const ENDLESS: &[&str] = &[
    "over and over",
    "again and again",
    "many times",
    "keep repeating",
    "forever",
    "一直重复",
    "不断重复",
    "不停地",
    "无限重复",
    "多遍",
    "刷屏",
];

/// What a count covers. Each also covers what those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// The words that stand beside it in the message, as any number may.
    Named,
    /// Rows, values and numbers, which are often alike: "generate 100 users", "count to 600".
    Items,
    /// Anything at all: "write a greeting 100 times".
    Copies,
}

#[derive(Clone, Debug)]
struct Request {
    count: usize,
    reach: Reach,
    /// The message around the count, in lower case.
    wording: Arc<str>,
}

/// What the user's messages in this turn ask to have repeated.
#[derive(Clone, Debug, Default)]
pub struct Allowance {
    requests: Vec<Request>,
    /// Of a grid: "40x40".
    cells: usize,
    topics: Topics,
}

fn uses(text: &str, english: &[&str], chinese: &[&str]) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_lowercase());
    words.any(|word| english.contains(&word)) || mentions(text, chinese)
}

/// What a count covers, given its clause and the text that leads up to the end of that.
fn reach(clause: &str, lead: &str, times: bool) -> Reach {
    if !uses(lead, WRITE, WRITE_ZH) || uses(clause, DONE, DONE_ZH) {
        Reach::Named
    } else if times || mentions(lead, SAME) {
        Reach::Copies
    } else {
        Reach::Items
    }
}

impl Request {
    /// Whether its wording has all the words that `text` ends on.
    fn names(&self, text: &str) -> bool {
        let latin = |c| Kind::of(c) == Kind::Letter;
        let probe = last_bytes(text, PROBE).trim_matches(latin).to_ascii_lowercase();
        let mut words = probe.split(|c| !latin(c));
        let mut ideographs = probe.chars().filter(|&c| Kind::of(c) == Kind::Ideograph);
        words.all(|word| self.wording.contains(word))
            && ideographs.all(|c| self.wording.contains(c))
            && probe.contains(|c| Kind::of(c).is_word())
    }
}

impl Allowance {
    pub fn of(prompt: &str) -> Self {
        let (head, rest) = prompt.split_at(prompt.floor_char_boundary(ENDS));
        let end = last_bytes(rest, ENDS);
        let seam = if end.len() < rest.len() { "\n" } else { "" };
        let text = [head, seam, end, " "].concat().to_ascii_lowercase();
        let mut allowance = Self { topics: Topics::of(&text), ..Self::default() };

        let mut counts = Vec::new();
        let mut rows = 0;
        for (before, count, after) in numbers::of(&text).filter(|&(_, count, _)| count <= MOST) {
            let by = before.ends_with(['x', '×', '*', '乘']) || before.ends_with(" by");
            if (by || opens_with(after, &["col", "列"])) && rows * count <= MOST {
                allowance.cells = allowance.cells.max(rows * count);
            }
            rows = count;
            if count >= FEWEST {
                let times =
                    opens_with(after, TIMES) || before.ends_with('×') || before.ends_with(" x");
                counts.push((times, count, text.len() - after.len()));
            }
        }
        counts.extend(
            ENDLESS.iter().find_map(|words| text.find(words)).map(|at| (true, UNCOUNTED, at)),
        );
        counts.sort_unstable_by(|a, b| b.cmp(a));

        for (times, count, at) in counts.into_iter().take(COUNTS) {
            let (before, after) =
                (last_bytes(&text[..at], NEAR), &text[at..text.floor_char_boundary(at + NEAR)]);
            let ends = |c| Kind::of(c).ends_phrase();
            let start = at - before.rsplit(ends).next().map_or(0, str::len);
            let end = at + after.find(ends).unwrap_or(after.len());
            let reach = if opens_with(after, MEASURES) {
                Reach::Named
            } else {
                reach(&text[start..end], &text[at - before.len()..end], times)
            };
            allowance.requests.push(Request {
                count,
                reach,
                wording: [before, after].concat().into(),
            });
        }
        allowance
    }

    /// Adds a later message of the same turn.
    pub fn merge(&mut self, later: Self) {
        self.requests.splice(..0, later.requests);
        self.requests.truncate(2 * COUNTS);
        self.cells = self.cells.max(later.cells);
        self.topics.merge(later.topics);
    }

    pub(super) fn topics(&self) -> Topics {
        self.topics
    }

    /// Bytes of this stretch, at the end of `text`, that the user asked for.
    pub(super) fn bytes(
        &self,
        suspect: &Suspect,
        register: Register,
        channel: Channel,
        text: &str,
    ) -> usize {
        // A list of fifty ideas is no licence to give the same one fifty times, and thinking that
        // drafts what was asked for has no reason to chant.
        let needed = match (suspect.shape, channel) {
            _ if register > Register::Prose => Some(Reach::Items),
            (Shape::Counter | Shape::Flood, _) => Some(Reach::Items),
            (Shape::Chant, Channel::Reasoning) => None,
            _ => Some(Reach::Copies),
        };
        let covers = |request: &&Request| {
            needed.is_some_and(|needed| request.reach >= needed) || request.names(text)
        };
        let count = self.requests.iter().filter(covers).map(|request| request.count).max();
        // What was asked for may repeat within itself: "哈哈哈", "加油，加油，加油！".
        let least = match suspect.shape {
            Shape::Counter => 0,
            Shape::Flood => 8,
            _ => 24,
        };
        let cells = if needed == Some(Reach::Items) { self.cells } else { 0 };
        (count.unwrap_or(0) * suspect.unit.max(least)).max(cells * CELL) * SLACK_PERCENT / 100
    }
}
