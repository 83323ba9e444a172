"""How statements add to what is being gathered, and take from it."""

import re

from daemon.language.zh.tokens import content_words, cut, standard, terms

ADDS = re.compile(
    r"还[有要得]|再[买带捎加给装放拿]|又[塞放加买装]|也[要得是放带]|另外|加上(?!去)|加[到进]|添|清单|单子"
)
REMOVES = re.compile(
    r"(?:不用|不要|不必|别|不)再?[带买拿寄装捎进补送].{0,4}了|(?:不用|不要)了|[用吃喝卖]完了|拿走了|取消|划掉|去掉|已经买"
)
JOINT = re.compile(r"还有|以及|和|跟|、")
OPENS_THE_ITEMS = re.compile(r"带上?|买|有|装|放|寄|捎上?|拿|加")
BARE_ITEM = 10  # characters


def removed_terms(text: str) -> set[str]:
    return set(terms(REMOVES.sub("，", standard(text))))


def without_item(text: str, stems: set[str]) -> str:
    opening = OPENS_THE_ITEMS.search(text)
    head, body = (text[: opening.end()], text[opening.end() :]) if opening else ("", text)
    if stems.isdisjoint(terms(body)):
        return text
    items = JOINT.split(body)
    # With no 和 between them, items can be told apart only as words.
    left = [item for item in items if stems.isdisjoint(terms(item))]
    left += [rest for item in items if item not in left and len(content_words(rest := _less(item, stems))) > 1]
    return head + "、".join(left) if content_words("".join(left)) else ""


def _less(item: str, stems: set[str]) -> str:
    return "".join(word for word in cut(item) if stems.isdisjoint(terms(word)))


def is_afterthought(text: str) -> bool:
    said = standard(text)
    return bool(re.match(r"[哦啊]?(?:对了)?(?:还有|还要|再加|另外)", said)) and len(said) <= BARE_ITEM
