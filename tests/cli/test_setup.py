"""Fetching models, against a file server on loopback."""

import hashlib
import io
import socket
import threading
import zipfile
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from daemon.cli import mynah
from models import ModelError, download
from models import catalogue as catalogue_module
from models.catalogue import Model, Source, catalogue, choose
from models.install import adopt_vosk, install
from tests.rig import MODELS
from tests.rig.commands import refusal, run

WEIGHTS = bytes(range(256)) * 12_000
HASH = hashlib.sha256(WEIGHTS).hexdigest()
OTHER = b"other weights"


class Fault(NamedTuple):
    """What the server does to one request."""

    status: int | None = None
    sends: int | None = None  # bytes, before it drops the connection
    gives_length: bool = True


class Files(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        if self.server.announces:
            self.send_header("X-Linked-Etag", f'"{self.server.announces}"')
        self.end_headers()

    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.resumes else 0
        self.server.asked.append((self.path, start))
        content, fault = self.server.files.get(self.path), next(self.server.faults, Fault())
        if status := fault.status or (404 if content is None else 416 if start >= len(content) else None):
            self.send_error(status)
            return
        self.send_response(206 if start else 200)
        if fault.gives_length:
            self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        self.wfile.write(content[start:][: fault.sends])

    def log_message(self, *_):
        pass


@pytest.fixture
def pauses(monkeypatch):
    """Each one that a download would have waited for."""
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=(taken := []).append))
    return taken


@pytest.fixture
def server(pauses, environ):
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.files, server.asked, server.faults = {"/a/m.gguf": WEIGHTS, "/other/m.gguf": OTHER}, [], iter(())
        server.resumes, server.announces = True, hashlib.sha256(OTHER).hexdigest()
        server.url = f"http://127.0.0.1:{server.server_port}"
        environ({"https_proxy": server.url, "no_proxy": "127.0.0.1", "HF_ENDPOINT": ""})  # nothing reaches the real hub
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def wanted(server):
    """A pinned source, and after it an unpinned one with other weights."""
    return model(
        Source(url=f"{server.url}/a", files={"m.gguf": HASH}), Source(url=f"{server.url}/other", files={"m.gguf": ""})
    )


def model(*sources):
    return Model(name="m", role="llm", languages=["en"], licence="MIT", measured=True, sources=list(sources))


def installed(folder):
    file = folder / "m/m.gguf"
    return {WEIGHTS: "pinned", OTHER: "unpinned"}[file.read_bytes()] if file.exists() else None


@pytest.mark.parametrize("gives_length", [True, False])
def test_a_connection_that_keeps_dropping_goes_on_from_where_it_was(server, wanted, tmp_path, gives_length):
    server.faults = repeat(Fault(sends=200_000, gives_length=gives_length))
    install(wanted, tmp_path, print)
    starts = [start for _, start in server.asked]
    assert installed(tmp_path) == "pinned" and len(starts) > len(download.PAUSES_S) and starts == sorted(set(starts))


@pytest.mark.parametrize("resumes", [True, False])
def test_a_download_that_was_given_up_is_finished_by_the_next_set_up(server, wanted, tmp_path, pauses, resumes):
    server.faults, server.resumes = chain([Fault(sends=2_500_000)], repeat(Fault(503))), resumes
    with pytest.raises(ModelError, match="mynah setup"):
        install(wanted, tmp_path, print)
    assert installed(tmp_path) is None and pauses == list(download.PAUSES_S)
    server.faults = iter(())
    install(wanted, tmp_path, print)
    assert installed(tmp_path) == "pinned" and (server.asked[-1][1] > 2_000_000) == resumes


def test_a_part_that_was_spoilt_on_the_disk_is_fetched_again(server, wanted, tmp_path):
    server.faults = chain([Fault(sends=1_000_000)], repeat(Fault(503)))
    with pytest.raises(ModelError):
        install(wanted, tmp_path, print)
    (partial,) = tmp_path.rglob("*.part")
    partial.write_bytes(bytes(1_000_000))
    server.faults = iter(())
    install(wanted, tmp_path, print)
    assert installed(tmp_path) == "pinned"


PASSING = st.one_of(
    st.builds(Fault, st.sampled_from([403, 408, 429, 500, 502, 503])),
    st.builds(Fault, sends=st.integers(0, len(WEIGHTS)), gives_length=st.booleans()),
)


@settings(max_examples=25)
@given(faults=st.lists(PASSING, max_size=10), resumes=st.booleans())
def test_no_passing_faults_lead_to_the_unpinned_source(server, wanted, tmp_path_factory, faults, resumes):
    folder = tmp_path_factory.mktemp("models")
    server.faults, server.resumes = iter(faults), resumes
    for _ in range(len(faults) + 1):
        with suppress(ModelError):
            install(wanted, folder, print)
    assert installed(folder) == "pinned" and {path for path, _ in server.asked} == {"/a/m.gguf"}


def test_a_source_that_is_down_is_soon_left_for_a_pinned_one_only(server, wanted, tmp_path, pauses):
    pinned, unpinned = wanted.sources
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = pinned.model_copy(update={"url": f"http://127.0.0.1:{closed.getsockname()[1]}"})
        with pytest.raises(ModelError):
            install(model(down, unpinned), tmp_path, print)
        assert installed(tmp_path) is None and 0 < sum(pauses) < 5
        install(model(down, unpinned, pinned), tmp_path, print)
    assert installed(tmp_path) == "pinned"


def test_a_source_that_is_gone_gives_way_at_once_to_an_unpinned_one(server, wanted, tmp_path, pauses):
    del server.files["/a/m.gguf"]
    install(wanted, tmp_path, print)
    assert installed(tmp_path) == "unpinned" and not pauses


@pytest.mark.parametrize("pinned", [hashlib.sha256(OTHER).hexdigest(), ""])
def test_hf_endpoint_stands_in_for_the_hub_alone_and_its_password_is_not_shown(server, tmp_path, environ, pinned):
    environ({"HF_ENDPOINT": server.url.replace("//", "//ann:marzipan@") + "/mirror/"})
    server.files["/mirror/maker/m/resolve/main/m.gguf"] = OTHER
    sources = (f"{server.url}/absent", "https://huggingface.co/maker/m/resolve/main")
    report = []
    install(model(*(Source(url=url, files={"m.gguf": pinned}) for url in sources)), tmp_path, report.append)
    assert [path for path, _ in server.asked] == ["/absent/m.gguf", "/mirror/maker/m/resolve/main/m.gguf"]
    assert (tmp_path / "m/m.gguf").read_bytes() == OTHER
    assert "HF_ENDPOINT" in report[1] and "marzipan" not in str(report)


def test_an_hf_endpoint_that_is_no_url_is_named(server, tmp_path, environ, pauses):
    environ({"HF_ENDPOINT": server.url.removeprefix("http://")})
    source, report = Source(url="https://huggingface.co/maker/m/resolve/main", files={"m.gguf": HASH}), []
    with pytest.raises(ModelError):
        install(model(source), tmp_path, report.append)
    assert "HF_ENDPOINT: the address must be a whole URL" in report[0] and not pauses


def test_a_missing_or_altered_file_is_passed_over_and_the_source_used_is_named(server, tmp_path):
    server.files["/altered/m.gguf"] = WEIGHTS + b"!"
    sources = [Source(url=f"{server.url}/{name}", files={"m.gguf": HASH}) for name in ("absent", "altered", "a")]
    report = []
    install(model(*sources), tmp_path, report.append)
    assert "HTTP 404" in report[0] and "SHA-256" in report[1] and f"from {server.url}/a," in report[2]
    assert (tmp_path / "m/m.gguf").read_bytes() == WEIGHTS


def test_an_unpinned_file_is_taken_only_against_an_announced_hash(server, tmp_path):
    wanted, server.announces = model(Source(url=f"{server.url}/a", files={"m.gguf": ""})), None
    with pytest.raises(ModelError):
        install(wanted, tmp_path, print)
    server.announces = HASH
    install(wanted, tmp_path, print)
    assert (tmp_path / "m/m.gguf").exists()


def test_a_zip_is_unpacked(server, tmp_path):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as contents:
        contents.writestr("vosk/am/final.mdl", "weights")
    server.files["/vosk.zip"] = archive.getvalue()
    files = {"vosk.zip": hashlib.sha256(archive.getvalue()).hexdigest()}
    install(model(Source(url=server.url, files=files, prepare="unzip")), tmp_path, print)
    assert (tmp_path / "m/am/final.mdl").read_text() == "weights"


def test_setup_says_how_to_supply_a_vosk_model_that_it_cannot_get(server, tmp_path, monkeypatch, environ):
    (tmp_path / "models").mkdir()
    for folder in MODELS.iterdir():
        if not folder.name.startswith((".", "vosk")):
            (tmp_path / "models" / folder.name).symlink_to(folder)
    environ({"MYNAH_MODELS": tmp_path / "models"})
    absent = [Source(url=server.url, files={"vosk.zip": HASH})]
    entries = {name: entry.model_copy(update={"sources": absent}) for name, entry in catalogue().items()}
    monkeypatch.setattr(catalogue_module, "catalogue", lambda: entries)
    done = CliRunner().invoke(mynah, ["setup"])
    assert done.exit_code == 0
    assert "mynah setup --vosk FOLDER" in done.output


def test_a_folder_that_is_no_vosk_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match="not an unpacked Vosk model"):
        adopt_vosk(catalogue()["vosk-small-en"], tmp_path, tmp_path / "models")


def test_an_unknown_preset_lists_the_known_ones():
    with pytest.raises(ModelError, match="smollm2-360m"):
        choose("llm", "en", "gpt")


@pytest.mark.parametrize(
    ("language", "role", "preset"),
    [("en", "comparer", "mpnet"), ("en", "ranker", "ms-marco-minilm"), ("zh", "ranker", "mmarco-minilm")],
)
def test_a_home_that_names_a_deleted_preset_is_told_how_to_mend_it(server, home, environ, language, role, preset):
    environ({"MYNAH_MODEL_LLM": "none"})
    (home / "config.toml").write_text(f'language = "{language}"\n[model]\n{role} = "{preset}"\n')
    error = refusal("setup")
    assert f"no preset '{preset}'" in error and f"`mynah set model.{role}=`" in error
    run("set", f"model.{role}=")
    assert f"{choose(role, language, '').name}: already here" in run("setup").stdout


def test_each_default_is_measured_and_its_first_source_pinned():
    defaults = [entry for entry in catalogue().values() if "en" in entry.default_for]
    assert len(defaults) == len({entry.role for entry in catalogue().values()})
    assert all(entry.measured and entry.sources[0].is_pinned for entry in defaults)
