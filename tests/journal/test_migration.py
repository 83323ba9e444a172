"""A whole home as release ef5cfa4 left it, opened as a journal and imported as an export."""

import base64
import json
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from daemon.cli.access import owning
from daemon.control.session import Session
from tests.rig import ROOT, files_with
from tests.rig.commands import as_json, export, run, texts

HOME = ROOT / "tests/fixtures/home-2"
RECORDS = [json.loads(line) for line in (HOME / "export.jsonl").read_text().splitlines()[1:]]
LEFT_AT = datetime(2026, 3, 6, 16, 0, 20)  # an hour after its last turn
LISTS = {"camping": ["torch"], "shopping": ["milk", "bread"]}


@pytest.fixture(autouse=True)
def _in_its_time_zone(zone):
    zone("UTC")


@pytest.fixture(params=["journal", "export"])
def home(request, home):
    if request.param == "journal":
        shutil.copyfile(HOME / "journal.db", home / "journal.db")
    else:
        run("import", HOME / "export.jsonl")
    return home


def lists_in(found):
    return {each["name"]: [item["text"] for item in each["items"]] for each in found["lists"] if each["items"]}


def test_orders_about_lists_become_items_once_and_their_sentences_are_kept(tmp_path, environ):
    assert lists_in(as_json("lists", "show")) == lists_in(as_json("lists", "show")) == LISTS
    told = {record["text"] for record in RECORDS if record.keys().isdisjoint({"kind", "private", "replaced_by"})}
    assert set(texts()) == told - {""}

    run("lists", "remove", "shopping", "milk")
    run("import", HOME / "export.jsonl")
    Path("since.jsonl").write_text(run("export").stdout)
    environ({"MYNAH_HOME": tmp_path / "another"})
    run("import", "since.jsonl")
    assert lists_in(as_json("lists", "show")) == LISTS | {"shopping": ["bread"]}


def test_it_answers_from_lists_facts_and_the_document(session):
    session.settle(LEFT_AT)
    for question, answer in {
        "what's on the shopping list": "milk and bread",
        "where is the shopping list": "fridge",
        "when is swimming": "wednesday",
        "what should the boiler's pressure be": "1.5 bar",
    }.items():
        response = session.say(question)
        assert response["known"] and answer in response["reply"].lower(), response


def test_reminders_timers_and_events_keep_their_times(session):
    session.settle(LEFT_AT)
    assert [(each["kind"], each["next"], each["repeats"]) for each in session.scheduled()["scheduled"]][:4] == [
        ("timer", "2026-03-06T18:00:20", False),
        ("reminder", "2026-03-06T19:00:00", True),
        ("alarm", "2026-03-07T06:00:00", False),
        ("reminder", "2026-03-09T08:00:00", True),
    ]
    assert "2 hours" in session.say("how long is left on the timer", LEFT_AT)["reply"]
    assert ("event", "2026-03-12T10:00:00") in [(e["kind"], e["next"]) for e in session.scheduled()["scheduled"]]

    assert "pay the rent" in session.say("what time is it", datetime(2026, 3, 31, 9))["reply"]
    following = {each["text"]: each["next"] for each in session.scheduled()["scheduled"]}
    assert following == {
        "drink": "2026-03-31T11:00:00",
        "water the ferns": "2026-04-03T08:00:00",
        "pay the rent": "2026-04-30T09:00:00",
    }


def test_what_was_private_stays_so():
    assert "necklace" in str(texts("--user", "ann")) and "the ring" not in str(texts("--user", "ann"))
    with owning() as app:
        on_the_page = Session(app, at_the_box=False).memories()
    for seen in map(str, (export(), export("--user", "bob"), on_the_page)):
        assert "the ladder" in seen and "necklace" not in seen and "the ring" not in seen


def test_the_clip_is_as_it_was(app):
    (record,) = (record for record in RECORDS if "clip" in record)
    assert app.journal.all.clip(*app.journal.all.facts([record["id"]])) == base64.urlsafe_b64decode(record["clip"])


def test_the_sentence_that_a_spent_reminder_left_behind_is_erased(session, home):
    assert files_with(b"the results", home)
    session.settle(LEFT_AT)
    assert files_with(b"the results", home) == []
