"""Spoken statements through Vosk, and then through the smallest Whisper."""

import base64
import shutil
import time
from datetime import timedelta
from functools import cache
from pathlib import Path

import numpy as np
import psutil
import pytest

from audio.clips import hear_clip
from audio.transcriber import Transcriber
from daemon.cli.access import owning
from daemon.control.session import Session
from daemon.errors import MynahError
from daemon.journal.hearings import backlog
from daemon.journal.records import Fact, Kind
from daemon.llm import never
from tests.rig import HEARS_TWICE, MODELS, ROOT, eventually, files_with
from tests.rig.commands import export, run
from tests.rig.person import wav
from tests.rig.talk import MONDAY

TABLET = "My tablet for cholesterol is atorvastatin"
CLEANER = "The window cleaner is called Vasilenko"
BUCKET = "The bucket belongs to Vasilenko"
WHO = "What is the window cleaner called"


@pytest.fixture(autouse=True)
def _hears_twice(home, environ):
    environ(HEARS_TWICE | {"MYNAH_MODEL_LLM": "none"})


@cache
def sound(person, text):
    return base64.b64encode(wav(person.says(text)))


class Speaker:
    def __init__(self, app, person, user=None):
        self.box, self._person, self._now = Session(app), person, MONDAY
        if user:
            self.box.identify(user)

    def says(self, text, **later):
        self._now += timedelta(**(later or {"hours": 1}))
        return self.box.hear(sound(self._person, text), self._now)

    def types(self, text, **later):
        self._now += timedelta(**(later or {"hours": 1}))
        return self.box.say(text, self._now)

    def tells(self, text):
        """Gives the memory once it has been heard again."""
        told = self.says(text)["sources"][0]
        self.box.settle()
        return self.box.show(told["id"])


@pytest.fixture
def ann(app, person):
    return Speaker(app, person)


def children():
    return [each for each in psutil.Process().children() if "audio.whisper" in each.cmdline()]


def test_a_medicine_is_mended_found_by_either_hearing_exported_and_erased(ssd, app, ann, home, tmp_path, environ):
    shown = ann.tells(TABLET)
    first, second = shown["transcripts"]
    assert shown["text"] == TABLET.lower() == second != first
    assert not children() and ann.box.status()["to_hear_again"] == 0
    ann.types("the spare key is under the blue pot")
    misheard = " ".join(set(first.split()) - set(second.split()))
    for query in ("atorvastatin", misheard):
        found = ann.box.search(query, 1, explain=True)["sources"][0]
        assert found["id"] == shown["id"] and found["why"]["keywords"] > 0
    assert app.search.vectors.search(shown["text"], 1)[shown["id"]] > 0.99
    assert "atorvastatin" in ann.types("which tablet do i take for cholesterol")["reply"]

    ann.box.settle()
    lines = [ann.box.header()["line"], *ann.box.export(0)["lines"]]
    assert files_with(first.encode(), ssd)
    ann.box.forget([shown["id"]])
    assert files_with(b"cholesterol", home, ssd) + files_with(b"atorvastatin", home, ssd) == []

    Path("out.jsonl").write_text("\n".join(lines))
    environ({"MYNAH_HOME": tmp_path / "another", "MYNAH_BACKUP_FOLDER": ""})
    run("import", "out.jsonl")
    assert export()[1]["transcripts"]["first"] == first
    with owning() as other:
        assert backlog(other.journal) == 0


def test_an_answer_in_doubt_is_played_until_it_is_mended_and_the_name_is_then_known(ann):
    earlier, shown = ann.tells(BUCKET), ann.tells(CLEANER)
    (doubt,) = shown["doubts"]
    asked = ann.says(WHO)
    assert asked["known"] and asked["plays"] == [shown["id"]] and doubt["words"] not in asked["reply"]
    assert ann.says("Say that again", seconds=5)["plays"] == [shown["id"]]
    typed = ann.types(WHO)
    assert typed["plays"] == [] and f"I may have misheard: {doubt['words']}" in typed["reply"]

    with pytest.raises(MynahError, match="not in doubt"):
        ann.box.mend(shown["id"], "window", "door")
    assert ann.box.mend(shown["id"], doubt["words"], "Vasilenko")["doubts"] == []
    asked = ann.says(WHO)
    assert asked["plays"] == [] and "Vasilenko" in asked["reply"]
    assert ann.tells("The mop belongs to Vasilenko")["text"].endswith("vasilenko")
    assert "vasilenko" not in earlier["text"] and "vasilenko" in ann.box.show(earlier["id"])["text"]


def test_a_private_recording_is_its_owners_and_a_private_name_teaches_nobody(app, person):
    ann, bob = Speaker(app, person, "ann"), Speaker(app, person, "bob")
    secret = ann.says(CLEANER)["sources"][0]["id"]
    ann.types("keep that private", seconds=5)
    ann.types("my friend vasilenko has my savings keep this private")
    assert "vasilenko" not in bob.tells(BUCKET)["text"]
    assert "vasilenko" in ann.box.show(secret)["text"]
    assert bob.says(WHO)["plays"] == [] == bob.says("Play what I said about the window cleaner")["plays"]
    assert ann.says("Play what I said about the window cleaner")["plays"] == [secret]


def test_no_correction_is_undone(app, ann):
    with app.writer.giving_way():
        typed = ann.box.correct(ann.says(TABLET)["sources"][0]["id"], "my tablet for cholesterol is Lipitor")
        ann.says(f"{BUCKET} until Monday")
        spoken = ann.says("No, I meant Friday", seconds=5)["sources"][0]
        ann.says(CLEANER)
        spelt = ann.types("that's spelt v a s s i l e n k o", seconds=5)["sources"][0]
    ann.box.settle()
    assert ann.box.show(typed["id"])["text"] == typed["text"]
    assert ann.box.show(spelt["id"])["text"] == "the window cleaner is called vassilenko"
    assert "vassilenko" not in spoken["text"]
    assert ann.box.show(spoken["id"])["text"] == "the bucket belongs to vassilenko until friday"


def test_items_and_reminders_are_mended_and_their_sound_is_then_dropped(app, ann):
    ann.says("Remind me to collect the amoxicillin tomorrow at noon")
    ann.says("Put mascarpone on the shopping list")
    ann.box.settle()
    assert [each.text for each in app.journal.all.newest(Kind.REMINDER, 9)] == ["collect the amoxicillin"]
    assert [item["text"] for item in ann.box.lists("shopping")["lists"][0]["items"]] == ["mascarpone"]
    assert not app.journal.database.read("SELECT 1 FROM hearings WHERE opus IS NOT NULL")


def test_erasing_one_item_drops_the_sound_that_the_others_wait_with(app, ann, home):
    with app.writer.giving_way():
        milk, _ = ann.says("Put milk and bread on the shopping list")["sources"]
        assert files_with(b"OpusHead", home)
        ann.box.forget([milk["id"]])
        assert files_with(b"OpusHead", home) == []


def test_it_gives_way_to_a_turn_and_goes_on_afterwards(app, ann):
    told = ann.says(TABLET)["sources"][0]
    eventually(children)
    with app.writer.giving_way():
        started = time.monotonic()
        eventually(lambda: app.writer.busy_since is None)
        assert time.monotonic() - started < 1 and not children()
        assert ann.box.show(told["id"])["text"] == told["text"]
    ann.box.settle()
    assert ann.box.show(told["id"])["text"] == TABLET.lower()


@pytest.mark.parametrize("fixture", ["journal-1.db", "home-2/journal.db"])
def test_an_older_releases_clips_are_heard_again(fixture, home):
    shutil.copyfile(ROOT / "tests/fixtures" / fixture, home / "journal.db")
    with owning() as app:
        view = app.journal.all
        spoken = [fact.id for fact in view.newest(Kind.FACT, 99) if view.clip(fact)]
        assert backlog(app.journal) == len(spoken) > 0
        while app.listener.advance(never):
            pass
        assert all(fact.transcripts for fact in view.facts(spoken))


def test_a_clip_that_kills_the_process_is_set_aside(app):
    fact = app.storage.facts.add(Fact(text="the rake is out", at=MONDAY), clip=b"not sound")
    while app.listener.advance(never):
        pass
    assert app.journal.all.facts([fact.id]) == [fact] and backlog(app.journal) == 0


def test_a_damaged_model_is_reported_and_changes_nothing_else(tmp_path, environ, person):
    (tmp_path / "damaged").mkdir()
    environ({"MYNAH_MODEL_TRANSCRIBER": tmp_path / "damaged"})
    with owning() as app:
        ann = Speaker(app, person)
        assert ann.tells(CLEANER)["transcripts"] == []
        status = ann.box.status()
        assert "can't be loaded" in status["blocked"][0] and status["to_hear_again"] == 1
        assert "window cleaner" in ann.says(WHO)["reply"]


def test_a_clip_that_is_longer_than_whispers_window_is_heard_to_its_end(person):
    pause = np.zeros(48_000 * 14, np.float32)
    speech = np.concatenate([person.says("The key is in the shed"), pause, person.says("The dog is in the garden")])
    transcriber = Transcriber(MODELS / HEARS_TWICE["MYNAH_MODEL_TRANSCRIBER"], 1)
    try:
        words = transcriber.transcribe(
            wav(np.concatenate([speech, pause, person.says("The cat is on the roof")])), (), never
        )
    finally:
        transcriber.rest()
    assert {"shed", "garden", "roof"} <= {word.text.strip(".,") for word in words}


def test_a_question_that_was_kept_as_a_statement_changes_nothing(app, ann, person):
    ann.types("the neighbour has the ladder")
    clip = hear_clip(person.ears, wav(person.says("Who has the ladder"))).clip
    kept = app.storage.facts.add(
        Fact(text="hugh has the ladder", at=MONDAY + timedelta(hours=2)), clip=clip, whole=True
    )
    ann.box.settle()
    assert app.journal.all.get([kept.id], Fact)[0].doubtful
    assert "neighbour" in ann.types("who has the ladder", days=1)["reply"]
