"""A folder as people really have it, and the caps on reading a file."""

import json
from datetime import datetime

import pytest

from daemon.documents import apart
from daemon.errors import MynahError
from tests.documents.making import paragraph, saved, take, word_file
from tests.documents.test_exports import checklist
from tests.rig.commands import run


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_notes_are_read_as_powershell_saves_them(talk, encoding):
    assert (
        take(talk, "a.jsonl", '{"text": "Zoë has the key"}\r\n{"text": "so has Al"}\r\n'.encode(encoding))["added"] == 2
    )
    assert talk.app.journal.all.after()[0].text == "Zoë has the key"


@pytest.mark.parametrize("name", ["a.pdf", "a.csv", "a.txt"])
def test_an_empty_file_is_refused(talk, name):
    with pytest.raises(MynahError, match="is empty"):
        take(talk, name, b"")


def test_what_programs_leave_in_a_folder_is_passed_over():
    wanted = {"Keep/Camp.json": checklist("Camp", "tent"), "soup.html": "<p>Simmer the stock.</p>"}
    litter = ("Thumbs.db", "desktop.ini", "~$letter.docx", "soup_files/a.js", "Keep/Camp.html", "Keep/Labels.txt")
    for name, content in (wanted | dict.fromkeys(litter, b"\0")).items():
        saved(f"papers/{name}", content)
    results = map(json.loads, run("import", "--json", "papers").stdout.splitlines())
    assert [result["file"] for result in results] == [f"papers/{name}" for name in wanted]


@pytest.mark.parametrize(
    ("limit", "value", "cause"), [("MAX_SECONDS", 0.01, r"in 0\.01 seconds"), ("MAX_MEMORY_BYTES", 100 << 20, "memory")]
)
def test_a_slow_or_greedy_file_is_stopped(monkeypatch, limit, value, cause):
    monkeypatch.setattr(apart, limit, value)
    content = word_file(paragraph("Words. " * 500) * 20_000)
    with pytest.raises(MynahError, match=cause):
        apart.read_apart("a.docx", content, "en", datetime.now(), lambda *_: None)
