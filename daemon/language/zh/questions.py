"""Whether it is a question, and what it asks for. The patterns read `standard` words."""

import math
import re
from datetime import datetime
from difflib import SequenceMatcher
from itertools import pairwise

from daemon.language.meaning import Question, Wanted
from daemon.language.zh.dates import NEAR, WEEKDAY, find_day
from daemon.language.zh.retelling import NUMBER, tidy
from daemon.language.zh.statements import bridging_terms
from daemon.language.zh.words import EMPTY, NUMERALS, content_words, is_light, share_of, standard

WH = re.compile(
    r"什么|哪|谁|怎[么样]|如何|多[少大久长远重高宽深厚]|好[多久](?!了)|好大的?$|(?<![好十这前过没])几(?!乎)|么[事办时]"
)
# 什么都不吃, 什么时候坏了就换: the word stands for "any", and asks nothing.
INDEFINITE = re.compile(
    rf"(?:{WH.pattern})\w{{0,3}}[都也][不没行能]|什么时候\w+就|[没不]有?(?:什么|怎么|多少|几)|(?<![干做是])(?<!是\w)什么的$|哪怕|谁能想到|谁知道?\w{{6}}"
)
PARTICLE = re.compile(r"(?:[吗呢么喃咧嘞]|来着|[得到有行对是]不|了没有?|没有)[啊呀]?$")
EITHER = re.compile(r"(\w)[不没]\1|还是")
REQUEST = re.compile(
    r"[念报说过查对看讲]一[下遍]|念叨|告诉我|想不起|不记得|记不[得清住]|[找寻]不[着到见]|不见了|我又?忘记?了|不知道"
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
PLURAL = re.compile(r"哪些|哪几|[些点]什么|都[有得要]?\w{0,2}什么|清单|单子|[有带买拿]什么(?:来着|东西)?$|一遍|念一下")
IDEAS = re.compile(r"有什么(?:建议|主意)|推荐一[下个]|什么好$|出个主意")
ABOUT_THE_WORLD = re.compile(r"^什么是|是什么意思$|等于(?:多少|几)|的首都是|是谁[写发]|[英法日]语怎么说")
PERSONAL_OR_MEDICAL = re.compile(r"[我他她药病医疼痛血伤毒孕]|过敏|剂量|发烧|毫[克升]|片|密码|号码")
CLAUSE_END = re.compile(r"(?<=\w{3})[了啊，,](?=\w{5})")


def question_signs(text: str) -> dict[str, float]:
    said = INDEFINITE.sub("，", standard(tidy(text)))
    asked = [*WH.finditer(said), *re.finditer("吗", said)]
    after = len(said) - max((match.end() for match in asked), default=0)
    signs: dict[str, float] = {
        "wh": bool(asked),
        "wh_late": bool(asked) and after <= 4,
        # 你知道为什么吗，就是…: it goes on to give its own answer.
        "wh_then_is": bool(asked) and after >= 9,
        "ends_open": bool(PARTICLE.search(said)),
        "inverted": bool(EITHER.search(said)),
        "needs": bool(REQUEST.search(said)),
        "has_number": bool(HOLDS[Wanted.NUMBER].search(said)),
        "no_verb": len(said) <= 10
        and not re.search(r"[是在有了叫要放把]", said)
        and not HOLDS[Wanted.NUMBER].search(said),
        "length": math.log(len(said) + 1) - 2.5,
    }
    marked = any(signs[name] for name in ("wh", "ends_open", "inverted", "needs"))
    return signs | {"marked": marked, "may_ask": any(signs[name] for name in ("wh", "ends_open", "needs"))}


def parse_question(text: str, now: datetime) -> Question:
    said = standard(tidy(text))
    cuts = [
        end.end()
        for end in CLAUSE_END.finditer(said)
        if bridging_terms(said[end.end() :]) and WH.search(said[end.end() :])
    ]
    lead_in, core = (said[: cuts[0]], said[cuts[0] :]) if cuts else ("", said)
    past = bool(re.search(r"上[回次]|哪一?天\w+的$|时候\w+的$|[了过](?:吗|没有?)$|[昨前]天|是哪一?天$", core))
    about_telling = bool(ABOUT_TELLING.search(said))
    named = find_day(said, now, past or about_telling)
    instead = re.fullmatch(r"那么?(\w{1,8}?)的?[呢喃咧嘞]|(\w{1,5}?)的?[呢喃咧嘞]", core)
    if instead and WH.search(core):
        instead = None
    harmless, plural = not PERSONAL_OR_MEDICAL.search(said.removeprefix("我")), bool(PLURAL.search(core))
    return Question(
        lead_in,
        core,
        wanted=next((wanted for wanted, pattern in WANTS if re.search(pattern, core)), Wanted.THING),
        day=named.day if named else None,
        past=past,
        about_telling=about_telling,
        earlier=bool(re.search(r"^(?:那|\w{1,6})?(?:以前|原来|原先)(?:是|在|呢)", core)),
        plural=plural,
        single=not plural and bool(re.search(r"哪[个种家位]|[叫姓]什么|怎么|颜色|牌子", core)),
        leans=bool(instead or re.match(r"那?[他她它](?!们)", said)) or not content_words(said),
        instead=None if instead is None else "" if core.startswith(("另", "那另")) else instead[1] or instead[2],
        open_ended=harmless and bool(IDEAS.search(said)),
        general=harmless and "我" not in said and bool(ABOUT_THE_WORLD.search(said)),
    )


def holds(text: str, wanted: Wanted) -> bool:
    return wanted not in HOLDS or bool(HOLDS[wanted].search(standard(text)))


def overlap(question: Question, text: str) -> dict[str, float]:
    """By characters, which survive a different cut into words. No reader is there to judge the rest."""
    said, asked = standard(text), standard(question.core)
    named = [word for word in content_words(WH.sub("，", asked)) if not is_light(word)]
    shares = [share_of(word, said) for word in named] or [0]
    pairs = {a + b for a, b in pairwise(asked) if not (a in EMPTY and b in EMPTY)}
    longest = SequenceMatcher(None, asked, said, autojunk=False).find_longest_match()
    unit = re.search(r"(?:几|多少)([^\W的了啊呢来呀])", asked)
    lead_in = [share_of(word, said) for word in content_words(question.lead_in) if not is_light(word)]
    return {
        "characters": sum(shares) / len(shares),
        "character_pairs": sum(pair in said for pair in pairs) / (len(pairs) or 1),
        "longest_run": min(4, len(set(asked[longest.a : longest.a + longest.size]) - EMPTY)) / 4,
        "whole_words": min(3, shares.count(1)) / 3,
        "first_word": shares[0],
        "last_word": shares[-1],
        "lead_in": max(lead_in, default=0),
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
