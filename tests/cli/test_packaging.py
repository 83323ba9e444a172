"""Mynah, installed outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from tests.bridges.test_mcp import with_a_client
from tests.bridges.test_wyoming import in_the
from tests.rig import ROOT, free_port
from tests.rig.processes import Daemon, chat

LANGUAGE_DATA = ("items.txt", "phrases/box.toml", "prompts.toml", "vocabulary.toml", "weights.json")


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)  # by way of the sdist
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url(tmp_path):
    """A repository of the working tree, so that what is not yet committed is tested too."""
    repository = tmp_path / "repository"
    shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "-m", "test"]):
        run(*git, *step)
    return f"git+{repository.as_uri()}"


def test_the_wheel_carries_the_units_the_adapters_and_each_languages_data(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {"daemon/language/en/tokens.toml", "daemon/cli/llama_build.cmake"} <= {*names}
    assert {"daemon/data/systemd/mynah.service", "daemon/data/systemd/neo4j.conf", "models/catalogue.toml"} <= {*names}
    for code in ("en", "zh"):
        data = {f"daemon/language/{code}/{name}" for name in LANGUAGE_DATA}
        assert data | {f"models/adapters/intents-{code}.npz"} <= {*names}
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"audio", "daemon", "models"}


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_an_installed_copy_does_the_job(origin, request, tmp_path, card, person):
    place = tmp_path / "venv"
    venv.create(place, symlinks=True)
    python = place / "bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", request.getfixturevalue(origin))
    # The dependencies are borrowed. A folder named in a .pth file does not bring its editable Mynah along.
    (next(place.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-c", "import daemon; print(daemon.__file__)").stdout.startswith(str(place))

    chat("I put the spare key under the blue pot", command=place / "bin/mynah")
    assert (next(place.glob("lib/*/site-packages")) / "daemon/page/static/index.html").exists()
    wyoming = {"MYNAH_WYOMING_ENABLED": "true", "MYNAH_WYOMING_PORT": str(port := free_port())}
    with Daemon(card, tmp_path / "log", command=place / "bin/mynah", environment=wyoming) as box:
        assert "blue pot" in in_the("hall", "where is the spare key", port).text
        assert with_a_client(lambda call: call("ask", question="where is the key"), command=place / "bin/mynah")[
            "known"
        ]
        assert "under the blue" in person.hears(box.turn(person.says("Where's the spare key")))
