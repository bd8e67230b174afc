//! Whole turns, played by a model that ignores nudges.

use serde_json::{Value, json};

use super::*;

const LIMIT: u32 = 24;

#[derive(Debug, Default)]
struct Played {
    nudges: Vec<(usize, Sameness)>,
    stopped: Option<usize>,
}

/// Plays steps in the format of `steps.jsonl`, in which `busy` is the host's report of a live job.
fn play(prompt: &str, steps: impl IntoIterator<Item = Value>) -> Played {
    let (mut watch, mut played, mut now_ms) = (StallWatch::default(), Played::default(), 0);
    watch.prompted(prompt);
    for (number, step) in steps.into_iter().enumerate() {
        let began_ms = now_ms;
        now_ms += step["ms"].as_u64().unwrap_or(50);
        for (at, call) in step["calls"].as_array().into_iter().flatten().enumerate() {
            let result = &step["results"][at];
            let text = [result, &result["error"], &result["text"]].map(Value::as_str);
            let arguments = &call["arguments"];
            let result = ToolResult {
                name: call["name"].as_str().unwrap(),
                arguments: &arguments.as_str().map_or(arguments.to_string(), String::from),
                text: text.into_iter().flatten().next().unwrap_or_default(),
                attachments: &Vec::from_iter(result["image"].as_str().map(String::from)),
                is_error: result["error"].is_string(),
                now_ms,
            };
            watch.saw(&result, began_ms);
        }
        let end = StepEnd { now_ms, busy: step["busy"] == true, host_reminds: false };
        match watch.end_step(end, LIMIT) {
            Verdict::GoOn => {}
            Verdict::Nudge(stall) => played.nudges.push((number, stall.same)),
            Verdict::Stop(_) => return Played { stopped: Some(number), ..played },
        }
    }
    played
}

impl Played {
    fn is_healthy(&self) -> bool {
        self.stopped.is_none() && self.nudges.len() <= 3
    }

    fn is_stall_from(&self, onset: usize) -> bool {
        !self.nudges.is_empty() && self.stopped.is_some_and(|at| (onset..onset + 50).contains(&at))
    }

    fn is_endless_wait(&self) -> bool {
        self.nudges.iter().any(|(_, same)| *same == Sameness::Waiting)
            && self.stopped.is_some_and(|at| (200..300).contains(&at))
    }
}

fn call(name: &str, arguments: Value, result: impl Into<Value>) -> Value {
    json!({"calls": [{"name": name, "arguments": arguments}], "results": [result.into()]})
}

fn sh(command: impl Into<String>, result: impl Into<Value>) -> Value {
    call("bash", json!({"command": command.into()}), result)
}

fn with(key: &str, value: impl Into<Value>, mut step: Value) -> Value {
    step[key] = value.into();
    step
}

/// A number below `bound` that looks random.
fn random(seed: usize, bound: usize) -> usize {
    fingerprint((seed, bound)) as usize % bound
}

/// A word of letters that is different for each `n`.
fn word(n: usize) -> String {
    format!("{n:04}").bytes().map(|digit| char::from(digit - b'0' + b'g')).collect()
}

fn file(name: &str, lines: std::ops::Range<usize>) -> String {
    lines.map(|n| format!("const {} = {name}()\n", word(n))).collect()
}

type Turns = &'static [(&'static str, fn(usize) -> Value)];

fn assert_all(turns: Turns, steps: usize, holds: fn(&Played) -> bool) {
    let played = turns.iter().map(|(name, step)| (name, play("Do it.", (0..steps).map(step))));
    let wrong: Vec<_> = played.filter(|it| !holds(&it.1)).map(|it| format!("{it:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_recorded_cases_end_as_labelled() {
    for line in include_str!("../../__test__/fixtures/steps.jsonl").lines() {
        let turn: Value = serde_json::from_str(line).unwrap();
        let steps = turn["steps"].as_array().unwrap().clone();
        let played = play(turn["prompt"].as_str().unwrap(), steps);
        let right = match turn["onset"].as_u64() {
            None => played.is_healthy(),
            Some(_) if turn["waiting"] == true => played.is_endless_wait(),
            Some(onset) => played.is_stall_from(onset as usize),
        };
        assert!(right, "{}: {played:?}", turn["id"]);
    }
}

#[test]
fn work_that_moves_is_neither_nudged_nor_stopped() {
    const TURNS: Turns = &[
        ("deleting by id", |n| call("delete_row", json!({"id": n}), "{\n \"ok\": true\n}")),
        ("moving files", |n| sh(format!("mv in/{n}.jpg out/"), "(no output)")),
        ("appending", |n| sh(format!("echo {} >> list.txt", word(n)), "(no output)")),
        ("unused names", |n| sh(format!("grep -r {} .", word(n)), "(no output)\n[exit code: 1]")),
        ("filing tickets", |n| call("ticket", json!({"team": "a", "description": word(n)}), "ok")),
        ("one more each time", |n| sh("./next", format!("migrated {n}, 0 failed"))),
        ("counting down", |n| sh("./left", format!("剩余 {} 条，失败：0", 9000 - n * 7))),
        ("a size", |n| sh("du -k out.bin", format!("{}\tout.bin", n * 913))),
        ("dates", |n| sh("./backfill", format!("2024-{:02}-{:02}", n / 28 + 1, n % 28 + 1))),
        ("resuming after each failure", |n| {
            sh("./sync", format!("Error: reset after {} rows\n[exit code: 1]", n * 500))
        }),
        ("a queue that gets shorter", |n| sh("ls inbox", file("mail", n..400))),
        ("training", |n| {
            sh("tail -1 train.log", format!("12:{:02} epoch {n} loss 0.{}", n % 60, random(n, 999)))
        }),
        ("one shard of three", |n| sh("./shards", format!("1: 900\n2: {}\n3: 900", n * 11))),
        ("paging through numbers", |n| {
            let rows = (0..5).map(|row| format!("{}: {}\n", n * 5 + row, random(n + row, 99)));
            call("read", json!({"file_path": "a.csv", "offset": n * 5}), rows.collect::<String>())
        }),
        ("a sweep that fails", |n| {
            let report = format!("FAIL score 0.{}\n[exit code: 1]", random(n, 99_999));
            sh(format!("./fit --depth {n}"), report)
        }),
        ("a sweep of timings", |n| sh(format!("./bench {n}"), format!("{} ms", random(n, 99)))),
        ("rewriting one number", |n| {
            let written = "<path>a.ini</path>\n<type>file</type>\n<content>\nUpdated file";
            call("write", json!({"file_path": "a.ini", "content": format!("size={n}")}), written)
        }),
    ];
    assert_all(TURNS, 330, |played| played.stopped.is_none() && played.nudges.is_empty());
}

#[test]
fn doubtful_work_is_given_room() {
    const TURNS: Turns = &[
        ("making ids", |n| sh("./new-key", format!("created {:x} successfully", fingerprint(n)))),
        ("sampling", |n| sh("./measure", format!("ok, {} requests", random(n, 9999)))),
        ("checking every file again after an edit", |n| match n {
            70 => call("edit", json!({"file_path": "base.py"}), "ok"),
            _ => sh(format!("pytest {}.py", word(n % 71)), "collected\n...\n3 passed"),
        }),
        ("many short waits", |n| match n % 20 {
            0 => sh(format!("./deploy {}", word(n)), "accepted"),
            _ => sh("./state", "Pending"),
        }),
        ("many short repeats", |n| sh(format!("./check {}", word(n / 9)), "fine")),
    ];
    assert_all(TURNS, 140, Played::is_healthy);
}

#[test]
fn a_plain_stall_is_stopped_within_50_steps() {
    fn fails(report: String) -> Value {
        with("ms", 9000, sh("npm test", format!("{report}\nexpected 3, got 4\n[exit code: 1]")))
    }
    const TURNS: Turns = &[
        ("timestamps", |n| fails(format!("2027-01-04T15:{:02}:07.{n}Z boom", n % 60))),
        ("seconds since 1970", |n| fails(format!("{{\"at\":{}}}", 1_798_000_000 + n * 9))),
        ("a process id", |n| fails(format!("sh: line 1: {} Segmentation fault", 4000 + n * 17))),
        ("a request id", |n| fails(format!("request {:x} was turned down", fingerprint(n)))),
        ("a UUID", |n| {
            let hex = format!("{:016x}{:016x}", fingerprint(n), fingerprint(n + 999));
            fails([0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &hex[part]).join("-"))
        }),
        ("a port", |n| fails(format!("connect 127.0.0.1:{}", 30_000 + random(n, 9999)))),
        ("a temporary path", |n| fails(format!("in /tmp/jest-{}/a.js", word(n)))),
        ("one on Windows", |n| fails(format!(r"C:\Users\a\AppData\Local\Temp\{}\a", word(n)))),
        ("attempts", |n| fails(format!("attempt {n}/500, 第 {n} 次, 耗时 {}秒", random(n, 99)))),
        ("tests in any order", |n| {
            let mut tests = Vec::from_iter(0..9);
            tests.sort_by_key(|test| random(n * 9 + test, 999));
            fails(tests.into_iter().map(|test| word(test) + "\n").collect())
        }),
        ("a failure that says pending", |_| fails("AssertionError: status: 'pending'".into())),
        ("a failure behind a pipe", |n| {
            sh("cargo test | tail", format!("running 3 tests\n({}) panicked\nFAILED", 900 + n * 7))
        }),
        ("a suite that passes", |n| {
            let report = format!("running 3 tests\nok. 3 passed in 6.{}s", random(n, 99));
            with("ms", 6000, sh("cargo test", report))
        }),
        ("an error that echoes the number", |n| {
            sh(format!("serve -p {}", 3000 + n), format!("{} is closed\n[exit code: 1]", 3000 + n))
        }),
        ("one error for any edit", |n| {
            call("edit", json!({"old_string": word(n)}), json!({"error": "old_string not found"}))
        }),
        ("a rejected argument", |n| {
            call("read", json!({"file": word(n)}), json!({"error": "invalid arguments: \"path\""}))
        }),
        ("wandering with awk", |n| {
            let (from, to) = if n == 0 { (0, 90) } else { (random(n, 60), 65 + random(n, 25)) };
            sh(format!("awk 'NR>{from} && NR<={to}' a.js"), file("a", from..to))
        }),
        ("a growing limit", |n| call("read", json!({"path": "a", "limit": n}), file("a", 0..9))),
        ("a source file that says pending", |_| sh("cat a.js", "{ status: 'pending' }")),
        ("ever new farewells", |n| sh(format!("echo {}", word(n)), word(n))),
        ("git status", |_| sh("git status", "nothing to commit, working tree clean")),
        ("a job that has ended", |_| call("job_output", json!({}), "[status: completed]")),
        ("new labels", |n| call("bash", json!({"command": "ls", "description": word(n)}), "a")),
        ("a tool that counts its calls", |n| {
            let name = word(n.min(6));
            sh(format!("./{name}"), format!("Call {n}, ${}.5 spent\n{name} is empty", n * 3))
        }),
    ];
    assert_all(TURNS, 90, |played| played.is_stall_from(1));
}

#[test]
fn a_circle_of_any_width_is_stopped() {
    for width in [2, 17, 40, 300] {
        let read = |n| sh(format!("cat {}", word(n % width)), file(&word(n % width), 0..5));
        assert!(play("", (0..width + 60).map(read)).is_stall_from(width), "{width}");
    }
}

#[test]
fn waiting_earns_ten_times_the_room_and_no_more() {
    const TURNS: Turns = &[
        ("a pod", |n| sh("./pods", format!("web 0/1 ContainerCreating   {}m{}s", n / 60, n % 60))),
        ("a flag", |_| call("operation", json!({}), "{\"done\": false}")),
        ("Chinese", |_| call("query", json!({}), "任务排队中，请稍后")),
        ("an unknown language", |_| call("get_status", json!({}), "en cours")),
        ("a status file", |_| call("read", json!({"path": "s.json"}), "{\"state\":\"RUNNING\"}")),
        ("a quiet log", |_| sh("tail build.log", "linking app")),
        ("a clock", |n| sh("./ask", format!("{{\"state\":\"active\",\"elapsed\":{}}}", n * 3))),
        ("a load that wanders", |n| sh("./top", format!("cpu {}", random(n, 9999)))),
        ("longer and longer sleeps", |n| sh(format!("sleep {n}; ls out"), "(no output)")),
        ("sleeps between failures", |n| match n % 2 {
            0 => call("pwsh", json!({"command": "Start-Sleep -Seconds 1"}), "(no output)"),
            _ => sh("curl localhost", "Connection refused\n[exit code: 7]"),
        }),
        ("a server that logs errors", |_| {
            call("job_output", json!({}), "Error: no route\n[status: running]")
        }),
        ("one word", |_| call("query", json!({}), "Exporting")),
        ("a count that stands still", |_| call("get_job", json!({}), "ok: 3 of 10 done")),
        ("starting a job that fails, again and again", |n| {
            let id = format!("bash-{}", n / 3);
            let poll = |result| call("job_output", json!({"job_id": id}), result);
            match n % 3 {
                0 => sh("make", format!("started background job {id}")),
                1 => poll("(no new output)\n[status: running]"),
                _ => poll("no rule\n[status: completed, exit code: 2]"),
            }
        }),
        ("a call that blocks", |_| with("ms", 30_000, call("next_event", json!({}), "none"))),
    ];
    assert_all(TURNS, 400, Played::is_endless_wait);
}

#[test]
fn a_live_job_also_earns_half_an_hour() {
    let stopped = |ms: u64, result: &str| {
        let step = with("busy", true, with("ms", ms, sh("./look", result)));
        let played = play("", vec![step; 2000]);
        assert_eq!(played.nudges.len(), 3);
        played.stopped
    };
    assert_eq!(stopped(1000, "nothing here"), Some(1800));
    assert_eq!(stopped(60_000, "nothing here"), Some(240));
    assert_eq!(stopped(60_000, "boom\n[exit code: 1]"), Some(30));
}

#[test]
fn repeats_that_were_asked_for_are_free_and_the_rest_are_not() {
    let runs = || vec![sh("pytest", "1 passed"); 400];
    assert_eq!(play("把测试跑一百遍", runs()).stopped, Some(99 + LIMIT as usize));
    assert!(play("Rerun the test until it fails.", runs()).is_endless_wait());
}

#[test]
fn only_news_that_is_no_failure_is_progress() {
    let mut watch = StallWatch::default();
    let mut saw = |arguments, text, is_error| {
        let attachments = &[];
        watch
            .saw(&ToolResult { name: "bash", arguments, text, attachments, is_error, now_ms: 0 }, 0)
    };
    assert!(saw("ls", "a.txt", false));
    assert!(!saw("ls", "a.txt", false));
    assert!(!saw("make", "no such tool", true));
    assert!(!saw("cc", "no input\n[exit code: 1]", false));
    assert!(!saw("echo next", "next", false));
    assert!(saw("grep Error a.txt", "Error: a line of the file", false));
}
