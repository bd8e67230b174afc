//! Whether a reply to our own message is an answer. The user's own exchanges are never judged.

use std::collections::HashSet;

use crate::config::Settings;
use crate::event::MARK;
use crate::pattern::patterns;
use crate::progress::fingerprint;
use crate::text::{head, is_han, tail};

/// Percent of a reply's pairs of words that must be ours for it to be an echo.
const ECHO_PERCENT: usize = 60;
/// Fewer pairs than this ("the answer", "给出回答") are shared by chance.
const LEAST_ECHO_PAIRS: usize = 4;
/// Characters past which a reply is neither a filler nor an echo, and at each end of a prompt that
/// can say what the answer should be.
const SHORT_CHARS: usize = 600;
/// Room for "respond with only the word".
const DICTATION_CHARS: usize = 32;

patterns! {
    /// Nothing but assent, apology and resolve, in a text without its spaces and marks.
    FILLER = r"^(?:好|行|嗯|哦|噢|啊|的|吧|那|就|先|来|去|写|做|干|改|我|这|们|马上|现在|立即|立刻|直接|开始|继续|执行
        |动手|输出|调用|发出|行动|工具|一下|稍等|请稍候|收到|明白了|明白|了解|知道了|懂了|抱歉|对不起|不好意思|你说得对
        |ok|okay|alright|right|sure|well|so|now|then|hmm+|um+|go|going|ahead|on|lets|letme|ill|iwill|doit|doingit
        |willdo|onit|gotit|understood|noted|acknowledged|sorry|imsorry|iapologize|myapologies|youreright
        |proceed|proceeding|continue|continuing|execute|executing|write|writing|run|running|start|starting
        |onemoment|hereitis|heregoes)*$";
    /// Those of its words that can also be the answer to a question such as "Which language?"
    PLAIN_WORD = r"^(?:go|on|now|right|run|running|start|write|continue|execute|写|我|现在|马上|开始|继续|执行|输出|工具|行)$";
    /// A question that one word can answer.
    CHOICE = r"\b(?:which|what|when|who|whether|or|status)\b|哪|(?:是|用|叫)什么|什么时候|何时|谁|还是";
    /// What comes before the very words that a prompt asks to have said.
    DICTATION = r"(?:reply|respond|answer|say|output|print|回复|回答|答复|输出|说)(?:with|only|just|exactly|theword|我|一个|一句|一声)*$";
    /// A first-person statement of what comes next.
    INTENT = r"\bi(?:'ll|\s(?:will|shall)|(?:'m|\sam)\s(?:now\s)?(?:going|about)\sto|\s(?:now|still|first)\sneed\sto)\b
        |\b(?:let\sme|let's|we(?:'ll|\swill)\snow|(?:next|now|then),?\si(?:\sneed|'m|\sam)|my\snext\sstep|next\sstep\sis)\b
        |\bnext(?:\sstep)?:|^(?:now|next),?\s[a-z]+ing\s|^(?:proceeding|moving\son)\s
        |(?:接下来|下一步|下面|然后|随后|接着|现在|马上)(?:，|：|是)?
            (?:我|就|先|将|要|去|来|开始|继续|准备|修|改|跑|运行|查|检查|读|写|执行|验证|测试|补)
        |我(?:们)?(?:先|再|这就|马上|现在|接着|继续|将|会|要|来|去|准备|打算)|让我";
    /// Words that leave the next move to the user, promise to do nothing, or report what is done.
    NO_PLAN = r"\b(?:you|your|if|once|until|unless|wait|stop|leave|not|approval|confirmation|let\sme\sknow)\b
        |你|您|如果|如需|若|需要的话|确认后|同意|批准|等待|不会|不再|停止|建议|即可|就行|已经?(?:通过|完成|修)|(?:了|通过|成功|正常)$";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Answer,
    /// A filler, our own words, or nothing.
    Empty,
    /// It ends by saying what the model will do next.
    Announcement,
}

/// What was said to the model in this turn.
#[derive(Default)]
pub struct Exchange {
    /// The ends of the latest prompt.
    prompt: String,
    /// The pairs of words in our own messages.
    our_words: HashSet<u64>,
    /// The coming reply answers us, and not the user or a tool alone.
    we_spoke_last: bool,
}

impl Exchange {
    pub fn prompted(&mut self, text: &str) {
        self.prompt = [head(text, SHORT_CHARS), tail(text, SHORT_CHARS)].join("\n");
        self.we_spoke_last = false;
    }

    pub fn we_said(&mut self, notice: &str) {
        // What we hand back in a frame is the model's own, and fine to say again.
        let own_words = notice.split("\n<").next().unwrap_or(notice);
        self.our_words.extend(word_pairs(own_words));
        self.we_spoke_last = true;
    }

    pub fn let_next_reply_stand(&mut self) {
        self.we_spoke_last = false;
    }

    /// Reads the visible text of a reply that has ended, which may have `called` tools.
    pub fn read(&mut self, text: &str, called: bool, settings: &Settings) -> Reading {
        let text = text.trim();
        if !std::mem::take(&mut self.we_spoke_last) {
            Reading::Answer
        } else if self.is_echo(text) || is_filler(text, settings) && !self.is_asked_for(text) {
            Reading::Empty
        } else if !called && announces(text) {
            Reading::Announcement
        } else {
            Reading::Answer
        }
    }

    fn is_echo(&self, text: &str) -> bool {
        if head(text, SHORT_CHARS) != text {
            return false;
        }
        let pairs: Vec<_> = word_pairs(text.trim_start_matches(MARK)).collect();
        let ours = pairs.iter().filter(|pair| self.our_words.contains(pair)).count();
        text.starts_with(MARK)
            || !asks(text) && ours >= LEAST_ECHO_PAIRS && ours * 100 >= pairs.len() * ECHO_PERCENT
    }

    /// "OK" answers "Reply with OK", "行" answers "这样行吗？", and "Go" answers "Which language?".
    fn is_asked_for(&self, text: &str) -> bool {
        let (prompt, said) = (letters(&self.prompt), letters(text));
        let dictated =
            |(at, _)| DICTATION.is_match(tail(&prompt[..at], DICTATION_CHARS).as_bytes());
        let is_yes = ["好", "行", "ok", "okay", "sure", "right"].contains(&said.as_str());
        let is_choice =
            PLAIN_WORD.is_match(said.as_bytes()) && CHOICE.is_match(self.prompt.as_bytes());
        asks(&self.prompt) && (is_choice || is_yes && prompt.contains(&said))
            || !said.is_empty() && prompt.match_indices(&said).any(dictated)
    }
}

/// Whether `text` is nothing but marks, assent and resolve: "好。执行。", "OK, let me do it."
pub fn is_filler(text: &str, settings: &Settings) -> bool {
    let listed = |line: &str| {
        settings.phrases.iter().any(|own| own.trim().eq_ignore_ascii_case(line.trim()))
    };
    let has_picture = text.contains(|c| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{1f000}'..));
    head(text, SHORT_CHARS) == text
        && !asks(text)
        && !has_picture
        && text.lines().all(|line| listed(line) || FILLER.is_match(letters(line).as_bytes()))
}

fn asks(text: &str) -> bool {
    let ends_sentence = |(at, _): (usize, &str)| {
        text[at + 1..].chars().next().is_none_or(|c| !c.is_ascii_alphanumeric() && c != '.')
    };
    text.contains('？')
        || text.match_indices('?').any(ends_sentence)
        || text.trim_end_matches(|c: char| !c.is_alphanumeric()).ends_with('吗')
}

fn announces(text: &str) -> bool {
    let end = tail(text, SHORT_CHARS).replace('’', "'").replace(". ", "\n");
    let mut sentences =
        end.split(['\n', '。', '！', '!']).filter(|it| it.contains(char::is_alphanumeric));
    let last = sentences.next_back().unwrap_or_default().trim().as_bytes();
    !asks(&end) && !end.ends_with("```") && INTENT.is_match(last) && !NO_PLAN.is_match(last)
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Fingerprints of neighbouring words, a Han character counting as a word.
fn word_pairs(text: &str) -> impl Iterator<Item = u64> + use<> {
    let text = text.to_lowercase();
    let runs = text.split(|c: char| !c.is_alphanumeric());
    let words: Vec<_> = runs.flat_map(|run| run.split_inclusive(is_han)).collect();
    words.windows(2).map(fingerprint).collect::<Vec<_>>().into_iter()
}

#[cfg(test)]
mod tests {
    use super::Reading::{Announcement, Answer, Empty};
    use super::*;

    const NOTICES: [&str; 2] = [
        "[cot-guard] 你的回复陷入了重复，重复部分已删除。还有事要做就调用工具，否则请重新给出完整的回答，写得简短些。",
        "[cot-guard] Your reply started to repeat itself; the repetition was removed. If work remains, call the tool.\n<earlier-notes>\n- The cache is cleared before the write.\n</earlier-notes>",
    ];

    fn reading(prompt: &str, reply: &str) -> Reading {
        let mut exchange = Exchange::default();
        exchange.prompted(prompt);
        NOTICES.iter().for_each(|notice| exchange.we_said(notice));
        exchange.read(reply, false, &Settings::default())
    }

    #[test]
    fn replies_to_our_message_are_told_apart() {
        #[rustfmt::skip]
        let cases = [
            (Empty, &[
                "", "…", "好。执行。", "好的，我这就开始。", "嗯。\n（写）\n继续。", "OK. Let me do it now.", "Understood.",
                "当你的回答重复时，请调用工具，否则请重新给出完整的回答…", "My reply started to repeat itself; the repetition was removed.",
            ][..]),
            (Announcement, &[
                "根因是扣减没有加锁。接下来我会修改 stock.py 并跑测试。", "我先看一下配置文件。", "下一步：检查缓存的失效顺序。",
                "The cache is stale. Next I'll patch cache.py and run the tests.", "Let me check the config:", "Now running the tests.",
            ]),
            (Answer, &[
                "42", "是", "不行。", "完成。", "已改好。", "No.", "Done.", "✅", "The cache is cleared before the write.",
                "接下来我会删除旧表，可以吗？", "好，继续吗？", "Shall I go on? I'll then drop the table.",
                "修好了。如果需要，我会再补一个测试。", "Fixed. Let me know what else is needed.", "I'll wait for your approval.",
                "Let me explain. The lock was missing, and it is there now.", "现在库存不会再变成负数。", "接下来你可以重启服务。",
                "改完了，现在测试全部通过。", "我先加了锁，再补了测试，都跑过了。",
            ]),
        ];
        for (expected, replies) in cases {
            for reply in replies {
                assert_eq!(reading("修一下超卖的问题，执行测试。", reply), expected, "{reply}");
            }
        }
    }

    #[test]
    fn a_filler_is_an_answer_if_the_prompt_asks_for_it() {
        assert_eq!(reading("Check the build and reply with \"OK\".", "OK"), Answer);
        assert_eq!(reading("这样写行不行？", "行。"), Answer);
        assert_eq!(reading("Which language is it in?", "Go."), Answer);
        assert_eq!(reading("为什么会超卖？", "好。"), Empty);
    }

    #[test]
    fn a_reply_to_the_user_is_never_judged() {
        assert_eq!(Exchange::default().read("好。", false, &Settings::default()), Answer);
    }
}
