//! Repetition that the user's message asks for. A request only ever raises a bar, to about what
//! was asked, so a message that is misread costs some delay and never the guard.

use super::excerpt::{last_bytes, opens_with};
use super::pseudo_call::Topics;
use super::request::{Counted, Reach, Request};
use super::{Loop, Shape, numbers};

/// Bytes read from each end of a message. A request comes before or after what was pasted.
const ENDS: usize = 1500;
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
/// Bytes for one copy at the least, since it may repeat within itself: "哈哈哈", "加油，加油！".
const LEAST_RUN: usize = 8;
const LEAST_COPY: usize = 24;

#[rustfmt::skip]
const ENDLESS: &[&str] = &[
    "over and over", "again and again", "many times", "keep repeating", "forever",
    "一直重复", "不断重复", "不停地", "无限重复", "多遍", "刷屏",
];

/// What the user's messages in this turn ask to have repeated.
#[derive(Clone, Debug, Default)]
pub struct Allowance {
    requests: Vec<Request>,
    /// Of a grid: "40x40".
    cells: usize,
    topics: Topics,
    /// A cut in this turn may have been of what the user wanted, so the same may come again.
    pub(super) rows_granted: bool,
    pub(super) call_granted: bool,
}

impl Allowance {
    pub fn of(prompt: &str) -> Self {
        let (head, rest) = prompt.split_at(prompt.floor_char_boundary(ENDS));
        let end = last_bytes(rest, ENDS);
        let seam = if end.len() < rest.len() { "\n" } else { "" };
        let text = [head, seam, end, " "].concat().to_lowercase();
        let mut allowance = Self { topics: Topics::of(&text), ..Self::default() };

        let mut counts = Vec::new();
        let mut rows = 0;
        for (before, count, after) in numbers::of(&text).filter(|&(_, count, _)| count <= MOST) {
            let by = before.ends_with(['x', '×', '*', '乘']) || before.ends_with(" by");
            if (by || opens_with(after, &["col", "列"])) && rows * count <= MOST {
                allowance.cells = allowance.cells.max(rows * count);
            }
            rows = count;
            if let Some(counted) =
                Counted::between(before, count, after).filter(|_| count >= FEWEST)
            {
                counts.push((counted, count, text.len() - after.len()));
            }
        }
        let endless = ENDLESS.iter().find_map(|words| text.find(words));
        counts.extend(endless.map(|at| (Counted::Times, UNCOUNTED, at)));
        counts.sort_unstable();
        let largest = counts.into_iter().rev().take(COUNTS);
        allowance.requests = largest
            .map(|(counted, count, at)| Request::around(&text, at, count, counted))
            .collect();
        allowance
    }

    /// Adds a later message of the same turn.
    pub fn merge(&mut self, later: Self) {
        self.requests.splice(..0, later.requests);
        self.requests.truncate(2 * COUNTS);
        self.cells = self.cells.max(later.cells);
        self.topics.merge(later.topics);
    }

    /// `cut` may have been wanted, so the next try may repeat in the same way.
    pub fn grant_second_try(&mut self, cut: &Loop) {
        let granted = match cut.shape {
            Shape::PseudoCall => &mut self.call_granted,
            _ => &mut self.rows_granted,
        };
        *granted |= cut.may_be_wanted;
    }

    pub(super) fn topics(&self) -> Topics {
        self.topics
    }

    /// Bytes that the user asked for of the loop that ends `text`, whose rounds are `unit` bytes.
    pub(super) fn bytes(&self, shape: Shape, unit: usize, is_rows: bool, text: &str) -> usize {
        // A list of fifty ideas is no licence to give the same one fifty times.
        let items = is_rows || matches!(shape, Shape::Counter | Shape::Flood);
        let needed = if items { Reach::Items } else { Reach::Copies };
        let covers = |request: &&Request| request.reach >= needed || request.names(text);
        let count = self.requests.iter().filter(covers).map(|request| request.count).max();
        let least = match shape {
            Shape::Counter => 0,
            Shape::Flood => LEAST_RUN,
            _ => LEAST_COPY,
        };
        let cells = if items { self.cells } else { 0 };
        (count.unwrap_or(0) * unit.max(least)).max(cells * CELL) * SLACK_PERCENT / 100
    }
}
