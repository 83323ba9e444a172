"""The page in a real browser: each section, and then what goes wrong between a phone and a box."""

import re
from datetime import timedelta

import numpy as np
import pytest
from playwright.sync_api import expect

from audio.clips import hear_clip
from daemon.journal.records import Doubt, Fact, Kind, Transcripts
from tests.documents.making import encoded, photo
from tests.rig import CHINESE, files_with, free_port
from tests.rig.commands import as_json
from tests.rig.person import wav
from tests.rig.talk import MONDAY

ODD = "the label reads <img src=x onerror=alert(1)>"
TOLD = {
    "i put the spare key under the blue pot": [("spare key", "is under", "blue pot")],
    "dad takes two tablets with breakfast": [("dad", "takes", "two tablets")],
    "dad's doctor is mister hale of the riverside surgery": [("dad", "doctor", "mister hale of the riverside surgery")],
    "dad paid five pounds for the spare key": [("dad", "paid for", "spare key")],
}
MOVED = {"dad lives in leeds": [("dad", "lives in", "leeds")], "dad has moved to york": [("dad", "moved to", "york")]}


def standing(served, kind=Kind.FACT):
    return sorted(memory.text for memory in served.app.journal.all.newest(kind, 99))


def test_each_section_on_the_narrowest_phone(served, open_phone):
    journal = served.app.journal
    *_, memory = served.linked(TOLD)
    journal.set_clip(memory, hear_clip(served.app.engines.recognizer, wav(np.zeros(48_000))).clip)
    journal.record(Fact(text=ODD, at=MONDAY - timedelta(days=9)))
    phone = open_phone("", width=320, paired=False)
    page = phone.page

    phone.enter("Code", "1")
    expect(phone.main).to_contain_text("That code is wrong")
    phone.look("pair")
    phone.enter("Code", served.app.pairing.new_code())
    phone.enter("Your words", "who is dad's doctor")
    expect(phone.log).to_contain_text("hale", ignore_case=True)
    phone.look("ask")

    phone.go("Graph")
    expect(page.get_by_role("link", name="mister hale").first).to_have_text("mister hale")
    phone.look("graph")
    page.get_by_role("link", name="spare key:").press("Enter")
    expect(page.get_by_role("link", name="blue pot:")).to_be_visible()
    for typed, name in (("Dad", "father"), ("the spare key", "spare key")):
        phone.enter("Go to a person or thing", typed)
        expect(page.get_by_role("heading", name=f"What was said of {name}")).to_be_visible()

    phone.go("Health")
    expect(page.get_by_role("definition").nth(1)).to_have_text("5")
    phone.look("health")

    phone.go("Memories")
    expect(page.get_by_text(ODD)).to_be_visible()
    phone.look("memories")
    page.get_by_role("button", name="Details: dad paid").press("Enter")
    page.wait_for_function("() => document.querySelector('audio')?.duration > 0.9")
    phone.enter("Search", "doctor")
    expect(phone.cards.first).to_contain_text("mister hale")
    page.get_by_role("button", name="Correct: dad's doctor").press("Enter")
    phone.field("The right words").fill("dad's doctor is mister vale")
    phone.tap("Save")
    phone.tap("Details: dad's doctor is mister vale")
    expect(page.get_by_role("listitem").first).to_contain_text("mister hale")
    phone.tap("Forget: dad's doctor is mister vale")
    phone.look("forget")
    phone.tap("Erase")
    expect(phone.notice).to_have_text("Erased.")
    assert files_with(b"mister", served.app.home.folder) == []
    phone.go("Ask")
    expect(phone.log).to_be_empty()


# It never shows a stale or false state.


@pytest.fixture
def dead_server(environ):
    environ({"MYNAH_SERVER_URL": f"http://127.0.0.1:{free_port()}", "MYNAH_SERVER_MODEL": "any"})


def test_health_follows_the_backup_and_the_model_server(ssd, dead_server, served, open_phone):
    phone = open_phone("health")
    last_backup = phone.page.get_by_role("definition").first
    expect(last_backup).to_have_text("Never")
    expect(phone.main).to_contain_text("The model server is not answering")
    served.app.storage.rotation.catch_up()
    phone.wake()
    expect(last_backup).to_contain_text("Monday, March 2, 2026, 9:0")
    ssd.rename(ssd.with_name("elsewhere"))
    expect(phone.main).to_contain_text("Backups are failing.")
    expect(phone.main).to_contain_text(f"backup disk: {ssd} can't be written")
    expect(phone.main).not_to_contain_text("All is well")
    phone.look("health-failing")


def test_it_says_when_the_box_is_stopped_or_hangs_and_recovers_by_itself(served, open_phone):
    phone = open_phone("health")
    figures = phone.page.get_by_role("definition")
    expect(figures.nth(1)).to_have_text("0")
    served.stop()
    expect(phone.alerts).to_contain_text("The box can’t be reached")
    expect(figures).to_have_count(0)
    phone.look("stopped")
    phone.go("Memories")
    served.start()
    served.note("the gate is green")
    expect(phone.cards).to_have_text(["the gate is green"])
    expect(phone.page.locator("#problem")).to_be_hidden()

    phone.hold("api/*")
    phone.wake()
    expect(phone.page.locator("#problem")).to_be_visible()
    phone.release()
    phone.wake()
    expect(phone.page.locator("#problem")).to_be_hidden()


def test_older_memories_come_once_on_a_slow_link_and_a_search_gives_just_its_matches(served, open_phone):
    texts = [f"crate {n} holds {'walnuts' if n < 25 else 'bolts'}" for n in range(110)]
    served.note(*texts)
    phone = open_phone("memories")
    expect(phone.cards).to_have_count(50)
    held = phone.hold("api/memories")
    phone.button("Show older").dblclick()
    phone.until(lambda: held)
    served.note("the gate is green")
    phone.release()
    expect(phone.cards).to_have_text(["the gate is green", *texts[:10:-1]])

    phone.enter("Search", "zxqv blorp")
    expect(phone.main).to_contain_text("Nothing matches.")
    expect(phone.cards).to_have_count(0)
    phone.enter("Search", "walnuts")
    expect(phone.cards).to_have_text([re.compile("walnuts")] * 25)
    phone.field("Search").fill("")
    expect(phone.cards).to_have_count(50)


def test_the_owner_sees_what_changed_a_fact_and_can_say_that_it_still_holds(served, open_phone):
    served.linked(MOVED)
    served.app.answering.update_finder.catch_up()
    phone = open_phone("graph/dad")
    expect(phone.main.get_by_role("listitem").last).to_contain_text("Changed by: dad has moved to york")
    phone.tap("It still holds: dad lives in leeds")
    expect(phone.main).not_to_contain_text("Changed by")
    expect(phone.cards).to_have_count(2)


def test_what_has_changed_is_shown_as_past_and_a_corrections_old_words_can_be_asked_for(served, open_phone):
    served.linked(MOVED)
    served.app.answering.update_finder.catch_up()
    phone = open_phone("graph/dad")
    expect(phone.cards).to_have_text(["dad has moved to york", "dad lives in leeds"])
    expect(phone.main.get_by_role("listitem").last).to_contain_text("changed since: Monday, March 2, 2026")
    expect(phone.page.get_by_role("link", name="leeds:")).to_have_count(0)
    phone.tap("Forget: dad has moved to york")
    phone.tap("Erase")
    expect(phone.cards).to_have_text(["dad lives in leeds"])
    expect(phone.main.get_by_role("listitem")).to_contain_text("changed since")
    expect(phone.page.get_by_role("link", name="leeds:")).to_have_count(0)

    served.box.correct(served.note("the gate code is 4471")[0].id, "the gate code is 9926")
    phone.go("Ask")
    phone.enter("Your words", "what is the gate code")
    phone.enter("Your words", "what was it before")
    expect(phone.log.locator(".words")).to_have_text([re.compile("4471"), re.compile("9926")])


# It never loses what was typed, and never destroys a document unasked.


def test_what_was_typed_outlasts_a_slow_reply_a_lost_link_and_a_change_of_section(served, open_phone):
    phone = open_phone("ask")
    phone.hold("api/say")
    phone.enter("Your words", "the gate is green")
    phone.enter("Your words", "the shed is blue")
    phone.field("Your words").fill("the van is")
    phone.go("Memories")
    phone.release()
    expect(phone.cards).to_have_text(["the shed is blue", "the gate is green"])

    phone.context.set_offline(True)
    phone.tap("Correct: the gate is green")
    phone.field("The right words").fill("the gate is red")
    phone.tap("Save")
    expect(phone.dialog).to_contain_text("The box can’t be reached.")
    phone.page.go_back()
    expect(phone.dialog).to_be_hidden()
    expect(phone.field("Your words")).to_have_value("the van is")
    expect(phone.log).to_contain_text("Got it: the gate is green")
    phone.context.set_offline(False)
    phone.go("Memories")
    phone.tap("Correct: the gate is green")
    phone.tap("Save")
    expect(phone.cards).to_have_text(["the shed is blue", "the gate is red"], use_inner_text=True)


def test_a_photo_outlasts_a_stopped_box_and_a_closed_tab_and_too_much_text_is_not_cut(served, open_phone):
    phone = open_phone("documents", width=320)
    expect(phone.main.get_by_text("None yet.")).to_be_visible()
    served.stop()
    phone.upload({"boiler.txt": b"The boiler runs at two bar.", "oven.txt": b"The oven cleans itself."})
    photograph = {"name": "image.jpg", "mimeType": "image/jpeg", "buffer": encoded(photo("Bring a hat."), "JPEG")}
    phone.field("Or take a photo").set_input_files(photograph)
    phone.enter("What is it of?", "trip letter " * 9)
    expect(phone.main).to_contain_text("“What is it of?” is longer than the limit of 80 characters.")
    phone.enter("What is it of?", "trip letter")
    expect(phone.log).to_contain_text("trip letter.jpg was not added.It is kept on this phone")
    phone.look("unsent")
    phone.tap("Discard: oven.txt")
    served.start()
    phone.hold("upload?*")
    phone.wake()
    expect(phone.log).to_contain_text("Sending boiler.txt")
    phone.page.goto("about:blank")
    phone.release()
    phone.page.goto(f"{served.address}/#documents")
    expect(phone.log.locator(".well")).to_have_count(2)
    assert standing(served, Kind.DOCUMENT) == ["boiler.txt", "trip letter.jpg"]
    assert phone.page.evaluate("import('/static/unsent.js').then((store) => store.unsent())") == []


def test_a_document_is_replaced_only_when_asked(served, open_phone):
    served.box.add_document("manual.txt", "The boiler runs at two bar.")
    served.box.add_document("oven.txt", "The oven cleans itself.")
    phone = open_phone("documents")
    phone.upload({"manual.txt": b"The oven cleans itself."})
    expect(phone.log).to_have_text("manual.txt was already here.")
    phone.upload({"manual.txt": b"The mower takes petrol."})
    phone.tap("Cancel")
    expect(phone.log).to_contain_text("manual.txt was not added")
    phone.tap("Try again: manual.txt")
    phone.tap("Keep both")
    expect(phone.log).to_contain_text("manual (2).txt was added.")
    assert "The boiler runs at two bar." in standing(served, Kind.PASSAGE)
    phone.upload({"manual.txt": b"The boiler runs at one bar."})
    expect(phone.dialog).to_be_visible()
    phone.look("replace")
    phone.tap("Replace")
    expect(phone.log).to_have_text("manual.txt replaces its older version.")
    expect(phone.cards).to_have_text(["manual.txt", "manual (2).txt", "oven.txt"])
    assert files_with(b"two bar", served.app.home.folder) == []


# A repeated request does its work once, and an action on what has changed is refused.


def test_a_reminder_whose_reply_was_lost_is_set_once(served, open_phone):
    phone, said = open_phone("ask"), "remind me to call the vet tomorrow at ten am"
    phone.lose_a_reply("api/say", served)
    phone.enter("Your words", said)
    expect(phone.button("Send again")).to_be_visible()
    phone.enter("Your words", said)
    expect(phone.log).to_contain_text("I'll remind you")

    phone.go("Schedule")
    phone.lose_a_reply("api/schedule", served)
    phone.field("What").fill("pay the milkman")
    phone.enter("When", "Friday at 9am")
    expect(phone.main).to_contain_text("The box can’t be reached.")
    phone.tap("Add")
    expect(phone.field("What")).to_have_value("")
    assert standing(served, Kind.REMINDER) == ["call the vet", "pay the milkman"]


def test_what_another_phone_has_changed_is_not_erased_or_moved_unseen(served, open_phone):
    served.note("the gate is green")
    served.box.schedule("reminder", "tomorrow at 9am", "call the vet")
    first, second = open_phone("memories"), open_phone("memories")
    second.tap("Forget: the gate is green")
    first.tap("Correct: the gate is green")
    first.field("The right words").fill("the gate is red")
    first.tap("Save")
    expect(first.cards).to_have_text(["the gate is red"])
    second.tap("Erase")
    expect(second.dialog).to_contain_text("That has changed since it was shown")
    second.tap("Cancel")
    expect(second.cards).to_have_text(["the gate is red"])

    for phone in (first, second):
        phone.go("Schedule")
        phone.tap("Move: call the vet")
    first.enter("New time", "tomorrow at 11am")
    expect(first.dialog).to_be_hidden()
    second.enter("New time", "tomorrow at 2pm")
    expect(second.dialog).to_contain_text("That has changed since it was shown")
    assert [entry["next"] for entry in served.box.scheduled()["scheduled"]] == ["2026-03-03T11:00:00"]


# An upload is an import.


def test_an_upload_gives_what_an_import_does_and_shows_how_far_it_is(served, open_phone, tmp_path, environ):
    files = {
        "facts.csv": b"text,person,private\nthe gate is green,,\nthe ring is in the loft,ann,yes\n",
        "notes.jsonl": b'{"text": "the shed is blue"}\n',
        "boiler.md": b"# Boiler\nThe pressure should be 1.5 bar.",
    }
    phone = open_phone("documents")
    phone.hold("upload?*")
    phone.upload(files | {"letter.docx": b"no zip", "bad.csv": b"text,private\nthe van is red,perhaps\n"})
    expect(phone.page.get_by_role("progressbar", name="Sending facts.csv")).to_be_visible()
    phone.look("uploading")
    phone.go("Lists")
    phone.release()
    phone.go("Documents")
    expect(phone.log.locator("> *")).to_have_text(
        [
            "facts.csv: 2 added, of 2.",
            "notes.jsonl: 1 added, of 1.",
            "boiler.md was added.",
            "letter.docx is damaged, or is not what its name says.",
            "bad.csv, row 2: “private” should be yes or no.",
        ]
    )
    phone.look("documents")
    assert served.app.search.passage_vectors.backlog == 0

    def held():
        listed = (as_json("list", "--kind", kind, "--user", "ann")["memories"] for kind in ("fact", "passage"))
        return sorted((memory["text"], memory["private"]) for memories in listed for memory in memories)

    served.stop()
    uploaded = held()
    environ({"MYNAH_HOME": tmp_path / "another"})
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        as_json("import", name)
    assert uploaded == held() and ("the ring is in the loft", True) in uploaded


# It speaks the home's language.


@pytest.fixture
def in_chinese(environ):
    environ(CHINESE)


def test_a_chinese_home_has_chinese_labels_and_errors(in_chinese, served, open_phone):
    served.note("备用钥匙在花盆下面")
    phone = open_phone("lists")
    phone.enter("物品", "牛奶")
    expect(phone.main).to_contain_text("已存到盒子里")
    assert served.items("购物") == ["牛奶"]
    phone.look("lists-zh")
    phone.go("日程")
    phone.field("内容").fill("吃药")
    phone.enter("时间", "随便")
    expect(phone.main).to_contain_text("没看懂")
    phone.enter("时间", "每天早上八点")
    expect(phone.cards).to_have_text(["吃药"])
    phone.look("schedule-zh")
    for section, shown in (
        ("记忆", "2026年3月2日"),
        ("状态", "从未备份"),
        ("日程", "下一次"),
        ("关系图", "还没有连线"),
    ):
        phone.go(section)
        expect(phone.main).to_contain_text(shown)
        english = set(re.findall(r"[A-Za-z]{3,}", phone.page.locator("body").inner_text()))
        assert english <= {"Mynah", "mynah", "doctor", "ics"}


# A photo's text is shown to its owner.


def test_a_photo_is_read_shown_corrected_and_answered_from(served, open_phone):
    phone, other = open_phone("documents", width=320), open_phone("documents")
    picture = encoded(photo("The coach leaves at 8:15."), "JPEG")
    phone.field("Or take a photo").set_input_files({"name": "image.jpg", "mimeType": "image/jpeg", "buffer": picture})
    phone.enter("What is it of?", "trip letter")
    expect(phone.field("The text")).to_have_value("The coach leaves at 8:15.")
    phone.look("transcript")
    other.tap("Check the text: trip letter.jpg")
    expect(other.dialog).to_be_visible()
    other.hold("api/marks")  # or it would learn that the old text is erased, and close the dialog
    for each, time in ((phone, "8:45"), (other, "9:00")):
        each.field("The text").fill(f"The coach leaves at {time}.")
        each.tap("Save")
        expect(phone.notice).to_have_text("Corrected.")
    expect(other.dialog).to_contain_text("That has changed since it was shown")
    phone.go("Ask")
    phone.enter("Your words", "when does the coach leave")
    expect(phone.log).to_contain_text("From a picture, trip letter: The coach leaves at 8:45.")


def test_words_in_doubt_stand_beside_their_clip_and_are_mended_in_a_tap(served, open_phone):
    journal, clip = served.app.journal, hear_clip(served.app.engines.recognizer, wav(np.zeros(48_000))).clip
    doubts = Doubt(words="sersha", other="sir sha"), Doubt(words="fifty", other="fifteen")
    heard = Transcripts(first="sir sha owes me fifteen pounds", second="sersha owes me fifty pounds", doubts=doubts)
    journal.set_clip(journal.record(Fact(text=heard.second, at=MONDAY, transcripts=heard)), clip)
    journal.record(Fact(text=heard.second, at=MONDAY, transcripts=heard, person="ann", private=True))
    served.note("the rake is in the shed")
    phone = open_phone("memories", width=320)
    phone.tap("Words in doubt")
    expect(phone.cards).to_have_text([heard.second])
    expect(phone.page.get_by_label("The recording")).to_be_visible()
    phone.look("doubts")
    phone.tap("fifteen")
    expect(phone.cards).to_have_text(["sersha owes me fifteen pounds"])
    phone.tap("Something else")
    phone.field("The right words").fill("Saoirse")
    phone.tap("Save")
    expect(phone.cards).to_have_text(["the rake is in the shed", "Saoirse owes me fifteen pounds"])
    expect(phone.button("Words in doubt")).to_be_hidden()
