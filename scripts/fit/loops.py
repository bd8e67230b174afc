"""Made-up loops. Each kind gives what comes before the onset, the loop, and its grace."""

import re

from material import Material

Made = tuple[str, str, int]


def chant(m: Material) -> Made:
    marks = [m.pick(*[m.stop] * 8, "！" if m.chinese else "!", ":", "：" if m.chinese else ":", m.comma, "…", "", "")]
    forms = [m.pick(*["{}" + marks[0]] * 9, "（{}）", "**{}**", "({}.)") for _ in range(m.size(1, 20))]
    separators = [m.separator() for _ in range(1 if m.random.random() < 0.8 else 3)]
    strays = m.random.choice([0, 0, 0, 0.02, 0.06])
    lines = m.drawn([form.format(m.filler()) for form in forms], 900)
    body = "".join((m.sentence() if m.random.random() < strays else line) + m.pick(*separators) for line in lines)
    # Bare words may be a list of values.
    return "".join(m.lead()), body, sum(map(len, lines[:40])) * (1 if marks[0].strip(",， ") else 3)


def cycle(m: Material) -> Made:
    lead = [piece for piece in m.lead() if piece] or [m.sentence() + m.separator()]
    unit = "".join(lead[-m.size(1, 40) :])
    spelt = sum(map(str.isalpha, unit)) > 0.6 * len(unit)
    return "".join(lead), unit * (6 + 5000 // len(unit)), len(unit) + ((100 if m.chinese else 250) if spelt else 500)


def line(m: Material) -> str:
    """What an agent says before it acts."""
    code = m.pick(f"{m.name()}()", f"`{m.name()}`", f"src/{m.name()}.ts:{m.size(1, 900)}", f'"{m.name()}"')
    place = m.pick("", f"{m.name()}.py", f"lib/{m.name()}.go:{m.size(1, 900)}")
    said = " ".join(filter(None, [m.filler(), m.phrase(1, 2), code, m.phrase(0, 1), place]))
    return m.pick(m.sentence(), said + m.pick(m.stop, m.stop, ":"), m.phrase(2, 6) + m.pick(m.stop, ":", ""))


def stuck(m: Material) -> Made:
    unit = line(m) + m.separator()
    return "".join(m.lead()) + unit, unit * 300, 3 * len(unit) + 60


def pool(m: Material) -> Made:
    separator = m.separator()
    lines = [line(m) + separator for _ in range(m.size(1, 24))]
    return "".join(m.lead()), "".join(m.drawn(lines, 400)), 100 + len("".join(lines)) * 2


def numbered(m: Material) -> Made:
    figures = m.pick("", "", "", ": ({}, {})", "\n   - A = {}\n   - B = {}")
    items = [
        m.pick(m.word(), line(m), line(m)) + figures.format(m.size(1, 9), m.size(1, 9)) for _ in range(m.size(1, 8))
    ]
    form, first = m.pick("{}. {}\n", "{}. {}\n", "{}、{}\n", "({}) {}\n", "{}. **{}**\n\n", "{}. {} "), m.size(1, 12)
    # A few long steps in changing order are often a procedure that does come to an end.
    steps = not m.chinese and len(items) > 1 and len("".join(items)) > 30 * len(items)
    order = items * 200 if steps else m.drawn(items, 700)
    body = "".join(form.format(first + at, item) for at, item in enumerate(order))
    return "".join(m.lead()), body, (2500 if steps else 100) + 3 * len("".join(items))


def counter(m: Material) -> Made:
    first, step = m.random.choice([1, 1, m.size(1, 10**7)]), m.random.choice([1, 1, 1, 1, 2, 5, 10])
    if m.random.random() < 0.3:
        separator = m.pick(", ", " ", "、", "，", ",")
        divisor = m.random.choice([1, 1, 1, 10, 100])
        return "".join(m.lead()), separator.join(f"{(first + step * at) / divisor:.10g}" for at in range(2000)), 1500
    before, after = m.phrase(1, 3), m.pick(m.comma, ": ", " ") + m.pick(m.sentence(), m.phrase(2, 6) + m.stop)
    after += m.pick("", (m.space + m.filler() + m.stop) * m.size(1, 2)) + m.separator()
    if m.random.random() < 0.3:
        before, after = m.sentence()[:-1], m.space + m.word() + "\n"
    start = m.pick("", "", "", "{}. ")
    body = "".join(f"{start.format(at + 1)}{before}{m.space}{first + step * at}{after}" for at in range(400))
    return "".join(m.lead()), body, 300 + (8 if m.chinese else 25) * len(before + after)


def reworded(m: Material) -> Made:
    """A few thoughts, each of whose parts has a few wordings."""
    longest = m.random.randint(3, 8)

    def wording() -> str:
        said = re.findall(r"\w" if m.chinese else r"[A-Za-z']+", m.sentence()) or [m.word()]
        return m.space.join(said[m.random.randrange(1 + len(said) // 2) :][: m.random.randint(2, longest)]).lower()

    def wordings() -> list[str]:
        end = m.pick(m.space, m.space, m.comma, m.stop + m.space)
        return [wording() + end for _ in range(m.random.randint(2, 7))]

    thoughts = [[wordings() for _ in range(m.random.randint(4, 10))] for _ in range(m.size(1, 4))]
    said = ("".join(m.pick(*part) for part in m.random.choice(thoughts)).strip(" ,.，。") for _ in range(250))
    end = m.stop + m.separator()
    return "".join(m.lead()), "".join(text.capitalize() + end for text in said), 1500 if m.chinese else 3000


def attempts(m: Material) -> Made:
    """A few formulas or lists of moves, tried again and again."""
    terms = [m.pick(str(m.size(1, 99)), m.pick(*"ABKRUxy"), m.word()) for _ in range(m.size(3, 8))]
    signs = m.pick([" + ", " - ", " * ", " = "], ["=", ","], [", "], [" "], [" -> "])
    lines = [
        "".join(m.pick(*terms) + m.pick(*signs) for _ in range(m.size(3, 12))) + "\n" for _ in range(m.size(1, 12))
    ]
    return "".join(m.lead()) + "\n", "".join(m.drawn(lines, 500)), 600 + 3 * len("".join(lines))


def flood(m: Material) -> Made:
    marks = m.pick(
        "!", "?!", "。…", "！？", ".", "啊", "哈", "a", " \n", "\n", " ", "\n\t ", "😀🎉✅🚀", "👍", "*", "~"
    )
    return "".join(m.lead()), "".join(m.drawn(list(marks), 5000)), 170 if marks.strip() else 300


def word(m: Material) -> Made:
    unit = m.pick(m.word(), m.name(), m.phrase(1, 3)) + m.pick(" ", " ", m.space, m.comma, "/")
    return "".join(m.lead()).rstrip() + " ", unit * 1500, 250


def block(m: Material) -> Made:
    """Lines of code or of a table."""
    forms = [
        "    {} = {}({});",
        "\tif ({}) {{ return {}.{}; }}",
        "| {} | {} | {} |",
        '  "{}": ["{}", "{}"],',
        "// {} {} {}",
    ]
    unit = "".join(m.pick(*forms).format(m.name(), m.name(), m.word()) + "\n" for _ in range(m.size(1, 8)))
    fence = m.pick("\n```\n", "\n```js\n", "\n")
    return "".join(m.lead()) + fence + unit, unit * (9000 // len(unit)), 3000 if "`" in fence else 1200


KINDS = [chant] * 8 + [pool] * 4 + [cycle, stuck, numbered, counter, reworded, flood] * 3 + [word, block, attempts]
