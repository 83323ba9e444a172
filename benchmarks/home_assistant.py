"""Installs Home Assistant itself, adds Mynah through its config flow on loopback, and talks both ways.

python -m benchmarks.home_assistant FOLDER

FOLDER gets its Python from conda-forge, and the rest from PyPI. Run `scripts/test` once first, for the sound card.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import rattler
import requests

from tests.rig import eventually, free_port
from tests.rig.processes import MYNAH, Daemon, call
from tests.rig.sound_card import SoundCard

RELEASE, PYTHON = "2026.12.2", "3.14"
CONFIGURATION = """
http: {{server_host: 127.0.0.1, server_port: {port}}}
api:
config:
onboarding:
conversation:
template: [light: [{{name: Hall light, turn_on: [], turn_off: []}}]]
"""


def install(folder):
    python, environment = folder / "python", folder / "venv"
    if not python.exists():
        wanted = [f"python {PYTHON}.*", "uv", "ffmpeg"]
        solved = rattler.solve(["conda-forge"], wanted, virtual_packages=rattler.VirtualPackage.detect())
        asyncio.run(rattler.install(asyncio.run(solved), python, show_progress=False))
    if not (environment / "bin/hass").exists():
        subprocess.run([python / "bin/uv", "venv", "-q", "-p", python / "bin/python", environment], check=True)
        pip = [python / "bin/uv", "pip", "install", "-q", "-p", environment]
        subprocess.run([*pip, f"homeassistant=={RELEASE}"], check=True)


class House:
    """Its REST API, as its first user."""

    def __init__(self, port):
        self.url, self._session = f"http://127.0.0.1:{port}", requests.Session()
        self._session.trust_env = False
        eventually(self._is_up, 900)
        client = {"client_id": f"{self.url}/"}
        user = {"name": "Owner", "username": "owner", "password": os.urandom(8).hex(), "language": "en"}
        code = {"grant_type": "authorization_code", "code": self("onboarding/users", **user, **client)["auth_code"]}
        self.token = self._session.post(f"{self.url}/auth/token", client | code).json()["access_token"]
        self._session.headers["Authorization"] = f"Bearer {self.token}"
        eventually(lambda: self("config")["state"] == "RUNNING", 900)

    def __call__(self, path, **given):
        response = self._session.request("POST" if given else "GET", f"{self.url}/api/{path}", json=given or None)
        response.raise_for_status()
        return response.json()

    def _is_up(self):
        time.sleep(1)
        with suppress(requests.RequestException):
            return self("onboarding")


def talk(house, port):
    flow = house("config/config_entries/flow", handler="wyoming")["flow_id"]
    assert house(f"config/config_entries/flow/{flow}", host="127.0.0.1", port=port)["title"] == "Mynah"
    agent = eventually(lambda: next((e["entity_id"] for e in house("states") if "mynah" in e["entity_id"]), None))
    seconds = []

    def in_the(room, text):
        began = time.monotonic()
        response = house("conversation/process", text=text, agent_id=agent, device_id=room)["response"]
        seconds.append(time.monotonic() - began)
        print(f"{room}: {text} -> {(reply := response['speech']['plain']['speech'])}")
        return reply

    def light():
        return house("states/light.hall_light")["state"]

    in_the("kitchen", "the spare key is under the blue pot")
    assert "blue pot" in in_the("study", "where is the spare key")
    assert "blue pot" in call("say", say="where is the spare key")["reply"]
    assert "Mynah box" in in_the("kitchen", "set a timer for ten minutes")
    print("box: turn off the hall light ->", call("say", say="turn off the hall light")["reply"])
    assert light() == "off"
    in_the("study", "turn on the hall light")
    assert light() == "on"
    print(json.dumps({"home_assistant": RELEASE, "median_ms": round(1000 * statistics.median(seconds))}))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--command", type=Path, default=MYNAH, help="such as one that was installed from a wheel")
    options = parser.parse_args()
    install(folder := options.folder.resolve())
    shutil.rmtree(run := folder / "run", ignore_errors=True)
    run.mkdir()
    port, wyoming_port = free_port(), free_port()
    (run / "configuration.yaml").write_text(CONFIGURATION.format(port=port))
    path = {"PATH": f"{folder}/venv/bin:{folder}/python/bin:{os.environ['PATH']}", "PYTHONPATH": ""}
    with ExitStack() as stack, (run / "hass.log").open("w") as log:
        command = [folder / "venv/bin/hass", "--config", run]
        hass = stack.enter_context(subprocess.Popen(command, env=os.environ | path, stdout=log, stderr=log))
        stack.callback(hass.terminate)
        house, card = House(port), SoundCard()
        stack.callback(card.unplug)
        os.environ.update(
            MYNAH_HOME=str(run / "mynah"),
            MYNAH_WYOMING_ENABLED="true",
            MYNAH_WYOMING_PORT=str(wyoming_port),
            MYNAH_HOME_ASSISTANT_URL=house.url,
            MYNAH_HOME_ASSISTANT_TOKEN=house.token,
        )
        with Daemon(card, run / "mynah.log", options.command):
            talk(house, wyoming_port)


if __name__ == "__main__":
    main()
