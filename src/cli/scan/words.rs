//! What `scan` says.

use std::io;

use crate::cli::terminal::grouped;
use crate::cli::{bar, faults};
use crate::event::Remedy;
use crate::replay::{Finding, Kind, Progress, RealCut};
use crate::wording::{Language, say, stall, user};

pub fn finding(language: Language, kind: &Kind) -> String {
    match kind {
        Kind::Excess(found) => bar::heading(language, found),
        Kind::Stall { steps, same, stopped } => {
            let same = stall::sameness(language, same);
            let action = match stopped {
                true => say!(language, "结束本轮", "ends the turn"),
                false => say!(language, "提醒模型", "nudges the model"),
            };
            say!(
                language,
                "停滞：连续 {steps} 步{same}；防护在此会{action}",
                "Stall: {steps} steps with {same}; here the guard {action}"
            )
        }
        Kind::MaxSteps { steps } => say!(
            language,
            "步数上限：防护会在 {steps} 步后结束本轮（maxStepsPerTurn）",
            "Step cap: the guard ends the turn after {steps} steps (maxStepsPerTurn)"
        ),
        Kind::Silence { steps } => {
            say!(
                language,
                "连续沉默：{steps} 步没有写出结论",
                "Silent streak: {steps} steps without a conclusion"
            )
        }
        Kind::Cut(cut) => {
            let part = user::channel(language, cut.channel);
            let what = match cut.cause.map(|cause| user::cause(language, cause)) {
                Some(what) => say!(language, "{part}中的{what}", "{what} in the {part}"),
                None => say!(language, "一段{part}", "the {part}"),
            };
            let outcome = match cut.progress {
                Progress::Next => say!(language, "之后有进展", "progress followed"),
                Progress::Later => {
                    say!(language, "再次截断后才有进展", "progress came only after a further cut")
                }
                Progress::None => say!(language, "之后没有进展", "no progress followed"),
            };
            say!(language, "插件已截断：{what}；{outcome}", "Cut by the plugin: {what}; {outcome}")
        }
        Kind::RefusedSummary(cause) => {
            let what = user::cause(language, *cause);
            say!(
                language,
                "插件拒绝了一份历史摘要：{what}",
                "Summary refused by the plugin: {what}"
            )
        }
        Kind::Stop { reason } => reason.clone(),
    }
}

/// A finding in one line, with what it cost.
pub fn brief(language: Language, kind: &Kind) -> String {
    match kind {
        Kind::Excess(excess) if !excess.cause.is_overrun() => {
            let (what, tokens) =
                (user::cause(language, excess.cause), grouped(excess.wasted_tokens));
            say!(
                language,
                "未截断的循环，约 {tokens} 个 token：{what}",
                "Uncut loop of about {tokens} tokens: {what}"
            )
        }
        _ => finding(language, kind),
    }
}

pub fn remedy(language: Language, remedy: Remedy) -> String {
    match remedy {
        Remedy::Notice => say!(language, "提醒模型", "a notice"),
        Remedy::Retry => say!(language, "重新请求", "asking again"),
        Remedy::SecondTry => say!(language, "第二次放行", "a second try let through"),
        Remedy::Compact => say!(language, "压缩上下文", "compaction"),
        Remedy::Fallback => say!(language, "备用模型", "the fallback model"),
    }
}

pub fn place(language: Language, session: &str, Finding { turn, step, .. }: &Finding) -> String {
    say!(language, "{session}，第 {turn} 轮第 {step} 步", "{session}, turn {turn}, step {step}")
}

pub fn real_offsets(language: Language, cut: &RealCut) -> String {
    let (read, kept) = (grouped(cut.read), grouped(cut.kept));
    let then = match cut.remedy {
        Some(it) => remedy(language, it),
        None => say!(language, "结束本轮", "the end of the turn"),
    };
    say!(
        language,
        "在第 {read} 个字符处截断，前 {kept} 个正常；随后{then}",
        "Cut at {read} characters, of which {kept} were healthy; then {then}"
    )
}

pub fn worst(language: Language) -> String {
    say!(language, "最严重的发现", "Worst findings")
}

pub fn how_to_list(language: Language, findings: usize) -> String {
    let findings = grouped(findings);
    say!(
        language,
        "共 {findings} 个发现；--list 或 --json 会全部列出。",
        "Findings in all: {findings}. --list or --json shows each."
    )
}

pub fn no_logs(language: Language, places: &str) -> String {
    say!(
        language,
        "{places} 中没有会话日志。可以指定路径，或设置 DSH_HOME。",
        "No session logs in {places}. Give a path, or set DSH_HOME."
    )
}

pub fn progress(language: Language, done: u64, total: u64) -> String {
    let (percent, megabytes) = (done * 100 / total.max(1), total as f64 / 1e6);
    say!(
        language,
        "正在扫描 {megabytes:.1} MB：{percent}%",
        "Scanning {megabytes:.1} MB: {percent}%"
    )
}

pub fn exported(language: Language, path: &str, blocks: u64) -> String {
    let blocks = grouped(blocks);
    say!(
        language,
        "已把 {blocks} 段文本写入 {path}。该文件含有对话原文，分享前请先检查。",
        "Blocks written to {path}: {blocks}. The file holds conversation text; read it before you share it."
    )
}

pub fn export_to_session(language: Language, path: &str) -> String {
    say!(
        language,
        "不能导出到 {path}：这个名称或位置属于 DSH 的会话。请换一个。",
        "will not export to {path}: that name or place belongs to DSH's sessions. Choose another."
    )
}

pub fn export_over_file(language: Language, path: &str) -> String {
    say!(
        language,
        "不能导出到 {path}：文件已存在，且不是先前的导出。请换一个名称，或先删除它。",
        "will not export to {path}: it exists and is not an earlier export. Choose another name, or delete it first."
    )
}

pub fn export_kept(language: Language, path: &str) -> String {
    say!(
        language,
        "有日志未能读取，因此保留了先前的导出 {path}。要导出其余部分，请换一个名称，或先删除它。",
        "not all logs could be read, so the earlier export {path} is kept. To export the rest, choose another name, or delete it first."
    )
}

pub fn export_failed(language: Language, path: &str, error: &io::Error) -> String {
    let error = faults::io(language, error);
    say!(language, "无法写入 {path}：{error}。", "cannot write {path}: {error}.")
}
