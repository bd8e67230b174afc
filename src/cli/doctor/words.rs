//! What `doctor` says: a line per check, and the fix for each that fails.

use std::path::Path;

use super::diagnosis::{Diagnosis, Grade, Migration, Mistake, Reason, Removal};
use crate::cli::faults;
use crate::cli::profile::Flaw;
use crate::config::Problem;
use crate::config::old_plugins::COT_ANCHOR;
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
            say!(language, "DSH 下次将无法启动。{what}", "DSH will not start next time. {what}")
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
        Misplaced { mistake, .. } => misplaced(language, mistake).0,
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
            "无法从配置得知 {provider} 的 maxTokens；它应高于 {ceiling}",
            "The files do not tell maxTokens of {provider}; it should be above {ceiling}"
        ),
        Alone => say!(language, "没有安装其他循环防护插件", "No other loop guard is installed"),
        Neighbours(migration) => {
            let packages = migration.names.join(", ");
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

/// A failed check and its fix, in one line.
pub fn warning(language: Language, diagnosis: &Diagnosis, profile: &str) -> String {
    let (line, fix) = (line(language, diagnosis), fix(language, diagnosis, profile).join(" "));
    let line = line.trim_end_matches(['.', '。']);
    say!(language, "{line}。{fix}。", "{line}. {fix}.")
}

/// What is wrong, and the fix.
fn misplaced(language: Language, mistake: &Mistake) -> (String, String) {
    match mistake {
        Mistake::NoId => (
            say!(
                language,
                "有一个写给本插件的条目缺少 id，不会生效",
                "An entry for this plugin has no id, so it has no effect"
            ),
            say!(
                language,
                "以“- id: cot-guard”开头，下一行写 config:（前面不加“-”），设置缩进写在其下",
                "start it with \"- id: cot-guard\", then config: without a dash, and the settings indented under that"
            ),
        ),
        Mistake::WrongId(id) => (
            say!(
                language,
                "“id: {id}”不是本插件的 id，其中的设置不会生效",
                "\"id: {id}\" is not this plugin's id, so its settings have no effect"
            ),
            say!(language, "改成“id: cot-guard”", "write \"id: cot-guard\""),
        ),
        Mistake::WrongName(name) => (
            say!(
                language,
                "“name: {name}”不是本插件的包名，DSH 会跳过整个条目",
                "\"name: {name}\" is not this plugin's package, so DSH skips the whole entry"
            ),
            say!(language, "删掉 name 这一行", "delete the name"),
        ),
        Mistake::StrayKey(key) => (
            say!(
                language,
                "“{key}:”拼错了或写错了位置，不会生效",
                "\"{key}:\" is misspelt or in the wrong place, and has no effect"
            ),
            say!(
                language,
                "把设置缩进写在“- id: cot-guard”的 config: 之下",
                "write config: under \"- id: cot-guard\", and indent the settings under config:"
            ),
        ),
        Mistake::Replaced(keys) => {
            let keys = keys.join(", ");
            (
                say!(
                    language,
                    "本插件有多个 config:，只有最后一个生效，因此 {keys} 不会生效",
                    "This plugin has more than one config:, and only the last counts, so these have no effect: {keys}"
                ),
                say!(
                    language,
                    "把它们移到最后一个“- id: cot-guard”条目（DSH 主目录的 cordis.patch.yml 排在 profile 的之后）",
                    "move them to the last \"- id: cot-guard\" (the cordis.patch.yml in DSH's home comes after the profile's)"
                ),
            )
        }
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
            Flaw::LeftoverBrackets { .. } => say!(language, "删掉 [] 这一行", "delete the line []"),
            Flaw::Syntax { .. } => say!(
                language,
                "改正该行。缩进只能用空格，冒号用半角并在其后加空格",
                "correct that line. Indent with spaces only, and put a space after a colon"
            ),
            Flaw::Io(_) => say!(language, "确保它是一个可读取的文件", "make it a readable file"),
        },
        NotBundled => format!("{plugin} add dsh-cot-guard"),
        InsertedTwice { file } => in_file(
            file,
            say!(
                language,
                "删除这条 insert；设置写在“- id: cot-guard”的 config: 之下；没有条目时写 []",
                "remove that insert; settings go under \"- id: cot-guard\" and config:, and a file with no entry needs a line []"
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
        Misplaced { file, mistake } => in_file(file, misplaced(language, mistake).1),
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
        Neighbours(migration) => return moving(language, migration, &plugin),
        Off { setting } => say!(language, "去掉 {setting}", "remove {setting}"),
        DoesNotCut => say!(
            language,
            "这是插件的缺陷，请附上以上输出报告",
            "this is a bug in the plugin; please report it with this output"
        ),
        _ => return Vec::new(),
    };
    vec![say!(language, "修复：{fix}", "Fix: {fix}")]
}

/// The steps, in the order in which they must be taken. `plugin` starts a `dsh plugin` command.
fn moving(language: Language, migration: &Migration, plugin: &str) -> Vec<String> {
    let mut steps = Vec::new();
    if migration.names.contains(&COT_ANCHOR) {
        steps.push(say!(
            language,
            "如果 dsh-cot-anchor 给 DSH 打过补丁，先在 profile 文件夹中运行：node node_modules/dsh-cot-anchor/tools/apply-softcut-port.mjs --revert",
            "If dsh-cot-anchor has patched DSH, first run in the profile's folder: node node_modules/dsh-cot-anchor/tools/apply-softcut-port.mjs --revert"
        ));
    }
    let mut installed = Vec::new();
    for removal in &migration.removals {
        match removal {
            Removal::Uninstall(package) => installed.push(package.as_str()),
            Removal::Unlist(package) => steps.push(say!(
                language,
                "从 profile 的 package.json 的 dsh.profile.bundles 中删除 {package}。",
                "Delete {package} from dsh.profile.bundles in the profile's package.json."
            )),
            Removal::DeleteInsert(module) => steps.push(say!(
                language,
                "从 cordis.patch.yml 中删除 {module} 的 insert。",
                "Delete the insert of {module} from cordis.patch.yml."
            )),
            Removal::Disable { id, bundle } => steps.push(say!(
                language,
                "{id} 由 {bundle} 带入，请在 cordis.patch.yml 中加一行来停用它（如有 [] 则删掉）：- {{ id: {id:?}, disabled: true }}",
                "{id} comes with {bundle}, so turn it off with this line in cordis.patch.yml, in place of any []: - {{ id: {id:?}, disabled: true }}"
            )),
        }
    }
    if !installed.is_empty() {
        steps.push(format!("{plugin} remove {}", installed.join(" ")));
    }
    steps.push(say!(
        language,
        "从 cordis.patch.yml 中删除旧插件的设置。如果文件里不再有条目，就写一行 []。",
        "Delete the old settings from cordis.patch.yml. If no entry is left there, write a line []."
    ));
    if !migration.config.is_empty() {
        let file = migration.file.display();
        steps.push(say!(
            language,
            "把下面的条目写入 {file}，替换其中的 [] 或本插件原有的条目。",
            "Put the entry below into {file}, in place of the [] or of our entry."
        ));
    }
    let steps = (1..).zip(steps).map(|(number, step)| format!("{number}. {step}"));
    let heading = say!(language, "修复：只保留一个防护。", "Fix: keep one guard.");
    [heading].into_iter().chain(steps).chain(left_out(language, migration)).collect()
}

fn left_out(language: Language, migration: &Migration) -> Vec<String> {
    let (mut lines, mut foreign) = (Vec::new(), Vec::new());
    for (key, value, reason) in &migration.left_out {
        let why = match reason {
            Reason::NoEquivalent => {
                foreign.push(key.as_str());
                continue;
            }
            Reason::LeavesLoops => {
                say!(language, "在这里它会让循环不被截断", "here it would leave loops uncut")
            }
            Reason::LeavesSubagents => say!(
                language,
                "这里有同名设置，但它还会让子代理的循环不受防护",
                "we have that setting, but ours would also leave subagents' loops unguarded"
            ),
            Reason::CutsHealthyWork => say!(
                language,
                "这里有同名设置，但取 1 时，一句并未重复的话也会被截断",
                "we have that setting, but at 1 it cuts at a line that does not even repeat"
            ),
            Reason::CutsElsewhere => say!(
                language,
                "这里的同名设置截断的是推翻结论，而不是“接下来我要”",
                "ours of that name cuts at turning back on a conclusion, not at \"next I will\""
            ),
            Reason::Invalid(problem) => match &**problem {
                Problem::BadValue { key, expected, .. } => {
                    let expected = settings::values(language, expected);
                    say!(language, "这里的 {key} 应为{expected}", "our {key} must be {expected}")
                }
                problem => settings::problem(language, problem),
            },
        };
        lines.push(say!(
            language,
            "未迁移 {key}: {value}，{why}。",
            "Left out {key}: {value} ({why})."
        ));
    }
    if !foreign.is_empty() {
        let more = if foreign.len() > NAMED_KEYS { ", …" } else { "" };
        let keys = foreign[..foreign.len().min(NAMED_KEYS)].join(", ") + more;
        lines.push(say!(
            language,
            "没有对应项的设置：{keys}",
            "Settings with no equivalent here: {keys}"
        ));
    }
    lines
}
