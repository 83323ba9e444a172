"""The form in which a model writes triples, and a grammar that lets it write no word but the note's own."""

from collections.abc import Sequence

from daemon.journal.records import Triple
from daemon.llm import ModelOutputError

NOTHING = "none"
MOST_TRIPLES = 3


def written(triples: Sequence[Triple]) -> str:
    """Each part follows a space, as its words do in the note, so that they are the same tokens."""
    return "\n".join(f" {' | '.join(triple)}" for triple in triples) or NOTHING


def parsed(output: str) -> list[Triple]:
    if output == NOTHING:
        return []
    rows = [line.strip().split(" | ") for line in output.split("\n")]
    if any(len(row) != len(Triple._fields) for row in rows):
        raise ModelOutputError("the model's reply was not triples")
    return [Triple(*row) for row in rows]


def copying(pieces: Sequence[str], speaker: str, relations: Sequence[str]) -> str:
    """In GBNF. An end of a triple is a run of the pieces, or the speaker. A relation is such a run, or a fixed one."""
    pieces = [piece for piece in pieces if piece.strip()]
    onward = [f" p{place}?" for place in range(1, len(pieces))] + [""] * bool(pieces)
    runs = [_literal(piece.lstrip()) + rest for piece, rest in zip(pieces, onward, strict=True)]
    rules = {
        "root": f'"{NOTHING}" | triple ("\\n" triple){{0,{MOST_TRIPLES - 1}}}',
        "triple": '" "? end " | " relation " | " end',
        "end": " | ".join([_literal(speaker), *runs]),
        "relation": " | ".join([*map(_literal, relations), *runs]),
    }
    rules |= {f"p{place}": _literal(piece) + onward[place] for place, piece in enumerate(pieces) if place}
    return "".join(f"{name} ::= {rule}\n" for name, rule in rules.items())


def _literal(text: str) -> str:
    """A malformed grammar crashes llama.cpp, so a user's character is only ever written as its number."""
    return '"' + "".join(f"\\U{ord(character):08x}" for character in text) + '"'
