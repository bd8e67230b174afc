//! Regular expressions for cue words.

/// Declares patterns that are compiled at first use and ignore case and white space. They work on
/// bytes, so `\b` and `\w` are ASCII, and a Han character is three bytes long.
macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:expr;)*) => {$(
        $(#[$doc])*
        pub static $name: std::sync::LazyLock<regex::bytes::Regex> =
            std::sync::LazyLock::new(|| crate::pattern::compile($pattern));
    )*};
}
pub(crate) use patterns;

/// The characters of our cues that Traditional Chinese writes differently.
const SIMPLIFIED: &str = "问题为导于错误败报时确认证实应该许计怀测设无关决采选这说让来务请发现对过还没个们经溃状态运队试与换";
const TRADITIONAL: &str = "問題為導於錯誤敗報時確認證實應該許計懷測設無關決採選這說讓來務請發現對過還沒個們經潰狀態運隊試與換";

pub fn compile(pattern: &str) -> regex::bytes::Regex {
    let either = |c| match SIMPLIFIED.chars().zip(TRADITIONAL.chars()).find(|pair| pair.0 == c) {
        Some((_, traditional)) => format!("(?:{c}|{traditional})"),
        None => c.to_string(),
    };
    let mut builder =
        regex::bytes::RegexBuilder::new(&String::from_iter(pattern.chars().map(either)));
    builder.unicode(false).case_insensitive(true).ignore_whitespace(true);
    builder.build().expect("the pattern is valid")
}
