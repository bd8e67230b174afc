//! What `scan` says.

use std::io;

use super::totals::Totals;
use crate::cli::terminal::grouped;
use crate::cli::{bar, faults};
use crate::replay::{Finding, Kind};
use crate::wording::{Language, say, stall, user};

pub fn finding(language: Language, kind: &Kind) -> String {
    match kind {
        Kind::Excess(found) => bar::heading(language, found),
        Kind::Stall { steps, same, stopped } => {
            let same = stall::sameness(language, same);
            let action = match stopped {
                true => say!(language, "结束本轮", "ended the turn"),
                false => say!(language, "提醒模型", "nudged the model"),
            };
            say!(
                language,
                "停滞：连续 {steps} 步{same}；防护本会{action}",
                "Stall: {steps} steps with {same}; the guard would have {action}"
            )
        }
        Kind::MaxSteps { steps } => say!(
            language,
            "步数上限：防护本会在 {steps} 步后结束本轮（maxStepsPerTurn）",
            "Step cap: the guard would have ended the turn after {steps} steps (maxStepsPerTurn)"
        ),
        Kind::Silence { steps } => {
            say!(
                language,
                "连续沉默：{steps} 步没有写出结论",
                "Silent streak: {steps} steps without a conclusion"
            )
        }
        Kind::Cut { cause, channel, recovered, .. } => {
            let part = user::channel(language, *channel);
            let what = match cause.map(|cause| user::cause(language, cause)) {
                Some(what) => say!(language, "{part}中的{what}", "{what} in the {part}"),
                None => say!(language, "一段{part}", "the {part}"),
            };
            match recovered {
                true => say!(
                    language,
                    "插件已截断：{what}；之后有进展",
                    "Cut by the plugin: {what}; progress followed"
                ),
                false => say!(
                    language,
                    "插件已截断：{what}；之后没有进展",
                    "Cut by the plugin: {what}; no progress followed"
                ),
            }
        }
    }
}

pub fn place(language: Language, session: &str, Finding { turn, step, .. }: &Finding) -> String {
    say!(language, "{session}，第 {turn} 轮第 {step} 步", "{session}, turn {turn}, step {step}")
}

pub fn real_offsets(language: Language, read: usize, kept: usize) -> String {
    let (read, kept) = (grouped(read), grouped(kept));
    say!(
        language,
        "在第 {read} 个字符处截断，保留了 {kept} 个",
        "Cut at {read} characters, keeping {kept}"
    )
}

pub fn totals(language: Language, totals: &Totals) -> String {
    let [sessions, turns, steps] = [totals.sessions, totals.turns, totals.steps].map(grouped);
    let [loops, overruns, stalls, silences] =
        [totals.loops, totals.overruns, totals.stalls, totals.silences].map(grouped);
    let [cuts, recovered, chars, tokens] =
        [totals.cuts, totals.recovered, totals.saved_chars, totals.saved_tokens].map(grouped);
    [
        say!(
            language,
            "合计：{sessions} 个会话，{turns} 轮，{steps} 步",
            "Totals: sessions {sessions}, turns {turns}, steps {steps}"
        ),
        say!(
            language,
            "循环 {loops} 处，思考过长 {overruns} 处，停滞 {stalls} 处，连续沉默 {silences} 处",
            "Loops {loops}, overruns {overruns}, stalls {stalls}, silent streaks {silences}"
        ),
        say!(
            language,
            "插件已截断 {cuts} 次，其中 {recovered} 次之后有进展",
            "Cuts by the plugin {cuts}, followed by progress {recovered}"
        ),
        say!(
            language,
            "防护本可省下 {chars} 个字符，约 {tokens} 个 token",
            "The guard would have saved {chars} characters, about {tokens} tokens"
        ),
    ]
    .join("\n  ")
}

pub fn unlisted_silences(language: Language, count: usize) -> String {
    let count = grouped(count);
    say!(
        language,
        "另有 {count} 处较短的连续沉默；--json 会全部列出。",
        "Shorter silent streaks not shown: {count}; --json lists all."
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
