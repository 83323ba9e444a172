"""Notes keep their owner, their privacy and their day, or else the file is refused."""

from pathlib import Path

import pytest

from daemon.cli.access import owning
from tests.rig.commands import as_json, export, refusal, run, texts
from tests.rig.talk import Talk


def written(name, content):
    Path(name).write_text(content)
    return name


def test_the_same_words_from_two_people_are_two_notes():
    file = written("bikes.csv", "text,person\nmy bike is in the hall,cleo\nmy bike is in the hall,dev\n")
    assert [as_json("import", file)["added"] for _ in range(2)] == [2, 0]
    assert [record["person"] for record in export()[1:]] == ["cleo", "dev"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gifts.jsonl", '{"text": "the scooter is in the garage", "person": "Cleo", "private": true}'),
        ("gifts.csv", "text,person,private\nthe scooter is in the garage,Cleo,yes"),
    ],
)
def test_a_note_that_is_marked_private_is_private(name, content):
    run("import", written(name, content))
    assert texts() == texts("--user", "dev") == [] and texts("--user", "cleo") == ["the scooter is in the garage"]


def test_a_table_with_private_rows_is_not_read_as_a_document():
    file = written("gifts.csv", "text,private,shop\nthe scooter is in the garage,yes,the toy shop")
    assert "take out the other columns (shop)" in refusal("import", file) and export()[1:] == []


@pytest.mark.parametrize(
    "when", ['"date": "2025-11-04"', '"when": "4 Nov 2025"', '"date": "2025-11-04", "time": "0:00"']
)
def test_a_notes_day_may_be_under_another_key(when):
    run("import", written("diary.jsonl", f'{{"text": "i descaled the kettle today", {when}}}'))
    assert export()[1]["at"] == "2025-11-04T00:00:00"


def test_a_note_dated_years_ahead_does_not_put_later_ones_out_of_order():
    run("import", written("due.csv", "date,text\n2099-05-01,the lease ends"))
    with owning() as app:
        Talk(app).tell("judo is on monday")
    run("import", written("news.jsonl", '{"text": "judo has moved to thursday now"}'))
    with owning() as app:
        assert Talk(app)("when is judo").sources[0].text == "judo has moved to thursday now"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('"kind": "item"', "list_name"),
        ('"kind": "message"', "recipient"),
        ('"kind": "reminder", "schedule": "DTSTART:20260302T090000"', "due"),
        ('"kind": "reminder", "due": "2026-03-02T09:00:00", "schedule": "every day"', "not a line of a schedule"),
    ],
)
def test_a_record_that_lacks_what_its_kind_needs_is_refused(keys, cause):
    file = written("edited.jsonl", f'{{"mynah_export": 3}}\n{{"text": "milk", {keys}}}')
    assert "line 2" in (message := refusal("import", file)) and cause in message and export()[1:] == []
