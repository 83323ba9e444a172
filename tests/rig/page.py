"""A home whose page is being served, and phones to look at it with."""

import os
import re
from contextlib import ExitStack
from datetime import timedelta

import requests
from playwright.sync_api import expect

from daemon.cli.access import owning
from daemon.control.session import Session
from daemon.journal.records import Annotation, Doubt, Fact, Item, Message, Reminder, Transcripts, Triple
from daemon.page.server import serving_page
from daemon.times.recurrence import Schedule
from tests.rig.talk import MONDAY

# Browsers trust 127.0.0.1 as they do HTTPS. Under this name the page gets only what it would on a LAN.
NAME = "mynah.test"
CHROMIUM = [
    f"--host-resolver-rules=MAP {NAME} 127.0.0.1",
    "--no-proxy-server",
    # Or it calls its maker's servers.
    *"--disable-background-networking --disable-component-update --disable-sync --disable-quic".split(),
]

EVERYTHING = """() => {
    const [here, found] = [location.href, [JSON.stringify(localStorage), location.href, document.body.textContent]];
    for (const link of [...document.querySelectorAll("nav a"), { href: here }]) {
        history.replaceState(history.state, "", link.href);
        dispatchEvent(new Event("popstate"));
        found.push(document.querySelector("main").textContent);
    }
    return found.join(" ");
}"""


class Served:
    """Its clock starts at nine on a Monday."""

    def __init__(self, port):
        self.url, self.address, self._running = f"http://127.0.0.1:{port}", f"http://{NAME}:{port}", ExitStack()
        self.start()
        self.set_clock(MONDAY)

    def start(self):
        self.app = self._running.enter_context(owning())
        self.app.dialogue()  # the box loads its models before it serves
        self._running.enter_context(serving_page(self.app, self.app.settings.page))
        self.box = Session(self.app)

    def stop(self):
        self._running.close()

    def set_clock(self, now):
        self.app.clock.set(now.date(), now.time())

    def token(self):
        return self.app.pairing.redeem(self.app.pairing.new_code())

    def client(self, paired=True):
        session = requests.Session()
        session.trust_env, session.headers["Origin"] = False, self.url
        if paired:
            session.cookies["mynah"] = self.token()
        return session

    def note(self, *texts):
        with self.app.journal.transaction():
            return [self.app.journal.record(Fact(text=text, at=MONDAY, annotation=Annotation())) for text in texts]

    def linked(self, said):
        """Notes, each with its triples."""
        for memory in (told := self.note(*said)):
            self.app.journal.set_triples(memory, [Triple(*triple) for triple in said[memory.text]])
        return told

    def heard(self, first, second, *doubts):
        """A statement that two hearings differed on. Each doubt is its words and the other hearing of them."""
        heard = Transcripts(first=first, second=second, doubts=[Doubt(words=w, other=o) for w, o in doubts])
        return self.app.journal.record(Fact(text=second, at=MONDAY, transcripts=heard, annotation=Annotation()))

    def facts(self):
        return sorted(memory["text"] for memory in self.box.memories()["memories"])

    def secrets(self):
        """One of each kind, each with the word "sapphire"."""
        due, hers = MONDAY - timedelta(minutes=1), {"at": MONDAY, "person": "ann", "private": True}
        event = Annotation(role="event", subject="sapphire fitting", when=("on friday",))
        kept = [
            Fact(text="the sapphire ring is in the loft", annotation=Annotation(), **hers),
            Fact(text="the sapphire fitting is on friday", annotation=event, **hers),
            Item(text="sapphire polish", list_name="shopping", **hers),
            Reminder(text="insure the sapphire", schedule=Schedule(due), due=due, **hers),
            Message(text="the sapphire has come", recipient="ann", **hers),
        ]
        return list(map(self.app.journal.record, kept))

    def items(self, name="shopping"):
        return [item["text"] for item in self.box.lists(name)["lists"][0]["items"]]


class Phone:
    def __init__(self, browser, served, section, width=375, paired=True):
        self.context = browser.new_context(viewport={"width": width, "height": 720}, has_touch=True)
        if paired:
            self.context.add_cookies([{"name": "mynah", "value": served.token(), "url": served.address}])
        self.page, self.width, self.problems = self.context.new_page(), width, []
        self.page.on("pageerror", lambda error: self.problems.append(error))
        self.page.on("dialog", lambda dialog: self.problems.append(dialog))
        own = (served.address, "data:")
        self.page.on("request", lambda request: request.url.startswith(own) or self.problems.append(request.url))
        self.page.goto(f"{served.address}/#{section}")
        self.main, self.dialog = self.page.locator("main"), self.page.get_by_role("dialog")
        self.notice, self.alerts = self.page.get_by_role("status"), self.page.get_by_role("alert")
        self.log, self.cards = self.page.get_by_role("log"), self.page.locator("main li.card .words")

    def go(self, section):
        self.page.get_by_role("link", name=section, exact=True).press("Enter")
        expect(self.page.get_by_role("heading", name=section, level=1)).to_be_focused()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def enter(self, label, text):
        self.field(label).fill(text)
        self.page.keyboard.press("Enter")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, name):
        expect(self.button(name)).to_be_visible()
        self.look_first()
        self.button(name).tap()

    def look_first(self):
        """As if the moment had passed for which the page takes no taps."""
        self.page.evaluate("document.documentElement.classList.remove('settling')")

    def double_tap(self, control, moved):
        """The second tap falls on the same spot, once `moved` has seen the first one's effect. No time passes."""
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 1)
        control.scroll_into_view_if_needed()
        box = control.bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.look_first()
        self.page.touchscreen.tap(*spot)
        moved()
        self.page.touchscreen.tap(*spot)
        self.page.clock.resume()

    def everything(self):
        """All the words that it holds: in each section, in or out of sight, and in its storage."""
        return self.page.evaluate(EVERYTHING)

    def wake(self):
        """As when its screen comes on, which saves waiting for the page's next look at the box."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))")

    def upload(self, files):
        self.field("Choose files").set_input_files([{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()])
        self.tap("Upload")

    def hold(self, path):
        """A slow link: requests wait in the list that it gives, until `release`."""
        held = []
        self.page.route(f"**/{path}", lambda route: held.append(route))
        return held

    def release(self):
        self.page.unroute_all()

    def until(self, condition):
        """Playwright takes in its events only while it is being called."""
        while not condition():
            self.page.wait_for_timeout(10)

    def lose_a_reply(self, path, served):
        """The next such request reaches the box, and its reply does not come back."""

        def lose(route):
            request = route.request
            headers = {name: value for name, value in request.all_headers().items() if name not in ("host", "origin")}
            reply = served.client(paired=False).post(f"{served.url}/{path}", request.post_data_buffer, headers=headers)
            assert reply.ok, reply.text
            route.abort()

        self.page.route(f"**/{path}", lose, times=1)

    def look(self, name):
        """Checks the layout. Set SCREENSHOTS to a folder to see it."""
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.width
        unnamed = r"- '?(?:button|link|textbox|checkbox|combobox|searchbox)\b(?! \")"
        assert not re.search(unnamed, self.main.aria_snapshot())
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=f"{folder}/{name}-{self.width}.png", full_page=True)
