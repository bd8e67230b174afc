//! A block as a bar: the healthy part, from the onset to the cut, and the rest.

use super::terminal::{DIM, GREEN, RED, grouped, paint};
use crate::replay::Excess;
use crate::wording::{Language, basis, say, user};

const CELLS: usize = 24;
const PARTS: [(anstyle::Style, &str); 3] = [(GREEN, "="), (RED, "#"), (DIM, ".")];

pub fn heading(language: Language, excess: &Excess) -> String {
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

/// The lines that explain a cut, below its heading.
pub fn explain(language: Language, excess: &Excess) -> String {
    let cells = cells([excess.keep, excess.at - excess.keep, excess.saved_chars()]);
    let [healthy, looping, saved] =
        std::array::from_fn(|at| paint(PARTS[at].0, &PARTS[at].1.repeat(cells[at])));
    let (offsets, saving) = (offsets(language, excess), saving(language, excess));
    let mut lines = vec![format!("  [{healthy}{looping}|{saved}] {offsets}"), saving];
    lines.extend(excess.basis.map(|it| basis::basis(language, it)));
    lines.push(format!("> {}", excess.excerpt));
    lines.join("\n  ")
}

fn offsets(language: Language, excess: &Excess) -> String {
    let [keep, at, length] = [excess.keep, excess.at, excess.length].map(grouped);
    say!(
        language,
        "保留 {keep}，截断于 {at}，全长 {length}",
        "keeps {keep}, cut at {at} of {length}"
    )
}

fn saving(language: Language, excess: &Excess) -> String {
    let (chars, tokens) = (grouped(excess.saved_chars()), grouped(excess.saved_tokens));
    match excess.saved_chars() {
        0 => say!(language, "到末尾才能判定", "Judged only at its end"),
        _ => say!(
            language,
            "截断处之后还有 {chars} 个字符，约 {tokens} 个 token",
            "Runs on for {chars} characters past the cut, about {tokens} tokens"
        ),
    }
}

pub fn legend(language: Language) -> String {
    let [healthy, looping, saved] = PARTS.map(|(style, cell)| paint(style, cell));
    say!(
        language,
        "{healthy} 正常部分   {looping} 从循环起点到截断   | 截断处   {saved} 截断之后",
        "{healthy} healthy   {looping} from the onset to the cut   | the cut   {saved} past the cut"
    )
}

/// Each part that is not empty gets a cell, and the longest takes up what rounding leaves.
fn cells(parts: [usize; 3]) -> [usize; 3] {
    let total = parts.iter().sum::<usize>().max(1);
    let mut cells = parts.map(|part| (part * CELLS).div_ceil(total));
    let longest = (0..parts.len()).max_by_key(|&at| parts[at]).unwrap_or(0);
    cells[longest] = CELLS + cells[longest] - cells.iter().sum::<usize>();
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_has_one_width_and_shows_every_part_there_is() {
        let sizes = [0, 1, 7, 100, 1_000_000];
        for parts in
            sizes.map(|a| sizes.map(|b| sizes.map(|c| [a, b + 1, c]))).as_flattened().as_flattened()
        {
            let cells = cells(*parts);
            assert_eq!(cells.iter().sum::<usize>(), CELLS);
            assert_eq!(cells.map(|cell| cell > 0), parts.map(|part| part > 0));
        }
    }
}
