//! The answers of `/cot-guard`, and the warnings among them. The chat shows only the first line of an
//! answer until it is opened, so that line carries the point.

use super::{Language, say};
use crate::record::{Record, Switch};
use crate::text::{head, one_line};

/// Enough of a misspelt word to show what was typed.
const WORD_CHARS: usize = 20;

fn state(language: Language, switch: Switch) -> String {
    match switch {
        Switch::On => say!(language, "防护已开启", "guarding"),
        Switch::Off => say!(language, "防护已停用", "the guard is off"),
        Switch::Observe => say!(language, "仅观察，不作改动", "observing only"),
    }
}

pub fn status(language: Language, switch: Switch, record: &Record, warnings: &[String]) -> String {
    let (version, state) = (env!("CARGO_PKG_VERSION"), state(language, switch));
    let Record {
        cuts, recovered, removed_chars, anchors, reminders, nudges, stops, observed, ..
    } = record;
    let headline = match warnings.len() {
        0 => say!(
            language,
            "{state}，本会话已截断 {cuts} 次。",
            "{state}; cuts in this session: {cuts}."
        ),
        count => say!(
            language,
            "⚠ 有 {count} 条警告，点开查看；{state}，本会话已截断 {cuts} 次。",
            "⚠ Warnings: {count} (open this row); {state}; cuts in this session: {cuts}."
        ),
    };
    let mut lines = vec![headline];
    lines.extend(warnings.iter().map(|warning| format!("⚠ {warning}")));
    lines.push(say!(
        language,
        "本会话：提前结束 {stops} 轮，至少 {removed_chars} 个重复字符未留在历史中。",
        "This session: turns stopped: {stops}; repeated characters kept out of history: at least {removed_chars}."
    ));
    lines.push(say!(
        language,
        "DSH 本次启动以来：{recovered} 次截断之后有进展，交还给模型的结论 {anchors} 条，提醒写结论 {reminders} 次，提醒没有进展 {nudges} 次。",
        "Since DSH started: cuts followed by progress: {recovered}; conclusions handed back to the model: {anchors}; reminders to state a conclusion: {reminders}; nudges for lack of progress: {nudges}."
    ));
    if *observed > 0 {
        lines.push(say!(
            language,
            "仅观察到而未截断：{observed} 次。",
            "Observed but not cut: {observed}."
        ));
    }
    lines.push(say!(
        language,
        "dsh-cot-guard {version}。更多用法：/cot-guard help",
        "dsh-cot-guard {version}. For more: /cot-guard help"
    ));
    lines.join("\n")
}

pub fn last(language: Language, record: &Record) -> String {
    let mut lines = vec![match (&record.last_cut, record.cuts) {
        (Some(cut), _) => say!(language, "最近一次：{cut}", "Most recently: {cut}"),
        (None, 0) => say!(language, "本会话还没有截断过。", "No cut in this session yet."),
        (None, cuts) => say!(
            language,
            "本会话截断过 {cuts} 次，详情可用 dsh-cot-guard scan 查看。",
            "Cuts in this session: {cuts}. For their details, run dsh-cot-guard scan."
        ),
    }];
    if !record.last_anchors.is_empty() {
        lines.push(say!(
            language,
            "上次交还给模型的结论：",
            "The conclusions last handed back to the model:"
        ));
        lines.extend(record.last_anchors.iter().map(|anchor| format!("- {}", one_line(anchor))));
    }
    lines.join("\n")
}

pub fn switched(language: Language, switch: Switch) -> String {
    let state = state(language, switch);
    say!(
        language,
        "{state}（对本会话及其子 agent 生效）。",
        "For this session and its subagents: {state}."
    )
}

pub fn switch_on_first(language: Language) -> String {
    say!(
        language,
        "没有截断：请先输入 /cot-guard on。",
        "Nothing was cut: type /cot-guard on first."
    )
}

pub fn cut_by_hand(language: Language, done: bool) -> String {
    match done {
        true => say!(
            language,
            "已截断：模型正在写的这一段不会进入历史，这条回复中的调用也不会执行。",
            "Cut: the part being written stays out of history, and no call of this reply runs."
        ),
        false => say!(
            language,
            "没有可截断的内容：模型此刻没有在输出。",
            "Nothing to cut: the model is not writing right now."
        ),
    }
}

/// `unknown` is a word that the command does not have.
pub fn help(language: Language, unknown: Option<&str>) -> String {
    let lead =
        unknown.map(|word| one_line(head(word, WORD_CHARS))).map_or_else(String::new, |word| {
            say!(language, "没有“{word}”这个子命令。", "There is no \"{word}\". ")
        });
    say!(
        language,
        "{lead}可用：last、on、off、observe、cut、clean（点开查看说明）\n\
         /cot-guard：当前状态、统计和警告\n\
         /cot-guard last：最近一次截断及其依据\n\
         /cot-guard on：对本会话及其子 agent 开启防护\n\
         /cot-guard off：停用防护，例如你确实需要重复的内容时\n\
         /cot-guard observe：只报告循环，不作改动\n\
         /cot-guard cut：立即截断模型正在写的内容，然后继续本轮\n\
         /cot-guard clean：从模型看到的历史中清除旧的循环",
        "{lead}Use last, on, off, observe, cut or clean (open this row for each).\n\
         /cot-guard: the state, counts and warnings\n\
         /cot-guard last: the latest cut, and what it rested on\n\
         /cot-guard on: guard this session and its subagents\n\
         /cot-guard off: stop guarding them, as when you do want repetition\n\
         /cot-guard observe: report loops, and change nothing\n\
         /cot-guard cut: cut what the model is writing now, and resume the turn\n\
         /cot-guard clean: take old loops out of the history that the model sees"
    )
}

pub fn disabled(language: Language, by_environment: bool) -> String {
    match by_environment {
        true => say!(
            language,
            "防护已停用：设置了 DSH_COT_GUARD=off。去掉它并重启 DSH 即可开启。",
            "The guard is off: DSH_COT_GUARD=off is set. Start DSH without it to turn the guard on."
        ),
        false => say!(
            language,
            "防护已停用：cordis.patch.yml 中设置了 enabled: false。删掉这一行即可开启。",
            "The guard is off: cordis.patch.yml has enabled: false. Remove that line to turn it on."
        ),
    }
}

/// A warning, if other loop guards are loaded too.
pub fn old_plugins(language: Language, loaded: &[&str]) -> Option<String> {
    let names = loaded.join(", ");
    (!names.is_empty()).then(|| {
        say!(
            language,
            "同时加载了 {names}，两边会重复截断和提醒。运行 dsh-cot-guard doctor 查看如何迁移和移除。",
            "also loaded: {names}, so cuts and reminders will come twice. Run dsh-cot-guard doctor to see how to move its settings and remove it."
        )
    })
}

pub fn loaded_twice(language: Language) -> String {
    say!(
        language,
        "dsh-cot-guard 被加载了不止一次，只有第一份及其设置生效。运行 dsh-cot-guard doctor 查找多余的那份。",
        "dsh-cot-guard is loaded more than once, and only the first copy and its settings apply. Run dsh-cot-guard doctor to find the other."
    )
}

pub fn log_failed(language: Language, path: &str, error: &str) -> String {
    say!(
        language,
        "无法写入事件日志 {path}：{error}。防护不受影响。",
        "cannot write the event log {path}: {error}. The guard is not affected."
    )
}
