"""Fits the detector's model to labelled texts, and writes `src/guard/model.json`. See `docs/detection.md`."""

import argparse
import json
import subprocess
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import lightgbm
import numpy as np

import lookalikes
import loops
import records
import signals
from material import Material
from records import Record

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = [
    ROOT / "__test__/fixtures/cases.jsonl",
    ROOT / "__test__/fixtures/streams.jsonl",
    ROOT / "scripts/fit/examples.jsonl",
]
SEED = 1
FOLDS = 5
# As in `src/guard/model.rs`.
DEPTH = 5
TREES = 120
PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.2,
    "max_depth": DEPTH,
    "num_leaves": 2**DEPTH,
    "min_data_in_leaf": 50,
    "lambda_l2": 20,
    "max_delta_step": 3,
    "max_bin": 63,
    "feature_fraction": 0.4,
    "seed": SEED,
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
# In log-odds: what a stride must score to add any evidence, and the evidence that cuts. The three pairs are for an
# exact cycle, for other plain repetition, and for any text: see `src/guard/model.rs`.
BARS = {
    "reasoning": [(0.5, 11), (1, 10), (0.5, 150)],
    "text": [(0.5, 11), (1.5, 10), (0, 280)],
    "arguments": [(1, 40), (1.5, 120), (0.5, 400)],
}
MADE_UP = 4000
# Rows that are drawn from one text at the most, and what a text weighs by its origin and label.
ROWS = {"labelled": {"loop": 48, "healthy": 200}, "made up": {"loop": 20, "healthy": 24}, "file": {"healthy": 8}}
WEIGHTS = {"labelled": {"loop": 4, "healthy": 4}, "made up": {"loop": 1, "healthy": 2}, "file": {"healthy": 1}}


def made_up(real: list[Record], random: Random) -> Iterator[Record]:
    """Loops and look-alikes, each of the same source as the healthy text that it is made of."""
    healthy = [record for record in real if record.label == "healthy" and record.channel != "arguments"]
    materials = [(record.source, Material(record.text, random)) for record in healthy]
    languages = [[(source, m) for source, m in materials if m.is_rich() and m.chinese == zh] for zh in (False, True)]
    for _ in range(MADE_UP):
        source, m = random.choice(random.choice([language for language in languages if language]))
        channel = m.pick(*["reasoning"] * 3, *["text"] * 2, "arguments")
        kind = random.choice(loops.KINDS)
        before, body, grace = kind(m)
        if channel == "arguments":
            comment = m.pick("", "# ", "// ")
            body, grace = body.replace("\n", "\n" + comment), 2 * grace + 500
        # In a file, such counting is data.
        if not (channel == "arguments" and kind is loops.counter):
            text = before + body[: 3 * grace + 3000]
            yield Record(text, channel, "loop", source, "made up", len(before), grace, {"shape": kind.__name__})
        kind = random.choice(lookalikes.KINDS)
        text = "".join(m.lead()) + "\n\n" + kind(m) + m.sentence()
        yield Record(text, m.pick("reasoning", "text"), "healthy", source, "made up", fields={"shape": kind.__name__})


def detector(arguments: list[str], texts: list[Record]) -> bytes:
    lines = (json.dumps({"text": r.text, "channel": r.channel, "prompt": r.fields.get("prompt")}) for r in texts)
    command = ["cargo", "run", "--quiet", "--release", "--example", "fit", "--", *arguments]
    return subprocess.run(command, input="\n".join(lines).encode(), stdout=subprocess.PIPE, cwd=ROOT, check=True).stdout


def teaches(record: Record) -> bool:
    """The model sees neither the user's request nor calls written as text, and its own rule finds a runaway path."""
    apart = record.fields.get("shape") in {"requested", "wanted", "pseudo-call", "invented-result", "runaway-path"}
    return record.label in {"loop", "healthy"} and not apart


def examples(texts: list[Record]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows to learn from, the text that each is of, and its weight."""
    generator = np.random.default_rng(SEED)
    table = np.frombuffer(detector(["signals"], texts), "<i4").reshape(-1, 2 + len(signals.NAMES))
    bounds = np.searchsorted(table[:, 0], np.arange(len(texts) + 1))
    streak = 2 + signals.NAMES.index("length.triples")
    chosen, weights = [], []
    for number, record in enumerate(texts):
        rows = np.arange(bounds[number], bounds[number + 1])
        if record.label == "loop":
            # The sooner a loop is cut the better, so its first rows matter most.
            past = table[rows, 1] - record.onset - record.grace
            rows, interest = rows[past >= 0], 1 / (past[past >= 0] + 300.0)
        else:
            # A healthy text is at risk where it has been repeating itself longest.
            interest = 2 ** (np.minimum(table[rows, streak], 96) / 16)
        if len(rows) and teaches(record):
            count = min(len(rows), ROWS[record.origin][record.label])
            chosen.append(generator.choice(rows, count, replace=False, p=interest / interest.sum()))
            weights.append(np.full(count, WEIGHTS[record.origin][record.label]))
    table = table[np.concatenate(chosen)]
    return table[:, 2:], table[:, 0], np.concatenate(weights)


def fitted(rows: np.ndarray, is_loop: np.ndarray, weights: np.ndarray) -> dict:
    used = [at for at, name in enumerate(signals.NAMES) if signals.is_used(name)]
    directions = [signals.direction(signals.NAMES[at]) for at in used]
    data = lightgbm.Dataset(rows[:, used], is_loop, weight=weights)
    booster = lightgbm.train({**PARAMETERS, "monotone_constraints": directions}, data, TREES)
    trees = []
    for tree in booster.dump_model()["tree_info"]:
        level, splits = [tree["tree_structure"]], []
        for _ in range(DEPTH):
            # A leaf above the last level becomes a split with that leaf on both sides.
            splits += level
            level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
        trees.append(
            {
                "signals": [used[node.get("split_feature", 0)] for node in splits],
                "thresholds": [int(node.get("threshold", 0) // 1) for node in splits],
                "leaves": [round(100 * node["leaf_value"]) for node in level],
            }
        )
    bars = [[{"doubt": round(100 * doubt), "evidence": 100 * bar} for doubt, bar in pair] for pair in BARS.values()]
    return {"bars": bars, "trees": trees}


def write(model: dict, path: Path) -> None:
    path.write_text(json.dumps(model, separators=(",", ":")).replace('{"signals', '\n{"signals') + "\n", newline="\n")


def folds(texts: list[Record]) -> np.ndarray:
    """Each text's fold. The sources with the most loops are dealt out first, so that every fold has some."""
    counts = Counter(record.source for record in texts if record.origin == "labelled" and record.label == "loop")
    dealt = {source: at % FOLDS for at, (source, _) in enumerate(counts.most_common())}
    return np.array([dealt.get(record.source, zlib.crc32(record.source.encode()) % FOLDS) for record in texts])


def held_out(
    texts: list[Record], rows: np.ndarray, text_of: np.ndarray, weights: np.ndarray
) -> Iterator[tuple[Record, dict | None]]:
    """Each real text, with its cut by a model that saw nothing of its source."""
    fold_of, is_loop = folds(texts), np.array([record.label == "loop" for record in texts])
    with tempfile.TemporaryDirectory() as directory:
        for fold in range(FOLDS):
            known, path = fold_of[text_of] != fold, Path(directory, "model.json")
            write(fitted(rows[known], is_loop[text_of[known]], weights[known]), path)
            unseen = [r for r, at in zip(texts, fold_of, strict=True) if at == fold and r.origin != "made up"]
            yield from zip(unseen, map(json.loads, detector(["judge", str(path)], unseen).splitlines()), strict=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="JSON Lines of {text, label, channel, onset?, repo?}")
    parser.add_argument("--files", type=Path, required=True, help="a list of real UTF-8 files, one path a line")
    parser.add_argument("--cross-validate", type=Path, metavar="FOLDER", help="write held-out verdicts, and no model")
    options = parser.parse_args()

    random = Random(SEED)
    real = [record for path in options.corpus for record in records.labelled(path, "corpus")]
    real += [record for path in EXAMPLES for record in records.labelled(path, path.stem)]
    texts = [*real, *made_up(real, random), *records.files(options.files, random)]
    rows, text_of, weights = examples(texts)
    if not options.cross_validate:
        is_loop = np.array([record.label == "loop" for record in texts])[text_of]
        write(fitted(rows, is_loop, weights), ROOT / "src/guard/model.json")
        return

    lines = defaultdict(list)
    for record, cut in held_out(texts, rows, text_of, weights):
        fields = {**record.fields, "label": record.label, "channel": record.channel, "cut": cut}
        lines[record.collection].append(json.dumps(fields) + "\n")
    options.cross_validate.mkdir(parents=True, exist_ok=True)
    for collection, verdicts in lines.items():
        (options.cross_validate / f"{collection}.jsonl").write_text("".join(verdicts), encoding="utf-8")


if __name__ == "__main__":
    main()
