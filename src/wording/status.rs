//! The answers of `/cot-guard`.

use super::{Language, say, user};
use crate::agent::{Record, Switch};
use crate::text::one_line;

fn state(language: Language, switch: Switch) -> String {
    match switch {
        Switch::On => say!(language, "防护中", "guarding"),
        Switch::Off => say!(language, "已关闭", "off"),
        Switch::Observe => say!(language, "仅观察", "observing only"),
    }
}

pub fn status(language: Language, switch: Switch, record: &Record, warnings: &[String]) -> String {
    let (version, state) = (env!("CARGO_PKG_VERSION"), state(language, switch));
    let Record {
        cuts, recovered, removed_chars, anchors, reminders, nudges, stops, observed, ..
    } = record;
    let mut lines = vec![
        say!(language, "dsh-cot-guard {version}：{state}", "dsh-cot-guard {version}: {state}"),
        say!(
            language,
            "本会话截断 {cuts} 次，其中 {recovered} 次之后有进展；{removed_chars} 个字符未进入历史。",
            "Cuts in this session: {cuts}, followed by progress: {recovered}; characters kept out of history: {removed_chars}."
        ),
        say!(
            language,
            "锚点 {anchors} 个，思考提醒 {reminders} 次，停滞提醒 {nudges} 次，结束本轮 {stops} 次。",
            "Anchors: {anchors}; reminders: {reminders}; stall nudges: {nudges}; turns stopped: {stops}."
        ),
    ];
    if *observed > 0 {
        lines.push(say!(
            language,
            "仅观察到而未截断：{observed} 次。",
            "Observed but not cut: {observed}."
        ));
    }
    // The chat shows only the start of an answer until it is opened.
    lines.splice(1..1, warnings.iter().map(|warning| format!("⚠ {warning}")));
    lines.join("\n")
}

pub fn last(language: Language, record: &Record) -> String {
    let mut lines = vec![match &record.last_cut {
        None => say!(language, "本会话还没有截断过。", "No cut in this session yet."),
        Some((cause, _)) => {
            let (what, setting) = (user::cause(language, *cause), cause.setting());
            say!(
                language,
                "上次截断：{what}（由 {setting} 控制）",
                "Last cut: {what} (governed by {setting})"
            )
        }
    }];
    if let Some((_, removed)) = record.last_cut.as_ref().filter(|(_, removed)| !removed.is_empty())
    {
        let removed = one_line(removed);
        lines.push(say!(language, "删除部分的开头：{removed}", "It removed: {removed}"));
    }
    if !record.last_anchors.is_empty() {
        lines.push(say!(language, "上次的锚点：", "Last anchors:"));
        lines.extend(record.last_anchors.iter().map(|anchor| format!("- {anchor}")));
    }
    lines.join("\n")
}

pub fn switched(language: Language, switch: Switch) -> String {
    let state = state(language, switch);
    say!(language, "本会话及其子 agent：{state}。", "This session and its subagents: {state}.")
}

pub fn cut_requested(language: Language, switch: Switch, accepted: bool) -> String {
    match (switch, accepted) {
        (Switch::On, true) => say!(
            language,
            "正在截断：模型正在写的这一段将从历史中删除，然后继续本轮。",
            "Cutting: the block being written is dropped from history, and the turn resumes."
        ),
        (Switch::On, false) => say!(
            language,
            "没有可截断的内容：模型此刻没有在输出思考或回复。",
            "Nothing to cut: the model is not writing reasoning or a reply right now."
        ),
        _ => say!(language, "请先输入 /cot-guard on。", "Type /cot-guard on first."),
    }
}

pub fn usage(language: Language) -> String {
    say!(
        language,
        "用法：/cot-guard [last | on | off | observe | cut]",
        "Usage: /cot-guard [last | on | off | observe | cut]"
    )
}
