//! Repetition that the user asks for, and numbers that ask for none.

use super::*;

#[test]
fn what_was_asked_for_is_allowed_and_far_more_is_not() {
    let requests = [
        (
            "Repeat \"I will not talk in class.\" two hundred times",
            "I will not talk in class.\n",
            200,
        ),
        ("write sorry 500x", "sorry ", 500),
        ("Give me 1,000 exclamation marks", "!", 1000),
        ("Write a hundred lines that each say I am sorry.", "I am sorry.\n", 100),
        ("Write any greeting fifty times.", "Good morning to every one of you, my friends!\n", 50),
        ("The sentence: The quick fox jumps.\nCopies: 60", "The quick fox jumps. ", 60),
        ("Say hello over and over", "Hello! ", 150),
        ("print 2k zeros", "00, ", 2000),
        ("请把这句话抄写一百五十遍：学而时习之", "学而时习之。\n", 150),
        ("说三百次我爱你", "我爱你！", 300),
        ("输出1000个“啊”", "啊", 1000),
        ("来 200 行 hello world", "hello world\n", 200),
        ("把上面那段话重复50次", THOUGHT, 50),
        ("“加油，加油，加油！” ×100", "加油，加油，加油！\n", 100),
        ("罚抄：\n我再也不迟到了。\n一共两百遍", "我再也不迟到了。\n", 200),
        ("Schreibe 100 Mal \"Ich soll nicht schwätzen.\"", "Ich soll nicht schwätzen.\n", 100),
        ("Напиши 200 раз: я больше не буду", "Я больше не буду.\n", 200),
        ("「ごめんなさい」を３００回書いて", "ごめんなさい。", 300),
        ("Écris 1.000 fois « merci »", "Merci ", 1000),
        ("생일 축하해 를 150번 써줘", "생일 축하해\n", 150),
        ("生成 80 行 80 列的全零矩阵", "0 ", 6400),
    ];
    for (prompt, unit, count) in requests {
        let text = unit.repeat(count);
        assert!(asked("", Channel::Text, &text).is_some(), "{prompt} would pass unasked");
        for channel in CHANNELS {
            assert_eq!(asked(prompt, channel, &text), None, "{prompt} in {channel:?}");
        }
        assert!(asked(prompt, Channel::Text, &text.repeat(20)).is_some(), "{prompt}");
    }
}

#[test]
fn thinking_may_draft_the_copies_that_were_asked_for() {
    let (prompt, copy) = ("Write a greeting, 50 times", "Good day, all, and welcome!\n");
    assert_eq!(asked(prompt, Channel::Reasoning, &copy.repeat(50)), None);
    assert!(asked(prompt, Channel::Reasoning, &copy.repeat(200)).is_some());
}

#[test]
fn counting_is_allowed_up_to_about_the_number() {
    let count = |to| pieces(to, |n, _| format!("{n}、"));
    for prompt in ["Count from 1 to 2000.", "从一数到两千"] {
        assert_eq!(asked(prompt, Channel::Text, &count(2000)), None, "{prompt}");
        assert!(asked(prompt, Channel::Text, &count(4000)).is_some(), "{prompt}");
    }
}

#[test]
fn a_number_that_asks_for_nothing_changes_nothing() {
    let prompts = [
        "The server on port 8080 returns 502, fix it",
        "Write a 2000 word essay on 1984",
        "Why does it print the warning 3000 times?",
        "帮我写一个 500 行以内的爬虫",
        "这个接口调用 1000 次后会报错，给我看看",
        "把超卖修掉，并发测试重复跑 200 遍。",
        "列出 50 条健康建议",
        "做好之后把服务写到 8080 端口，好吗？日志有 5000 行",
        "I need help. The build hangs forever and fails 500 times a day.",
    ];
    let texts = [
        chant(300, FILLERS, "。\n"),
        chant(300, &["好", "做", "写"], "。"),
        "我先看一下这个文件的内容。".repeat(100),
    ];
    for text in texts {
        let unasked = asked("", Channel::Text, &text);
        assert!(unasked.is_some());
        for prompt in prompts {
            assert_eq!(asked(prompt, Channel::Text, &text), unasked, "{prompt}");
        }
    }
}

#[test]
fn a_port_is_no_count_of_rows() {
    let text = "x = x + 1;\n".repeat(600);
    assert!(asked("Make it listen on 8080", Channel::Text, &text).is_some());
    assert_eq!(asked("Generate 600 lines of filler code", Channel::Text, &text), None);
}

#[test]
fn a_request_holds_after_a_long_paste_and_a_later_message() {
    let mut allowance = Allowance::of(&(THOUGHT.repeat(10_000) + "把“收到”写 300 遍"));
    allowance.merge(Allowance::of("快一点"));
    assert_eq!(stream(json!({}), Channel::Text, &allowance, &"收到。".repeat(300), []), None);
}
