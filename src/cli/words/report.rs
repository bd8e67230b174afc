//! What `scan` and `check` report.

use crate::cli::Totals;
use crate::replay::{Excess, Finding, Kind};
use crate::wording::{Language, say, stall, user};

/// 12,345.
fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

pub fn excess(language: Language, excess: &Excess) -> String {
    let (what, part) =
        (user::cause(language, excess.cause), user::channel(language, excess.channel));
    let setting = excess.cause.setting();
    if excess.cause.is_overrun() {
        say!(language, "思考过长：{what}", "Overrun: {what}")
    } else {
        say!(
            language,
            "循环：{part}中出现{what}（{setting}）",
            "Loop: {what} in the {part} ({setting})"
        )
    }
}

pub fn finding(language: Language, kind: &Kind) -> String {
    match kind {
        Kind::Excess(found) => excess(language, found),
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

pub fn offsets(language: Language, excess: &Excess) -> String {
    let [keep, at, length] = [excess.keep, excess.at, excess.length].map(grouped);
    say!(
        language,
        "保留 {keep}，截断于 {at}，全长 {length}",
        "keeps {keep}, cut at {at} of {length}"
    )
}

pub fn saving(language: Language, excess: &Excess) -> String {
    let (chars, tokens) = (grouped(excess.saved_chars()), grouped(excess.saved_tokens));
    match excess.saved_chars() {
        0 => say!(
            language,
            "到末尾才能判定：不省字符，但本轮会继续",
            "Judged at its end: saves no characters, but the turn goes on"
        ),
        _ => say!(
            language,
            "可省下 {chars} 个字符，约 {tokens} 个 token",
            "Would save {chars} characters, about {tokens} tokens"
        ),
    }
}

pub fn real_offsets(language: Language, read: usize, kept: usize) -> String {
    let (read, kept) = (grouped(read), grouped(kept));
    say!(
        language,
        "在第 {read} 个字符处截断，保留了 {kept} 个",
        "Cut at {read} characters, keeping {kept}"
    )
}

pub fn legend(language: Language, [healthy, looping, saved]: [String; 3]) -> String {
    say!(
        language,
        "{healthy} 正常部分   {looping} 从循环起点到截断   | 截断处   {saved} 可省下的部分",
        "{healthy} healthy   {looping} from the onset to the cut   | the cut   {saved} saved"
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

pub fn checked(language: Language, texts: u64, cuts: u64) -> String {
    let (texts, shown) = (grouped(texts), grouped(cuts));
    match cuts {
        0 => say!(
            language,
            "检查了 {texts} 段文本，没有发现循环。",
            "Texts checked: {texts}. No loop found."
        ),
        _ => say!(
            language,
            "检查了 {texts} 段文本，其中 {shown} 段会被截断。",
            "Texts checked: {texts}. Would be cut: {shown}."
        ),
    }
}

pub fn reading_stdin(language: Language) -> String {
    let keys = if cfg!(windows) { "Ctrl+Z, Enter" } else { "Ctrl+D" };
    say!(language, "请粘贴文本，然后按 {keys}。", "Paste a text, then press {keys}.")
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
