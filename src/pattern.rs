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

pub fn compile(pattern: &str) -> regex::bytes::Regex {
    let mut builder = regex::bytes::RegexBuilder::new(pattern);
    builder.unicode(false).case_insensitive(true).ignore_whitespace(true);
    builder.build().expect("the pattern is valid")
}
