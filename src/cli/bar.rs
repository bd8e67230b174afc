//! A block as a bar: the healthy part, from the onset to the cut, and what a cut saves.

use super::terminal::{DIM, GREEN, RED, paint};
use crate::cli::words::report;
use crate::replay::Excess;
use crate::wording::Language;

const CELLS: usize = 24;
const PARTS: [(anstyle::Style, &str); 3] = [(GREEN, "="), (RED, "#"), (DIM, ".")];

/// The lines that explain a cut, below its heading.
pub fn explain(language: Language, excess: &Excess) -> String {
    let cells = cells([excess.keep, excess.at - excess.keep, excess.saved_chars()]);
    let [healthy, looping, saved] =
        std::array::from_fn(|at| paint(PARTS[at].0, &PARTS[at].1.repeat(cells[at])));
    let (offsets, saving) = (report::offsets(language, excess), report::saving(language, excess));
    format!("  [{healthy}{looping}|{saved}] {offsets}\n  {saving}\n  > {}", excess.excerpt)
}

pub fn legend(language: Language) -> String {
    report::legend(language, PARTS.map(|(style, cell)| paint(style, cell)))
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
