"""The names of the signals in `src/guard/signals.rs`, and which way each may move the score."""

MEMORIES = ["words", "triples", "passages", "exact", "phrases"]
KINDS = ["letter", "ideograph", "digit", "numeral", "space", "symbol", "operator", "pause", "stop", "newline"]
RATES = [
    *(f"{rate}.{memory}" for rate in ["new", "times", "distance"] for memory in MEMORIES),
    *(
        f"count.{kind}"
        for kind in [*KINDS, "token", "phrase", "capital", "sentence", "ordinal", "counted", "unforeseen"]
    ),
]
NAMES = [
    *["channel", "fenced", "line", "period", "cycle", "rounds"],
    *(f"{measure}.{memory}" for measure in ["streak", "length", "rounds"] for memory in MEMORIES),
    *(f"{rate}.{horizon}" for horizon in ["short", "medium", "long"] for rate in RATES),
]


def direction(name: str) -> int:
    """A longer repetition never lowers the score, which `sensitivity` relies on, and a fence never raises it."""
    if name == "rounds" or name.startswith(("cycle", "streak", "length")):
        return 1
    return -1 if name in {"channel", "fenced"} else 0


def is_used(name: str) -> bool:
    """What the text was made of long ago tells sources apart, and not loops."""
    return not (name.endswith(".long") and name.startswith(("count", "distance")))
