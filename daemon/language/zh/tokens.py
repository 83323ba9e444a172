"""Chinese words: segmentation, the closed classes, and the terms that are indexed."""

import re
import unicodedata
from functools import lru_cache

import rjieba

HAN = "\u3400-\u9fff"
SPACE_WITHIN = re.compile(rf"(?<=[{HAN}])\s+|\s+(?=[{HAN}])")  # a recogniser puts one between words
# Regional and older words for the same thing, as the standard language has them.
STANDARD = {
    "啥子": "什么", "啥": "什么", "么子": "什么", "咋个": "怎么", "咋": "怎么", "哪儿": "哪里", "哪块": "哪里",
    "俺": "我", "咱": "我", "您": "你", "礼拜": "周", "星期": "周", "周天": "周日", "礼拜天": "周日", "星期天": "周日",
    "今儿": "今天", "明儿": "明天", "昨儿": "昨天", "前儿": "前天", "后儿": "后天", "甭": "别", "晓得": "知道",
    "大夫": "医生", "搁": "放", "几多": "多少", "爸爸": "爸", "妈妈": "妈", "父亲": "爸", "母亲": "妈",
}  # fmt: skip
REGIONAL = re.compile("|".join(sorted(STANDARD, key=len, reverse=True)))
# A word that has only these characters carries no topic.
EMPTY = frozenset(
    "我你他她它们的地得了着过是在有和跟与把被给让对从就都也还又再才很太最这那哪个些么什怎样谁几啊呀吧呢吗嘛哦噢嗯呃哎唉啦喃咧嘞哈儿不没别要能会该来去里上下一多少"
)
STOP_WORDS = frozenset(
    "现在 时候 地方 东西 事情 事儿 事 一下 以后 之前 知道 记得 告诉 说 讲 说过 已经 然后 而且 但是 可是 因为 所以 "
    "如果 就是 可以 应该 需要"
    " 到底 究竟 为什么 怎么办 哪天 哪种 哪家 哪位 几号 几点 多久 多大 多长 上回 上次 刚才 那条 这条 玩意儿 请问 帮 "
    "千万 其实 反正 比较"
    " 特别 一定 一直 自己 想不起 想不起来 找不着 找不到 忘 忘记 一下子 今天 昨天 前天 明天 后天".split()
)
LIGHT = frozenset("放 用 做 弄 搞 整 拿 带 找 叫 想 看 到 开 买 家 人 好 号 种 点 钱 时 后 前 新 算 办 多少钱".split())
SUFFIX = re.compile(r"(?<=.)[在了着的儿]$|(?<=..)[里上]$")
NUMERALS = "零〇一二两三四五六七八九十百千万半"
# A title, a quotation or a password is said back as it stands.
VERBATIM = r"《[^》]*》|“[^”]*”|\"[^\"]*\"|(?:密码|口令|用户名|网名|名字)[是叫:][^,;。，]+"
NEGATION = re.compile(r"不|没|别(?![的人处])")


def plain(text: str) -> str:
    return SPACE_WITHIN.sub("", unicodedata.normalize("NFKC", text)).strip()


@lru_cache(maxsize=4096)
def standard(text: str) -> str:
    """For the patterns: the standard words, in lower case, with no spaces or punctuation."""
    return REGIONAL.sub(lambda word: STANDARD[word[0]], re.sub(r"[^\w:]|_", "", plain(text).casefold()))


def cut(text: str) -> list[str]:
    """By the dictionary alone, since a guess at an unknown word would differ from one sentence to the next."""
    pieces: list[str] = rjieba.cut(text, False)
    return pieces


def words(text: str) -> list[str]:
    return [word for word in cut(plain(text).casefold()) if word[0].isalnum()]


def content_words(text: str) -> list[str]:
    return list(_content_words(text))


@lru_cache(maxsize=4096)
def _content_words(text: str) -> tuple[str, ...]:
    said = words(REGIONAL.sub(lambda word: STANDARD[word[0]], plain(text)))
    return tuple(SUFFIX.sub("", word) for word in said if word not in STOP_WORDS and not EMPTY.issuperset(word))


def terms(text: str) -> list[str]:
    """What the keyword index holds: each word, and the shorter words within a long one."""
    return [part for word in _content_words(text) for part in _parts(word)]


@lru_cache(maxsize=20_000)
def _parts(word: str) -> list[str]:
    within = [part for part in rjieba.cut_for_search(word, False) if len(part) > 1 and not EMPTY.issuperset(part)]
    return list(dict.fromkeys([*within, word]))


def is_light(term: str) -> bool:
    return term in LIGHT


def is_number(word: str) -> bool:
    return word[:1].isdigit() or (word[:1] in NUMERALS and len(word.strip(NUMERALS)) <= 1)


def claims(text: str) -> set[str]:
    """Characters, since a part of a sentence may be cut into other words than the whole."""
    return {character for character in plain(text).casefold() if character.isalnum()} - set("我你俺咱们")


def is_negative(text: str) -> bool:
    return bool(NEGATION.search(standard(text)))
