"""The page and the running box together, on the virtual sound card."""

from types import SimpleNamespace

from playwright.sync_api import expect

from daemon.appliance.events import State
from tests.rig import free_port
from tests.rig.page import NAME, Phone
from tests.rig.sound_card import RATE


def test_a_reminder_that_is_set_on_the_page_rings_at_the_speaker(browser, start, person, environ):
    port = free_port()
    environ({"MYNAH_PAGE_ENABLED": "true", "MYNAH_PAGE_ADDRESS": "127.0.0.1", "MYNAH_PAGE_PORT": port})
    environ({"MYNAH_PAGE_NAMES": NAME, "MYNAH_REMINDERS_QUIET": ""})
    with start() as box, box.card.recording() as played:
        token = box.app.pairing.redeem(box.app.pairing.new_code())
        phone = Phone(browser, SimpleNamespace(address=f"http://{NAME}:{port}", token=lambda: token), "schedule")
        phone.field("What").fill("water the garden")
        phone.enter("When", "in 2 seconds")
        box.reaches(State.WAITING)
        assert "water the garden" in person.hears(played()[-5 * RATE :])
        expect(phone.alerts).to_contain_text("Reminder: water the garden")
        phone.alerts.get_by_role("button", name="Done").tap()
        box.reaches(State.READY)
        phone.context.close()
