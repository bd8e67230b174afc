//! What the stall guard says, to the model and to the user.

use super::model::{Notice, notice};
use super::{Language, say};
use crate::progress::{Sameness, Stall};

pub fn nudge(language: Language, stall: &Stall) -> Notice {
    let steps = stall.steps;
    let same = match &stall.same {
        Sameness::Waiting => return wait_longer(language, steps),
        Sameness::Failure => {
            say!(language, "同样的失败一再出现。", "the same failure came back each time.")
        }
        Sameness::Text => {
            say!(language, "读到的都是已经读过的内容。", "you read only what you had read before.")
        }
        Sameness::NoOp => say!(
            language,
            "这些调用什么也没做。如果已经完成，直接回答即可，不必调用工具。",
            "the calls did nothing. If you are done, answer without a call."
        ),
        Sameness::Calls => say!(
            language,
            "同样的调用得到了同样的结果。",
            "the same calls returned the same results."
        ),
        Sameness::InvalidArguments { tool, argument } => {
            let quoted = |name: &Option<String>| name.as_ref().map(|name| format!(" `{name}`"));
            let tool = quoted(tool).unwrap_or_default();
            let argument = quoted(argument).unwrap_or_default();
            say!(
                language,
                "工具{tool} 每次都拒绝了参数{argument}，请对照它的参数定义改正。",
                "the tool{tool} rejected the argument{argument} each time. Correct it by the tool's schema."
            )
        }
    };
    notice(
        say!(language, "没有新进展", "no progress"),
        say!(
            language,
            "[cot-guard] 最近 {steps} 步没有任何新进展：{same}请换一种做法，或者告诉用户卡在哪里。再这样下去，本轮会被结束。",
            "[cot-guard] The last {steps} steps brought nothing new: {same} Try something different, or tell the user what blocks you. If this goes on, the turn will be ended."
        ),
    )
}

fn wait_longer(language: Language, steps: u32) -> Notice {
    notice(
        say!(language, "请拉长等待间隔", "asked to wait longer between polls"),
        say!(
            language,
            "[cot-guard] 最近 {steps} 步的查询没有带来新消息。如果你在等待，请拉长两次查询的间隔：用会阻塞的调用，或先休眠一分钟以上。如果等不到结果，请告诉用户。一直没有变化的话，本轮会被结束。",
            "[cot-guard] The last {steps} steps polled and brought no news. If you are waiting, wait longer between polls: use a call that blocks, or sleep for a minute or more. If it will not end, tell the user. If nothing changes, the turn will be ended."
        ),
    )
}

/// What repeats, for the user.
pub fn sameness(language: Language, same: &Sameness) -> String {
    match same {
        Sameness::Calls => say!(language, "调用和结果都相同", "the same calls and results"),
        Sameness::Failure => say!(language, "同样的失败", "the same failure"),
        Sameness::Text => say!(language, "重读相同的内容", "the same text read again"),
        Sameness::NoOp => say!(language, "调用什么也没做", "calls that do nothing"),
        Sameness::Waiting => say!(language, "轮询没有新消息", "polls that bring no news"),
        Sameness::InvalidArguments { .. } => {
            say!(language, "参数反复无效", "the same invalid arguments")
        }
    }
}
