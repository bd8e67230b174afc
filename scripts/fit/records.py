"""Labelled texts: from JSON Lines, and from real files as a model would write them."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

# About the most that a model writes in one call, and in one fenced block of a reply.
LONGEST_FILE = 100_000
LONGEST_BLOCK = 10_000


@dataclass
class Record:
    """Offsets are in code points, and in arguments they are those of the unescaped text."""

    text: str
    channel: str
    label: str
    source: str
    """Cross-validation leaves out all the records of a source together."""
    origin: str = "labelled"
    onset: int = 0
    grace: int = 0
    """Characters after the onset in which the loop cannot yet be told from healthy text."""
    fields: dict = field(default_factory=dict)
    """The line that it was read from."""
    collection: str = ""
    """The name under which its verdict is reported."""


def labelled(path: Path, collection: str) -> Iterator[Record]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        for fields in (json.loads(line) for line in lines if line.strip()):
            # A whole reply of calls is not the detector's to judge.
            if fields.get("tool") != "*":
                text, channel, label = fields["text"], fields.get("channel", "reasoning"), fields["label"]
                # To write something out once more is not yet a loop.
                grace = fields.get("grace") or (fields.get("period") or 0) + (
                    60 if fields.get("shape") == "chant" else 150
                )
                source = fields.get("repo") or path.parent.name
                yield Record(
                    text, channel, label, source, "labelled", fields.get("onset") or 0, grace, fields, collection
                )


def call(**arguments: str) -> str:
    return json.dumps(arguments, ensure_ascii=False)


def files(listing: Path, random: Random) -> Iterator[Record]:
    """Each file that `listing` names, one a line: written by a call, and some shown in a reply or edited."""
    for path in map(Path, listing.read_text(encoding="utf-8").splitlines()):
        text = path.read_text(encoding="utf-8")[:LONGEST_FILE]
        # Files in one folder are often alike, so they are left out together.
        source = f"folder {zlib.crc32(bytes(path.parent))}"
        forms = [("written", "arguments", call(file_path=path.name, content=text))]
        if random.random() < 0.3:
            forms.append(("shown", "text", f"`{path.name}`:\n\n```\n{text[:LONGEST_BLOCK]}\n```"))
        if random.random() < 0.1:
            old = text[random.randrange(len(text)) :][: random.randint(300, 6000)]
            new = old[: len(old) // 2] + "changed" + old[len(old) // 2 :]
            forms.append(("edited", "arguments", call(file_path=path.name, old_string=old, new_string=new)))
        for form, channel, content in forms:
            fields = {"id": str(path), "repo": f"files {form}", "text": ""}
            yield Record(content, channel, "healthy", source, "file", fields=fields, collection=f"files-{form}")
