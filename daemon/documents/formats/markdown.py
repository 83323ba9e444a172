"""Markdown, by way of the HTML that it is shown as."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from daemon.documents.contents import Job
from daemon.documents.decoding import decoded
from daemon.documents.formats.html import MAX_DEPTH, blocks_of, too_deep
from daemon.documents.outline import TICKED, UNTICKED, Block
from daemon.documents.reading import MARKDOWN_EXPORT
from daemon.errors import MynahError

# Anything else in angle brackets is a word, such as <Enter>.
TAGS = frozenset(
    "a b blockquote br center code dd del details div dl dt em font h1 h2 h3 h4 h5 h6 hr i iframe img ins kbd li mark"
    " ol p pre s script small span strike strong style sub summary sup table tbody td th thead tr u ul".split()
)
NEVER_CLOSED = ("br", "hr", "img", "p", "li", "td", "tr")
TAG = re.compile(r"</?([A-Za-z][^\s<>/]*)[^<>]*>")
WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]")
HOUSEKEEPING = frozenset("tags aliases layout draft slug permalink cssclass cssclasses publish id uid image".split())


def read_markdown(job: Job) -> list[Block]:
    if (source := decoded(job.content)).startswith(MARKDOWN_EXPORT):
        raise MynahError("is Mynah's own export for reading, and may hold what was forgotten since. Use the JSON lines")
    closed = {name.lower() for name in re.findall(r"</(\w+)>", source)}

    def markup(_: Any, tokens: Sequence[Token], place: int, *__: Any) -> str:
        def kept(tag: re.Match[str]) -> str:
            name = tag[1].lower()
            return tag[0] if name in TAGS and (name in closed or name in NEVER_CLOSED) else escape(tag[0])

        return TAG.sub(kept, tokens[place].content)

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(tasklists_plugin).use(footnote_plugin)
    parser.add_render_rule("html_inline", markup)
    parser.add_render_rule("html_block", markup)
    found: dict[str, Any] = {}
    tokens = parser.parse(WIKI_LINK.sub(r"\1", source), found)
    if any(token.level >= MAX_DEPTH - 1 for token in tokens):  # the parser drops what lies deeper
        raise too_deep()
    for token in tokens:
        _mend_signs(token.children or [])
    blocks = blocks_of(parser.renderer.render(tokens, parser.options, found), typed=True)
    front = list(_front_matter(tokens[0].content)) if tokens and tokens[0].type == "front_matter" else []
    return front + blocks


def _mend_signs(inline: list[Token]) -> None:
    """The stars of 2*3*4 are no emphasis, and a task's box is no word."""
    for place, token in enumerate(inline):
        if token.type == "html_inline" and token.content.startswith('<input class="task-list'):
            token.type, token.content = "text", TICKED if "checked" in token.content else UNTICKED
        elif token.type in ("em_open", "em_close") and 0 < place < len(inline) - 1:
            around = inline[place - 1].content[-1:] + inline[place + 1].content[:1]
            token.type, token.content = ("text", token.markup) if re.fullmatch(r"\d\d", around) else (token.type, "")


def _front_matter(text: str) -> Iterator[Block]:
    """Its values are kept as they were typed, where YAML would make 0123 a number and "no" false."""
    entries = [entry.partition(":") for entry in re.split(r"\n(?![\s-])", text)]
    for key, colon, value in sorted(entries, key=lambda entry: entry[0].lower() != "title"):
        value = ", ".join(filter(None, (re.sub(r"^- ", "", line.strip()).strip("\"'[]") for line in value.split("\n"))))
        if key.lower() == "title":
            yield Block(value, 1)
        elif not colon or (value and key.lower() not in HOUSEKEEPING):
            yield Block(f"{key}: {value}" if colon else key)
