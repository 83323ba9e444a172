"""What a question asks for. The patterns read `standard` words."""

import re
from datetime import datetime
from typing import Literal

from daemon.language.meaning import Question, Wanted
from daemon.language.zh.dates import NEAR, WEEKDAY, find_day, find_past_days
from daemon.language.zh.numbers import COUNT, value
from daemon.language.zh.retelling import NUMBER, tidy
from daemon.language.zh.tokens import NUMERALS, content_words, is_light, share_of, standard

WH = re.compile(
    r"什么|哪|谁|怎[么样]|如何|多[少大久长远重高宽深厚]|好[多久](?!了)|好大的?$|(?<![好十这前过没])几(?!乎)|么[事办时]"
)
WANTS = (
    (Wanted.CLOCK, r"几点"),
    (Wanted.DAY, r"哪一?天|几号[^码楼]{0,3}$|几月|周几|什么时候|哪年|日子"),
    (Wanted.NUMBER, r"多[少大久长远重高宽深厚]|好[多久]|几|密码|号码|什么价"),
    (Wanted.PLACE, r"[在放到去藏]哪|哪里|哪去|什么地方|[找寻]不[着到见]|不见了"),
    (Wanted.PERSON, r"谁|姓什么|叫什么"),
    (Wanted.YES_OR_NO, r"^(?!.*(?:什么|哪|怎么|记得|知道)).*(?:吗|了没有?|(\w)[不没]\1.*)$"),
)
HOLDS = {
    Wanted.DAY: re.compile(rf"{NEAR}|{WEEKDAY}|{NUMBER}[号日月]|[个每][月周]|[年月]底|周末|年|[早晚睡饭午]"),
    Wanted.CLOCK: re.compile(rf"{NUMBER}[点:]|[早晚睡饭午]"),
    Wanted.NUMBER: re.compile(rf"[\d{NUMERALS.replace('一', '')}]|一(?![下起直定样般点些])"),
    Wanted.PLACE: re.compile(r"[在到去里上下边面]|放|挂|藏|借"),
}
ABOUT_TELLING = re.compile(r"(?:[跟给和对]你\w{1,2}|告诉你|我都?记)[了过]?[点些个]?(?:什么|么事)")
LAST_FEW = re.compile(rf"最[近后]({COUNT}|几)[次回]")
HISTORY: tuple[tuple[Literal["last", "since", "count"], re.Pattern[str]], ...] = (
    ("count", re.compile(r"[了过]\w{0,3}(?:几|多少)[次回趟]|(?:几|多少)[次回趟]\w{0,3}了")),
    ("since", re.compile(r"(?:多久|多长时间|几天)没|上一?[回次].*(?:多久|多长时间|几天)了")),
    ("last", re.compile(rf"上一?[回次]|{LAST_FEW.pattern}")),
)
PLURAL = re.compile(r"哪些|哪几|[些点]什么|都[有得要]?\w{0,2}什么|清单|单子|[有带买拿]什么(?:来着|东西)?$|一遍|念一下")


def has_question_word(text: str) -> bool:
    return bool(WH.search(said := standard(text)) or re.search(r"(?:[吗呢没不]|没有|来着)$|(\w)[不没]\1", said))


def parse_question(text: str, now: datetime, lead_in: str = "") -> Question:
    lead_in, core = standard(tidy(lead_in)), standard(tidy(text))
    said = lead_in + core
    history = next((kind for kind, pattern in HISTORY if pattern.search(core)), None)
    past = bool(
        history
        or re.search(
            r"[了过][\w]{0,4}[吗没]有?$|哪一?天\w+的$|时候\w+的$|[了过](?:吗|没有?)$|[昨前]天|是哪一?天$", core
        )
    )
    about_telling = bool(ABOUT_TELLING.search(said))
    named = find_day(said, now, past or about_telling)
    instead = re.fullmatch(r"那么?(\w{1,8}?)的?[呢喃咧嘞]|(\w{1,5}?)的?[呢喃咧嘞]", core)
    if instead and WH.search(core):
        instead = None
    days, when = find_past_days(core, now) if past else (None, "")
    several = LAST_FEW.search(core)
    plural = bool(PLURAL.search(core))
    return Question(
        lead_in,
        core,
        wanted=next((wanted for wanted, pattern in WANTS if re.search(pattern, core)), Wanted.THING),
        day=named.day if named else None,
        days=days,
        when=when,
        past=past,
        history=history or "",
        how_many=(3 if several[1] == "几" else value(several[1])) if several else 1,
        how_to=bool(re.search(r"怎么(?!样)|如何", core)),
        about_telling=about_telling,
        earlier=bool(re.search(r"^(?:那|\w{1,6})?(?:以前|原来|原先)(?:是|在|呢)", core)),
        plural=plural,
        single=not plural and bool(re.search(r"哪[个种家位]|[叫姓]什么|怎么|颜色|牌子", core)),
        leans=bool(instead or re.match(r"那?[他她它](?!们)", said)) or not content_words(said),
        instead=None if instead is None else "" if core.startswith(("另", "那另")) else instead[1] or instead[2],
    )


def holds(text: str, wanted: Wanted) -> bool:
    return wanted not in HOLDS or bool(HOLDS[wanted].search(standard(text)))


def overlap(question: Question, text: str) -> dict[str, float]:
    """By characters, which survive a different cut into words. No reader is there to judge the rest."""
    said, asked = standard(text), standard(question.core)
    named = [word for word in content_words(WH.sub("，", asked)) if not is_light(word)]
    shares = [share_of(word, said) for word in named] or [0]
    unit = re.search(r"(?:几|多少)([^\W的了啊呢来呀])", asked)
    return {
        "last_word": shares[-1],
        "lacks_words": min(3, sum(share == 0 and len(word) > 1 for word, share in zip(named, shares, strict=False)))
        / 3,
        "same_unit": bool(unit and re.search(rf"{NUMBER}{re.escape(unit[1])}", said)),
        "same_frame": any(re.search(form, asked) and re.search(given, said) for form, given in FRAMES),
    }


# A form of question, and the form that its answer takes.
FRAMES = (
    ("姓", "姓"),
    ("叫什么", "叫"),
    ("怎么|办法", "就|的时候|要是"),
    ("[在放到藏]哪", "[放塞挂藏收夹锁]|[里上下面]了?$"),
    ("钱|价", rf"{NUMBER}(?:[块元]|$)"),
)
