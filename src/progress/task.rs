//! Repetition that the user asked for.

use super::cues::{ASKS_TO_WAIT, TIMES};

/// A larger number in a prompt is not a count of calls that a model will make one by one.
const MAX_TIMES: u32 = 1000;

#[derive(Default)]
pub struct Task {
    /// How often one call may be made, as in "run the test 30 times".
    pub times: u32,
    pub asks_to_wait: bool,
}

impl Task {
    pub fn read(&mut self, prompt: &str) {
        self.asks_to_wait |= ASKS_TO_WAIT.is_match(prompt.as_bytes());
        let requests = TIMES
            .captures_iter(prompt.as_bytes())
            .filter(|found| found.name("told").or(found.name("ratio")).is_none());
        let counts = requests.map(|found| number(&String::from_utf8_lossy(&found["count"])));
        self.times = counts.filter(|&count| count <= MAX_TIMES).fold(self.times, u32::max);
    }
}

/// A number in digits, in English words or in Chinese.
fn number(text: &str) -> u32 {
    const DIGITS: &str = "one two three four five six seven eight nine";
    const TENS: &str = "ten twenty thirty forty fifty sixty seventy eighty ninety";
    if let Ok(number) = text.replace(',', "").parse() {
        return number;
    }
    let text = text.to_lowercase().replace('两', "二");
    let words = text.split_inclusive(|c: char| !c.is_ascii_alphabetic());
    let (mut total, mut pending) = (0u32, 0u32);
    for word in words.map(|word| word.trim_end_matches([' ', '-'])) {
        let place = |list: &str| (1..).zip(list.split(' ')).find(|it| it.1 == word).map(|it| it.0);
        let unit = match word {
            "十" => 10,
            "dozen" => 12,
            "百" | "hundred" => 100,
            "千" | "thousand" => 1000,
            _ => {
                let digit = place(DIGITS).or(place("一 二 三 四 五 六 七 八 九"));
                pending += digit.or(place(TENS).map(|tens| tens * 10)).unwrap_or(0);
                continue;
            }
        };
        total = total.saturating_add(std::mem::take(&mut pending).max(1).saturating_mul(unit));
    }
    total.saturating_add(pending)
}

#[test]
fn a_count_is_read_only_where_it_is_asked_for() {
    for (prompt, times) in [
        ("Run the test 30 times.", 30),
        ("Do Forty-five more runs", 45),
        ("click it a hundred times", 100),
        ("rerun it 50x, then 1,000 times", 1000),
        ("把测试跑 60 遍", 60),
        ("连续执行一百二十五次", 125),
        ("It failed 200 times in CI. Make it 100x faster.", 0),
        ("我试了五十次都不行", 0),
        ("The loop runs 99999999999 times", 0),
    ] {
        let mut task = Task::default();
        task.read(prompt);
        assert_eq!(task.times, times, "{prompt}");
    }
}
