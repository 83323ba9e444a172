"""A double tap never acts on a second thing, and what one tap did can be undone."""

from datetime import timedelta

from playwright.sync_api import expect

from tests.rig.talk import MONDAY


def test_the_second_of_two_taps_does_nothing_to_what_has_slid_under_it(served, open_phone):
    for text in ("milk", "bread", "plums"):
        served.box.add_item("shopping", text)
    heard = served.heard(
        "ann has fifteen or sixteen", "ann has fifty or sixty", ("fifty", "fifteen"), ("sixty", "sixteen")
    )
    phone = open_phone("lists")
    page, boxes = phone.page, phone.page.get_by_role("checkbox")

    phone.double_tap(boxes.first, lambda: expect(boxes.last).to_be_checked())
    expect(phone.main).to_contain_text("Saved on the box")
    assert served.items() == ["bread", "plums"]
    page.get_by_role("checkbox", name="bread").tap()
    phone.double_tap(phone.button("Undo: bread"), lambda: expect(phone.button("Undo: milk")).to_be_visible())
    expect(phone.main).to_contain_text("Saved on the box")
    assert served.items() == ["bread", "plums"]

    phone.go("Memories")
    phone.double_tap(phone.button("fifteen"), lambda: expect(phone.button("fifty")).to_be_hidden())
    phone.tap("Undo")
    expect(phone.cards).to_have_text([heard.text])
    assert served.app.journal.all.facts([heard.id])[0].transcripts == heard.transcripts

    # However the page is zoomed or scrolled, the second tap may fall on Erase.
    def move_erase_under_the_finger():
        expect(phone.dialog).to_be_visible()
        phone.button("Erase").evaluate("erase => Object.assign(erase.style, {position: 'fixed', inset: 0})")

    phone.double_tap(phone.button(f"Forget: {heard.text}"), move_erase_under_the_finger)
    assert phone.dialog.locator("form").get_attribute("aria-busy") is None
    page.keyboard.press("Escape")
    assert served.facts() == [heard.text]


def test_neither_a_second_tap_nor_a_second_enter_silences_the_next_alert(served, open_phone):
    for what in ("eggs", "rice", "soup"):
        served.box.schedule("timer", "10 minutes", what)
    served.set_clock(MONDAY + timedelta(minutes=15))
    phone = open_phone("ask")
    done = phone.alerts.get_by_role("button", name="Done")
    expect(done).to_have_count(3)
    phone.double_tap(done.first, lambda: expect(done).to_have_count(2))
    done.first.press("Enter")
    expect(done).to_have_count(1)
    expect(done).not_to_be_focused()
    assert len(served.box.ringing()["scheduled"]) == 1
