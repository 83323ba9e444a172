"""An event's notes, without the instructions for joining a call that a calendar adds to them."""

import re
from itertools import takewhile

from daemon.documents.formats.html import blocks_of

FENCE = re.compile(r"(?m)^[-:~_=*─━—]{10,} *$")
CALLS = re.compile(
    r"(?i)meet\.google\.com|tel\.meet/|support\.google\.com/(?:a/users|meet)|teams\.(?:microsoft|live)\.com"
    r"|zoom\.us/|webex\.com/|meeting\.tencent\.com"
)


def own_notes(description: str) -> list[str]:
    """Its lines. Such instructions stand between two rules, or run from their link to the end of a paragraph."""
    if re.search(r"</\w+>|<br", description):  # as Google writes them
        description = "\n\n".join(block.text for block in blocks_of(description.replace("\n", "<br>")))
    first, *fenced = FENCE.split(description)
    parts = [first, *(part for part in fenced if not CALLS.search(part))]
    paragraphs = (paragraph.splitlines() for part in parts for paragraph in part.split("\n\n"))
    return [line for lines in paragraphs for line in takewhile(lambda line: not CALLS.search(line), lines)]
