"""No word of a time is dropped from an order to set something, and none is cut from its task."""

import re
from itertools import product

import pytest

from daemon.encoders.slots import Slot
from daemon.encoders.tagger import Tagging
from daemon.journal.reminders import pending
from daemon.understanding.orders import read_order
from daemon.understanding.slots import Slots
from tests.rig.languages import en, zh
from tests.rig.talk import MONDAY


def marked(markup, language=en):
    """The slots of a model that marks the words so."""
    text, slots = "", []
    for name, words, plain in re.findall(r"\[(\w+) ([^]]+)]|([^[]+)", markup):
        slots += [Slot(name, len(text), len(text + words), 1.0)] * bool(name)
        text += words or plain
    return Slots(text, Tagging({}, tuple(slots)), MONDAY, language)


@pytest.mark.parametrize(
    ("frame", "parts"),
    [
        ("remind me to [what ring the vet] {} {}", ("on weds", "at 3 pm")),
        ("remind me to [what ring the vet] {} {}", ("at 3 pm", "tommorow")),
        ("remind me {} to [what ring the vet] {}", ("at 3 pm", "next friday")),
        ("remind me to [what ring the vet] {} {}", ("at 8", "on the 14th")),
        ("remind me to [what take the drops] {} {} {}", ("every day", "at 8 pm", "for ten days")),
        ("remind me to [what water the ferns] {} {} {}", ("at 6 pm", "every other day", "until april 3")),
        ("set a {} reminder for [what choir] {} {}", ("weekly", "on tuesday", "at 7 pm")),
        ("remind me of [what choir] {} {}, {}", ("on tuesday", "at 7 pm", "20 minutes before")),
    ],
)
def test_whatever_the_model_marks_the_whole_time_is_read_or_some_is_unread(frame, parts):
    wanted = en.times.parse_time(" ".join(parts), MONDAY).schedule(MONDAY)
    assert wanted
    is_right = {}
    for forms in product(("[when {}]", "[what {}]", "[person {}]", "{}"), repeat=len(parts)):
        markup = frame.format(*(form.format(part) for form, part in zip(forms, parts, strict=True)))
        when = read_order(marked(markup), has_task=True).when
        if when and not when.unread:
            is_right[markup] = when.schedule(MONDAY) == wanted
    assert [markup for markup in is_right if not is_right[markup]] == []
    assert len(is_right) >= 2 ** len(parts)


@pytest.mark.parametrize(
    ("markup", "what", "when"),
    [
        ("remind me to [what stop the] timer [when in five minutes]", "stop the timer", "in five minutes"),
        ("remind me to start a [what timer] [when at 5]", "start a timer", "at 5"),
        ("remind me to snooze the alarm [when at 5] please", "snooze the alarm", "at 5"),
        (
            "remind me to [what add milk] to the [list shopping] list [when at 5]",
            "add milk to the shopping list",
            "at 5",
        ),
        ("remind me [when at 5] to [what book a table for friday]", "book a table for friday", "at 5"),
        ("remind me to [what buy the sunday paper] [when at 5]", "buy the sunday paper", "at 5"),
        ("remind me to [what sit in the sun] [when at 5]", "sit in the sun", "at 5"),
        ("remind me to [what make lunch] [when tomorrow]", "make lunch", "tomorrow"),
        ("remind me [when at 5] about [what tomorrow's trip]", "tomorrow's trip", "at 5"),
        ("remind me to [what walk] [when for 30 minutes at noon]", "walk for 30 minutes", "at noon"),
        ("remind me to [what call] [when May at 3pm]", "call May", "at 3pm"),
        ("good morning, may I have one reminder to [what stretch] [when at 5]", "stretch", "at 5"),
    ],
)
def test_the_task_keeps_its_own_words(markup, what, when):
    assert read_order(marked(markup), has_task=True)[:2] == (en.times.parse_time(when, MONDAY), what)


@pytest.mark.parametrize(
    "markup",
    [
        "remind me to [what ring gran] [when at 10] on pancake day",
        "remind me to [what ring gran on thuesday] [when at 10]",
        "remind me to [what ring gran at easter] [when at 10]",
        "remind me to [what ring gran] [when tomorrow] when I get home",
        "remind me [when at 5] to [what say that the party starts on friday]",
    ],
)
def test_what_may_be_of_the_time_and_cannot_be_placed_is_unread(markup):
    assert read_order(marked(markup), has_task=True).when.unread


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (
            "every friday at 5 pm starting next week, 30 mins before",
            "every Friday at 4:30 pm, starting on Friday, March 13th",
        ),
        ("starting saturday at 10 am 15 minutes before", "on Saturday, March 7th at 9:45 am"),
        ("weekly starting saturday at 10 am, a day before", "every Friday at 10 am"),
        ("tomorrow at 9 am and friday at 5 pm, an hour before", "tomorrow at 8 am, and on Friday, March 6th at 4 pm"),
        ("at 6 am on saturday starting in april", "every Saturday at 6 am, starting on Saturday, April 4th"),
        ("at 6 am on weekdays for the next month", "every weekday at 6 am until Thursday, April 2nd"),
        ("at 9 tonight and tomorrow night", "today at 9 pm, and tomorrow at 9 pm"),
    ],
)
def test_each_part_of_a_time_counts(words, said):
    spec = en.times.parse_time(words, MONDAY)
    assert (spec.unread, en.times.say_schedule(spec.schedule(MONDAY), MONDAY)) == ("", said)


def test_a_chinese_day_that_the_model_missed_is_taken_in():
    order = read_order(marked("下周三提醒我[when 下午三点][what 交房租]", zh), has_task=True)
    assert order[:2] == (zh.times.parse_time("下周三下午三点", MONDAY), "交房租")


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("remind me to pay the bill tommorow night", "tomorrow at 8 pm: pay the bill."),
        ("set a reminder for wensday at 2pm to email Jo", "Wednesday, March 4th at 2 pm: email Jo."),
        ("set an alarm for 9am on sat for three weeks", "every Saturday at 9 am until Saturday, March 21st"),
        ("I need an alarm at 6 am for the rest of the week", "every day at 6 am until Sunday"),
        ("remind me an hour ahead of the 7pm concert on saturday", "Saturday, March 7th at 6 pm"),
        ("remind me to cancel the alarm in ten minutes", "in 10 minutes: cancel the alarm."),
        ("set a 10 min timer and a 20 min timer", "Timer set for 10 minutes. Timer set for 20 minutes."),
    ],
)
def test_the_whole_time_is_set(talk, said, reply):
    assert reply in talk(said).reply


@pytest.mark.parametrize(
    "said",
    [
        "start a 30 minute timer at 5 pm",
        "set a timer for 20 minutes starting in 5 minutes",
        "set a timer for 1 hour tomorrow",
        "set an alarm for tomorrow",
        "remind me an hour before the recital on saturday",
    ],
)
def test_what_cannot_be_set_as_it_was_said_is_asked_about(talk, said):
    assert talk(said).reply.endswith("?") and pending(talk.app.journal.all) == []


def test_an_answer_that_gives_only_the_day_keeps_the_time(talk):
    assert "set nothing" in talk("remind me to ring gran at 4 pm on pancake day").reply
    assert talk.then("on thursday").reply == "I'll remind you on Thursday, March 5th at 4 pm: ring gran."
