//! What `doctor` says: a line per check, and the fix for each that fails.

use std::path::Path;

use serde_json::{Map, Value};

use super::faults;
use crate::cli::Flaw;
use crate::cli::doctor::{Diagnosis, Grade};
use crate::wording::{Language, say, settings};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// How many keys without an equivalent are named. One plugin saves over forty.
const NAMED_KEYS: usize = 8;

/// All labels are four columns wide.
pub fn label(language: Language, grade: Grade) -> String {
    match grade {
        Grade::Pass => say!(language, "通过", "ok  "),
        Grade::Note => say!(language, "注意", "note"),
        Grade::Fail => say!(language, "失败", "FAIL"),
    }
}

pub fn heading(language: Language, name: &str, folder: &str) -> String {
    say!(language, "Profile {name}（{folder}）", "Profile {name} ({folder})")
}

pub fn summary(language: Language, failures: usize) -> String {
    match failures {
        0 => say!(language, "没有发现问题。", "No problem found."),
        _ => say!(language, "有 {failures} 项检查未通过。", "Checks that failed: {failures}."),
    }
}

pub fn line(language: Language, diagnosis: &Diagnosis) -> String {
    use Diagnosis::*;
    match diagnosis {
        Loads { platform } => say!(
            language,
            "dsh-cot-guard {VERSION} 的二进制文件可以加载（{platform}）",
            "The binary of dsh-cot-guard {VERSION} loads here ({platform})"
        ),
        Host { node, on_path, last_run, log_format } => {
            let dsh = host(language, on_path.as_deref(), last_run.as_deref(), *log_format);
            say!(language, "Node {node}；{dsh}", "Node {node}; {dsh}")
        }
        NoProfile { name: Some(name), folder, known } => {
            faults::no_profile(language, name, &folder.to_string_lossy(), known)
        }
        NoProfile { folder, .. } => {
            let folder = folder.display();
            say!(language, "{folder} 中没有任何 profile", "There is no profile in {folder}")
        }
        NotChecked { names } => {
            let names = names.join(", ");
            say!(
                language,
                "这些 profile 没有安装本插件，未检查：{names}",
                "Profiles without the plugin, not checked: {names}"
            )
        }
        Unreadable(file) => {
            let what = faults::unreadable(language, file);
            say!(language, "DSH 将无法启动。{what}", "DSH will not start. {what}")
        }
        Bundled => {
            say!(language, "插件在 profile 的 bundles 中", "The plugin is in the profile's bundles")
        }
        NotBundled => say!(
            language,
            "插件不在 profile 的 bundles 中",
            "The plugin is not in the profile's bundles"
        ),
        InsertedTwice { .. } => say!(
            language,
            "插件在 bundles 中，又被 insert 了一次",
            "The plugin is in the bundles, and is inserted a second time"
        ),
        Resolves { folder, version } => {
            let folder = folder.display();
            say!(
                language,
                "可以从 profile 解析并加载：{version}，位于 {folder}",
                "It resolves from there and loads: {version} in {folder}"
            )
        }
        DoesNotResolve => say!(
            language,
            "无法从 profile 解析到插件：node_modules 中没有它",
            "It does not resolve from the profile: it is not in node_modules"
        ),
        Broken { folder, reason } => {
            let folder = folder.display();
            say!(
                language,
                "{folder} 中的插件不完整或无法加载：{reason}",
                "The copy in {folder} is incomplete or does not load: {reason}"
            )
        }
        ValidSettings { keys: 0 } => {
            say!(language, "设置有效（全部为默认值）", "The settings are valid (all defaults)")
        }
        ValidSettings { keys } => {
            say!(language, "设置有效（写了 {keys} 项）", "The settings are valid ({keys} given)")
        }
        BadSetting { problem, .. } => {
            let problem = settings::problem(language, problem);
            say!(language, "设置有误：{problem}", "Settings: {problem}")
        }
        MisplacedSettings { .. } => say!(
            language,
            "有设置写错了位置，不会生效",
            "Some settings are in the wrong place, and have no effect"
        ),
        Garbled { .. } => say!(
            language,
            "设置中有乱码：文件不是 UTF-8 编码",
            "Text in the settings is garbled: the file is not UTF-8"
        ),
        Computed { key } => faults::computed(language, key),
        RoomyProvider { provider, max_tokens, ceiling: 0 } => say!(
            language,
            "{provider} 的 maxTokens 为 {max_tokens}；思考上限已关闭",
            "maxTokens of {provider} is {max_tokens}; our ceiling is off"
        ),
        RoomyProvider { provider, max_tokens, ceiling } => say!(
            language,
            "{provider} 的 maxTokens（{max_tokens}）高于思考上限（{ceiling}）",
            "maxTokens of {provider} ({max_tokens}) is above our ceiling ({ceiling})"
        ),
        TightProvider { provider, max_tokens, ceiling, .. } => say!(
            language,
            "{provider} 的 maxTokens（{max_tokens}）不高于思考上限（{ceiling}）：它会先触发，还会截断回答和工具参数",
            "maxTokens of {provider} ({max_tokens}) is not above our ceiling ({ceiling}): it fires first, and cuts off answers and tool arguments too"
        ),
        UnknownProvider { provider, ceiling } => say!(
            language,
            "无法从配置得知 {provider} 的 maxTokens；它应高于 {ceiling}，回答和工具参数只受它限制",
            "The files do not tell maxTokens of {provider}; it should be above {ceiling}, and it alone bounds answers and tool arguments"
        ),
        Alone => say!(language, "没有安装其他循环防护插件", "No other loop guard is installed"),
        Neighbours { packages, .. } => {
            let packages = packages.join(", ");
            say!(
                language,
                "同时安装了 {packages}，两边会重复截断和提醒",
                "Also installed: {packages}, so cuts and reminders will come twice"
            )
        }
        Cuts(cut) => {
            let (at, length) = (cut.at, cut.length);
            say!(
                language,
                "内置的循环样例被截断（第 {at} 个字符，全长 {length}）",
                "A built-in loop is cut (at {at} of {length} characters)"
            )
        }
        OnlyObserves => say!(
            language,
            "内置的循环样例能被发现，但 mode: observe 只记录、不截断",
            "A built-in loop is found, but mode: observe only logs it"
        ),
        Off { setting } => say!(
            language,
            "内置的循环样例不会被截断，因为设置了 {setting}",
            "A built-in loop is not cut, because of {setting}"
        ),
        DoesNotCut => say!(language, "内置的循环样例没有被截断", "A built-in loop is not cut"),
    }
}

fn host(
    language: Language,
    on_path: Option<&str>,
    last_run: Option<&str>,
    log_format: Option<u32>,
) -> String {
    let dsh = match (on_path, last_run) {
        (Some(version), Some(other)) if version != other => say!(
            language,
            "PATH 中的 DSH 是 {version}（{other} 也用过这个主目录）",
            "DSH {version} is on the PATH ({other} has used this home too)"
        ),
        (Some(version), _) => format!("DSH {version}"),
        (None, Some(version)) => {
            say!(language, "DSH {version} 用过这个主目录", "DSH {version} has used this home")
        }
        (None, None) => say!(
            language,
            "PATH 中没有 dsh，无法得知其版本",
            "dsh is not on the PATH, so its version is unknown"
        ),
    };
    match log_format {
        Some(format) => {
            say!(language, "{dsh}；会话格式 {format}", "{dsh}; session format {format}")
        }
        None => dsh,
    }
}

/// The lines below a check, for the profile named `profile`.
pub fn fix(language: Language, diagnosis: &Diagnosis, profile: &str) -> Vec<String> {
    use Diagnosis::*;
    let quote = if profile.contains(' ') { "\"" } else { "" };
    let plugin = format!("dsh plugin --profile {quote}{profile}{quote}");
    let in_file = |file: &Path, what: String| {
        let file = file.display();
        say!(language, "在 {file} 中{what}", "in {file}, {what}")
    };
    let fix = match diagnosis {
        NoProfile { .. } => say!(
            language,
            "检查 DSH_HOME 和 profile 名称，或运行 {plugin} add dsh-cot-guard",
            "check DSH_HOME and the profile's name, or run {plugin} add dsh-cot-guard"
        ),
        Unreadable(file) => match file.flaw {
            Flaw::Utf16 | Flaw::ByteOrderMark => {
                say!(language, "把它另存为不带 BOM 的 UTF-8", "save it as UTF-8 without a BOM")
            }
            Flaw::NotAList => say!(
                language,
                "每个条目以“- id:”开头；没有条目时写 []",
                "start each entry with \"- id:\"; for none, write []"
            ),
            Flaw::Syntax { .. } => say!(
                language,
                "改正该行。缩进只能用空格；添加条目前先删掉原有的 []",
                "correct that line. Indent with spaces only, and remove a leftover [] before adding entries"
            ),
            Flaw::Io(_) => say!(language, "确保它是一个可读取的文件", "make it a readable file"),
        },
        NotBundled => format!("{plugin} add dsh-cot-guard"),
        InsertedTwice { file } => in_file(
            file,
            say!(
                language,
                "删除这条 insert；设置写在“- id: cot-guard”的 config: 之下",
                "remove that insert; settings go under \"- id: cot-guard\" and config:"
            ),
        ),
        DoesNotResolve => format!("{plugin} install"),
        Broken { .. } => say!(
            language,
            "先 {plugin} remove dsh-cot-guard，再 {plugin} add dsh-cot-guard",
            "{plugin} remove dsh-cot-guard, then {plugin} add dsh-cot-guard"
        ),
        BadSetting { file, .. } => {
            in_file(file, say!(language, "改正或删除它", "correct or remove it"))
        }
        MisplacedSettings { file } => in_file(
            file,
            say!(
                language,
                "把条目写成“- id: cot-guard”，设置缩进写在它的 config: 之下",
                "name the entry \"- id: cot-guard\", and indent the settings under its config:"
            ),
        ),
        Garbled { file } => {
            let file = file.display();
            say!(language, "把 {file} 另存为 UTF-8", "save {file} as UTF-8")
        }
        TightProvider { max_tokens, ceiling, file, .. } => in_file(
            file,
            say!(
                language,
                "删除 maxTokens: {max_tokens} 或调到 {ceiling} 以上；若模型只支持这么多，就把 maxReasoningTokens 调到它以下",
                "remove maxTokens: {max_tokens} or raise it above {ceiling}; if the model allows no more, set maxReasoningTokens below it"
            ),
        ),
        Neighbours { packages, .. } => format!("{plugin} remove {}", packages.join(" ")),
        Off { setting } => say!(language, "去掉 {setting}", "remove {setting}"),
        DoesNotCut => say!(
            language,
            "这是插件的缺陷，请附上以上输出报告",
            "this is a bug in the plugin; please report it with this output"
        ),
        _ => return Vec::new(),
    };
    let mut lines = vec![say!(language, "修复：{fix}", "Fix: {fix}")];
    if let Neighbours { packages, ours, dropped } = diagnosis {
        lines.extend(moving(language, packages, ours, dropped));
    }
    lines
}

fn moving(
    language: Language,
    packages: &[&str],
    ours: &Map<String, Value>,
    dropped: &[String],
) -> Vec<String> {
    let mut lines = Vec::new();
    if packages.contains(&"dsh-cot-anchor") {
        lines.push(say!(
            language,
            "如果用 dsh-cot-anchor 给 DSH 打过补丁，移除前先在 profile 文件夹中运行：node node_modules/dsh-cot-anchor/tools/apply-softcut-port.mjs --revert",
            "If dsh-cot-anchor has patched DSH, first run in the profile's folder: node node_modules/dsh-cot-anchor/tools/apply-softcut-port.mjs --revert"
        ));
    }
    if !dropped.is_empty() {
        let more = if dropped.len() > NAMED_KEYS { ", …" } else { "" };
        let keys = dropped[..dropped.len().min(NAMED_KEYS)].join(", ") + more;
        lines.push(say!(
            language,
            "没有对应项的设置：{keys}",
            "Settings with no equivalent here: {keys}"
        ));
    }
    if ours.is_empty() {
        lines.push(say!(
            language,
            "再从 cordis.patch.yml 中删除它的条目。没有需要迁移的设置。",
            "Then delete its entry in cordis.patch.yml. It has no settings to carry over."
        ));
    } else {
        lines.push(say!(
            language,
            "再在 cordis.patch.yml 中用下面的内容替换它的条目和本插件的条目：",
            "Then, in cordis.patch.yml, replace its entry and ours with:"
        ));
    }
    lines
}
