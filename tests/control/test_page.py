"""The page: its guards over HTTP, and its use in a real browser."""

import os
import shutil
from datetime import timedelta

import numpy as np
import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from audio.clips import hear_clip
from daemon.cli.access import owning
from daemon.control import pairing
from daemon.control.page.server import serving_page
from daemon.memory.records import Triple
from tests.rig import files_with, free_port
from tests.rig.person import wav
from tests.rig.talk import Talk

ODD = "the label reads <img src=x onerror=alert(1)>"
TOLD = {
    "i put the spare key under the blue pot": [("spare key", "is under", "blue pot")],
    "add milk to the shopping list": [],
    "add lamp oil to the shopping list": [],
    "add plums to the shopping list": [],
    "take the milk off the shopping list": [],
    "dad takes two tablets with breakfast": [("dad", "takes", "two tablets")],
    "dad's doctor is mister hale": [("dad", "doctor", "mister hale")],
    "dad keeps the spare key for the shed": [("dad", "keeps", "spare key")],
}
# Chromium otherwise calls its maker's servers.
OFFLINE = "--disable-background-networking --disable-component-update --disable-sync --disable-quic".split()


@pytest.fixture
def served(environ):
    environ({"MYNAH_PAGE_ADDRESS": "127.0.0.1", "MYNAH_PAGE_PORT": (port := free_port())})
    with owning() as app, serving_page(app, app.settings.page):
        yield Talk(app), f"http://127.0.0.1:{port}"


def spoken_code(talk):
    return talk.app.language.sounds.digits_in(talk("pair my phone").reply.partition(".")[0])


def client(url):
    session = requests.Session()
    session.trust_env, session.headers["Origin"] = False, url
    return session


def test_it_is_off_until_the_owner_enables_it(talk):
    assert not talk.app.settings.page.enabled and "turned off" in talk("pair my phone").reply


def test_a_code_has_three_tries_one_use_and_five_minutes(served, monkeypatch):
    talk, url = served
    browser = client(url)

    def pair(code):
        return browser.post(f"{url}/pair", json={"code": code}).status_code

    assert pair("") == 403
    code = spoken_code(talk)
    assert [pair("1"), pair("2"), pair("é"), pair(code)] == [403] * 4
    with monkeypatch.context() as patch:
        patch.setattr(pairing, "LASTS_S", -1)
        assert pair(spoken_code(talk)) == 403
    assert browser.post(f"{url}/api/status", json={}).status_code == 401
    assert [pair(code := spoken_code(talk)), pair(code)] == [200, 403]
    assert browser.post(f"{url}/api/status", json={}).ok
    assert not files_with(browser.cookies["mynah"].encode(), talk.app.home.folder)
    talk.app.pairing.reset()
    assert browser.get(f"{url}/clip/any").status_code == 401


def test_it_refuses_other_origins_hosts_and_methods_and_shows_nothing_private(served):
    talk, url = served
    (secret,) = talk("This is Ann, the ring is in the loft, keep this private").sources
    talk.app.journal.set_clip(secret, b"opus")
    browser = client(url)
    browser.post(f"{url}/pair", json={"code": spoken_code(talk)})

    def status(method="memories", body=None, **headers):
        return browser.post(f"{url}/api/{method}", json={} if body is None else body, headers=headers).status_code

    assert [status(Origin=origin) for origin in ("http://other.example", "null", None, url)] == [403, 403, 403, 200]
    assert [status(Host=host) for host in ("other.example", "0.0.0.0", "127.0.0.1.example")] == [421] * 3
    assert [status(method) for method in ("identify", "restore", "export", "forget_everything", "pair")] == [404] * 5
    assert [status(body=[]), status(body={"limit": 10**9}), status("say", {"say": "a" * 70_000})] == [400, 400, 413]
    assert "loft" not in browser.post(f"{url}/api/search", json={"query": "ring", "limit": 5}).text
    assert browser.get(f"{url}/clip/{secret.id}").status_code == 404


@pytest.mark.parametrize(("width", "height"), [(375, 720), (1100, 760)])
def test_in_a_browser(served, tmp_path, width, height):
    talk, url = served
    journal = talk.app.journal
    for text, triples in TOLD.items():
        (memory,) = talk(text, hours=5).sources
        journal.set_triples(memory, [Triple(*triple) for triple in triples])
    journal.set_clip(memory, hear_clip(talk.app.engines.recognizer, wav(np.zeros(48_000))).clip)
    journal.record(ODD, talk.now - timedelta(days=9))
    problems, requested = [], []

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": width, "height": height})
        expect.set_options(timeout=60_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: problems.append(dialog))
        page.on("request", lambda request: requested.append(request.url))

        def look(name):
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            controls = page.locator("main :is(a, button, input, textarea):visible").all()
            assert all('"' in control.aria_snapshot() for control in controls), "a control has no name"
            page.screenshot(path=f"{os.environ.get('SCREENSHOTS', tmp_path)}/{name}-{width}.png")

        def enter(label, text):
            page.get_by_label(label, exact=True).fill(text)
            page.keyboard.press("Enter")

        def go(section):
            page.get_by_role("link", name=section, exact=True).press("Enter")
            expect(page.get_by_role("heading", name=section, level=1)).to_be_focused()

        page.goto(url)
        enter("Code", "1")
        expect(page.get_by_role("status")).to_contain_text("wrong")
        look("pair")
        enter("Code", spoken_code(talk))
        enter("Your words", "how many tablets does dad take")
        expect(page.get_by_role("log")).to_contain_text("two tablets")
        page.evaluate("document.getElementById('notice').textContent = ''")
        look("ask")

        go("Memories")
        expect(page.get_by_text(ODD)).to_be_visible()
        look("memories")
        page.get_by_role("button", name="Details: dad keeps").press("Enter")
        page.wait_for_function("() => document.querySelector('audio')?.duration > 0.9")

        go("Lists")
        expect(page.get_by_role("listitem")).to_have_text(["lamp oil", "plums"])
        look("lists")
        page.emulate_media(media="print")
        expect(page.get_by_role("navigation")).to_be_hidden()
        page.emulate_media(media="screen")

        go("Graph")
        look("graph")
        page.get_by_role("link", name="spare key:").press("Enter")
        expect(page.get_by_role("link", name="blue pot:")).to_be_visible()

        go("Documents")
        files = {"boiler.md": b"# Boiler\nThe pressure should be 1.5 bar.", "scan.pdf": b"%PDF"}
        page.get_by_label("Choose files").set_input_files(
            [{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()]
        )
        page.get_by_role("button", name="Upload").press("Enter")
        expect(page.get_by_role("log")).to_contain_text("boiler.md was added.scan.pdf is damaged")
        expect(page.get_by_role("button", name="Forget: boiler.md")).to_be_visible()
        look("documents")

        go("Health")
        expect(page.get_by_role("definition").first).to_have_text("9")
        look("health")

        go("Memories")
        enter("Search", "doctor")
        expect(page.get_by_role("listitem").first).to_contain_text("mister hale")
        page.get_by_role("button", name="Correct: dad's doctor").press("Enter")
        page.get_by_label("The right words").fill("dad's doctor is mister vale")
        page.get_by_role("button", name="Save").press("Enter")
        page.get_by_role("button", name="Details: dad's doctor is mister vale").press("Enter")
        expect(page.get_by_role("listitem").first).to_contain_text("mister hale")
        page.get_by_role("button", name="Forget: dad's doctor").press("Enter")
        page.screenshot(path=f"{os.environ.get('SCREENSHOTS', tmp_path)}/forget-{width}.png")
        page.get_by_role("button", name="Erase").press("Enter")
        expect(page.get_by_role("status")).to_have_text("Erased.")
        browser.close()
    assert problems == [] and all(each.startswith((url, "data:")) for each in requested)
    assert files_with(b"mister", talk.app.home.folder) == []
