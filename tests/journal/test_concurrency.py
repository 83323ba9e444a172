"""Two clients do the same thing at once, and there is one result."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta
from unittest.mock import patch

from daemon.documents.passages import Cut
from daemon.errors import MynahError
from daemon.journal.export import Record, take_in
from daemon.journal.records import Fact, Kind, Reminder
from daemon.times.recurrence import Schedule
from tests.rig.talk import MONDAY

CHANCE_S = 0.2  # for the other thread to do what it should not


def twice_at_once(call, owner, method):
    """The second call begins when the first has made its checks, and is about to use that method."""
    real, paused, resumed = getattr(owner, method), threading.Event(), threading.Event()

    def pausing_once(*arguments, **named):
        if not paused.is_set():
            paused.set()
            resumed.wait()
        return real(*arguments, **named)

    with patch.object(owner, method, pausing_once), ThreadPoolExecutor(2) as threads:
        first = threads.submit(call)
        assert paused.wait(60)
        wait([second := threads.submit(call)], CHANCE_S)
        resumed.set()
        return [each.exception() or each.result() for each in (first, second)]


def test_two_imports_of_one_document(app):
    documents, text = app.storage.documents, "The flue is swept in May."

    results = twice_at_once(lambda: documents.add("/stove.txt", text, iter([Cut(text)]), MONDAY), app.journal, "insert")
    assert results == ["added", "unchanged"]
    assert app.journal.all.count(Kind.DOCUMENT) == app.journal.all.count(Kind.PASSAGE) == 1


def test_two_imports_of_one_note(journal):
    notes = [Record(text="the flue is swept in may")]
    assert twice_at_once(lambda: take_in(journal, notes, MONDAY), journal, "insert") == [1, 0]
    assert journal.all.count() == 1


def test_two_corrections_of_one_fact(app):
    fact, facts = app.journal.record(Fact(text="the flue is swept in may", at=MONDAY)), app.storage.facts
    new, refusal = twice_at_once(lambda: facts.correct(fact, "the flue is swept in june"), app.journal, "insert")
    assert isinstance(refusal, MynahError) and app.journal.all.newest(Kind.FACT, 9) == [new]


def test_two_threads_that_find_a_reminder_due(app):
    due, scheduler = MONDAY + timedelta(hours=1), app.storage.scheduler
    app.journal.record(Reminder(text="sweep the flue", at=MONDAY, schedule=Schedule(due), due=due))

    def press():
        said = scheduler.on_press(due)
        scheduler.on_heard(due)
        return said

    said, again = twice_at_once(press, app.journal, "transaction")
    assert "sweep the flue" in said[0] and again == [] and not scheduler.is_waiting(due)
    assert app.journal.all.count(Kind.REMINDER) == 0
