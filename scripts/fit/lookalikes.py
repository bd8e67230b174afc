"""Made-up healthy texts that repeat themselves, which labelled corpora hold too few of."""

import base64
import itertools
from datetime import date, timedelta

from material import Material


def quoted(m: Material, body: str, bare: float = 0.3) -> str:
    fence = "" if m.random.random() < bare else "```"
    return f"{m.phrase(2, 6)}:\n\n{fence}\n{body.rstrip()}\n{fence}\n\n"


def rows(m: Material) -> str:
    """Rows that advance, as in a fixture or a generated table."""
    a, b, c, w = m.name(), m.name(), m.name(), m.word()
    form = m.pick(
        f"INSERT INTO {a} (id, {b}, {c}) VALUES (#, '{w}#', '@');",
        f"CREATE TABLE {a}_# LIKE {b};",
        f"ALTER TABLE {a}_# ADD COLUMN {b} INT NOT NULL DEFAULT 0;",
        f'  {{"id": #, "{a}": "{w} #", "{b}": true}},',
        f'  {{\n    "id": #,\n    "{a}": "{w}",\n    "{b}": @\n  }},',
        f"void {a}#_{b}(void) {{ {c}(#); }}",
        f"    .word {a}#",
        f"  [#] = {m.pick('#', '0', '@', a)},",
        f"| # | {w} | @ | {m.word()} |",
        f"#,{w}#,{a}#@example.com,@",
        f"- {a}/{b}/{c}_#.png",
        f"mv {a}/#.txt {b}/#.txt",
        f"{a}_#={w}",
        m.pick("10.0.0.#", "#", "%", "%,@,0,0", f"%,{w}", f"% 12:00:# INFO {a} {m.phrase(2, 5)} {b}=@"),
    )
    number, first, spread = m.pick("{}", "{}", "{:03}", "0x{:02X}"), m.size(1, 3000) - 1, m.size(1, 2000)
    lines = (
        form.replace("#", number.format(first + at))
        .replace("@", str(m.random.randrange(spread)))
        .replace("%", str(date(2024, 1, 1) + timedelta(at)))
        for at in range(m.size(30, 400))
    )
    return quoted(m, "\n".join(lines)[:14_000], 0.4)


def log(m: Material) -> str:
    forms = ["    at {} (src/{}.js:{}:7)", '  File "{}.py", in {}, line {}', "WARN {} failed: {} ({})", "[{}] {}... {}"]
    if m.random.random() < 0.3:
        unit = m.pick(m.sentence(), m.phrase(3, 6) + "...") + "\n"
        return quoted(m, unit * min(m.size(5, 60), 2200 // len(unit)), 0)
    unit = "".join(m.pick(*forms).format(m.name(), m.name(), m.size(1, 500)) + "\n" for _ in range(m.size(1, 4)))
    bare = m.random.random() < 0.2
    return quoted(m, unit * (m.size(400, 1200 if bare else 3000) // len(unit)), bare)


def quoted_loop(m: Material) -> str:
    if m.random.random() < 0.5:
        fillers = [m.filler() + m.stop for _ in range(m.size(1, 5))]
        return quoted(m, "\n".join(m.drawn(fillers, m.size(8, 40))), 0)
    unit = f"> {m.sentence()}\n"
    return quoted(m, unit * min(m.size(3, 14), 700 // len(unit)), 1)


def grid(m: Material) -> str:
    cells, gap = (
        m.pick("0 1", "0 1 2 -1", "00 ff 3a 7c", ". #", "0.0 1.0", "□ ■", "_ X O").split(),
        m.pick(" ", ", ", ""),
    )
    width, rare, form = m.size(8, 60), m.random.random() ** 3 / 2, m.pick("{1}", "{1}", "  [{1}],", "{0:07x}0: {1}")
    lines = [
        form.format(
            y, gap.join(m.pick(*cells) if x == y or m.random.random() < rare else cells[0] for x in range(width))
        )
        for y in range(m.size(8, 60))
    ]
    if m.random.random() < 0.25:
        lines[2:] = [form.format(y, gap.join(cells[:1] * width)) for y in range(2, len(lines))]
        return quoted(m, "\n".join(lines)[:3000], 0)
    return quoted(m, "\n".join(lines)[:6000], 0.15)


def table(m: Material) -> str:
    values = m.pick("yes no", "✅ ❌", "是 否", "✓ -", "required optional", "0 1", "true false").split()
    columns, pad = m.size(1, 8), m.random.choice([0, 0, m.size(8, 90)])
    lines = [["-" * max(3, pad)] * (columns + 1)]
    lines += [[m.pick(m.word(), m.name()), *m.drawn(values, columns)] for _ in range(m.size(10, 70))]
    return "".join("| " + " | ".join(cell.ljust(pad) for cell in line) + " |\n" for line in lines)[:8000] + "\n"


def drawing(m: Material) -> str:
    (mark, side), width = m.pick("─│", "═║", "-|", "= ", "**", "##", "━┃", "_ "), m.size(40, 200)
    boxes = (
        (mark * width + "\n") * m.size(1, 2) + (side + m.phrase(0, 3).ljust(width - 2) + side + "\n") * m.size(1, 2)
        for _ in range(m.size(2, 14))
    )
    return quoted(m, "".join(boxes), 0.4)


def checklist(m: Material) -> str:
    """The same remarks on one new subject after another."""
    remarks = [m.pick(m.filler() + m.stop, m.phrase(2, 4) + m.stop, m.sentence()) for _ in range(m.size(1, 6))]
    lead, between = m.pick("", "- ", "## ", m.word() + m.space), m.separator()
    subjects = m.random.sample(m.words, m.size(10, 80))
    tail = m.pick(": ", m.comma, ".rs: ", "\n")
    return "".join(f"{lead}{subject}{tail}{between.join(remarks)}\n" for subject in subjects)[:7000]


def simulation(m: Material) -> str:
    """A procedure carried out step by step, on few states and small numbers."""
    states, spread = [m.pick(m.word(), m.pick(*"ABCD")) for _ in range(m.size(2, 10))], m.size(2, 300)
    slots = m.random.sample("##@@@", m.random.randint(2, 4))
    form = m.comma.join(f"{m.phrase(0, 2)} {slot}" for slot in slots) + m.stop + "\n"
    start = m.pick("", "{}. ", m.word() + " {}: ")

    def filled(mark: str) -> str:
        return {"#": str(m.random.randrange(spread)), "@": m.pick(*states)}.get(mark, mark)

    return "".join(start.format(at + 1) + "".join(map(filled, form)) for at in range(m.size(15, 70)))[:4000]


def procedure(m: Material) -> str:
    """Numbered moves, of which there are only a few."""
    before, after = m.phrase(1, 4), m.phrase(2, 7)
    moves = [f"{before} {m.word()} {after}{m.pick(m.stop, ': ' + m.word())}" for _ in range(m.size(4, 24))]
    gap = m.pick("\n", "\n\n")
    return "".join(f"{at + 1}. {m.pick(*moves)}{gap}" for at in range(12 if m.chinese else m.size(40, 200)))


def search(m: Material) -> str:
    """The same test of one candidate after another."""
    before, after, candidate, steps = m.phrase(1, 5), m.comma + m.phrase(1, 8), m.size(1, 900), []
    form = m.pick("{0} {1}{2}", "{0} {1}{2} {3}", "{1}: {0}{2}") + m.stop + m.separator()
    for _ in range(m.size(30, 150)):
        last, candidate = candidate, candidate + 2 * m.size(1, 7)
        steps.append(form.format(before, last, after, candidate))
    return "".join(steps)


def relations(m: Material) -> str:
    """Facts about a cast of names, listed, and then traced in chains that are often gone over again."""
    names, relation = (
        [w.title() for w in m.random.sample(m.words, m.size(20, 70))],
        [m.phrase(1, 3) for _ in range(m.size(1, 3))],
    )
    form = m.pick("{} {} {}", '"{} {} {}"', "{} {} {} " + m.word(), m.word() + " {} {} {}") + m.stop + m.separator()
    facts = [form.format(m.pick(*names), m.pick(*relation), m.pick(*names)) for _ in range(m.size(20, 150))]
    parts = ["".join(facts)]
    for _ in range(m.size(3, 10)):
        chain = names[m.random.randrange(len(names) // 2) :][: m.size(4, 40)]
        remark = m.phrase(1, 3) + m.stop
        again = m.pick(
            m.pick(" → ", " → ... → ", ", ").join(chain),
            "".join(form.format(a, relation[0], b) for a, b in itertools.pairwise(chain)),
            "".join(f"{name}? {remark}\n" for name in chain),
            "".join(facts[m.random.randrange(len(facts)) :][: m.size(3, 30)]),
        )
        parts += [again, m.pick(m.sentence(), m.phrase(2, 8) + m.stop)]
    return "\n\n".join(parts)[:14_000]


def rewriting(m: Material) -> str:
    """A few rules applied again and again to a state that changes a little each time."""
    frame = m.phrase(1, 4) + " {} " + m.pick(m.phrase(1, 3), m.sentence()[:-1].replace("{", "").replace("}", ""))
    rules = [m.pick(frame.format(m.word()), frame.format(at), m.sentence()[:-1]) for at in range(m.size(2, 7))]
    letters, gap = m.pick("abc", "UDLR", "01", "AEIOSTRN"), m.pick(": ", ":\n   ", ".\n    - ")
    state, steps = m.random.choices(letters, k=m.size(2, 90)), []
    for at in range(m.size(50, 200)):
        place = m.random.choice([0, len(state) - 1, m.random.randrange(len(state))])
        state[place : place + m.size(1, 2)] = m.random.choices(letters, k=m.size(1, 2))
        steps.append(f'{at + 1}. {m.pick(*rules)}{gap}"{"".join(state)}"\n')
    return "".join(steps)[:12_000]


def refrain(m: Material) -> str:
    chorus = [m.phrase(2, 6) + "\n" for _ in range(m.size(1, 5))]
    chorus = "".join(m.drawn(chorus, len(chorus) + m.random.randrange(4))) + "\n"
    response = m.pick("", "", m.phrase(2, 4) + "\n")
    verses = ("".join(m.phrase(3, 7) + "\n" + response for _ in range(m.size(2, 5))) for _ in range(m.size(3, 10)))
    return "".join(verse + "\n" + chorus for verse in verses) + m.pick("", chorus)


def redraft(m: Material) -> str:
    draft = m.pieces[-m.size(4, 40) :]
    drafts = []
    for _ in range(m.random.randint(2, 4)):
        drafts.append("".join(draft).replace("```", "") + "\n\n" + m.phrase(2, 12) + m.stop + "\n\n")
        if m.random.random() < 0.7:
            draft[m.random.randrange(len(draft))] = m.phrase(2, 6) + "\n"
    return "".join(drafts)


def asides(m: Material) -> str:
    """Fillers between sentences that say something."""
    fillers, separator = [m.filler() + m.stop for _ in range(m.size(1, 4))], m.separator()
    return "".join(separator.join([said, *m.drawn(fillers, m.size(1, 3)), ""]) for said in m.sentences)


def hesitation(m: Material) -> str:
    """A chant that gives out by itself."""
    fillers, separator = [m.filler() + m.stop for _ in range(m.size(1, 6))], m.separator()
    return separator.join([*m.drawn(fillers, m.random.randint(10, 21)), ""])


def values(m: Material) -> str:
    pool = m.pick(
        "true false", "up down left right", "A B C D", "正 反", "正确 错误", "positive negative neutral"
    ).split()
    form = m.pick("{1}, ", "{1}、", "{1}\n", "{0}. {1}\n", "{0}. {1}" + m.stop + "\n", '"{1}", ')
    count = m.size(20, 150 if "\n" in form else 500)
    return quoted(m, "".join(form.format(at + 1, m.pick(*pool)) for at in range(count)), 0.7)


def orderings(m: Material) -> str:
    names, gap = m.random.sample(m.pick(m.words, list("ABCDE12345")), m.random.randint(4, 5)), m.pick(", ", " ", " → ")
    return quoted(m, "\n".join(gap.join(order) for order in itertools.permutations(names)), 0.7)


def encoded(m: Material) -> str:
    parts = (m.random.randbytes(m.size(20, 600)) + m.random.randbytes(1) * m.size(1, 900) for _ in range(3))
    return quoted(m, m.random.choice([base64.b64encode, base64.encodebytes])(b"".join(parts)).decode(), 0.2)


KINDS = (
    [rows] * 5 + [checklist, simulation, relations, grid, log] * 3 + [table, drawing, refrain, redraft, quoted_loop] * 2
)
KINDS += [
    asides,
    procedure,
    procedure,
    search,
    search,
    hesitation,
    rewriting,
    rewriting,
    rewriting,
    values,
    values,
    values,
    orderings,
    encoded,
]
