"""`model.llm = "none"`."""

import pytest

from daemon.cli import doctor
from daemon.cli.access import owning
from installer import steps
from models import install
from tests.installer.test_installer import Rehearsed
from tests.rig.commands import run
from tests.rig.languages import en
from tests.rig.processes import chat, status


@pytest.fixture(autouse=True)
def _none(environ):
    environ({"MYNAH_MODEL_LLM": "none"})


@pytest.mark.parametrize("language", ["en", "zh"])
def test_set_up_fetches_no_language_model(monkeypatch, environ, language):
    fetched = []
    environ({"MYNAH_LANGUAGE": language})
    monkeypatch.setattr(install, "install", lambda model, *_: fetched.append(model.role))
    assert "llm: none, as the settings say" in run("setup").stdout
    assert "voice" in fetched and not {"llm", "extractor"} & {*fetched}


def test_all_but_triples_and_guesses_works():
    said = [
        "the spare key is under the blue pot",
        "add milk to the shopping list",
        {"settle": True},
        "where is the spare key",
        "what's on the shopping list",
        "why is the sky blue",
        "how are you",
    ]
    *_, key, shopping, general, health = chat(*said)
    assert key["known"] and "blue pot" in key["reply"] and "milk" in shopping["reply"].lower()
    assert not general["known"] and en.phrases.guess not in general["reply"]
    assert health["reply"].startswith(en.phrases.well)
    assert status()["troubles"] == [] and status()["extraction"] == {"waiting": 1, "failed": {}}
    assert "no language model is set" in (shown := run("status").stdout) and "Waiting for extraction" not in shown
    with owning() as app:
        app.become_the_box()
        assert app.engines.llm is None and app.engines.failures == {}


def test_doctor_is_content(monkeypatch, pins):
    monkeypatch.setattr(doctor, "broken_files", lambda _: [])  # hashing every model is slow
    assert "ok    llm: none" in run("doctor").stdout


def test_the_installer_sets_it_before_it_gets_the_models(tmp_path):
    steps.install(
        system := Rehearsed(tmp_path / "root"), preset=None, partition=None, neo4j=None, vosk=None, no_llm=True
    )
    calls = [line.partition("bin/mynah ")[2] for line in system.commands if "bin/mynah " in line]
    assert calls[:2] == ["set model.llm=none", "setup --quick"]
