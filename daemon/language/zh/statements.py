"""A statement's clauses, and the words that tie it to other statements."""

import re
from itertools import accumulate, pairwise

from daemon.language.zh.retelling import DAY, NUMBER, tidy
from daemon.language.zh.tokens import content_words, cut, is_light, is_number, standard, terms

LEANING = ("他", "她", "它", "那他", "那她", "那它", "还有", "另外", "再")
BARE_ITEM = 10  # characters
CHANGE_WORDS = re.compile(r"改.?|换成|换到|[挪搬调涨降减].?|往后|今后")
A_TIME = re.compile(r"[每上下这]?个?周.?|[上下中]午|[早晚]上|.{0,2}月|[今明去每][年天]")
ENDS_A_CLAUSE = re.compile(rf"(?:[里上下边面头中内旁后的了]|{NUMBER}\w{{0,2}})$")
CANNOT_OPEN = frozenset("的了着过地得里上下边面头在是")
CANNOT_END = frozenset("在是叫和跟给把要得那这个我")
MIN_HALF, SUBJECT_REACH = 4, 4  # characters, and words
MAX_TOPIC_WORDS = 2


def leans(text: str) -> bool:
    return standard(tidy(text)).startswith(LEANING)


def is_afterthought(text: str) -> bool:
    said = standard(text).lstrip("哦啊").removeprefix("对了")
    return said.startswith(("还有", "还要", "再加", "另外")) and len(said) <= BARE_ITEM


def without(item: str, text: str) -> str:
    joint, item = "(?:还有|以及|和|跟|、)", re.escape(item)
    return re.sub(f"{joint}{item}|{item}{joint}?", "", text, count=1)


def bridging_terms(text: str) -> set[str]:
    return {term for word in content_words(text) if names_something(word) for term in terms(word) if not is_light(term)}


def names_something(word: str) -> bool:
    return not (is_light(word) or is_number(word) or A_TIME.fullmatch(word) or CHANGE_WORDS.fullmatch(word))


def topic(text: str) -> str:
    run: list[str] = []
    for word in cut(tidy(text)):
        if bridging_terms(word) or (word == "的" and run):
            run.append(word)
        elif run:
            break
    return "".join(run[: MAX_TOPIC_WORDS + run.count("的")]).rstrip("的")


def modifiers(text: str) -> dict[str, str]:
    said = [content_words(word) for word in cut(standard(text)) if word != "的"]
    return {
        head[0]: before[0]
        for before, head in pairwise(said)
        if before and head and all(map(names_something, before + head))
    }


def clauses(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(r"[^，,。；;！？]+[，,。；;！？]*", text)]


def upshot(text: str) -> str:
    """Without the value that it takes back: 以后不是周三了改周日."""
    return re.sub(
        rf"不是(?:{DAY}|{NUMBER})\w{{0,3}}?了|(?:从|由)(?:{DAY}|{NUMBER})\w{{0,3}}?(?=[改换涨降减加调])", "", text
    )


def halves(text: str) -> list[tuple[str, str]]:
    """A second fact shows by going over a word of the first again, a little after its own start."""
    said = cut(text)
    starts = [0, *accumulate(map(len, said))]
    again = [i for i, word in enumerate(said) if any(_echoes(word, earlier) for earlier in said[: max(0, i - 1)])]
    # The word that tells the two apart stands before the one that they share, and must go with it.
    places = {i - back for i in again for back in range(min(i, SUBJECT_REACH))}
    places -= {i for i in again if said[i] in said[:i] and not is_number(said[i])}
    places |= {i + 1 for i, word in enumerate(said[:-1]) if word in "，,；;"}
    return [
        (text[: starts[i]].rstrip("，,；;"), without_joiner(text[starts[i] :]))
        for i in sorted(places)
        if MIN_HALF <= starts[i] <= len(text) - MIN_HALF
        and said[i] not in CANNOT_OPEN
        and said[i - 1][-1] not in CANNOT_END
        and not (is_number(said[i]) and said[i - 1] not in "，,；;")  # a value belongs to what came before it
    ]


def _echoes(word: str, earlier: str) -> bool:
    return word not in "了我不，," and (
        word == earlier or word[-1] == earlier[-1] != "了" or (is_number(word) and is_number(earlier))
    )


def is_whole(text: str) -> bool:
    return bool(ENDS_A_CLAUSE.search(text.rstrip("。")))


def sentences(paragraph: str) -> list[str]:
    return [
        each.strip() for each in re.findall(r"[^。！？!?]+[。！？!?]*[”’」）]*|[。！？!?]+", paragraph) if each.strip()
    ]


def without_joiner(clause: str) -> str:
    return re.sub(r"^[，,；;]?(?:还有|另外|然后|而且|但是)?", "", clause).rstrip("，,；;")
