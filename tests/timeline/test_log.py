"""The log of deeds, and what it means for the reminders."""

from datetime import timedelta

import pytest

from daemon.control.session import Session
from tests.rig import CHINESE
from tests.rig.talk import Talk


def rung(talk, **later):
    talk.now += timedelta(**later)
    said = talk.app.storage.scheduler.ring(talk.now)
    talk.dialogue.said_besides(said, talk.now)
    return " ".join(said)


@pytest.fixture
def reminded(talk):
    """It is ten in the morning."""
    talk.tell("mum takes digoxin one tablet at five in the afternoon")
    talk.then("remind me every day at five pm to give mum her digoxin")
    return talk


@pytest.mark.parametrize("words", ["done", "right she's taken it"])
def test_done_to_a_reminder_is_logged(reminded, words):
    assert rung(reminded, hours=7) == "Reminder: give mum her digoxin."
    reminded(words, minutes=1)
    assert "today at 5:01 pm" in reminded.answer("has mum had her digoxin")


def test_done_on_the_page_is_logged_and_can_be_undone(app):
    session = Session(app)
    session.schedule("reminder", "in one minute", "give mum her digoxin")
    done = session.reschedule(session.scheduled()["scheduled"][0]["id"], "done")
    assert session.say("has mum had her digoxin")["known"]
    session.undo_schedule(done["undo"])
    assert not session.say("has mum had her digoxin")["known"]


def test_a_refusal_at_a_reminder_is_no_dose(reminded):
    rung(reminded, hours=7)
    reminded("she won't take it", minutes=1)
    assert not reminded("when did mum last have her digoxin").known
    assert "won't take it" in reminded.answer("has she missed any doses")


def test_a_deed_told_shortly_before_settles_its_reminder_unless_it_is_taken_back(reminded):
    reminded("i've given mum her digoxin", hours=6, minutes=30)
    assert "done already" in rung(reminded, minutes=30)
    reminded("i've given mum her digoxin", hours=23, minutes=30)
    assert "taken back" in reminded.then("no wait i didn't that was the senna").reply
    assert "done already" not in rung(reminded, minutes=30)


def test_the_mornings_dose_does_not_tick_off_the_evenings(talk):
    talk("remind me at eight am and eight pm every day to give ken his metformin")
    talk("ken's had his metformin", minutes=5)
    assert rung(talk, hours=9, minutes=55) == "Reminder: give ken his metformin."


def test_a_late_dose_is_reported_as_missed_and_not_ordered(reminded):
    assert rung(reminded, hours=10).startswith("The reminder to give mum her digoxin was missed today at 5 pm.")


def test_a_stopped_medicines_reminder_is_offered_for_cancelling_and_else_says_so(reminded):
    assert "Shall I cancel" in reminded("the doctor has stopped mum's digoxin").reply
    assert "does not apply" in rung(reminded, hours=6)
    reminded("mum isn't to have digoxin any more")
    assert reminded.then("yes").reply.startswith("Cancelled")


def test_a_changed_dose_is_offered_for_its_reminder(talk):
    talk.tell("ken takes twenty milligrams of furosemide")
    talk("remind me every morning at nine to give ken twenty milligrams of furosemide")
    assert "give ken forty milligrams of furosemide?" in talk("his furosemide has gone up to forty milligrams").reply
    talk.then("yes")
    assert rung(talk, hours=21) == "Reminder: give ken forty milligrams of furosemide."


def test_a_taper_sets_a_reminder_for_each_stage(talk):
    talk("remind me every evening at seven to take three prednisolone for two days and then one for two days")
    said = [rung(talk, hours=9), *(rung(talk, days=1) for _ in range(4))]
    assert said == [*["Reminder: prednisolone: three."] * 2, *["Reminder: prednisolone: one."] * 2, ""]


def test_an_entry_that_was_another_days_is_moved(talk):
    talk.tell("mum's had her senna")
    talk("has mum had her senna")
    talk.then("no she hasn't that was yesterday")
    assert talk("has mum had her senna today").reply.startswith("You haven't told me")
    assert "yesterday" in talk.answer("when did mum last have senna")


def test_another_medicine_is_no_answer_and_an_unnamed_one_is_a_doubt(reminded):
    reminded.tell("gave mum some paracetamol")
    assert reminded("has mum had her digoxin").reply == "You haven't told me of that today."
    reminded.tell("mum's had her tablets")
    response = reminded("has mum had her digoxin")
    assert not response.known and "please check" in response.reply and "had her tablets" in response.reply


def test_doses_are_counted_by_when_they_happened_and_less_those_refused(talk):
    talk.tell("leo had calpol last night", "i gave leo calpol at seven this morning", "leo spat out his calpol")
    assert "once today" in talk.answer("how many times has leo had calpol today")
    assert talk.answer("how long since leo had calpol").startswith("7 hours ago")


def test_who_told_it_is_said(talk):
    talk.as_person("ann", "i gave mum her digoxin")
    assert "Ann told me: Ann gave mum her digoxin" in talk.as_person("bob", "has mum had her digoxin").reply


def test_a_private_dose_settles_nothing_aloud(reminded):
    reminded.now += timedelta(hours=5, minutes=30)
    reminded.as_person("ann", "i gave mum her digoxin with some whisky keep this private")
    assert "whisky" not in rung(reminded, minutes=30)


def test_the_log_is_kept_in_chinese(environ, request):
    environ(CHINESE)
    talk = Talk(request.getfixturevalue("app"))
    talk.tell("爷爷吃了二甲双胍")
    talk("爷爷不肯吃二甲双胍", days=1)
    assert "昨天" in talk.answer("爷爷上次吃二甲双胍是什么时候")
    assert "1次" in talk.answer("爷爷这周吃了几次二甲双胍")


@pytest.mark.parametrize("dose", ["two hundred", "two hundred and fifty"])
def test_a_dose_in_a_reminder_is_no_time_of_day(talk, dose):
    reply = talk(f"remind me every evening at eight to give dad his levetiracetam {dose}").reply
    assert "2 pm" not in reply and "2:50" not in reply and ("hundred" in reply or "not sure" in reply)
