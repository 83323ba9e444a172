"""What an utterance is for. The patterns read `standard` words."""

import re
from collections.abc import Sequence

from daemon.language.meaning import Act, Meaning
from daemon.language.zh.questions import question_signs
from daemon.language.zh.retelling import OPENING
from daemon.language.zh.schedules import LENGTH, PIECE
from daemon.language.zh.statements import bridging_terms
from daemon.language.zh.words import content_words, standard, terms

THAT = r"(?:刚才的?|那条|这条|那个|这个|那句|上一条)*"
DAYS = r"(?P<about>[上下这本]?个?周[末一二三四五六日]?|[今明后昨前]天)?"
DEVICES = r"(?:灯|空调|电视|风扇|暖气|窗帘|音乐|门|窗户)"
WHOLE_UTTERANCES = {
    Act.YES: r"对+的?|是的?|没错|嗯对",
    Act.NO: r"不是?|不对|都不是|错了",
    Act.SCRAP: rf"{THAT}(?:不算|作废|算了|撤销|取消)了?",
    Act.WAS_A_QUESTION: r"我是在?问你(?:的|问题)?|[那这]是个?问题",
    Act.BRING_BACK: rf"把?{THAT}(?:恢复|找回来){THAT}",
    Act.HOW_KNOWN: r"你怎么知道的?|你确定吗|谁[说讲]的",
    Act.PLAY: r"[播回]放(?:一下)?(?:我说的话?|录音)|放一下录音",
    Act.IMPORTANT: r"[这那][个条]?(?:很|非常)?重要",
    Act.SHARE: rf"{THAT}(?:不用|不要|不必|不再)再?保密了?",
    Act.HEALTH: r"你(?:还?好吗|怎么样|没事)",
    Act.SET_CLOCK: r"把?(?:时间|日期)(?:设|设置|调|改)[成为到](?P<about>.+)",
    Act.AGAIN: r"(?:再说|重复)一[遍次下]|你说什么|我?没听清",
    Act.SLOWER: r"说?慢一?[点些]儿?说?",
    Act.FASTER: r"说快一?[点些]儿?|快一[点些]",
    Act.LOUDER: r"大声一?[点些]儿?|大点儿?声|声音大一?[点些]儿?",
    Act.QUIETER: r"小声一?[点些]儿?|小点儿?声|声音小一?[点些]儿?",
    Act.TIME: r"(?:现在是?)?几点钟?了?",
    Act.DATE: r"今天是?(?:几月)?(?:几号|周几|什么日子)了?",
    Act.HELP: r"帮助|你(?:能|会|可以)[做干]些?什么",
    Act.PAIR: r"(?:配对|连接)(?:我的)?(?:手机|电脑|平板)",
    Act.KNOWN_ABOUT: r"关于(?P<about>.+?)你都?(?:知道|记得)些?什么",
    Act.RECAP: rf"(?:我们)?{DAYS}(?:我们)?都?聊[了过]?些?什么了?",
    Act.AGENDA: rf"我?{DAYS}我?都?有些?什么(?:安排|事|事儿|事情)",
    Act.FORGET_ALL: r"(?:忘掉|忘记|删除|删掉|清空)(?:所有|全部|一切)的?(?:记忆|东西|事情"
    r"|内容)?(?P<about>[\d零一二三四五六七八九幺]*)",
    Act.LIST_REMINDERS: r"我?都?有(?:什么|哪些)提醒|我的提醒",
    Act.LIST_TIMERS: r"有(?:什么|哪些)(?:闹钟|计时器?)|(?:计时器?)?还剩多(?:久|长时间|少时间)",
    Act.CANCEL_TIMER: r"(?:取消|关掉|停止)(?P<every>所有|全部)?(?P<about>.*?)的?(?:闹钟|计时器?|定时器?)",
    Act.CANCEL_REMINDER: r"(?:取消|删掉|删除)(?P<every>所有|全部)?(?P<about>.*?)的?提醒"
    r"|(?:别|不用|不要|不必)再?提醒我(?P<more>.*?)了?|把(?P<object>.*?)的?提醒(?:取消|删)[掉了]*",
    Act.CHANGE_REMINDER: r"把.*(?:提醒|计时器?|闹钟)(?:改|推迟|提前|延长|暂停)[^了]*",
    Act.SNOOZE: rf"(?:等一?会儿?|稍后|(?P<about>过{LENGTH}|{LENGTH}后))再提醒我?|稍后提醒",
    Act.DISMISS: r"知道了|好的?|停|谢谢",
    Act.UNABLE: rf"(?:打开|关掉|关上|关闭|开|关|锁上?)\w{{0,3}}{DEVICES}|把\w{{0,3}}{DEVICES}(?:打开|关[掉上了]|锁上)"
    r"|\w{0,6}天气(?:怎么样|如何)|\w{0,4}会下[雨雪]吗|[播放]+[点首些]\w{0,4}(?:音乐|歌)",
    Act.CHECK: rf"\w{{0,2}}{DEVICES}[锁关开][了着](?:吗|没有?)",
}
TIMER = re.compile(rf"(?:[定设]置?一?个?|倒?计时|定时)({LENGTH})的?(?:闹钟|计时器?|定时器?|倒计时)?")
ALARM = re.compile(rf"[定设]置?一?个?({PIECE}+)的?闹钟|({PIECE}+)叫醒?我(?:起床)?")
REMIND = re.compile(rf"({PIECE}*)(?:的时候)?(?:记得|要)?提醒(?:一下)?我(?:一下)?(.*)")
POLITE = re.compile(r"^(?:请|麻烦你?|帮我|给我)+|[吧啊呀]$")
ERASE = re.compile(
    r"(?<![别要没])(?:忘掉|忘干净|删[掉除了]|[清抹擦][掉除]|抹了)|(?:给我|你就?|把\w+)忘了|忘了吧|^忘记"
    r"|(?:别|不用|不要|莫|不必)再?(?:给我)?(?:记|存|留|保存)(?:着|住|下|在你|了)|当我没[说讲]过?"
)
# 我把照片删了 tells of something that was done.
DONE_BY_SOMEONE = re.compile(r"^(?:我|他|她)(?:们|已经|刚才?|[昨今]天|不小心|都|又)*(?:把|删|忘)[^你吧]*$")
FORGETTING_WORDS = re.compile(rf"{ERASE.pattern}|赶紧|赶快|那件事|那事儿?|那条|不[能该好][跟给]?你?[说讲存]|说给你听")
CORRECTION = re.compile(r"(?:不对|不是|说错了|错了)+(?:应该)?是(.+)|(?:不对|说错了)+(.+)")
POSITIONS = {"第一": 0, "前": 0, "第二": 1, "第三": 2, "后": -1, "最后": -1}


def interpret(text: str) -> Meaning:
    whole = standard(text)
    said = POLITE.sub("", OPENING.sub("", whole)) or whole
    for act, pattern in WHOLE_UTTERANCES.items():
        if match := re.fullmatch(pattern, said):
            found = match.groupdict()
            about = found.get("about") or found.get("more") or found.get("object") or ""
            return Meaning(act, about, every=bool(found.get("every")))
    asks = bool(question_signs(text)["may_ask"])
    if match := TIMER.fullmatch(said):
        return Meaning(Act.TIMER, f"过{match[1]}")
    if match := ALARM.fullmatch(said):
        return Meaning(Act.ALARM, match[1] or match[2])
    if (match := REMIND.fullmatch(said)) and not asks:
        return Meaning(Act.REMIND, match[1] + match[2])
    if ERASE.search(said) and not DONE_BY_SOMEONE.match(said):
        about = FORGETTING_WORDS.sub("，", said)
        return Meaning(Act.FORGET, about if bridging_terms(about) else "")
    if asks or (said and text.rstrip().endswith(("?", "？"))):
        return Meaning(Act.ASK)
    if not content_words(said):
        return Meaning(Act.NOTHING)
    if match := CORRECTION.fullmatch(said):
        return Meaning(Act.CORRECT, match[1] or match[2])
    return Meaning(Act.TELL, important=bool(re.search(r"(?<!不)重要|千万", said)))


def choose(text: str, options: Sequence[str]) -> list[int]:
    said = POLITE.sub("", standard(text))
    if re.fullmatch(r"(?:两个|两条|全)?都?(?:是|删了?|忘掉|要)|两个都|全部", said):
        return list(range(len(options)))
    if match := re.fullmatch(r"(第[一二三]|最后|前|后)面?[一那]?[个条]", said):
        return [POSITIONS[match[1]] % len(options)] if POSITIONS[match[1]] < len(options) else []
    named = set(terms(said)) if said.endswith(("那个", "那条")) else set()
    fitting = [number for number, option in enumerate(options) if named and named <= set(terms(option))]
    return fitting if len(fitting) == 1 else []


def points_back(text: str) -> bool:
    return bool(re.search(r"刚才|[这那][个条句]|它", text)) and not interpret(text).about
