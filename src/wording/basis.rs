//! What a verdict rests on, in a line.

use super::Language::{self, En, Zh};
use crate::guard::Basis;

pub fn basis(language: Language, basis: Basis) -> String {
    match (basis, language) {
        (Basis::Copies { copies, characters }, En) => {
            format!("The same {characters}-character text came {copies} times in a row.")
        }
        (Basis::Copies { copies, characters }, Zh) => {
            format!("同一段 {characters} 个字符的内容连续出现了 {copies} 次。")
        }
        (Basis::Fillers { count, pool }, En) => {
            format!("It drew {count} short phrases from a pool of {pool}.")
        }
        (Basis::Fillers { count, pool }, Zh) => format!("{pool} 个短句反复出现了 {count} 次。"),
        (Basis::LittleNew { characters, percent_new, numbers_aside }, En) => format!(
            "It repeated itself for {characters} characters; at the end {percent_new}% of its words were new{}.",
            if numbers_aside { ", numbers aside" } else { "" }
        ),
        (Basis::LittleNew { characters, percent_new, numbers_aside }, Zh) => format!(
            "连续 {characters} 个字符都在重复；{}末尾的用词只有 {percent_new}% 是新的。",
            if numbers_aside { "不算数字，" } else { "" }
        ),
        (Basis::Path { characters }, En) => format!("A path grew to {characters} characters."),
        (Basis::Path { characters }, Zh) => format!("一个路径长到了 {characters} 个字符。"),
        (Basis::Call, En) => {
            "A tool call was written as text, neither quoted nor discussed.".into()
        }
        (Basis::Call, Zh) => "工具调用被写成了文字，既不是引用，也不是在讨论它。".into(),
        (Basis::Listed { lines }, En) => format!("Lines from `phrases` in a row: {lines}."),
        (Basis::Listed { lines }, Zh) => format!("`phrases` 中的行连续出现了 {lines} 次。"),
        (Basis::TurnedBack, En) => {
            "It turned back on a conclusion that it had just reached.".into()
        }
        (Basis::TurnedBack, Zh) => "刚得出结论就又回头。".into(),
    }
}
