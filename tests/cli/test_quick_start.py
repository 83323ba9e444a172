"""`mynah setup --quick`, and the slow parts that follow while the box talks."""

import pytest
from click.testing import CliRunner

from daemon.cli import extras, mynah
from daemon.cli.access import owning
from daemon.control.session import Session
from installer import steps
from models import ModelError, install
from tests.installer.test_installer import Rehearsed
from tests.rig import HEARS_TWICE, MODELS, eventually
from tests.rig.commands import run

SLOW = ("smollm2-360m", "whisper-tiny-en")


@pytest.fixture
def models(tmp_path, environ, monkeypatch):
    """A folder that lacks the slow ones. Fetching one links it from the tests' own."""
    (folder := tmp_path / "models").mkdir()
    for model in MODELS.glob("[!.]*"):
        if model.name not in SLOW:
            (folder / model.name).symlink_to(model)
    environ(HEARS_TWICE | {"MYNAH_MODELS": folder})

    def fetch(model, *_):
        if not (folder / model.folder).exists():
            (folder / model.folder).symlink_to(MODELS / model.folder)

    monkeypatch.setattr(install, "install", fetch)
    return folder


def set_up(*options):
    return CliRunner().invoke(mynah, ["setup", *options])


def test_the_box_talks_at_once_and_takes_up_the_slow_parts_without_a_restart(models):
    assert set_up("--quick").exit_code == 0 and not any((models / name).exists() for name in SLOW)
    with owning() as app:
        app.start()
        box = Session(app)
        box.say("the spare key is under the blue pot")
        assert "blue pot" in box.say("where is the spare key")["reply"]
        assert "yet to fetch my language model" in box.say("how are you")["reply"]
        assert [part["role"] for part in box.status()["setting_up"]] == ["transcriber", "llm"]
        assert box.status()["troubles"] == [] and box.status()["extraction"]["waiting"] == 1

        assert set_up().exit_code == 0
        eventually(lambda: box.status()["extraction"]["waiting"] == 0, within_s=200)
        assert app.listener and box.status()["setting_up"] == [] and "fetch" not in box.say("how are you")["reply"]


def test_a_part_that_was_cut_short_says_how_far_it_got_and_is_tried_again(models, monkeypatch):
    set_up("--quick")
    fetch = install.install

    def cut_short(model, *rest):
        if model.role != "llm":
            return fetch(model, *rest)
        (downloads := models / ".downloads" / model.name / "source").mkdir(parents=True)
        (downloads / "weights.part").write_bytes(bytes(3_000_000))
        raise ModelError("the network is down")

    monkeypatch.setattr(install, "install", cut_short)
    assert set_up().exit_code == 1
    assert "Still to set up: the llm (failed, 3 MB fetched)" in (status := run("status").stdout)
    assert "transcriber" not in status
    monkeypatch.setattr(install, "install", fetch)
    assert set_up().exit_code == 0 and "Still to set up" not in run("status").stdout


@pytest.mark.parametrize(("choice", "builds"), [("smollm2-360m", 1), ("none", 0)])
def test_llama_cpp_is_compiled_later_and_only_if_it_is_wanted(models, monkeypatch, environ, choice, builds):
    built = []
    environ({"MYNAH_MODEL_LLM": choice})
    monkeypatch.setattr(extras, "has_llama_cpp", lambda: bool(built))
    monkeypatch.setattr(extras, "build_llama_cpp", lambda: built.append(True))
    assert set_up("--quick").exit_code == 0 and not built
    assert set_up().exit_code == 0 and len(built) == builds


def test_a_first_install_is_quick_and_an_upgrade_is_whole_before_it_is_tested(tmp_path):
    system = Rehearsed(tmp_path / "root")

    def calls():
        system.commands.clear()
        steps.install(system, preset=None, partition=None, neo4j=None, vosk=None)
        return "\n".join(system.commands)

    first = calls()
    assert first.index("setup --quick") < first.index("start mynah\n") < first.index("--no-block mynah-setup")
    (system.opt / "venv").resolve().mkdir(parents=True)
    assert "--quick" not in (upgrade := calls()) and "--no-block" not in upgrade
