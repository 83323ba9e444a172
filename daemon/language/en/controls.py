"""What is said to the box about the box. The patterns read `expanded` words, and match all of them."""

import re

from daemon.language.en.times import ANY_TIME, DATE, PART_OF_DAY
from daemon.language.meaning import Act, Meaning

POLITE = r"(?:(?:can|could|would|will) you )?(?:please )?"
CLOCK_TIME = rf"{ANY_TIME}(?: {PART_OF_DAY})?"
CONTROLS = {
    Act.HEALTH: r"how are you(?: doing| feeling)?(?: today)?|are you (?:ok|okay|all right|alright|well|working)"
    r"|is (?:anything|something) wrong(?: with you)?",
    # A recogniser writes "to" before a number as "two".
    Act.SET_CLOCK: rf"{POLITE}set (?:the|your) (?:time|date|clock)(?: and (?:time|date))? (?:to|two|too) (?P<about>.+)",
    Act.STATE_TIME: rf"(?:the time is|the date is|today's date is|today is|it is)(?: now)?"
    rf" (?P<about>{DATE}(?: (?:at|and it is|and the time is) {CLOCK_TIME})?|{CLOCK_TIME}(?: on {DATE})?)",
}


def control(said: str) -> Meaning | None:
    for act, pattern in CONTROLS.items():
        if match := re.fullmatch(rf"(?:{pattern})(?: please)?", said):
            return Meaning(act, match.groupdict().get("about") or "")
    return None
