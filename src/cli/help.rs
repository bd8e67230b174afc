//! `--help`, and the answers to a wrong call.

use clap::error::{ContextKind, ErrorKind};

use crate::replay::MAX_LINE_MIB;
use crate::text::one_line;
use crate::wording::{Language, say};

/// Declares [`Help`] with a field for each pair of texts.
macro_rules! help {
    ($($field:ident: $zh:literal, $en:literal;)*) => {
        pub struct Help {
            $(pub $field: String,)*
        }

        impl Help {
            pub fn new(language: Language) -> Self {
                Self { $($field: say!(language, $zh, $en),)* }
            }
        }
    };
}

help! {
    usage: "用法：", "Usage: ";
    commands: "命令", "Commands";
    arguments: "参数", "Arguments";
    options: "选项", "Options";
    help: "显示帮助", "Show help";
    version: "显示版本", "Show the version";
    about: "DeepSeek Harness（DSH）的循环防护。", "A loop guard for DeepSeek Harness (DSH).";
    more:
        "某个命令的帮助：dsh-cot-guard <COMMAND> --help\n退出码：0 已运行；1 检查未通过或输入无法读取；2 用法有误。",
        "Help on a command: dsh-cot-guard <COMMAND> --help\nExit status: 0 ran; 1 a check failed or an input is unreadable; 2 wrong call.";
    profile: "使用这个 profile 的设置，而不是默认值", "Use this profile's settings, not the defaults";
    set: "覆盖一项设置，可多次使用", "Override one setting; may be repeated";

    scan: "汇总会话日志：防护做了什么，还有哪些循环", "Sum up your sessions: what the guard did, and what looped";
    scan_paths:
        "日志或文件夹。默认为 DSH_HOME（~/.dsh）下的全部会话",
        "Logs or folders. Default: all sessions in DSH_HOME (~/.dsh)";
    since:
        "只看这之后的：日期（2026-09-01）或时长（7d、12h）",
        "Only what came after a date (2026-09-01), or in a span (7d, 12h)";
    list: "在汇总之前列出每个发现", "List every finding before the summary";
    scan_json: "每个发现输出一行 JSON", "Print a line of JSON per finding";
    export:
        "把发现的文本写成 check 可读的 JSONL（含对话原文）",
        "Write the findings' conversation text as JSONL for check";
    all: "导出每一段思考和回复", "Export every block of reasoning and text";
    scan_more:
        "只读取会话，从不写入。单行上限 {MAX_LINE_MIB} MiB。\n示例：dsh-cot-guard scan --since 7d --profile web",
        "Sessions are never written to. A line may have up to {MAX_LINE_MIB} MiB.\nExample: dsh-cot-guard scan --since 7d --profile web";

    check: "对文本运行循环检测", "Run the loop detectors over texts";
    check_files:
        "文本，或 JSON、JSONL 记录。省略或写 - 则读取标准输入",
        "Texts, or records in JSON or JSONL. With none, or -, standard input";
    check_json: "每段文本输出一行 JSON", "Print a line of JSON per text";
    check_more:
        "一条记录是 {{id, text, channel?, prompt?}}；channel 为 reasoning、text 或 arguments。\n文本文件或单行上限 {MAX_LINE_MIB} MiB。",
        "A record is {{id, text, channel?, prompt?}}; the channel is reasoning, text or arguments.\nA text file or a line may have up to {MAX_LINE_MIB} MiB.";

    doctor: "检查安装是否正常，不做任何改动", "Check the install, without changing anything";
    doctor_profile:
        "要检查的 profile。默认为所有装了本插件的",
        "The profile to check. Default: all that have the plugin";
}

pub fn bad_since(language: Language, given: &str) -> String {
    let given = one_line(given);
    say!(
        language,
        "--since 需要年-月-日（如 2026-09-01）或时长（如 7d、12h）；实际是 {given}。",
        "--since takes year-month-day, such as 2026-09-01, or a span, such as 7d or 12h; not {given}."
    )
}

pub fn no_command(language: Language, help: &str) -> String {
    let help = help.trim_end();
    say!(language, "请指定一个命令。\n\n{help}", "a command is needed.\n\n{help}")
}

/// The parser's own messages are in English only.
pub fn wrong_call(language: Language, error: &clap::Error) -> String {
    let context = |kinds: [ContextKind; 2]| {
        let found = kinds.into_iter().find_map(|kind| error.get(kind));
        one_line(&found.map(ToString::to_string).unwrap_or_default())
    };
    let given = context([ContextKind::InvalidArg, ContextKind::InvalidSubcommand]);
    let problem = match error.kind() {
        ErrorKind::InvalidSubcommand => {
            say!(language, "没有 {given} 这个命令。", "there is no command {given}. ")
        }
        ErrorKind::UnknownArgument => {
            say!(language, "无法识别的参数 {given}。", "unexpected argument {given}. ")
        }
        ErrorKind::InvalidValue => say!(language, "{given} 缺少取值。", "{given} needs a value. "),
        ErrorKind::MissingRequiredArgument => {
            say!(language, "还需要 {given}。", "{given} is needed too. ")
        }
        _ => say!(language, "{given} 的用法有误。", "{given} is used wrongly. "),
    };
    let next = match context([ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand]) {
        meant if meant.is_empty() => say!(language, "用法见 --help。", "See --help."),
        meant => say!(language, "是不是想用 {meant}？", "Did you mean {meant}?"),
    };
    problem + &next
}
