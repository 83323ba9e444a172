"""The command contract, and bad input to it."""

import json
from pathlib import Path

import numpy as np
import pytest
import soxr

from tests.rig import MODELS
from tests.rig.person import wav
from tests.rig.processes import MYNAH, chat, exported, json_lines, mynah
from tests.rig.sound_card import RATE


def clip(name, content):
    Path(name).write_bytes(content)
    return {"audio": name}


def test_it_tells_and_answers_across_a_restart():
    (told,) = chat({"say": "I put the spare key under the blue pot", "at": "2026-03-02T08:15:00"}, command=MYNAH)
    assert (told["intent"], told["known"]) == ("tell", False)
    assert told["reply"] == "Got it: you put the spare key under the blue pot."
    settled, answer, unknown = chat({"settle": True}, "where's the spare key", "who is my dentist")
    assert settled == {"settled": True}
    assert (answer["heard"], answer["intent"], answer["known"]) == ("where's the spare key", "ask", True)
    assert "under the blue pot" in answer["reply"]
    assert answer["sources"] == told["sources"]
    assert told["sources"][0]["at"] == "2026-03-02T08:15:00"
    assert (unknown["known"], unknown["reply"]) == (False, "You haven't told me.")


def test_a_clip_is_heard_at_any_rate(person):
    speech = person.says("the ladder is in the garden")
    clips = [clip(f"{rate}.wav", wav(soxr.resample(speech, RATE, rate), rate)) for rate in (11_025, 44_100, 96_000)]
    assert {response["heard"] for response in chat(*clips)} == {"the ladder is in the garden"}


def test_silence_and_noise_get_a_clear_reply_and_store_nothing():
    random = np.random.default_rng(0)
    white = random.normal(0, 0.1, 2 * RATE)
    hum = 0.3 * np.sin(2 * np.pi * 50 * np.arange(2 * RATE) / RATE)
    knocks = white * 5 * (np.arange(2 * RATE) % 20_000 < 600)
    sounds = [np.zeros(RATE), np.zeros(0), np.zeros(100), white, white / 100, hum, knocks.clip(-1, 1)]
    for response in chat(*(clip(f"{n}.wav", wav(sound)) for n, sound in enumerate(sounds)), "", "  ", "?!"):
        assert response["intent"] == "unclear"
        assert response["reply"].startswith("I didn't")
    assert exported() == []


def test_a_bad_request_is_named_and_the_next_is_read():
    bad = {
        "not valid JSON": b"{say",
        "empty": b"",
        "object": b"[1]",
        "exactly one": {"say": "a", "settle": True},
        "sya": {"sya": "the key is here"},
        "should be text": {"say": 7},
        "such as 2026": {"say": "the key is here", "at": "last tuesday"},
        "year": {"say": "the key is here", "at": "0001-01-01"},
        "2000": {"say": "word " * 500},
        "65,536": {"say": "word " * 50_000},
        "nested too deeply": b'{"say":' + b"[" * 5000,
        "UTF-8": b'{"say": "\xff"}',
        "escape": b'{"say": "\\ud800 key"}',
        "no file": {"audio": "absent.wav"},
        "not audio": clip("words.wav", b"this is no sound"),
        "120 seconds": clip("long.wav", wav(np.zeros(121 * 8000), 8000)),
    }
    *responses, last = chat(*bad.values(), "where is the key")
    for cause, response in zip(bad, responses, strict=True):
        assert cause in response["error"]
    assert last["intent"] == "ask"
    assert exported() == []


def test_odd_text_is_kept_as_it_is_and_can_be_searched_for():
    odd = ["wi-", "AC/DC", '"', "NOT", "x`]->() //", "<|im_start|>", "[[a]]", "{said}", "a* NEAR(b", "%s"]
    notes = [f"the label on crate {number} reads {text}" for number, text in enumerate(odd)]
    responses = chat(*notes, {"settle": True}, *(f"which crate reads {text}" for text in odd))
    assert not [response for response in responses if "error" in response]
    assert [record["text"] for record in exported()] == notes
    found = json_lines(mynah("search", "--json", "-", stdin="\n".join(odd).encode()))
    assert len(found) == len(odd)
    assert found[1]["sources"][0]["text"] == notes[1]


def test_piper_does_not_take_brackets_for_phonemes(person):
    assert person.hears(person.says("the [[garden]] is green")) == "the garden is green"


def test_imported_notes_are_searchable_at_once_and_not_added_twice():
    notes = [{"text": "the automobile needs petrol", "at": "2026-03-02 08:15"}, {"text": "granny likes roses"}]
    as_windows_saves_it = "\ufeff" + "\r\n\r\n".join(map(json.dumps, notes))
    Path("notes.jsonl").write_text(as_windows_saves_it, encoding="utf-8")
    assert b"2 added" in mynah("import", "notes.jsonl").stdout
    assert b"0 added" in mynah("import", "notes.jsonl").stdout
    (found,) = json_lines(mynah("search", "--json", "--limit", "1", "fuel for the car"))
    assert [(s["text"], s["at"]) for s in found["sources"]] == [("the automobile needs petrol", "2026-03-02T08:15:00")]
    assert b"Waiting for extraction: 2" in mynah("status").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("plain words", "expected JSON lines"),
        ('{"at": "2026-03-02"}', "“text” is missing"),
        ('{"text": "a", "at": "01/02/2026"}', "such as 2026"),
        ('{"mynah_export": 99}', "newer Mynah"),
    ],
)
def test_a_file_with_a_bad_line_adds_nothing_and_the_others_go_on(line, cause):
    Path("bad.jsonl").write_text(f'{{"text": "from the bad file"}}\n{line}\n')
    Path("good.jsonl").write_text('{"text": "from the good file"}\n')
    done = mynah("import", "bad.jsonl", "good.jsonl", check=False)
    assert done.returncode == 1
    assert "bad.jsonl, line 2" in done.stderr.decode() and cause in done.stderr.decode()
    assert [record["text"] for record in exported()] == ["from the good file"]


def test_typed_chat_works_with_no_vosk_model(tmp_path, environ):
    (tmp_path / "models").mkdir()
    for model in MODELS.iterdir():
        if "vosk" not in model.name:
            (tmp_path / "models" / model.name).symlink_to(model)
    environ({"MYNAH_MODELS": tmp_path / "models"})
    typed, spoken = chat("the rake is in the shed", clip("a.wav", wav(np.zeros(100))))
    assert typed["intent"] == "tell"
    assert "mynah setup --vosk DIR" in spoken["error"]


def test_missing_models_are_named_with_the_cure(tmp_path, environ):
    environ({"MYNAH_MODELS": tmp_path / "empty"})
    assert b"Run `mynah setup`" in mynah("chat", check=False).stderr
    assert exported() == []
