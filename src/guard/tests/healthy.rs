//! Output that repeats itself honestly.

use super::*;

#[track_caller]
fn assert_spared(body: &str) {
    let text = [THOUGHT, body, "\n\nThat is all of it."].concat();
    for channel in CHANNELS {
        assert_eq!(asked("", channel, &text), None, "{channel:?}");
    }
}

#[test]
fn a_checklist_with_a_new_subject_on_each_line() {
    let remarks = "opened. No unsafe. No unwrap. Tests exist. Docs fine. Good. Next.";
    assert_spared(&pieces(100, |_, dice| format!("{}.rs: {remarks}\n", dice.name())));
    let remarks = "模块。它没有访问数据库，也没有用到旧的配置项，所以不需要改动。\n";
    assert_spared(&pieces(100, |_, dice| ["再看", &dice.ideographs(2), remarks].concat()));
}

#[test]
fn the_same_steps_under_each_heading() {
    let steps = "1. Open the settings page again.\n2. Choose the service from the list.\n\
        3. Press the big restart button.\n4. Wait for the light to turn green.\n\
        5. Check the dashboard once more.\n6. Record the result in the ticket.\n\n";
    assert_spared(&pieces(20, |_, dice| format!("## {}\n{steps}", dice.name())));
}

#[test]
fn answer_keys_and_rows_of_values() {
    assert_spared(&pieces(150, |n, dice| format!("{n}. {}\n", dice.pick(&["正确。", "错误。"]))));
    assert_spared(&chant(100, &["positive", "negative", "neutral"], "\n"));
    assert_spared(&chant(300, &["up", "down", "left", "right"], ", "));
    assert_spared(&chant(300, &["正", "反"], "、"));
}

#[test]
fn a_plan_drawn_from_a_short_menu() {
    assert_spared(&pieces(30, |day, dice| {
        let (breakfast, lunch) = (dice.pick(&["燕麦粥", "豆浆"]), dice.pick(&["鸡胸肉", "清蒸鱼"]));
        let sport = dice.pick(&["慢跑", "游泳", "休息"]);
        format!(
            "第{day}天\n早餐：{breakfast}，鸡蛋。\n午餐：{lunch}，糙米饭。\n运动：{sport}。\n\n"
        )
    }));
}

#[test]
fn a_simulation_with_few_states() {
    assert_spared(&pieces(40, |_, dice| {
        let (input, state) = (dice.roll(2), dice.pick(&["奇数态", "偶数态"]));
        format!("输入{input}，当前状态是{state}，{}。\n", ["保持不变", "切换状态"][input])
    }));
}

#[test]
fn relations_traced_between_a_few_names() {
    let names = ["Ann", "Bob", "Cyd", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jon"];
    assert_spared(&pieces(150, |_, dice| {
        let relation = dice.pick(&["an ancestor of", "a descendant of", "unrelated to"]);
        format!("Then {} is {relation} {}. ", dice.pick(&names), dice.pick(&names))
    }));
}

#[test]
fn a_poem_read_again_and_a_list_sorted_again() {
    let verse = pieces(14, |_, dice| format!("{}，{}。\n", dice.ideographs(5), dice.ideographs(5)));
    assert_spared(&[&verse, "再读一遍。\n", &verse, "定稿。\n", &verse].concat());

    let mut dice = Dice(3);
    let mut idioms: Vec<_> = (0..30).map(|_| dice.ideographs(4) + "\n").collect();
    let given = idioms.concat();
    idioms.sort();
    assert_spared(&[given, idioms.concat()].join("排序之后\n"));
}

#[test]
fn quoted_logs() {
    let waiting = "Waiting for the database to start...\n";
    assert_spared(&["日志里是这样的：\n\n", &"连接失败，正在重试。\n".repeat(20)].concat());
    assert_spared(&["```\n", &waiting.repeat(60), "```"].concat());
    assert_spared(&["> ", waiting].concat().repeat(60));
    assert_spared(&"  File \"a.py\", line 3, in walk\n    return walk(node.parent)\n".repeat(45));
}

#[test]
fn enumerations_and_fixtures() {
    assert_spared(&pieces(100, |n, _| format!("Test {n} passed.\n")));
    assert_spared(&pieces(254, |n, _| format!("192.168.1.{n}\n")));
    let insert = "INSERT INTO users (id, name, email) VALUES";
    assert_spared(&pieces(120, |n, _| format!("{insert} ({n}, 'u{n}', 'u{n}@example.com');\n")));
    assert_spared(&pieces(99, |n, _| format!("{} bottles of beer on the wall.\n", 100 - n)));
}

#[test]
fn grids_rules_and_padding() {
    assert_spared(&format!("[{}0],\n", "0,".repeat(49)).repeat(50));
    assert_spared(&pieces(9000, |n, dice| {
        if n % 31 == 0 { "\n" } else { dice.pick(&[".", "#"]) }.into()
    }));
    assert_spared(&["═".repeat(200), "─".repeat(200)].join("\n"));
    assert_spared(&format!(
        "|{}\n| 1 |{}| 2 |",
        ("-".repeat(120) + "|").repeat(5),
        " ".repeat(400)
    ));
    assert_spared(&pieces(16, |depth, _| "    ".repeat(16 - depth) + "},\n"));
    assert_spared(&format!(
        "data:audio/wav;base64,UklGRiQIAABXQVZFZm10IBAAAAABAAEA{}",
        "gICA".repeat(500)
    ));
}

#[test]
fn orderings_of_a_few_names() {
    let names = ["Ada", "Bo", "Cyrus", "Dee", "Emil"];
    let orders =
        (0..5usize.pow(5)).map(|n| (0..5).map(|at| n / 5usize.pow(at) % 5).collect::<Vec<_>>());
    let orders = orders.filter(|order| (0..5).all(|name| order.contains(&name)));
    let lines =
        orders.map(|order| order.iter().map(|&at| names[at]).collect::<Vec<_>>().join(", ") + "\n");
    assert_spared(&lines.collect::<String>());
}
