//! The sums of a scan in words, short enough for one screen however many findings there are.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::totals::{Day, Totals};
use super::words;
use crate::cli::terminal::{BOLD, GREEN, RED, grouped, paint};
use crate::text::{head, one_line};
use crate::wording::{Language, say, user};

const SCREEN_COLUMNS: usize = 80;
const LABEL_COLUMNS: usize = 12;
/// The shapes and the models that are named. The rarer ones are summed up.
const NAMED: usize = 4;
const MODEL_CHARS: usize = 40;
const CHART_DAYS: usize = 7;
const CHART_CELLS: u64 = 40;
const CUT_CELL: (Style, &str) = (GREEN, "#");
const LOOP_CELL: (Style, &str) = (RED, "!");

/// `since` is the start of the period, in words.
pub fn lines(language: Language, totals: &Totals, since: Option<&str>) -> Vec<String> {
    let [sessions, turns, steps] = [totals.sessions, totals.turns, totals.steps].map(grouped);
    let period = match since {
        Some(since) => say!(language, "{since} 以来", "Since {since}"),
        None => say!(language, "合计", "Totals"),
    };
    let heading = say!(
        language,
        "{period}：{sessions} 个会话，{turns} 轮，{steps} 步",
        "{period}: sessions {sessions}, turns {turns}, steps {steps}"
    );
    let mut lines = vec![paint(BOLD, &heading)];
    let rows = done(language, totals).into_iter().chain(left(language, totals));
    lines.extend(rows.flat_map(|(label, items)| row(language, &label, &items)));
    lines.extend(chart(language, totals));
    lines
}

type Row = (String, Vec<String>);

/// What the plugin did. How long a cut loop would have run is unknown, so no saving is given.
fn done(language: Language, totals: &Totals) -> Vec<Row> {
    let [cuts, recovered, stops, injected] =
        [totals.cuts.all, totals.cuts.with_progress, totals.stops, totals.injected_tokens]
            .map(grouped);
    let cuts = or_none(
        language,
        totals.cuts.all,
        say!(
            language,
            "{cuts} 次，其中 {recovered} 次之后有进展",
            "{cuts}, of which {recovered} were followed by progress"
        ),
    );
    let stops = say!(language, "{stops} 轮被插件放弃", "{stops} (turns that the plugin gave up)");
    let injected = say!(
        language,
        "约 {injected} 个 token（提示、提醒和已有结论）",
        "about {injected} tokens of notices, reminders and conclusions"
    );
    let summaries = Some(totals.refused_summaries).filter(|&count| count > 0).map(grouped);
    let summaries = summaries.map(|count| {
        say!(language, "另拒绝了 {count} 份循环的摘要", "looping summaries refused {count}")
    });
    let shapes = totals.shapes.iter().map(|&(cause, cuts)| {
        let unknown = || say!(language, "未记录", "not recorded");
        (cause.map_or_else(unknown, |cause| user::cause(language, cause)), cuts)
    });
    let models = totals.models.iter().map(|(model, cuts)| match &**model {
        "" => (say!(language, "未记录", "not recorded"), *cuts),
        model => (one_line(head(model, MODEL_CHARS)), *cuts),
    });
    let remedies = totals.remedies.iter().map(|(&remedy, tries)| {
        let (remedy, all) = (words::remedy(language, remedy), grouped(tries.all));
        let worked = grouped(tries.with_progress);
        say!(language, "{remedy} {all}（有进展 {worked}）", "{remedy} {all} (progress {worked})")
    });
    vec![
        (say!(language, "已截断", "Cuts"), [cuts].into_iter().chain(summaries).collect()),
        (say!(language, "  按形态", "  by shape"), most_common(language, shapes)),
        (say!(language, "  按模型", "  by model"), most_common(language, models)),
        (say!(language, "  按办法", "  by remedy"), remedies.collect()),
        (say!(language, "已停止", "Stops"), vec![or_none(language, totals.stops, stops)]),
        (
            say!(language, "已注入", "Injected"),
            vec![or_none(language, totals.injected_tokens, injected)],
        ),
    ]
}

/// What a replay finds that the plugin did not cut.
fn left(language: Language, totals: &Totals) -> [Row; 2] {
    let [loops, wasted, overruns, stalls, silences] =
        [totals.loops, totals.wasted_tokens, totals.overruns, totals.stalls, totals.silences]
            .map(grouped);
    let loops = say!(
        language,
        "{loops} 处，浪费了约 {wasted} 个 token",
        "{loops}, which wasted about {wasted} tokens"
    );
    let others = vec![
        say!(language, "思考过长 {overruns} 处", "overlong thoughts {overruns}"),
        say!(language, "停滞 {stalls} 处", "stalls {stalls}"),
        say!(language, "连续沉默 {silences} 处", "silent streaks {silences}"),
    ];
    [
        (say!(language, "未截断循环", "Uncut loops"), vec![or_none(language, totals.loops, loops)]),
        (say!(language, "其他发现", "Also found"), others),
    ]
}

fn or_none(language: Language, count: u64, text: String) -> String {
    if count == 0 { say!(language, "没有", "none") } else { text }
}

/// `counts` come in falling order.
fn most_common(language: Language, mut counts: impl Iterator<Item = (String, u64)>) -> Vec<String> {
    let mut named: Vec<_> = counts.by_ref().take(NAMED).collect();
    let others = counts.map(|(_, count)| count).reduce(|a, b| a + b);
    named.extend(others.map(|count| (say!(language, "其他", "others"), count)));
    named.into_iter().map(|(name, count)| format!("{name} {}", grouped(count))).collect()
}

/// A label with its items beside it, wrapped between items. No line, if there is no item.
fn row(language: Language, label: &str, items: &[String]) -> Vec<String> {
    let separator = say!(language, "；", "; ");
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.width() + separator.width() + item.width() < SCREEN_COLUMNS => {
                line.extend([separator.as_str(), item]);
            }
            Some(_) => lines.push(labelled("", item)),
            None => lines.push(labelled(label, item)),
        }
    }
    lines
}

fn labelled(label: &str, text: &str) -> String {
    format!("  {label}{} {text}", " ".repeat(LABEL_COLUMNS.saturating_sub(label.width())))
}

/// A bar for each of the last days that had a cut or a loop.
fn chart(language: Language, totals: &Totals) -> Vec<String> {
    let days: Vec<_> = totals.days.iter().collect();
    let (earlier, recent) = days.split_at(days.len().saturating_sub(CHART_DAYS));
    let Some(most) = recent.iter().map(|(_, day)| day.cuts + day.loops).max() else {
        return Vec::new();
    };
    let counts = |Day { cuts, loops }| {
        let [cuts, loops] = [cuts, loops].map(grouped);
        say!(language, "已截断 {cuts}，未截断 {loops}", "cut {cuts}, uncut {loops}")
    };
    let [cut, uncut] = [CUT_CELL, LOOP_CELL].map(|(style, cell)| paint(style, cell));
    let legend = say!(language, "（{cut} 已截断，{uncut} 未截断）", " ({cut} cut, {uncut} uncut)");
    let mut lines = vec![String::new(), paint(BOLD, &say!(language, "按天", "By day")) + &legend];
    let sum = |a: Day, b: Day| Day { cuts: a.cuts + b.cuts, loops: a.loops + b.loops };
    let earlier = earlier.iter().map(|(_, day)| **day).reduce(sum);
    lines.extend(earlier.map(|days| labelled(&say!(language, "更早", "earlier"), &counts(days))));
    for &(date, &day) in recent {
        let bar = [(CUT_CELL, day.cuts), (LOOP_CELL, day.loops)].map(|((style, cell), count)| {
            let cells = (count * CHART_CELLS).div_ceil(most.max(CHART_CELLS));
            paint(style, &cell.repeat(cells as usize))
        });
        lines.push(labelled(&date.to_string(), &format!("{} {}", bar.concat(), counts(day))));
    }
    lines
}
