//! Which language to speak.

use crate::config::LanguageChoice;
use crate::text::{head, is_han, tail};

/// People put their own words before or after what they paste, so only the ends are read.
const END_CHARS: usize = 400;
/// Those words come early in a goal's or a schedule's prompt.
const TASK_CHARS: usize = 2000;
/// Fewer words than this ("ok", "go on", a file name) don't mean that the user left Chinese.
const MIN_ENGLISH_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Zh,
    En,
}

impl Language {
    /// From a tag such as `zh-CN` or `zh_CN.UTF-8`.
    pub fn of_locale(locale: &str) -> Self {
        if head(locale, 2).eq_ignore_ascii_case("zh") { Self::Zh } else { Self::En }
    }

    pub fn chosen(choice: LanguageChoice, otherwise: Self) -> Self {
        match choice {
            LanguageChoice::Auto => otherwise,
            LanguageChoice::Zh => Self::Zh,
            LanguageChoice::En => Self::En,
        }
    }

    /// The language after a prompt that DSH wrote. It wraps the user's words in English of its own.
    pub fn of_task(text: &str, before: Option<Self>) -> Option<Self> {
        let mut lines = head(text, TASK_CHARS).lines();
        let chinese = lines.any(|line| Self::of_message(line, None) == Some(Self::Zh));
        if chinese { Some(Self::Zh) } else { before.or_else(|| Self::of_message(text, None)) }
    }

    /// The user's language after this message, where it was `before`.
    pub fn of_message(text: &str, before: Option<Self>) -> Option<Self> {
        let text = text.trim();
        let first = head(text, END_CHARS).lines().next().unwrap_or_default();
        let last = tail(text, END_CHARS).lines().next_back().unwrap_or_default();
        let ends = [first, last].map(|line| {
            let han = line.chars().filter(|&c| is_han(c)).count();
            let runs = line.split(|c: char| !c.is_ascii_graphic());
            (han, runs.filter(|run| run.contains(|c: char| c.is_ascii_alphabetic())).count())
        });
        let words = ends[0].1.max(ends[1].1);
        if ends.iter().any(|&(han, words)| han > 0 && han * 2 > words) {
            Some(Self::Zh)
        } else if words >= MIN_ENGLISH_WORDS || words > 0 && before.is_none() {
            Some(Self::En)
        } else {
            before
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Language::{self, En, Zh};

    #[test]
    fn the_users_own_words_decide_not_what_they_paste() {
        let trace = "    at Object.run (src/app/main.ts:10:3) failed to load\n".repeat(50);
        for (text, before, expected) in [
            (format!("这个报错怎么修？\n{trace}"), None, Some(Zh)),
            (format!("{trace}看看"), Some(En), Some(Zh)),
            ("修一下 src/client/retry.py 的 bug".into(), None, Some(Zh)),
            ("Why does the button say 确定 on the login page?".into(), Some(Zh), Some(En)),
            ("ok".into(), Some(Zh), Some(Zh)),
            ("fix it".into(), None, Some(En)),
            ("42".into(), None, None),
        ] {
            assert_eq!(Language::of_message(&text, before), expected, "{text}");
        }
    }
}
