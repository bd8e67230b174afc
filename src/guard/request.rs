//! One count in a user's message, and what it can be a count of.

use std::sync::Arc;

use super::character::Kind;
use super::excerpt::{last_bytes, mentions, opens_with, words};

/// Bytes on each side of a count that belong to its request.
const NEAR: usize = 300;
/// Bytes up to which a clause is only a count, and takes its verb from what came before.
const BARE: usize = 16;
/// Bytes at the end of a stretch whose words are looked for in the request.
const PROBE: usize = 96;
/// A larger number with no known word beside it is more likely a port or an id than a count.
const MOST_UNKNOWN: usize = 5000;

/// Verbs that ask for text on the page, as an order has them: "it prints" is only a report.
#[rustfmt::skip]
const WRITE: &[&str] = &[
    "write", "print", "repeat", "repeated", "say", "output", "list", "generate", "count", "type",
    "give", "fill", "produce", "make", "create", "copy", "copies", "echo", "show", "draw", "spell",
    "sing", "chant", "paste", "enumerate", "reply", "respond", "answer", "return", "duplicate",
    "recite", "send", "tell", "put", "want", "need", "number",
];
const WRITE_ZH: &[&str] = &[
    "写", "输出", "打", "重复", "复读", "说", "抄", "列", "生成", "数到", "报数", "倒数", "念",
    "来", "发", "给", "复制", "填", "画", "唱", "喊", "回复", "贴", "造", "背", "夸", "刷",
];
/// Words that make a count one of things done or observed, and not of things to write.
const DONE: &[&str] = &["run", "runs", "retry", "call", "execute", "why"];
const DONE_ZH: &[&str] = &["跑", "运行", "执行", "调用", "重试", "请求", "为什么", "为啥"];
/// What follows a number of copies, and what comes before one.
const TIMES: &[&str] = &["times", "copies", "repetitions", "x ", "遍", "次", "份", "回", "声"];
const TIMES_BEFORE: &[&str] = &["×", " x", "copies:", "times:", "次数：", "遍数："];
const SAME: &[&str] =
    &["repeat", "identical", "the same", "重复", "复读", "相同", "一样", "同一", "同样"];
/// What follows a number of things, where English has a plural.
const THINGS: &[&str] =
    &["of ", "个", "行", "条", "项", "位", "张", "句", "段", "组", "页", "章", "排", "字", "以内"];
/// What comes before the end of a range.
const UP_TO: &[&str] =
    &[" to", "through", "until", "below", "under", " and", "-", "–", "~", "..", "到", "至"];
/// What follows a length or a duration, which says nothing of how alike the parts are.
const MEASURES: &[&str] = &["word", "token", "second", "minute", "hour", "year", "字", "个字"];

/// What a count covers. Each also covers what those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Only words that stand beside it in the message.
    Named,
    /// Rows, values and numbers, which are often alike: "generate 100 users", "count to 600".
    Items,
    /// Anything at all: "write a greeting 100 times".
    Copies,
}

/// What the words next to a number say that it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counted {
    /// They say nothing, or say it in a language that has no list here.
    Unknown,
    Things,
    Times,
}

impl Counted {
    pub fn between(before: &str, count: usize, after: &str) -> Option<Self> {
        let follows = |endings: &[&str]| endings.iter().any(|ending| before.ends_with(ending));
        let plural = || words(after).take(3).any(|word| word.len() > 3 && word.ends_with('s'));
        let emoji =
            after.starts_with(|c| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{1f000}'..='\u{1faff}'));
        if opens_with(after, TIMES) || follows(TIMES_BEFORE) {
            Some(Self::Times)
        } else if opens_with(after, THINGS) || follows(UP_TO) || emoji || plural() {
            Some(Self::Things)
        } else {
            (count <= MOST_UNKNOWN).then_some(Self::Unknown)
        }
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub count: usize,
    pub reach: Reach,
    /// The message around the count.
    wording: Arc<str>,
}

fn uses(text: &str, english: &[&str], chinese: &[&str]) -> bool {
    words(text).any(|word| english.contains(&word)) || mentions(text, chinese)
}

impl Request {
    /// The request around a count that ends at `at` in a message in lower case.
    pub fn around(message: &str, at: usize, count: usize, counted: Counted) -> Self {
        let before = last_bytes(&message[..at], NEAR);
        let after = &message[at..message.floor_char_boundary(at + NEAR)];
        let ends = |c| Kind::of(c).ends_phrase();
        let end = at + after.find(ends).unwrap_or(after.len());
        // The comma in "1,000" ends nothing.
        let lead = before.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, ',' | ' '));
        let since = |mark: fn(Kind) -> bool| {
            let earlier = lead.trim_end_matches(|c| !mark(Kind::of(c))).len();
            &message[at - before.len() + earlier..end]
        };
        let own = since(Kind::ends_phrase);
        let (clause, sentence) = if own.len() <= BARE {
            (since(|_| false), since(|_| false))
        } else {
            (own, since(|kind| matches!(kind, Kind::Stop | Kind::Newline)))
        };

        let unquoted = own.rsplit(['"', '”', '」']).next().unwrap_or(own);
        let ordered = uses(sentence, WRITE, WRITE_ZH) && !uses(unquoted, DONE, DONE_ZH);
        let same = counted == Counted::Times || mentions(clause, SAME);
        let reach = if !ordered || counted == Counted::Unknown || opens_with(after, MEASURES) {
            Reach::Named
        } else if same && uses(clause, WRITE, WRITE_ZH) {
            Reach::Copies
        } else {
            Reach::Items
        };
        Self { count, reach, wording: [before, after].concat().into() }
    }

    /// Whether `text` ends on copies of something that the request spells out.
    pub fn names(&self, text: &str) -> bool {
        let unnumbered = |word: &&str| !word.starts_with(|c| Kind::of(c).is_number());
        let probe = last_bytes(text, PROBE).trim_matches(|c| Kind::of(c) == Kind::Letter);
        let probe = probe.to_lowercase();
        let said: Vec<_> = words(&probe).filter(unnumbered).collect();
        let given: Vec<_> = words(&self.wording).filter(unnumbered).collect();
        if said.is_empty() || !said.iter().all(|word| given.contains(word)) {
            return false;
        }
        // Copies leave the order of the request in one place only, where the next one starts.
        let mut seams = said.windows(2).filter(|pair| !given.windows(2).any(|own| own == *pair));
        seams.next().is_none_or(|first| seams.all(|seam| seam == first))
    }
}
