"""The page's lists and schedule, in a real browser at a phone's width."""

import re
from datetime import timedelta
from urllib.parse import unquote

import icalendar
from playwright.sync_api import expect

from daemon.journal.records import Kind
from tests.rig.talk import MONDAY

ODD = "<img src=x onerror=alert(1)> & 50%"


def stock(served, *texts):
    return [served.box.add_item("shopping", text)["id"] for text in texts]


def item(phone, name):
    return phone.page.get_by_role("checkbox", name=name, exact=True)


def shows(phone, *unticked):
    expect(phone.main.locator("li:has(input:not(:checked))")).to_have_text(list(unticked))


def is_saved(phone):
    expect(phone.main).to_contain_text("Saved on the box")


def test_a_list_is_added_to_ticked_undone_copied_and_sent(served, open_phone):
    stock(served, "milk", "lamp oil")
    served.secrets()
    phone = open_phone("lists")
    page = phone.page
    assert page.evaluate("[isSecureContext, !!navigator.clipboard, !!crypto.randomUUID]") == [False] * 3
    shows(phone, "milk", "lamp oil")
    phone.enter("Item", ODD)
    item(phone, "milk").tap()
    is_saved(phone)
    assert served.items() == ["lamp oil", ODD]
    phone.look("lists")

    text = f"Shopping\n- lamp oil\n- {ODD}"
    assert unquote(page.get_by_role("link", name="Send as text").get_attribute("href")) == f"sms:?&body={text}"
    phone.tap("Copy")
    phone.field("Item").press("Control+V")
    expect(phone.field("Item")).to_have_value(text.replace("\n", " "))
    page.evaluate("document.execCommand = () => false")
    phone.tap("Copy")
    expect(phone.field("The list as text")).to_have_value(text)
    phone.tap("Cancel")

    phone.tap("Undo: milk")
    phone.tap(f"Undo: {ODD}")
    shows(phone, "milk", "lamp oil")
    phone.field("List").fill("Camping list")
    phone.enter("Item", "torch")
    expect(page.get_by_role("region", name="Camping", exact=True)).to_contain_text("torch")
    assert (served.items(), served.items("camping")) == (["milk", "lamp oil"], ["torch"])
    page.evaluate("void (window.print = () => (window.printed = true))")
    page.get_by_role("region", name="Shopping").get_by_role("button", name="Print").tap()
    page.emulate_media(media="print")
    assert page.evaluate("printed") and page.locator("body").inner_text().split() == "Shopping milk lamp oil".split()


def test_ticks_in_the_shop_outlive_the_tab_and_meet_what_was_done_at_home(served, open_phone):
    *_, plums = stock(served, "milk", "bread", "plums")
    phone = open_phone("lists")
    shows(phone, "milk", "bread", "plums")
    phone.context.set_offline(True)
    phone.enter("Item", "eggs")
    phone.enter("Item", "jam")
    phone.tap("Undo: jam")
    for name in ("milk", "plums", "eggs"):
        item(phone, name).tap()
    expect(phone.main).to_contain_text("Waiting to be sent: 6")
    expect(phone.alerts).to_contain_text("can’t be reached")
    phone.look("lists-offline")
    phone.page.goto("about:blank")
    phone.page.go_back()
    shows(phone, "bread")

    stock(served, "eggs", "jam", "tea")
    served.box.forget([plums])
    phone.context.set_offline(False)
    shows(phone, "bread", "jam", "tea")
    expect(phone.notice).to_have_text("“plums” was not changed. That is no longer on the box.")
    assert served.items() == ["bread", "jam", "tea"]


def test_a_tick_whose_reply_was_lost_is_not_made_again(served, open_phone):
    (milk,) = stock(served, "milk")
    phone, other = open_phone("lists"), open_phone("lists")
    shows(phone, "milk")
    phone.hold("api/pulse")  # so that it does not try again yet
    phone.lose_a_reply("api/tick", served)
    item(phone, "milk").tap()
    phone.until(lambda: served.items() == [])
    other.wake()
    expect(item(other, "milk")).to_be_checked()
    item(other, "milk").tap()
    is_saved(other)

    served.stop()
    served.start()
    phone.release()
    shows(phone, "milk")
    is_saved(phone)
    assert [each.id for each in served.app.journal.all.newest(Kind.ITEM, 9)] == [milk]


def entry(phone, text):
    return phone.main.get_by_role("listitem").filter(has_text=text)


def add(phone, kind, what, when, label="When"):
    phone.page.get_by_role("combobox", name="Kind").select_option(kind)
    phone.field("What").fill(what)
    phone.enter(label, when)
    expect(entry(phone, what)).to_be_visible()


def test_all_that_is_scheduled_is_shown_set_and_changed(served, open_phone):
    served.secrets()
    phone = open_phone("schedule")
    expect(phone.main.get_by_text("Nothing is scheduled.")).to_be_visible()
    add(phone, "Reminder", "take the tablets", "every day at 11pm")
    add(phone, "Timer", "pasta", "10 minutes")
    add(phone, "Alarm", "school", "tomorrow at 7am")
    add(phone, "Event", "dentist", "Friday at 3pm")
    add(phone, "Message", ODD, "David", "For")
    expect(entry(phone, ODD)).to_contain_text("For David, left today")
    expect(phone.page.locator("body")).not_to_contain_text("sapphire")
    phone.look("schedule")

    phone.tap("Pause: pasta")
    expect(entry(phone, "pasta")).to_contain_text("Paused")
    phone.tap("+1 min: pasta")
    expect(entry(phone, "pasta")).to_contain_text(re.compile(r"10:\d\d|11:00"))
    phone.tap("Resume: pasta")
    expect(phone.button("Pause: pasta")).to_be_visible()
    phone.tap("Skip next: take the tablets")
    expect(entry(phone, "tablets")).to_contain_text("Next: Tuesday, March 3")
    phone.tap("Ring in quiet hours: take the tablets")
    expect(phone.button("Ring in quiet hours: take the tablets")).to_be_hidden()
    phone.tap("Rename: take the tablets")
    phone.enter("New words", "take the drops")
    expect(entry(phone, "drops")).to_contain_text("Next: Tuesday, March 3")
    phone.tap("Move: dentist")
    phone.enter("New time", "Saturday at blorp")
    expect(phone.dialog).to_contain_text("not understood")
    phone.look("move")
    phone.enter("New time", "Saturday at 10am")
    expect(entry(phone, "dentist")).to_contain_text("Saturday")
    for text in ("school", ODD):
        phone.tap(f"Remove: {text}")
        phone.tap("Remove")
        expect(entry(phone, text)).to_be_hidden()

    with phone.page.expect_download() as download:
        phone.page.get_by_role("link", name=".ics").tap()
    events = icalendar.Calendar.from_ical(download.value.path().read_bytes()).walk("VEVENT")
    assert [str(event["summary"]) for event in events] == ["dentist", "take the drops"]
    assert events[0].decoded("dtstart").replace(tzinfo=None) == MONDAY + timedelta(days=5, hours=1)


def test_a_timer_that_ends_shows_on_any_screen_until_someone_has_seen_it(served, open_phone):
    served.box.schedule("timer", "10 minutes", "pasta")
    phone, other = open_phone("ask"), open_phone("schedule")
    expect(entry(other, "pasta")).to_be_visible()
    served.set_clock(MONDAY + timedelta(minutes=15))
    expect(phone.alerts).to_contain_text("Time is up: pasta")
    phone.look("ringing")
    served.app.storage.scheduler.ring(served.app.clock.now())
    phone.tap("Done: pasta")
    expect(phone.button("Done: pasta")).to_be_hidden()
    other.wake()
    expect(other.main.get_by_text("Nothing is scheduled.")).to_be_visible()
    assert not served.app.storage.scheduler.is_waiting(served.app.clock.now())


def test_a_repeating_reminder_is_moved_once_or_for_good_snoozed_and_put_back(served, open_phone):
    served.box.schedule("reminder", "every day at 10am", "take the tablets")
    served.box.say("Ella's birthday is on the 9th of June")
    phone = open_phone("schedule", width=320)
    tablets = entry(phone, "tablets")
    expect(entry(phone, "Ella")).to_contain_text("Repeats: every year")
    for scope, rule in (("This one", "10 am"), ("All of them", "11 am")):
        phone.tap("Move: take the tablets")
        phone.field("New time").fill("11am")
        phone.look("move-scope")
        phone.tap(scope)
        expect(tablets).to_contain_text("Next: Monday, March 2, 2026, 11:00")
        assert rule in served.box.scheduled()["scheduled"][0]["repetition"]
        expect(phone.notice).to_contain_text("11 am")
        phone.tap("Undo")
        expect(tablets).to_contain_text("Next: Monday, March 2, 2026, 10:00")

    served.set_clock(MONDAY + timedelta(hours=1, minutes=1))
    phone.wake()
    phone.alerts.get_by_role("button", name="Done").tap()
    phone.tap("Undo")
    expect(phone.alerts).to_contain_text("Reminder: take the tablets")
    phone.look("snooze")
    phone.alerts.get_by_role("button", name="Snooze").tap()
    expect(tablets).to_contain_text(["Today at 10:11", "Next: Tuesday, March 3, 2026, 10:00"])
