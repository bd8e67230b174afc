mod pool;
mod properties;
mod qualifying;
mod second_thoughts;

use super::Pool;
use crate::config::Settings;

/// The defaults, but for texts of any length.
fn settings() -> Settings {
    Settings { min_reasoning_chars: 0, ..Settings::default() }
}

fn anchors(reasoning: &str) -> Vec<String> {
    Pool::default().take(reasoning, &settings())
}

#[track_caller]
fn assert_silent(texts: &[&str]) {
    for text in texts {
        assert_eq!(anchors(text), [""; 0], "{text}");
    }
}

#[track_caller]
fn assert_gives(cases: &[(&str, &str)]) {
    for &(text, anchor) in cases {
        assert_eq!(anchors(text), [anchor], "{text}");
    }
}

#[track_caller]
fn assert_kept_whole(sentences: &[&str]) {
    for &sentence in sentences {
        assert_gives(&[(sentence, sentence)]);
    }
}
