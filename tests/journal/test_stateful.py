"""Random use of the stores, against a model of what should be live, hidden and erased."""

import itertools
import re
import shutil
import tempfile
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from daemon.app import App
from daemon.control.session import Session
from daemon.documents.passages import Cut
from daemon.journal import lists
from daemon.journal.erasure import GRACE
from daemon.journal.export import Record, records_after, take_in
from daemon.journal.records import Fact, Item, Kind, Memory, Reminder
from daemon.search.keywords import Keywords
from daemon.settings import load_settings
from daemon.system.home import Home
from daemon.times.recurrence import Schedule
from tests.rig.talk import MONDAY

DECADE = timedelta(days=3650)
WORD = re.compile(rb"zq\d{4}x")  # each memory's text is one such word, of its own
PEOPLE = ("ann", "bob")

picks = st.integers(0, 99)
owners = st.sampled_from([(None, False), ("ann", False), ("ann", True), ("bob", True)])


@dataclass(eq=False)
class Thing:
    told: Memory
    due: datetime | None = None
    newer: "Thing | None" = None  # the wording that replaced it
    corrects: "Thing | None" = None  # for a correction that has been taken back
    forgetting: datetime | None = None  # the one that hid it
    grace_ends: datetime | None = None
    erased: bool = False

    @property
    def wordings_since(self):
        return [self, *(self.newer.wordings_since if self.newer else ())]

    def is_seen_by(self, person):
        return not self.told.private or self.told.person == person


class Household(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
        (self.folder / "home").mkdir()
        (self.folder / "ssd").mkdir()
        self.now, self.things, self.numbers, self.exported = MONDAY, [], itertools.count(), []
        self.open()

    def open(self):
        home = Home(self.folder / "home")
        self.app = App(home, load_settings(home.config, {"MYNAH_BACKUP_FOLDER": str(self.folder / "ssd")}))
        self.app.clock.now = lambda: self.now
        self.storage, self.journal = self.app.storage, self.app.journal

    def teardown(self):
        self.app.close()
        shutil.rmtree(self.folder)

    def word(self):
        return f"zq{next(self.numbers):04}x"

    def tick(self):
        self.now += timedelta(seconds=1)
        return self.now

    def live(self, kind=None):
        return [t for t in self.things if not (t.forgetting or t.erased or t.newer) and kind in (None, t.told.kind)]

    def hidden(self):
        return [thing for thing in self.things if thing.forgetting and not thing.erased]

    def restorable(self):
        return [t for t in self.hidden() if not t.newer and (t.due or t.told.kind is not Kind.REMINDER)]

    def with_earlier(self, thing):
        return [each for each in self.things if thing in each.wordings_since]

    def keep(self, memory, **more):
        self.things.append(Thing(memory, **more))
        return self.things[-1]

    def hide(self, thing):
        for each in self.with_earlier(thing):
            if not each.forgetting:
                each.forgetting, each.grace_ends = self.now, self.now + GRACE

    def kept(self):
        return {thing.told.text.encode() for thing in self.things if not thing.erased}

    def words_in(self, place):
        files = (file for file in (self.folder / place).rglob("*") if file.is_file())
        return {word for file in files for word in WORD.findall(file.read_bytes())}

    def turn_at(self, at):
        """What the box does about the time at each turn. Gives the words of the reminders that it said."""
        self.storage.housekeeping.note_turn(at)
        self.storage.scheduler.rewind(at)
        said = self.storage.scheduler.on_press(at)
        self.storage.scheduler.on_heard(at)
        self.storage.housekeeping.advance()
        return {word.decode() for word in WORD.findall(" ".join(said).encode())}

    @rule(owner=owners)
    def tell(self, owner):
        self.keep(self.storage.facts.add(Fact(text=self.word(), at=self.tick(), person=owner[0], private=owner[1])))

    @precondition(lambda self: self.live(Kind.FACT))
    @rule(pick=picks, scrapped=st.booleans())
    def correct(self, pick, scrapped):
        old = one_of(self.live(Kind.FACT), pick)
        new = self.keep(self.storage.facts.correct(old.told, self.word()))
        if not scrapped:
            old.newer = new
            return
        self.storage.eraser.retract(new.told, self.tick())
        self.hide(new)
        for scrapped_before in (thing for thing in self.hidden() if thing.corrects is old):
            scrapped_before.newer, scrapped_before.corrects = new, None
        new.corrects = old

    @rule(hours=st.integers(1, 60), daily=st.booleans())
    def remind(self, hours, daily):
        due = self.tick() + timedelta(hours=hours)
        schedule = Schedule(due, ("FREQ=DAILY",) * daily)
        self.keep(self.journal.record(Reminder(text=self.word(), at=self.now, schedule=schedule, due=due)), due=due)

    @rule(owner=owners)
    def add_an_item(self, owner):
        item = Item(text=self.word(), at=self.tick(), list_name="shopping", person=owner[0], private=owner[1])
        self.keep(self.storage.lists.add(self.journal.view(owner[0]), item))

    @precondition(lambda self: self.live(Kind.ITEM))
    @rule(person=st.sampled_from(PEOPLE))
    def clear_the_list(self, person):
        self.storage.eraser.forget(lists.items(self.journal.view(person), "shopping"), self.tick())
        for thing in self.live(Kind.ITEM):
            if thing.is_seen_by(person):
                self.hide(thing)

    @rule(owner=owners)
    def import_a_note_twice(self, owner):
        note = Record(text=self.word(), person=owner[0], private=owner[1])
        assert [take_in(self.journal, [note], self.tick()) for _ in range(2)] == [1, 0]
        self.keep(self.journal.all.after()[-1])

    @rule()
    def import_a_document(self):
        word = self.word()
        self.storage.documents.add(word, word, map(Cut, [f"{word} one", f"{word} two"]), self.tick())
        self.keep(self.journal.all.newest(Kind.DOCUMENT, 1)[0])

    @rule()
    def import_the_last_export_and_make_another(self):
        """That changes nothing, but that what was forgotten then is forgotten again."""
        assert take_in(self.journal, self.exported, self.tick()) == 0
        buried = {str(record.id) for record in self.exported if record.forgotten_at}
        for thing in (thing for thing in self.things if thing.told.id in buried and not thing.erased):
            self.hide(thing)
        self.exported = records_after(self.journal.all, 0, -1)[0]

    @precondition(lambda self: self.live())
    @rule(pick=picks)
    def forget(self, pick):
        self.storage.eraser.forget([(thing := one_of(self.live(), pick)).told], self.tick())
        self.hide(thing)

    @precondition(lambda self: self.restorable())
    @rule(pick=picks)
    def bring_back(self, pick):
        thing = one_of(self.restorable(), pick)
        self.storage.eraser.restore([thing.told])
        for each in [each for each in self.with_earlier(thing) if each.forgetting == thing.forgetting]:
            each.forgetting = None
        if thing.corrects and not thing.corrects.erased:
            thing.corrects.wordings_since[-1].newer = thing
        thing.corrects = None

    @precondition(lambda self: self.live() or self.hidden())
    @rule(pick=picks)
    def erase(self, pick):
        thing, session = one_of(self.live() + self.hidden(), pick), Session(self.app)
        session.identify(thing.told.person or PEOPLE[0])
        self.tick()
        assert session.forget([thing.told.id])["not_yet_from"] == []
        for each in self.with_earlier(thing):
            each.erased = True
        assert self.words_in("ssd") <= self.kept()

    @precondition(lambda self: len(self.live()) > 6)
    @rule()
    def erase_everything(self):
        session = Session(self.app)
        assert session.forget_everything(session.count_everything())["not_yet_from"] == []
        for thing in self.things:
            thing.erased = True

    @rule(hours=st.sampled_from([1, 13, 30]))
    def wait(self, hours):
        self.now += timedelta(hours=hours, seconds=1)
        due = [thing for thing in self.live(Kind.REMINDER) if thing.due <= self.now]
        assert self.turn_at(self.now) == {thing.told.text for thing in due}
        for thing in due:
            if thing.told.schedule.rules:
                thing.due += timedelta(days=(self.now - thing.due).days + 1)
            else:
                thing.due = None
                self.hide(thing)
        for thing in self.hidden():
            thing.erased = thing.grace_ends <= self.now

    @rule(leap=st.sampled_from([DECADE, -DECADE]))
    def one_turn_by_a_wrong_clock(self, leap):
        """Its only effect is that each day of grace starts again."""
        self.wait(0)
        self.turn_at(self.now + leap)
        assert self.turn_at(self.tick()) == set()
        for thing in self.hidden():
            thing.grace_ends = self.now + GRACE

    @rule()
    def back_up(self):
        self.storage.rotation.catch_up()
        assert self.words_in("ssd") == self.kept()

    @rule()
    def restart(self):
        self.app.close()
        self.open()

    @invariant()
    def what_is_live_is_listed_and_found(self):
        for person, kind in itertools.product((None, *PEOPLE), (Kind.FACT, Kind.REMINDER, Kind.ITEM, Kind.DOCUMENT)):
            view = self.journal.view(person, at_the_box=False)
            seen = {thing.told.id for thing in self.live(kind) if thing.is_seen_by(person)}
            assert {memory.id for memory in view.newest(kind, -1)} == seen
            if kind is Kind.FACT:
                assert Keywords(view).search((thing.told.text for thing in self.things), -1).keys() == seen
        assert self.journal.all.count(Kind.PASSAGE) == 2 * len(self.live(Kind.DOCUMENT))
        due = {reminder.id: reminder.due for reminder in self.journal.all.newest(Kind.REMINDER, -1)}
        assert due == {thing.told.id: thing.due for thing in self.live(Kind.REMINDER)}

    @invariant()
    def what_is_erased_is_in_no_file_and_all_else_is_kept(self):
        assert self.words_in("home") == self.kept()


def one_of(things, pick):
    return things[pick % len(things)]


TestHousehold = Household.TestCase
# Shrinking a failure would outlast the time limit.
TestHousehold.settings = settings(max_examples=20, stateful_step_count=30, phases=[Phase.generate])
