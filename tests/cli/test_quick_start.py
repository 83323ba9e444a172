"""`mynah setup --quick`, and the slow parts that follow while the box talks."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from daemon.cli import extras, mynah
from daemon.cli.access import owning
from daemon.control.session import Session
from installer import steps
from models import ModelError, install
from models.catalogue import catalogue
from models.locks import locked
from models.postponed import Postponed
from tests.installer.test_installer import Rehearsed
from tests.rig import HEARS_TWICE, MODELS, ROOT, eventually
from tests.rig.commands import run

SLOW = ("smollm2-360m", catalogue()["extractor-en"].folder, "whisper-tiny-en")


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
        assert [part["role"] for part in box.status()["setting_up"]] == ["transcriber", "extractor", "llm"]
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


@pytest.fixture
def pip(tmp_path, monkeypatch):
    """Gives how pip was started by a build, which would take too long to run."""
    script = "import json, os; json.dump(dict(os.environ, open=os.listdir('/proc/self/fd')), open('pip.json', 'w'))"
    monkeypatch.setattr(extras, "PIP_INSTALL", [sys.executable, "-c", script])
    monkeypatch.delenv("CMAKE_BUILD_PARALLEL_LEVEL", raising=False)

    def build():
        extras.build_llama_cpp()
        return json.loads((tmp_path / "pip.json").read_text())

    return build


@pytest.mark.parametrize(("free_mb", "jobs"), [(600, 1), (1800, 1), (2500, 2), (7000, 4), (64_000, 4)])
def test_the_build_runs_as_many_jobs_as_the_free_memory_holds(pip, machine, monkeypatch, free_mb, jobs):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(4))
    machine("proc/meminfo", f"MemTotal: {65 << 20} kB\nMemAvailable: {free_mb << 10} kB\nHugePages_Total: 0\n")
    assert pip()["CMAKE_BUILD_PARALLEL_LEVEL"] == str(jobs)


def test_the_build_leaves_out_the_common_library_and_holds_the_lock(pip, tmp_path):
    alone = pip()
    options = dict(option.split("=", 1) for option in shlex.split(alone["CMAKE_ARGS"]))
    assert "set(LLAMA_BUILD_COMMON OFF)" in Path(options["-DCMAKE_PROJECT_llama.cpp_INCLUDE"]).read_text()
    with locked(tmp_path, pytest.fail):
        assert len(pip()["open"]) == len(alone["open"]) + 1


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """The folder that set-up takes for its Python environment."""
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "venv"))
    return tmp_path / "venv"


@pytest.fixture
def is_waiting(monkeypatch):
    """Whether a set-up, in another thread, has said that it waits."""
    monkeypatch.setattr(click, "echo", (said := []).append)
    return lambda: any("Waiting" in line for line in said)


@pytest.mark.parametrize("shared", ["environment", "models"])
def test_a_set_up_waits_for_another_and_does_not_build_again(
    models, environment, is_waiting, monkeypatch, request, shared
):
    built, folder = [], request.getfixturevalue(shared)
    monkeypatch.setattr(extras, "has_llama_cpp", lambda: bool(built))
    monkeypatch.setattr(extras, "build_llama_cpp", lambda: built.append("by this one"))
    with ThreadPoolExecutor() as pool, locked(folder, pytest.fail):
        second = pool.submit(set_up)
        eventually(lambda: second.done() or is_waiting())
        assert not any((models / name).exists() for name in SLOW)
        built.append("by the other")
    assert second.result().exit_code == 0
    assert built == ["by the other"] and all((models / name).exists() for name in SLOW)


def test_a_quick_start_waits_for_another_set_up_only_if_it_cannot_start(models, environment, is_waiting):
    with ThreadPoolExecutor() as pool, locked(environment, pytest.fail):
        (models / "vosk-small-en").unlink()
        assert pool.submit(set_up, "--quick").result(timeout=60).exit_code == 0
        assert Postponed(models).roles() == ["transcriber", "extractor", "llm"]
        (models / "minilm").unlink()
        second = pool.submit(set_up, "--quick")
        eventually(lambda: second.done() or is_waiting())
        assert not (models / "minilm").exists()
    assert second.result().exit_code == 0 and (models / "minilm").exists()


def test_the_scripts_install_nothing_while_a_set_up_is_at_work(environment):
    (pip := environment / "bin/pip").parent.mkdir(parents=True)
    pip.write_text('#!/bin/sh\necho >>"$0.calls"\n')
    pip.chmod(0o755)
    left_out = "need_packages() { :; }; requirements() { :; }; sync() { :; }"
    script = f"set -eu; source scripts/environment; {left_out}; need_environment . dev"
    with locked(environment, pytest.fail):
        options = {"cwd": ROOT, "env": os.environ | {"VENV": str(environment)}}
        scripts = [subprocess.Popen(["bash", "-c", script], stderr=subprocess.PIPE, **options) for _ in range(2)]
        assert all(b"Waiting" in each.stderr.readline() for each in scripts)
        assert not pip.with_suffix(".calls").exists()
    assert [(each.communicate()[1], each.returncode) for each in scripts] == [(b"", 0)] * 2
    assert pip.with_suffix(".calls").read_text() == "\n" * 2  # the requirements and Mynah, by one of the two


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
