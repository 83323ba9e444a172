import os
import threading
import time
from contextlib import closing, contextmanager, suppress

import gpiozero
import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin
from hypothesis import HealthCheck, settings

from daemon.app.engines import Engines
from daemon.appliance.events import Events, Shutdown, State
from daemon.cli.access import owning
from daemon.cli.voice import run_box
from daemon.control.session import Session
from daemon.journal.journal import Journal
from daemon.system import board
from tests.rig import ENVIRONMENT
from tests.rig.box import Box
from tests.rig.languages import en
from tests.rig.neo4j_server import Neo4jServer
from tests.rig.person import Person
from tests.rig.sound_card import SoundCard
from tests.rig.talk import Talk

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes the tests that use the sound card or speak, and the other takes the rest."""
    for item in items:
        item.add_marker(
            pytest.mark.xdist_group("sound" if "card" in item.fixturenames or "person" in item.fixturenames else "rest")
        )


@pytest.fixture(autouse=True)
def _sound_comes_first(request, worker_id):
    """A sound card that is kept waiting drops frames."""
    if worker_id != "master" and request.node.get_closest_marker("xdist_group").args == ("rest",):
        for thread in os.listdir("/proc/self/task"):  # noqa: PTH208
            with suppress(ProcessLookupError):
                os.setpriority(os.PRIO_PROCESS, int(thread), 19)


@pytest.fixture
def environ(monkeypatch):
    def update(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    return update


@pytest.fixture
def zone():
    """Call it with a time zone's name."""

    def enter(name):
        patch.setenv("TZ", name)
        time.tzset()

    with pytest.MonkeyPatch.context() as patch:
        yield enter
    time.tzset()


@pytest.fixture
def london(zone):
    """Summer time runs from 29 March to 25 October."""
    zone("Europe/London")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, environ):
    for name in [name for name in os.environ if name.startswith("MYNAH_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    environ(ENVIRONMENT | {"MYNAH_HOME": tmp_path / "home", "MYNAH_MODEL_THREADS": 1, "OPENBLAS_NUM_THREADS": 1})
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture(scope="session", autouse=True)
def _engines_are_loaded_once():
    """In this process. They are the real ones, and loading them for each test would double the run."""
    load, loaded = Engines._load, {}

    def once(engines, role):
        if (key := (role, engines.path(role))) not in loaded:
            loaded[key] = load(engines, role)
            loaded[key].close = lambda: None  # only a language model is ever closed
        return loaded[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Engines, "_load", once)
        yield


@pytest.fixture
def talk(app):
    return Talk(app)


@pytest.fixture
def session(app):
    """On a box with no language model, so that settling does not wait for extraction."""
    app.engines.llm = app.engines.extractor = None
    return Session(app)


@pytest.fixture
def ssd(tmp_path, environ):
    (tmp_path / "ssd").mkdir()
    environ({"MYNAH_BACKUP_FOLDER": tmp_path / "ssd"})
    return tmp_path / "ssd"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A Pi with no clock, as /proc and /sys show it. Call it to write or remove one of their files."""

    def write(path, text):
        file = tmp_path / "machine" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink() if text is None else file.write_text(str(text))

    monkeypatch.setattr(board, "ROOT", tmp_path / "machine")
    write("proc/device-tree/model", "Raspberry Pi 4 Model B\0")
    write("proc/sys/kernel/random/boot_id", "first")
    return write


@pytest.fixture
def journal(tmp_path):
    with closing(Journal(tmp_path / "journal.db", en)) as journal:
        yield journal


@pytest.fixture
def app():
    with owning() as app:
        yield app


@pytest.fixture(scope="session")
def person():
    return Person()


@pytest.fixture(scope="session")
def card():
    card = SoundCard()
    yield card
    card.unplug()


@pytest.fixture(scope="session")
def _neo4j(tmp_path_factory):
    server = Neo4jServer(tmp_path_factory.mktemp("neo4j"))
    yield server
    server.kill()


@pytest.fixture
def neo4j(_neo4j, environ):
    """Running, empty, and named in the settings."""
    _neo4j.start()
    _neo4j.cypher("MATCH (n) DETACH DELETE n")
    environ(_neo4j.environment)
    return _neo4j


@pytest.fixture
def pins(monkeypatch):
    factory = MockFactory(pin_class=MockPWMPin)
    monkeypatch.setattr(gpiozero.Device, "pin_factory", factory)
    return factory


@pytest.fixture
def sounddevice(card, environ):
    environ(card.environment)
    import sounddevice  # only now, since it lists the devices as it is imported

    return sounddevice


@pytest.fixture
def start(card, pins, sounddevice):
    @contextmanager
    def running(first=State.READY):
        events = Events()
        with owning() as app:
            box = Box(app, card, pins, events)
            thread = threading.Thread(target=run_box, args=(app, events, box))
            thread.start()
            try:
                box.reaches(first)
                time.sleep(1)  # the cards settle
                yield box
            finally:
                events.put(Shutdown())
                thread.join()

    return running
