"""Pieces of a real healthy text, out of which loops and their look-alikes are made up."""

import re
from random import Random

HAN = "\u4e00-\u9fff"
NAME_PARTS = "user order item config cache path read parse args handler index value node list db get set id"
FILLERS = {
    "en": "OK|Okay|Right|Go|Now|Done|Yes|Wait|Hmm|Good|Next|Fine|Proceeding|Running|Writing|Let me check|Let's go|"
    "Let me run it|Calling the tool|Do it now|Output|Enough|Alright|I'll do it|One moment|Here we go|Final answer",
    "zh": "好|好的|嗯|行|对|写|做|改|来|走|继续|开始|执行|输出|调用|现在|马上|等等|完成|直接写|我来改|就这么办|再看看|不想了|调用工具|开始吧",
}


class Material:
    def __init__(self, text: str, random: Random) -> None:
        self.random = random
        start = random.randrange(max(1, len(text) - 8000))
        self.pieces = re.findall(r".*?(?:[。！？\n]|[.!?:] |$)\s*", text[start : start + 8000], re.DOTALL)
        self.chinese = len(re.findall(f"[{HAN}]", "".join(self.pieces))) * 6 > sum(map(len, self.pieces))
        self.stop, self.comma, self.space = ("。", "，", "") if self.chinese else (".", ", ", " ")
        word = f"[{HAN}]{{2,3}}" if self.chinese else "[A-Za-z]{3,12}"
        self.words = sorted(set(re.findall(word, "".join(self.pieces))))
        spelt = f"[{HAN}，]" if self.chinese else "[A-Za-z ]"
        self.sentences = [
            piece
            for piece in dict.fromkeys(piece.strip() for piece in self.pieces)
            if 8 <= len(piece) <= 160 and len(re.findall(spelt, piece)) > 0.7 * len(piece)
        ]

    def is_rich(self) -> bool:
        return len(self.words) >= 80 and len(self.sentences) >= 15

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def size(self, least: int, most: int) -> int:
        """Spread evenly over the orders of magnitude."""
        return int(least * ((most + 1) / least) ** self.random.random())

    def lead(self) -> list[str]:
        """The healthy sentences that come first, sometimes none. They leave no fence open."""
        count = 0 if self.random.random() < 0.15 else self.size(1, 80)
        return [piece.replace("```", "") for piece in self.pieces[:count]]

    def word(self) -> str:
        return self.random.choice(self.words)

    def phrase(self, least: int, most: int) -> str:
        return self.space.join(self.word() for _ in range(self.random.randint(least, most)))

    def sentence(self) -> str:
        return self.random.choice(self.sentences).rstrip(".。:：") + self.stop

    def filler(self) -> str:
        language = "zh" if self.chinese != (self.random.random() < 0.1) else "en"
        return self.pick(*FILLERS[language].split("|")) if self.random.random() < 0.7 else self.phrase(1, 2)

    def name(self) -> str:
        """As in code."""
        return self.pick("_", "", "-", ".").join(self.random.sample(NAME_PARTS.split(), self.random.randint(1, 3)))

    def separator(self) -> str:
        return self.pick("\n", "\n", "\n\n", "\n\n", self.space, self.space, "\r\n")

    def drawn(self, pool: list[str], count: int) -> list[str]:
        """In turn, or at random with some much likelier than others."""
        if self.random.random() < 0.2:
            return [pool[at % len(pool)] for at in range(count)]
        skew = self.random.random() * 1.3
        return self.random.choices(pool, [(1 + at) ** -skew for at in range(len(pool))], k=count)
