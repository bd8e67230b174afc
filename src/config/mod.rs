//! The settings. The validator, the JSON Schema, the TypeScript type and the tables in the docs
//! all come from [`Settings`], so each field's comment is its manual: English, then Chinese.

pub mod old_plugins;
mod read;

pub use old_plugins::{RENAMED, old_plugins_among};
pub use read::{Expected, Problem};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Settings of dsh-cot-guard, under `- id: cot-guard` / `config:` in `cordis.patch.yml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Settings {
    /// `false` turns the plugin off. `DSH_COT_GUARD=off` does the same for one run.
    ///
    /// `false` 时停用插件。环境变量 `DSH_COT_GUARD=off` 对单次运行有同样效果。
    pub enabled: bool,
    /// `observe` logs what it would do, and changes neither stream nor prompt.
    ///
    /// `observe` 只记录本来会做什么，不改动输出流和提示词。
    pub mode: Mode,
    /// The language of notices. `auto` follows the user's messages.
    ///
    /// 提示所用的语言。`auto` 跟随用户的消息。
    pub language: LanguageChoice,
    /// `false` watches top-level agents only.
    ///
    /// `false` 时只看护顶层 agent。
    pub include_subagents: bool,
    /// The JSONL event log. Empty writes nothing to disk.
    ///
    /// JSONL 事件日志的路径。留空则不写磁盘。
    pub log_path: String,
    /// Cut repeated short phrases, cycles, shuffled pools of sentences, floods, and the same calls over and over.
    ///
    /// 截断复读、原样循环、同一批句子乱序重复、字符刷屏和反复发出的同样调用。
    pub enable_repeat: bool,
    /// Cut the same thoughts coming again in other words.
    ///
    /// 截断换着说法反复绕同几个念头的输出。
    pub enable_churn: bool,
    /// Cut counters and streams of numbers.
    ///
    /// 截断失控的计数和数字流。
    pub enable_number_runaway: bool,
    /// Cut tool calls written as text.
    ///
    /// 截断写成文字的工具调用。
    pub enable_pseudo_tool: bool,
    /// Cut where the model turns back ("wait, let me reconsider") on a conclusion it just reached.
    ///
    /// 模型刚得出结论又回头（“等等，我再想想”）时截断。
    pub enable_transition: bool,
    /// `false` looks for loops in reasoning only, and not in replies, calls or summaries.
    ///
    /// `false` 时只检查思考，不检查回复、调用和摘要。
    pub guard_replies: bool,
    /// Moves all loop thresholds together. `high` cuts sooner.
    ///
    /// 整体调整所有循环阈值。`high` 截断得更早。
    pub sensitivity: Sensitivity,
    /// Your own filler lines, matched as whole lines of reasoning, ignoring case.
    ///
    /// 自定义的口头禅，按思考中的整行匹配，不区分大小写。
    pub phrases: Vec<String>,
    /// Cut when this many lines from `phrases` come in a row.
    ///
    /// `phrases` 中的行连续出现这么多次就截断。
    #[schemars(range(min = 1))]
    pub threshold: u32,
    /// Ceiling on one step's reasoning, at 0.6 tokens a Han character and 0.3 any other. Answers and tool arguments don't count. `0` is off.
    ///
    /// 单步思考的上限，每个汉字按 0.6、其他字符按 0.3 个 token 计。回答和工具参数不计入。`0` 为关闭。
    pub max_reasoning_tokens: u32,
    /// Resumes in a row without progress before the turn is stopped.
    ///
    /// 连续续跑这么多次仍无进展，就结束本轮并说明原因。
    #[schemars(range(max = 100))]
    pub max_resumes: u32,
    /// Have DSH compact a large context when the model relapses twice in it, once a turn. A summary loses detail.
    ///
    /// 上下文很长且模型两次复发时，让 DSH 压缩上下文，每轮最多一次。摘要会丢失细节。
    pub compact_on_relapse: bool,
    /// The model that gets the last try. Your own returns afterwards. Empty is none.
    ///
    /// 最后一次续跑改用的模型，之后换回你自己的。留空则不换。
    pub fallback_model: String,
    /// The provider of `fallbackModel`. Empty follows the session.
    ///
    /// `fallbackModel` 所属的 provider。留空则跟随会话。
    pub fallback_provider: String,
    /// Put the model's own conclusions (anchors) back in front of it after tool results and cuts.
    ///
    /// 在工具结果和截断之后，把模型自己的结论（锚点）再交给它。
    pub enable_tool_inject: bool,
    /// Anchors per message.
    ///
    /// 每条消息最多带几个锚点。
    #[schemars(range(max = 20))]
    pub max_anchors: u32,
    /// Characters per anchor.
    ///
    /// 每个锚点最多多少字符。
    #[schemars(range(min = 20, max = 2000))]
    pub max_anchor_chars: u32,
    /// Shorter reasoning gives no anchors.
    ///
    /// 思考短于此字符数时不提取锚点。
    pub min_reasoning_chars: u32,
    /// A model writes the anchors, at the cost of one more request per step.
    ///
    /// 由模型来写锚点，每步多发一次请求。
    pub enable_llm_refine: bool,
    /// The provider that writes anchors. Empty follows the session.
    ///
    /// 写锚点所用的 provider。留空则跟随会话。
    pub refine_provider: String,
    /// The model that writes anchors. Empty follows the session.
    ///
    /// 写锚点所用的模型。留空则跟随会话。
    pub refine_model: String,
    /// `false` turns off the reminders and the prompt section.
    ///
    /// `false` 时关闭思考提醒和系统提示词段落。
    pub enable_think_budget: bool,
    /// Remind after a step that thought for more characters and wrote no conclusion. `0` is off.
    ///
    /// 单步思考超过此字符数且没写结论时提醒。`0` 为关闭。
    pub max_reasoning_chars_per_step: u32,
    /// Remind after this many steps in a row without a conclusion. `0` is off.
    ///
    /// 连续这么多步没写结论时提醒。`0` 为关闭。
    pub max_steps_without_conclusion: u32,
    /// Visible characters, less white space, that count as a conclusion.
    ///
    /// 可见文字（不计空白）达到此字符数才算结论。
    pub min_conclusion_chars: u32,
    /// Least steps between two reminders. Each ignored reminder doubles it, and a conclusion resets it.
    ///
    /// 两次提醒至少间隔几步。提醒每被忽略一次间隔加倍，写出结论后复原。
    pub cooldown_steps: u32,
    /// Reminders per turn. Never limits cuts. `0` is unlimited.
    ///
    /// 每轮最多提醒几次，不限制截断。`0` 为不限。
    pub max_reminders_per_turn: u32,
    /// Add a short, constant section to the system prompt that states the rule.
    ///
    /// 在系统提示词中加入一小段固定的规则说明。
    pub system_prompt_section: bool,
    /// Reasoning effort while a silent streak lasts, and for the step after a repeated cut. Empty leaves it alone.
    ///
    /// 连续沉默期间以及再次截断后的那一步所用的思考强度。留空则不改动。
    pub downgrade_reasoning_effort: String,
    /// The label in brackets that starts a reminder. Empty is `Think budget`, or `思考节拍` in Chinese.
    ///
    /// 提醒开头方括号里的标签。留空时中文为 `思考节拍`，英文为 `Think budget`。
    pub reminder_tag: String,
    /// Steps in a row with nothing new before the turn is stopped. The first nudge comes at a quarter of it. Waiting gets ten times as many. `0` turns off both.
    ///
    /// 连续这么多步没有新进展就结束本轮并说明原因；到四分之一时首次提醒，等待时放宽到十倍。`0` 为两者都关闭。
    pub max_stalled_steps: u32,
    /// A hard cap on the steps of one turn. `0` is off.
    ///
    /// 每轮步数的硬上限。`0` 为关闭。
    pub max_steps_per_turn: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enabled: true,
            mode: Mode::Act,
            language: LanguageChoice::Auto,
            include_subagents: true,
            log_path: String::new(),
            enable_repeat: true,
            enable_churn: true,
            enable_number_runaway: true,
            enable_pseudo_tool: true,
            enable_transition: false,
            guard_replies: true,
            sensitivity: Sensitivity::Normal,
            phrases: Vec::new(),
            threshold: 3,
            max_reasoning_tokens: 96_000,
            max_resumes: 3,
            compact_on_relapse: false,
            fallback_model: String::new(),
            fallback_provider: String::new(),
            enable_tool_inject: true,
            max_anchors: 3,
            max_anchor_chars: 220,
            min_reasoning_chars: 0,
            enable_llm_refine: false,
            refine_provider: String::new(),
            refine_model: String::new(),
            enable_think_budget: true,
            max_reasoning_chars_per_step: 4000,
            max_steps_without_conclusion: 3,
            min_conclusion_chars: 12,
            cooldown_steps: 2,
            max_reminders_per_turn: 0,
            system_prompt_section: true,
            downgrade_reasoning_effort: String::new(),
            reminder_tag: String::new(),
            max_stalled_steps: 24,
            max_steps_per_turn: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Mode {
    Act,
    Observe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum LanguageChoice {
    Auto,
    Zh,
    En,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Sensitivity {
    Low,
    Normal,
    High,
}
