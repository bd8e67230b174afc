//! A tool call written as text: DeepSeek's DSML, XML or JSON. It counts only where the model
//! meant it as a call: it is not quoted, nobody is talking about such markup, and the block stops
//! there to wait for a result.

use serde_json::Value;

use super::excerpt::{has_open_quote, last_bytes, last_line, mentions, opens_with};
use super::fences::Fences;
use super::{Basis, Channel, Loop, Shape};

/// Tags that open a call or a group of calls, without any `｜DSML｜` or namespace before them.
#[rustfmt::skip]
const TAGS: &[&str] = &[
    "tool_call", "tool_calls", "toolcall", "tool_use", "function_call",
    "function_calls", "function", "invoke", "calls", "tool▁calls▁begin",
    "tool▁call▁begin",
];
/// Words that show that call markup is the subject.
const MARKUP_WORDS: &[&str] = &["dsml", "tool_call", "function_call", "tool_use", "<invoke"];
const JSON_WORDS: &[&str] = &["json", "payload", "请求体"];
/// Keys of which a JSON call shows one early on.
const JSON_KEYS: &[&str] = &["name\"", "\"tool", "\"function", "\"type\""];
/// Words that present what follows as a specimen.
const SPECIMEN_WORDS: &[&str] =
    &["example", "e.g.", "format", "like this", "例如", "示例", "比如", "格式"];
/// Words with which a model announces an action of its own.
#[rustfmt::skip]
const ANNOUNCEMENTS: &[&str] = &[
    "let me", "let's", "i'll", "i’ll", "i will", "i need", "i'm going", "i am going", "i should",
    "first", "now", "next", "我", "先", "现在", "接下来", "正在", "马上",
];
/// Bytes from a call within which a loop after it is the result that the model made up for it.
const MADE_UP_RESULT: usize = 2000;
/// Bytes after the markup that separate "I'll wait for the result" from an explanation.
const AFTERWORD: usize = 100;
/// Bytes before the markup in which it can be introduced, and after `<` that hold a tag's name.
const LEAD: usize = 120;
const NAME: usize = 64;
/// Bytes before the markup in which to name it is to discuss it.
const DISCUSSION: usize = 1000;
/// Bounds on the work that a block full of markup can cause: quoted calls to pass over, brackets to
/// look at from the end, and those among them to parse as JSON.
const TRIES: usize = 64;
const BRACKETS: usize = 512;
const JSON_TRIES: usize = 8;

/// The forms of call that a text talks about, and that are then taken as examples.
#[derive(Clone, Copy, Debug, Default)]
pub struct Topics {
    markup: bool,
    json: bool,
}

impl Topics {
    /// `text` is in lower case.
    pub fn of(text: &str) -> Self {
        // `package.json` is a file, not a topic.
        let names = |words: &[&str]| {
            words
                .iter()
                .any(|word| text.match_indices(word).any(|(at, _)| !text[..at].ends_with('.')))
        };
        Self { markup: names(MARKUP_WORDS), json: names(JSON_WORDS) }
    }

    pub fn merge(&mut self, other: Self) {
        self.markup |= other.markup;
        self.json |= other.json;
    }
}

/// The call that ends `text`, or that leads into the loop at `onset`. `asked` is what the user's
/// message talks about.
pub fn find(text: &str, channel: Channel, asked: Topics, onset: Option<usize>) -> Option<Loop> {
    let trimmed = text.trim_end();
    let leads_in = |start| onset.is_some_and(|onset| onset < start + MADE_UP_RESULT);
    let markup = markup(trimmed, asked).filter(|&at| leads_in(at) || waits(&trimmed[at..]));
    let start = markup.or_else(|| json(trimmed, asked))?;

    let lead = lead(&text[..start]);
    let announced = ANNOUNCEMENTS.iter().any(|words| has_words(&lead, words))
        || lead.split(' ').next().is_some_and(|word| word.ends_with("ing"));
    let native = text[start..text.floor_char_boundary(start + NAME)].contains("DSML");
    let may_be_wanted = channel == Channel::Text && onset.is_none() && !native && !announced;
    let keep = start.min(onset.unwrap_or(start));
    Some(Loop { may_be_wanted, ..Loop::new(Shape::PseudoCall, text.len(), keep, Basis::Call) })
}

/// Whether `words` stand in `text` other than as the end of a longer English word.
fn has_words(text: &str, words: &str) -> bool {
    let joins = |c: char| c.is_ascii_alphabetic() && words.is_ascii();
    text.match_indices(words).any(|(at, _)| !text[..at].ends_with(joins))
}

/// The end of `text` that leads up to whatever follows it, in lower case.
fn lead(text: &str) -> String {
    last_line(last_bytes(text.trim_end(), LEAD)).to_ascii_lowercase()
}

fn is_specimen(lead: &str) -> bool {
    lead.ends_with([':', '：']) && mentions(lead, SPECIMEN_WORDS)
}

fn markup(text: &str, asked: Topics) -> Option<usize> {
    let mut fences = Fences::default();
    let mut openings = tags(text).filter(|&at| opens_call(&text[at + 1..])).take(TRIES);
    let start = openings.find(|&at| !is_quoted(&text[..at]) && !fences.cover(&text[..at], at))?;
    let lead = lead(&text[..start]);
    let before = last_bytes(&text[..start], DISCUSSION).to_ascii_lowercase();
    // A user who asks about markup may get a bare sample, but then one that is announced or alone.
    let shown = asked.markup && (lead.is_empty() || lead.ends_with([':', '：']));
    let discussed = shown || is_specimen(&lead) || Topics::of(&before).markup;
    (!discussed).then_some(start)
}

/// Whether the block stops at these calls: just after the last of them, or in the middle of one.
fn waits(calls: &str) -> bool {
    let closes = |&at: &usize| {
        let (closing, name) = tag(&calls[at + 1..]);
        (closing && (name == "parameter" || TAGS.contains(&name))) || name.ends_with("▁end")
    };
    let afterword = match tags(calls).rfind(closes) {
        Some(at) => calls[at..].split_once('>').map_or("", |(_, afterword)| afterword),
        None => calls,
    };
    let unclosed =
        afterword.len() == calls.len() && calls.trim_end_matches(['`', '\r', '\n']).ends_with('}');
    afterword.len() <= AFTERWORD || afterword.contains("parameter name=") || unclosed
}

/// Each `<` that has room for a name after it.
fn tags(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let named =
        |&at: &usize| text.as_bytes().get(at + 1..at + 7).is_some_and(|name| !name.contains(&b'<'));
    text.match_indices('<').map(|(at, _)| at).filter(named)
}

/// Whether the tag after a `<` is a closing one, and its name.
fn tag(text: &str) -> (bool, &str) {
    let bar = |c| matches!(c, '｜' | '|' | ' ');
    let head = &text[..text.floor_char_boundary(NAME)];
    let name = head.trim_start_matches('/').trim_start_matches(bar);
    let name = name.strip_prefix("DSML").map_or(name, |rest| rest.trim_start_matches(bar));
    let name = name.split(|c| bar(c) || matches!(c, '<' | '>' | '=' | '\n')).next().unwrap_or(name);
    (head.starts_with('/'), name.rsplit(':').next().unwrap_or(name))
}

/// Whether what follows a `<` is a call's opening tag, with the rest of a call after it.
fn opens_call(text: &str) -> bool {
    let (closing, name) = tag(text);
    // Whatever follows DeepSeek's own mark is meant as a call, however it is spelt.
    let native =
        text.trim_start_matches(['｜', '|', ' ']).starts_with("DSML") && name != "parameter";
    if closing || !(native || TAGS.contains(&name)) {
        return false;
    }
    let near = &text[..text.floor_char_boundary(3 * NAME)];
    let Some((opening, body)) = near.split_once('>') else { return false };
    let body = body.trim_start();
    // `<function>`, `<invoke>` and `<calls>` are also the tags of ordinary documents.
    if matches!(name, "function" | "invoke" | "calls") && !native {
        return opening.starts_with("function=") || body.starts_with("<parameter name=");
    }
    // Some models put the tool's name first, bare.
    let body = body.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let body = body.trim_start_matches(['\r', '\n']);
    let fenced = body.strip_prefix("```").and_then(|rest| rest.split_once('\n'));
    let body = fenced.map_or(body, |(_, inside)| inside);
    if native && fenced.is_some() {
        return true;
    }
    body.starts_with(['<', '{', '[']) && (!body.starts_with("</") || opening.contains("name="))
}

/// Whether the end of `before` is inside inline code or quotes, or on a quoted or indented line.
fn is_quoted(before: &str) -> bool {
    let line = last_line(before);
    opens_with(line, &[">", "|", "\t", "    "]) || has_open_quote(line)
}

fn json(text: &str, asked: Topics) -> Option<usize> {
    if asked.json || !text.ends_with(['}', ']']) {
        return None;
    }
    let opens = |&at: &usize| {
        let before = &text[..at];
        at == 0
            || before.strip_suffix(' ').unwrap_or(before).ends_with(['\n', '。', '：', '.', ':'])
    };
    let has_key = |&at: &usize| mentions(&text[at..text.floor_char_boundary(at + NAME)], JSON_KEYS);
    let brackets = (0..text.len()).rev().filter(|&at| matches!(text.as_bytes()[at], b'{' | b'['));
    let starts = brackets.take(BRACKETS).filter(opens).filter(has_key);
    let calls_only = |&at: &usize| {
        let mut values = serde_json::Deserializer::from_str(&text[at..]).into_iter::<Value>();
        values.all(|value| value.is_ok_and(|value| is_call(&value)))
    };
    let start = starts.take(JSON_TRIES).filter(calls_only).last()?;
    let lead = lead(&text[..start]);
    let discussed = is_specimen(&lead) || Topics::of(&lead).json;
    (!discussed && !Fences::default().cover(&text[..start], start)).then_some(start)
}

/// A tool's name and its arguments, and nothing that would make it data or a tool's definition.
fn is_call(value: &Value) -> bool {
    match value {
        Value::Array(calls) => !calls.is_empty() && calls.iter().all(is_call),
        Value::Object(fields) => {
            let field = |keys: &[&str]| keys.iter().find_map(|&key| fields.get(key));
            if let Some(inner) = field(&["tool_calls", "function_call", "function"])
                && !inner.is_string()
            {
                return is_call(inner);
            }
            let named =
                field(&["name", "tool", "tool_name", "function"]).is_some_and(Value::is_string);
            let given = field(&["arguments", "args", "parameters", "input"]).is_some_and(|given| {
                let encoded = given.as_str().is_some_and(|given| given.starts_with('{'));
                encoded || (given.is_object() && given.get("properties").is_none())
            });
            let others = fields.keys().filter(|key| !matches!(key.as_str(), "id" | "type"));
            named && given && others.count() == 2
        }
        _ => false,
    }
}
