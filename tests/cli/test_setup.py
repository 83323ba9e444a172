"""Fetching models, against a file server on loopback."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from daemon.cli import mynah
from models import ModelError
from models import catalogue as catalogue_module
from models.catalogue import Model, Source, catalogue, choose
from models.install import adopt_vosk, install
from tests.rig import MODELS

WEIGHTS = bytes(range(256)) * 12_000
HASH = hashlib.sha256(WEIGHTS).hexdigest()


class Files(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        if self.server.announces:
            self.send_header("X-Linked-Etag", f'"{self.server.announces}"')
        self.end_headers()

    def do_GET(self):
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.resumes else 0
        self.server.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        self.wfile.write(content[start : self.server.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.files, server.starts = {"/a/m.gguf": WEIGHTS}, []
        server.cut_at, server.resumes, server.announces = None, True, None
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def model(*sources):
    return Model(name="m", role="llm", languages=["en"], licence="MIT", measured=True, sources=list(sources))


@pytest.mark.parametrize("resumes", [True, False])
def test_a_download_that_was_cut_off_is_finished(server, tmp_path, resumes):
    wanted = model(Source(url=f"{server.url}/a", files={"m.gguf": HASH}))
    server.cut_at, server.resumes = 2_500_000, resumes
    with pytest.raises(ModelError):
        install(wanted, tmp_path, print)
    assert not (tmp_path / "m").exists()
    server.cut_at = None
    install(wanted, tmp_path, print)
    assert (tmp_path / "m/m.gguf").read_bytes() == WEIGHTS
    assert (server.starts[1] > 0) == resumes


def test_a_missing_or_altered_file_is_passed_over_and_the_source_used_is_named(server, tmp_path):
    server.files["/altered/m.gguf"] = WEIGHTS + b"!"
    sources = [Source(url=f"{server.url}/{name}", files={"m.gguf": HASH}) for name in ("absent", "altered", "a")]
    report = []
    install(model(*sources), tmp_path, report.append)
    assert "HTTP 404" in report[0] and "SHA-256" in report[1] and f"from {server.url}/a," in report[2]
    assert (tmp_path / "m/m.gguf").read_bytes() == WEIGHTS


def test_an_unpinned_file_is_taken_only_against_an_announced_hash(server, tmp_path):
    wanted = model(Source(url=f"{server.url}/a", files={"m.gguf": ""}))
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


def test_each_default_is_measured_and_its_first_source_pinned():
    defaults = [entry for entry in catalogue().values() if "en" in entry.default_for]
    assert len(defaults) == len({entry.role for entry in catalogue().values()})
    assert all(entry.measured and all(entry.sources[0].files.values()) for entry in defaults)
