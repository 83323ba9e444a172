"""An open page drops the words of whatever is forgotten or made private, wherever that was done."""

from playwright.sync_api import expect

from tests.rig import files_with
from tests.rig.talk import Talk


def says(phone, words, reply):
    phone.enter("Your words", words)
    expect(phone.log.locator(".card").first).to_contain_text(reply)


def test_the_log_drops_just_the_turns_that_quote_what_has_gone(served, open_phone):
    served.box.add_document("boiler.txt", "The boiler runs at two bar.")
    served.box.index_passages()
    phone = open_phone("ask")
    for said in ("the van is red", "the gate word is marzipan", "the rake is in the loft"):
        says(phone, said, said)
    says(phone, "what is the gate word", "marzipan")
    says(phone, "say that again", "marzipan")
    says(phone, "what pressure does the boiler run at", "two bar")

    phone.enter("Your words", "forget the gate word")
    expect(phone.notice).to_contain_text("marzipan")
    expect(phone.log).not_to_contain_text("gate word")
    served.box.add_document("boiler.txt", "The boiler runs at one bar.")
    assert Talk(served.app)("forget where the rake is").changed.removed
    phone.wake()
    expect(phone.log.locator(".said")).to_have_text(["the van is red"])

    says(phone, "the safe code is 4471", "4471")
    phone.enter("Your words", "keep that private")
    expect(phone.notice).to_contain_text("private")
    expect(phone.log).not_to_contain_text("4471")


def test_no_section_dialog_or_store_keeps_what_a_command_has_erased(served, open_phone):
    served.linked({"the van is red": [("van", "is", "red")], "the van holds marzipan": [("van", "holds", "marzipan")]})
    served.box.schedule("reminder", "tomorrow at 9am", "buy marzipan")
    phone = open_phone("lists")
    phone.enter("Item", "marzipan")
    expect(phone.main).to_contain_text("Saved on the box")
    phone.go("Documents")
    phone.upload({"marzipan.txt": b"Grind the almonds."})
    expect(phone.log).to_contain_text("was added")
    for section in ("Schedule", "Graph"):
        phone.go(section)
        expect(phone.main).to_contain_text("marzipan")
    phone.page.get_by_role("link", name="marzipan:").press("Enter")
    expect(phone.main).to_contain_text("What was said of marzipan")
    phone.go("Memories")
    phone.tap("Correct: the van holds marzipan")

    served.box.forget([each.id for each in served.app.journal.all.unerased() if "marzipan" in each.text])
    phone.wake()
    expect(phone.dialog).to_be_hidden()
    expect(phone.cards).to_have_text(["the van is red"])
    phone.page.wait_for_load_state("networkidle")
    phone.context.set_offline(True)
    assert "the van is red" in phone.everything() and "marzipan" not in phone.everything()


def test_one_sentence_of_three_is_erased_and_the_others_are_kept(served, open_phone):
    served.note("The van is red. the gate word is marzipan. Dr. Hale comes at 9.30.")
    phone = open_phone("memories", width=320)
    phone.page.get_by_role("button", name="Forget: ").tap()
    phone.tap("Erase those ticked")
    expect(phone.dialog).to_contain_text("Tick at least one.")
    phone.page.get_by_role("checkbox", name="the gate word is marzipan.", exact=True).check()
    phone.look("sentences")
    phone.tap("Erase those ticked")
    expect(phone.notice).to_have_text("Erased.")
    expect(phone.cards).to_have_text(["The van is red. Dr. Hale comes at 9.30."])
    assert files_with(b"marzipan", served.app.home.folder) == []
