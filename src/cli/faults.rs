//! What is wrong with an input, and what to do about it.

use std::io::{self, ErrorKind};

use super::profile::{Flaw, Unreadable};
use crate::config::Problem;
use crate::replay::{Fault, MAX_LINE_MIB};
use crate::text::{head, one_line};
use crate::wording::{Language, say, settings};

/// A parser's message can quote a whole value.
const DETAIL_CHARS: usize = 120;

pub fn io(language: Language, error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => say!(language, "文件或文件夹不存在", "no such file or folder"),
        ErrorKind::PermissionDenied => say!(language, "没有权限", "permission denied"),
        ErrorKind::IsADirectory => {
            say!(language, "这是文件夹，不是文件", "this is a folder, not a file")
        }
        ErrorKind::StorageFull => say!(language, "磁盘已满", "the disk is full"),
        _ => one_line(&error.to_string()),
    }
}

/// A parser's message, without the position that it ends in.
fn detail(message: &str) -> String {
    one_line(head(message.rsplit_once(" at line ").map_or(message, |(what, _)| what), DETAIL_CHARS))
}

pub fn input(language: Language, path: &str, fault: &Fault) -> String {
    let what = match fault {
        Fault::Io(error) => io(language, error),
        Fault::Corrupt { line } => say!(
            language,
            "压缩数据已损坏，从第 {line} 行起未能读取",
            "the compressed data is corrupt; nothing was read from line {line} on"
        ),
        Fault::NotText { line } => say!(
            language,
            "第 {line} 行不是 UTF-8 文本（也许是 GBK/ANSI，或没有 BOM 的 UTF-16）；请另存为 UTF-8",
            "line {line} is not UTF-8 text (perhaps GBK/ANSI, or UTF-16 without a BOM); save the file as UTF-8"
        ),
        Fault::LongLine { line } => say!(
            language,
            "第 {line} 行超过 {MAX_LINE_MIB} MiB 的上限，从该行起未读取",
            "line {line} is longer than the limit of {MAX_LINE_MIB} MiB; nothing was read from there on"
        ),
        Fault::LongReply { line } => say!(
            language,
            "第 {line} 行处的一条回复超过 {MAX_LINE_MIB} MiB 的上限，从该处起未读取",
            "the reply at line {line} is longer than the limit of {MAX_LINE_MIB} MiB; nothing was read from there on"
        ),
        Fault::LongText => say!(
            language,
            "文本超过 {MAX_LINE_MIB} MiB 的上限，请先拆分",
            "the text is longer than the limit of {MAX_LINE_MIB} MiB; split it first"
        ),
        Fault::BadJson { line, error } => {
            let detail = detail(&error.to_string());
            say!(
                language,
                "第 {line} 行不是有效的 JSON 记录，已跳过（{detail}）",
                "line {line} is not a valid JSON record and was skipped ({detail})"
            )
        }
        Fault::NoText { line } => say!(
            language,
            "第 {line} 行缺少字符串字段 \"text\"，已跳过",
            "line {line} has no string \"text\" and was skipped"
        ),
        Fault::NotLines => say!(
            language,
            "这个 JSON 数组或多行 JSON 无效、过大，或没有带 \"text\" 的记录；请改为每行一个对象",
            "this JSON array or multi-line JSON is invalid, too large, or has no record with a \"text\"; write one object on each line"
        ),
        Fault::IsALog => say!(
            language,
            "这是会话日志，请用 scan 读取",
            "this is a session log; read it with scan"
        ),
        Fault::NotALog | Fault::OtherJsonl => say!(
            language,
            "不是 DSH 会话日志，或开头已损坏：第 1 行不是会话头。文本请用 check",
            "not a DSH session log, or its start is corrupt: line 1 is no session header. For texts, use check"
        ),
        Fault::Sqlite => say!(
            language,
            "这是 SQLite 数据库；scan 只读取 JSONL 会话日志",
            "this is an SQLite store; scan reads JSONL session logs only"
        ),
    };
    say!(language, "{path}：{what}。", "{path}: {what}.")
}

/// A file of DSH's that DSH itself cannot read.
pub fn unreadable(language: Language, Unreadable { file, flaw }: &Unreadable) -> String {
    let what = match flaw {
        Flaw::Io(error) => io(language, error),
        Flaw::Utf16 => say!(
            language,
            "文件是 UTF-16 编码，而 DSH 只读取 UTF-8",
            "it is saved as UTF-16, and DSH reads UTF-8 only"
        ),
        Flaw::ByteOrderMark => say!(
            language,
            "文件开头有 BOM，DSH 无法解析",
            "it starts with a BOM, which DSH rejects"
        ),
        Flaw::Syntax { line, detail: message } => {
            let detail = detail(message);
            say!(
                language,
                "第 {line} 行有语法错误（{detail}）",
                "syntax error on line {line} ({detail})"
            )
        }
        Flaw::LeftoverBrackets { line } => say!(
            language,
            "第 {line} 行的 [] 表示空列表，不能与条目并存",
            "the [] on line {line} is an empty list, and cannot stand beside entries"
        ),
        Flaw::NotAList => {
            say!(language, "内容必须是由条目组成的一个列表", "it must be one list of entries")
        }
    };
    let file = one_line(&file.to_string_lossy());
    say!(language, "{file}：{what}。", "{file}: {what}.")
}

pub fn no_profile(language: Language, name: &str, folder: &str, known: &[String]) -> String {
    let (name, known) = (one_line(name), one_line(&known.join(", ")));
    if known.is_empty() {
        say!(
            language,
            "{folder} 中没有 profile {name}，也没有其他 profile。",
            "there is no profile {name} in {folder}, nor any other."
        )
    } else {
        say!(
            language,
            "{folder} 中没有 profile {name}；现有：{known}。",
            "there is no profile {name} in {folder}; it has: {known}."
        )
    }
}

pub fn computed(language: Language, key: &str) -> String {
    let key = one_line(key);
    say!(
        language,
        "{key} 是 !!js 表达式，只有 DSH 能求值；这里按默认值处理。",
        "{key} is a !!js expression, which only DSH can run; its default is used here."
    )
}

pub fn not_a_pair(language: Language, given: &str) -> String {
    let given = one_line(given);
    say!(
        language,
        "--set 需要 KEY=VALUE，例如 sensitivity=high；实际是 {given}。",
        "--set takes KEY=VALUE, such as sensitivity=high, not {given}."
    )
}

pub fn bad_override(language: Language, problem: &Problem) -> String {
    match problem {
        Problem::UnknownKey { key, nearest } => {
            let key = one_line(key);
            say!(
                language,
                "--set：没有 {key} 这项设置；最接近的是 {nearest}。",
                "--set: there is no setting {key}; the nearest is {nearest}."
            )
        }
        Problem::BadValue { key, expected, found, .. } => {
            let (expected, found) =
                (settings::values(language, expected), one_line(&found.to_string()));
            say!(
                language,
                "--set：{key} 应为{expected}，实际是 {found}。",
                "--set: {key} must be {expected}, not {found}."
            )
        }
        Problem::NotAMap => settings::problem(language, problem),
    }
}
