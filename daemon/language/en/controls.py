"""What is said to the box about the box. The patterns read `expanded` words, and match all of them."""

import re

from daemon.language.en.asking import DET, WH
from daemon.language.en.dates import NEAR, WEEKDAY
from daemon.language.en.schedules import AMOUNT, LENGTH, PIECE, UNIT
from daemon.language.en.times import ANY_TIME, DATE, PART_OF_DAY
from daemon.language.meaning import Act, Meaning

POLITE = r"(?:(?:can|could|would|will) you )?(?:please )?"
CLOCK_TIME = rf"{ANY_TIME}(?: {PART_OF_DAY})?"
FOR = r"(?:for|four)"  # as a recogniser writes it before a number
A_BIT = r"(?:(?:a (?:little )?(?:bit )?|much |even ))?"
SPEAK = rf"{POLITE}(?:(?:speak|talk|go|be|say (?:that|it)(?: again)?) )?{A_BIT}"
DAYS = (
    rf"(?:(?:this|next|last|the|at the) week(?:end)?|(?:this|next|last) month|{NEAR}"
    rf"|(?:on |this |next |last )?{WEEKDAY}|(?:on )?{DATE})"
)
WHOSE = r"(?:(?P<every>all|every)(?: of)? )?(?:the |my |our |that |this )?"
CANCEL = rf"{POLITE}(?:cancel|delete|remove|stop|clear|forget|turn off) {WHOSE}"
WHAT_HAVE_WE = r"what (?:do|have) (?:i|we) (?:have|got)(?: got)?"
REMINDERS = (
    rf"(?:(?:what are|{POLITE}(?:list|read|tell me)(?: me)?|do (?:i|we) have|are there|have (?:i|we) got)"
    r" (?:all )?(?:my |the |our |any )?reminders?|(?:what|which|any|my) reminders(?: do (?:i|we) have)?)"
)
CONTROLS = {
    Act.HEALTH: r"how are you(?: doing| feeling)?(?: today)?|are you (?:ok|okay|all right|alright|well|working)"
    r"|is (?:anything|something) wrong(?: with you)?",
    # A recogniser writes "to" before a number as "two".
    Act.SET_CLOCK: rf"{POLITE}set (?:the|your) (?:time|date|clock)(?: and (?:time|date))? (?:to|two|too) (?P<about>.+)",
    Act.STATE_TIME: rf"(?:the time is|the date is|today's date is|today is|it is)(?: now)?"
    rf" (?P<about>{DATE}(?: (?:at|and it is|and the time is) {CLOCK_TIME})?|{CLOCK_TIME}(?: on {DATE})?)",
    Act.AGAIN: rf"{POLITE}(?:say (?:that |it )?again|repeat(?: that| it| yourself)?(?: again)?)|(?:come )?again"
    r"|(?:i beg your )?pardon(?: me)?|(?:sorry )?what did you (?:just )?say|one more time"
    r"|i did not (?:catch|hear) that",
    Act.SLOWER: rf"{SPEAK}(?:slower|(?:more )?slowly)|{POLITE}slow down|(?:that is )?too fast|not so fast",
    Act.FASTER: rf"{SPEAK}(?:faster|quicker|more quickly)|{POLITE}speed up|(?:that is )?too slow",
    Act.LOUDER: rf"{SPEAK}(?:louder|more loudly)|{POLITE}(?:speak up|(?:turn (?:the |your )?)?volume up"
    r"|turn (?:it up|up (?:the|your) volume))|i (?:can not|cannot) hear you",
    Act.QUIETER: rf"{SPEAK}(?:quieter|softer|more (?:quietly|softly))|{POLITE}(?:(?:turn (?:the |your )?)?volume down"
    r"|turn (?:it down|down (?:the|your) volume))|(?:that is )?too loud|not so loud",
    Act.TIME: rf"(?:what time is it|what is the time|{POLITE}tell me (?:the time|what time it is)"
    r"|do you (?:know what time it is|have the time))(?: right)?(?: now)?",
    Act.DATE: rf"(?:what is (?:the|today's) date|{POLITE}tell me (?:the|today's) date)(?: today)?"
    r"|what (?:day|date) is (?:it|today|it today)|what (?:year|month) is it",
    Act.HELP: r"help|what (?:else )?can (?:you do|i (?:say|ask you))|what do you do|how do (?:you work|i use you)",
    Act.PAIR: rf"{POLITE}(?:(?:pair|pear|pare|connect)(?: with)? (?:my|a|the|this)(?: new)?"
    r" (?:phone|laptop|tablet|computer|browser|device)|(?:what is|give me|say) (?:the|a) pairing code)",
    Act.KNOWN_ABOUT: rf"(?:what (?:do|else do) you (?:know|remember)|{POLITE}tell me"
    r"(?: (?:everything|all|what)(?: you know)?)?) about (?P<about>.+)",
    Act.RECAP: r"what (?:(?:were we|did we|have we(?: been)?) (?:talk(?:ing|ed)? about|discuss(?:ing|ed)?"
    r"|chat(?:ting)? about)|did i ask you(?: about)?)"
    rf"(?: (?P<about>{DAYS}|\w+ days ago)| earlier| last time| before)?",
    Act.AGENDA: rf"(?:(?:what is|{WHAT_HAVE_WE}|(?:is there |do (?:i|we) have )?anything)"
    r" (?:on|happening|coming up|planned)"
    rf"|what is (?:on|in) {DET} (?:calendar|schedule|agenda|diary)"
    rf"|(?:{WHAT_HAVE_WE}|what (?:am i|are we) doing|{REMINDERS})(?= ))"
    rf"(?: (?:for )?(?P<about>{DAYS}))?",
    Act.FORGET_ALL: rf"{POLITE}(?:forget|erase|delete|wipe) (?:everything|it all"
    r"|all (?:of )?(?:my|your|the) memories|your memory)"
    r"(?: (?:i have(?: ever)? told you|i(?: ever)? (?:told you|said)|you know))?"
    r"(?: (?P<about>(?:(?:\d+|zero|one|two|three|four|five|six|seven|eight|nine|to|too|for|won|ate)\b ?)+))?",
    Act.LIST_REMINDERS: rf"(?:{REMINDERS}|(?:what|when|what time) (?:is|was) (?:my|the|that)"
    r" (?P<about>(?:\S+ ){0,3})reminder)(?: for me|(?P<more> (?:to|about|for) .+))?"
    r"|(?:what|which) reminders (?:do|have|are) .*",
    Act.LIST_TIMERS: rf"(?:what are|{POLITE}(?:list|check)|are there) (?:all )?(?:my |the |any )?(?:timer"
    r"|alarm)s?(?: running| set)?"
    r"|(?:what|which|any) (?:timer|alarm)s(?: .*)?|how (?:long|much time|much longer)(?: is)?(?: left)? on (?:the"
    r"|my) (?P<about>\w+ )?timer"
    r"|how (?:long|much time) is left",
    Act.CANCEL_TIMER: rf"{CANCEL}(?P<about>(?:\w+ ){{0,3}}?)(?:timer|alarm)s?(?P<more> {FOR} .+)?",
    Act.CANCEL_REMINDER: rf"(?:{CANCEL}(?P<about>(?:\S+ ){{0,3}}?)reminders?"
    rf"|(?:{POLITE}|you can )stop reminding (?:me|us)|{POLITE}(?:do not|no need to) remind (?:me|us)(?= ))"
    r"(?P<more> (?:to|about|of|for|on|at|that) .+?)?(?: any ?more)?",
    Act.CHANGE_REMINDER: rf"{POLITE}(?:(?:move|change|postpone|reschedule|put off|pause|resume|extend|restart)"
    rf"|add (?:another )?{LENGTH} to) {WHOSE}(?:\S+ ){{0,3}}(?:reminder|timer)s?"
    r"(?: (?:to|by|for|until|back|about) .+)?",
    Act.SNOOZE: rf"{POLITE}(?:snooze(?: (?:it|that|(?:the|that) (?:reminder|timer|alarm)))?|remind me (?:again|later))"
    rf"(?: (?:{FOR} |in )?(?P<about>{LENGTH}))?",
    Act.DISMISS: r"stop|done|got it|thanks?(?: you)?|dismiss(?: it| that)?",
}
SET = rf"{POLITE}(?:(?:set|start|make|put on|said)(?: me| up)? )?(?:an? |the |another )?"
TIMERS = (
    rf"{POLITE}(?:set|start) (?:an?|the) (?P<name>)time {FOR} (?P<length>{LENGTH})(?P<label>)",  # the r is easily lost
    rf"{SET}(?P<name>(?:\w+ )?)timer (?:{FOR} |of |to )?(?P<length>{LENGTH})(?: (?:for|called) (?P<label>.+))?",
    rf"{SET}(?P<length>{AMOUNT} {UNIT}s?) (?P<name>(?:\w+ )?)timer(?: (?:for|called) (?P<label>.+))?",
)
ALARM = re.compile(rf"(?:{SET}alarm (?:{FOR}|at)|{POLITE}wake (?:me|us)(?: up)?(?: at)?) (.+)")
REMIND = re.compile(
    rf"(?P<when>(?:{PIECE} )*){POLITE}(?:remind (?:me|us)|(?:set|add|make) a reminder(?: for)?)(?! again\b)(?! {WH}\b)"
    rf"(?P<rest>(?: {PIECE})+(?: .+)?| (?:to|two|that) .+| (?:about|of) .+ (?:at {ANY_TIME}|in {LENGTH}"
    rf"|every .+)(?: {PIECE})*)"
)
FOR_ANOTHER = re.compile(
    rf"(?P<when>(?:{PIECE} )*){POLITE}(?P<whom>remind (?:my |the )?\S+)(?P<then>(?: {PIECE})*) (?P<what>(?:to|that) .+)"
)


def control(said: str) -> Meaning | None:
    said = said.removesuffix(" please")
    for act, pattern in CONTROLS.items():
        if match := re.fullmatch(pattern, said):
            found = {name: words or "" for name, words in match.groupdict().items()}
            about = (found.get("about", "") + found.get("more", "")).strip()
            return Meaning(act, f"in {about}" if about and act is Act.SNOOZE else about, every=bool(found.get("every")))
    return _timed(said)


def _timed(said: str) -> Meaning | None:
    """Its `about` is for `find_schedule`."""
    for pattern in TIMERS:
        if match := re.fullmatch(pattern, said):
            return Meaning(Act.TIMER, f"in {match['length']} {match['label'] or match['name']}".strip())
    if match := ALARM.fullmatch(said):
        return Meaning(Act.ALARM, match[1] if re.match(PIECE, match[1]) else f"at {match[1]}")
    if re.fullmatch(rf"{POLITE}(?:set|start) (?:an?|the) (?:timer|alarm)(?: {FOR} .*)?", said):
        return Meaning(Act.TIMER)
    if match := REMIND.fullmatch(said):
        return Meaning(Act.REMIND, match["when"] + match["rest"].strip())
    # With only a day, "remind Bob to..." is as likely a note to oneself.
    if (match := FOR_ANOTHER.fullmatch(said)) and re.search(rf"\b(?:at {ANY_TIME}|in {LENGTH}|every )", said):
        return Meaning(
            Act.REMIND, " ".join(f"{match['when']} {match['then']} to {match['whom']} {match['what']}".split())
        )
    return None
