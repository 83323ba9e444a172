"""Seeing, mending and taking away what is held."""

import csv
import io
from datetime import timedelta
from pathlib import Path

import pytest

from daemon.cli.access import owning, serving_others
from daemon.control.session import Session
from daemon.journal.records import Fact, Kind, Triple
from tests.rig import ROOT, files_with
from tests.rig.commands import as_json, export, refusal, run, texts
from tests.rig.talk import MONDAY, Talk


def tell(journal, *triple):
    memory = journal.record(Fact(text=" ".join(triple), at=MONDAY))
    journal.set_triples(memory, [Triple(*triple)])
    return memory


@pytest.fixture(params=["by itself", "through the daemon"])
def held(request):
    with owning() as app:
        told = [tell(app.journal, *triple) for triple in (("bobby", "plays", "cello"), ("robert", "likes", "figs"))]
    if request.param == "by itself":
        yield told
        return
    with owning() as app, serving_others(app):
        yield told


def test_list_show_correct_and_forget(held):
    assert texts() == ["robert likes figs", "bobby plays cello"] and len(texts("--limit", 1)) == 1
    new = as_json("correct", held[0].id[:8], "bobby plays viola")
    assert new["at"] == MONDAY.isoformat() and "bobby plays cello" not in texts()
    assert [each["text"] for each in as_json("show", new["id"])["history"]] == ["bobby plays cello"]
    assert "triple: robert | likes | figs" in run("show", held[1].id).stdout
    assert as_json("forget", new["id"]) == {"erased": 2, "not_yet_from": []}
    assert "bobby" not in str(export())
    assert "No memory has that id" in refusal("show", new["id"]) and "No memory" in refusal("forget", "%")


def test_merged_entities_answer_to_either_name(held):
    assert "already an entity" in refusal("entity", "rename", "bobby", "robert")
    assert "no entity 'zed'" in refusal("entity", "merge", "bobby", "zed")
    assert as_json("entity", "merge", "Bobby", "Robert") == {"name": "robert", "memories": 1}
    assert as_json("entity", "list")["entities"][0].items() >= {"name": "robert", "relations": 2}.items()
    assert as_json("search", "what does robert play")["sources"][0]["text"] == "bobby plays cello"
    run("entity", "rename", "robert", "rob")
    assert export()[1]["aliases"] == {"bobby": "rob", "robert": "rob"}


def test_stats_show_growth_the_backlog_and_hubs():
    with owning() as app:
        for number in range(25):
            tell(app.journal, f"tool{number}", "is", "stuff")
        app.journal.record(Fact(text="the hose is in the shed", at=MONDAY + timedelta(days=31)))
    stats = as_json("stats")
    assert stats["growth"] == {"2026-03": 25, "2026-04": 1} and stats["extraction"]["waiting"] == 1
    assert stats["hubs"] == [{"name": "stuff", "relations": 25}] and "stuff has 25" in run("stats").stdout


def test_export_import_export_gives_the_same(tmp_path, environ):
    run("import", ROOT / "tests/fixtures/export-2.jsonl")
    with owning() as app:
        talk = Talk(app, "ann")
        talk.now += timedelta(days=60)
        for said in ("my bike is in the hall", "where is the trampoline", "set a timer for ten minutes"):
            talk.then(said)
    first = run("export", "--user", "ann").stdout
    Path("out.jsonl").write_text(first)
    environ({"MYNAH_HOME": tmp_path / "empty"})
    run("import", "out.jsonl")
    assert run("export", "--user", "ann").stdout == first and '"words": "trampoline"' in first


def test_markdown_and_csv_keep_text_as_text(tmp_path, environ):
    odd = ["=1+1 is the code", '\'@home, "quoted"', "<b>*bold*</b> [x](y) café"]
    with owning() as app:
        for text in odd:
            app.journal.record(Fact(text=text, at=MONDAY))
    markdown = run("export", "--format", "markdown").stdout
    assert r"\<b\>\*bold\*\</b\> \[x\](y)" in markdown
    Path("out.md").write_text(markdown)
    assert "own export" in refusal("import", "out.md")
    Path("out.csv").write_bytes(sheet := run("export", "--format", "csv").stdout_bytes)
    assert next(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))["text"] == "'=1+1 is the code"
    environ({"MYNAH_HOME": tmp_path / "empty"})
    run("import", "out.csv")
    assert texts() == odd[::-1]


@pytest.mark.parametrize(
    "saved",
    [
        '\ufefftext,at\r\n"keys, on the hook",2026-03-02 08:15\r\npaid rent,2026-03-25\r\n',
        "My notes;\n;\nText;Date\nkeys, on the hook;02/03/2026 08:15\n\npaid rent;25/03/2026\n",
        'Date,Time,Text\n3/2/26,8:15 AM,"keys, on the hook"\n3/25/26,,paid rent',
        "when\ttext\n2 March 2026 8:15\tkeys, on the hook\nMar 25, 2026\tpaid rent",
        "text;at\nkeys, on the hook;2026/03/02 08:15\npaid rent;25.03.2026",
    ],
)
def test_notes_in_a_spreadsheet_are_the_same_however_it_was_saved(saved):
    Path("notes.csv").write_bytes(saved.encode())
    run("import", "notes.csv")
    held = [(each["text"], each["at"]) for each in export()[1:]]
    assert held == [("keys, on the hook", "2026-03-02T08:15:00"), ("paid rent", "2026-03-25T00:00:00")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("a,02/03/2026", "could be the month"), ("a,March", "such as 2026"), ("a, b,2026-03-02", "more cells")],
)
def test_an_ambiguous_row_is_named_and_nothing_is_taken(row, cause):
    Path("notes.csv").write_text(f"text,at\nfine,2026-03-01\n{row}\n")
    message = refusal("import", "notes.csv")
    assert "notes.csv, row 3" in message and cause in message and texts() == []


def test_a_summary_tells_the_topics_is_never_evidence_and_expires(talk, home):
    talk.tell("the green ladder is in the barn")
    talk.then("where is the trampoline")
    talk.then("is the trampoline purple")
    reply = talk.answer("what were we talking about yesterday", days=1)
    assert reply == "yesterday, you told me about green ladder, and asked about trampoline."
    assert not talk("where is the trampoline").known and talk.app.journal.all.count() == 1
    assert not files_with(b"purple", home)
    talk.app.storage.topics.save()
    assert not talk("what were we talking about", days=31).known
    talk.app.writer.settle()
    assert not files_with(b"trampoline", home)


def test_at_most_three_summaries_are_said(talk):
    talk.tell(*(f"the {thing} is in the barn" for thing in ("rake", "hoe", "axe", "saw")))
    assert talk.answer("what did we talk about today").count("you told me") == 3


def test_what_was_made_private_before_anyone_had_a_name_stays_private(talk):
    def listed(**where):
        return [memory["text"] for memory in Session(talk.app, **where).memories()["memories"]]

    talk("keep this private: the scooter is in the garage")
    assert "garage" in talk.answer("where is the scooter") and listed(at_the_box=False) == []
    talk("this is cleo")
    assert not talk.then("where is the scooter").sources
    assert not talk("where is the scooter").sources and listed() == listed(at_the_box=False) == []


def test_a_sentence_is_forgotten_apart_from_the_others_and_the_whole_can_be_brought_back(app):
    facts, eraser, view = app.storage.facts, app.storage.eraser, app.journal.all
    whole = app.journal.record(Fact(text="The van is red.\nthe pin is 12. Mr. Hale is in.", at=MONDAY, person="ann"))
    facts.forget_sentences(whole, ["the pin is 12."], MONDAY)
    (rest,) = view.newest(Kind.FACT, 9)
    assert (rest.text, rest.at, rest.person) == ("The van is red. Mr. Hale is in.", MONDAY, "ann")
    eraser.restore([whole])
    assert view.newest(Kind.FACT, 9) == [whole]
