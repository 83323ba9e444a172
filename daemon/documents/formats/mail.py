"""An e-mail with its attachments, and a web page that a browser has saved in the same form."""

import email
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from email.message import MIMEPart
from itertools import groupby
from pathlib import PurePath

from selectolax.lexbor import LexborHTMLParser

from daemon.documents.contents import Job
from daemon.documents.decoding import decoded
from daemon.documents.formats.html import blocks_of
from daemon.documents.formats.recipes import blocks_of_page
from daemon.documents.formats.text import blocks_of_text
from daemon.documents.outline import COLONS, DEEPEST, Block, blocks_in
from daemon.documents.reading import read_file
from daemon.documents.tables import Table
from daemon.documents.wording import wording
from daemon.errors import MynahError
from daemon.language import load_language

MAX_ATTACHMENTS = 50
QUOTE_MARKS = re.compile(r"^>[> ]*")


def read_mail(job: Job) -> list[Block]:
    message, labels = _parsed(job), wording(job.language).labels
    if not any(header in message for header in ("From", "Subject", "Content-Type")):
        raise MynahError("is damaged, or is not an e-mail")
    blocks = [Block(str(message.get("Subject", "")), 1)]
    with job.one_entry():
        sender, sent = message["From"], getattr(message["Date"], "datetime", None)
        blocks += [Block(f"{labels['from']}: {sender}")] * bool(sender)
        blocks += [Block(f"{labels['date']}: {sent:%Y-%m-%d}")] if sent else []
    if body := message.get_body(("html", "plain")):
        with job.one_entry():
            own, quoted = _body(body, is_a_reply=not _is_forwarded(message))
            quoted = _not_corrected(quoted, own, job)
            own = own[:-1] if own[1:] and own[-1].text.endswith(COLONS) else own  # "On Monday, Ann wrote:"
            blocks += _within(own) + ([Block(labels["quoted"], 2), *_within(quoted, 2)] if quoted else [])
    if len(attachments := list(_attachments(message))) > MAX_ATTACHMENTS:
        raise MynahError(f"has more than the limit of {MAX_ATTACHMENTS} attachments")
    for part in attachments:
        with job.one_entry("attachments"):
            blocks += _attached(part, job)
    return blocks


def read_saved_page(job: Job) -> list[Block]:
    page = next(part for part in _parsed(job).walk() if part.get_content_type() == "text/html")
    return blocks_of_page(_text(page), job)


def _parsed(job: Job) -> MIMEPart:
    return email.message_from_bytes(job.content, policy=email.policy.default)


def _is_forwarded(message: MIMEPart) -> bool:
    return str(message.get("Subject", "")).lower().startswith(("fw", "转发"))


def _text(part: MIMEPart) -> str:
    return str(part.get_content()) if part.get_content_charset() else decoded(_content(part))


def _content(part: MIMEPart) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else part.get_content().as_bytes()  # an attached e-mail


def _body(part: MIMEPart, *, is_a_reply: bool) -> tuple[list[Block], list[Block]]:
    """Its own words, and those of the message that it answers."""
    text = _text(part).replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        tree = LexborHTMLParser(text)
        quote = tree.css_first("blockquote") if is_a_reply else None
        quoted = blocks_of(quote.html or "") if quote else []
        if quote:
            quote.decompose()
        return blocks_of(tree.html or ""), quoted
    if str(part.get_param("format")).lower() == "flowed":
        text = re.sub(r"(?<!\n--) \n(?:>+ ?)?", "" if part.get_param("delsp") == "yes" else " ", text)
    sides = ["", ""]
    for is_quoted, lines in groupby(text.split("\n"), lambda line: is_a_reply and line.startswith(">")):
        sides[is_quoted] += "\n".join(QUOTE_MARKS.sub("", line) for line in lines) + "\n\n"
    return blocks_of_text(sides[0]), blocks_of_text(sides[1])


def _not_corrected(quoted: list[Block], own: list[Block], job: Job) -> list[Block]:
    """A reply that gives a figure about the same thing as a line that it quotes may be putting that line right."""
    statements = load_language(job.language).statements

    def with_figures(blocks: list[Block]) -> set[str]:
        sentences = (each for block in blocks for each in statements.sentences(block.text))
        return {term for each in sentences if re.search(r"\d", each) for term in statements.bridging_terms(each)}

    given = with_figures([block for block in own if not block.text.endswith(COLONS)])
    kept = [block for block in quoted if not with_figures([block]) & given]
    job.left_out["quoted lines"] += len(quoted) - len(kept)
    return kept


def _attachments(part: MIMEPart) -> Iterator[MIMEPart]:
    """Without the pictures that only adorn its text, and the signature of a signed one."""
    kind = part.get_content_type()
    if part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            yield from _attachments(inner)
    elif kind in ("text/plain", "text/html"):
        yield from [part] * bool(part.get_filename())
    elif "signature" not in kind and not (
        kind.startswith("image/") and "Content-ID" in part and not part.is_attachment()
    ):
        yield part


def _attached(part: MIMEPart, job: Job) -> list[Block]:
    file = PurePath(part.get_filename() or "")
    suffix = file.suffix or mimetypes.guess_extension(part.get_content_type()) or ".bin"
    suffix = ".eml" if part.get_content_type() == "message/rfc822" else suffix.lower()
    found = read_file(f"attached{suffix}", content := _content(part), job.language, job.now, job.progress)
    tables = [Table.parse(decoded(content))] if suffix in (".csv", ".tsv") else list(map(Table, found.tables))
    if any("private" in map(str.casefold, table.header) for table in tables):
        raise MynahError("may mark rows as private, and anyone may hear a document")
    job.found.events += (event for event in found.events if event not in job.found.events)  # often sent twice
    job.found.lists += found.lists
    job.left_out.update(found.left_out)
    blocks = list(blocks_in(found.text))
    name = file.stem.replace("_", " ") or wording(job.language).labels["attachment"]
    return [Block(name, 2), *_within(blocks, 2)] if blocks else []


def _within(blocks: list[Block], level: int = 1) -> list[Block]:
    """With their headings put under one of this level."""
    return [block._replace(level=block.level and min(block.level + level, DEEPEST)) for block in blocks]
