"""Plain text, and tables of separated values."""

import re

from daemon.documents.contents import Job
from daemon.documents.decoding import decoded
from daemon.documents.outline import Block
from daemon.documents.prose import Line, paragraphs, typed_lines
from daemon.documents.tables import Table

RULE = re.compile(r"([-=~_*])\1{2,}")
HASHED = re.compile(r"(#{1,6}) ([A-Z\u4e00-\u9fff][^:]*)")


def read_text(job: Job) -> list[Block]:
    return blocks_of_text(decoded(job.content))


def blocks_of_text(text: str) -> list[Block]:
    lines: list[Line] = []
    is_after_a_heading = False
    for line in typed_lines(text):
        if RULE.fullmatch(line.text):
            if lines and lines[-1].apart and not line.apart:
                lines[-1] = lines[-1]._replace(level=1 if line.text[0] == "=" else 2)
            is_after_a_heading = True
        elif hashed := HASHED.fullmatch(line.text):
            lines.append(Line(hashed[2], apart=True, level=len(hashed[1])))
        else:
            lines.append(line._replace(apart=line.apart or is_after_a_heading))
            is_after_a_heading = False
    return paragraphs(lines)


def read_separated(job: Job) -> list[Block]:
    return Table.parse(decoded(job.content)).blocks()
