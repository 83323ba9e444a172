"""What is left of the memories that a damaged journal has lost. It may be all that there is of them.

Each has files of its own, so that the damaged journal can go when something else in it is erased.
"""

import re
from collections.abc import Iterator
from contextlib import closing

from daemon.journal.backups.salvage import UUID, Damaged
from daemon.journal.journal import Journal
from daemon.system.files import sync, write_whole
from daemon.system.home import Home

# A row begins with its id, its words and its time.
ROW = re.compile(rb"(%b)([^\x01-\x08]+?)(\d{4}-\d\d-\d\dT\d\d:\d\d)" % UUID)
IDS = "SELECT id, sequence FROM memories INDEXED BY sqlite_autoindex_memories_1 WHERE id >= ''"
BY_SEQUENCE = {
    "opus": "SELECT opus FROM clips WHERE memory = ?",
    "keywords": "SELECT c0 FROM keywords_content WHERE id = ?",
}


def keep_remains(aside: Home, journal: Journal) -> None:
    """The folder that holds them appears only once it has them all."""
    held = {id for (id,) in journal.database.read("SELECT id FROM memories")}
    (partial := aside.remains.with_suffix(".partial")).mkdir(exist_ok=True)
    with closing(Damaged(aside)) as damaged:
        for id, ending, content in _pieces(damaged, held):
            write_whole(partial / f"{id}.{ending}", content)
    partial.rename(aside.remains)
    sync(aside.folder)


def _pieces(damaged: Damaged, held: set[str]) -> Iterator[tuple[str, str, str | bytes]]:
    for page in damaged.pages():
        for id, words, at in ROW.findall(page):
            if id.decode() not in held and not re.search(UUID, words):
                yield id.decode(), "txt", b"%b %b\n" % (at, words.replace(b"\0", b""))
    for id, sequence in damaged.read(IDS):
        if id not in held and re.fullmatch(UUID.decode(), str(id)):
            for ending, query in BY_SEQUENCE.items():
                found = (row[0] for row in damaged.read(query, sequence))
                yield from ((id, ending, content) for content in found if isinstance(content, str | bytes))
