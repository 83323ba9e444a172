"""Random talk by three people, against a model of who may hear what, and which messages wait."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from daemon.app import App
from daemon.journal import messages
from daemon.journal.records import Item
from daemon.settings import load_settings
from daemon.system.home import Home
from tests.rig import ENVIRONMENT
from tests.rig.talk import Talk

PEOPLE = ("ann", "bob", "david")
THINGS = "hose rake kettle violin ladder canoe atlas helmet tent drill lamp scarf kite saddle wallet".split()
NUMBER = re.compile(r"\b7\d\d\b")  # each sentence has one, of its own

people = st.sampled_from(PEOPLE)


@dataclass(eq=False)
class Said:
    thing: str
    number: str
    teller: str
    private: bool
    recipient: str | None = None
    heard: bool = False

    def may_be_heard_by(self, person):
        return not self.private or person in (self.teller, self.recipient)


class Conversations(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
        home = Home(self.folder)
        self.app = App(home, load_settings(home.config, ENVIRONMENT | {"MYNAH_MODEL_LLM": "none"}))
        self.talk, self.said, self.numbers = Talk(self.app), [], map(str, range(700, 800))
        self.speaker, self.secret_is_next = None, False
        self.told, self.last, self.undoable = [], None, []  # in this conversation; in the last turn
        for thing in THINGS:
            self.app.journal.record(Item(text=f"spare {thing}", at=self.talk.now, list_name="shopping"))

    def teardown(self):
        self.app.close()
        shutil.rmtree(self.folder)

    def say(self, words):
        response = self.talk.then(words)
        self.last, self.undoable = None, []
        self.assert_gives_nothing_away(response)
        return response

    def assert_gives_nothing_away(self, response):
        allowed = {each.number for each in self.said if each.may_be_heard_by(self.speaker)}
        assert set(NUMBER.findall(response.reply)) <= allowed

    def waiting_for(self, person):
        return [each for each in self.said if each.recipient == person and not each.heard]

    @initialize(person=people)
    def begin(self, person):
        self.give_a_name(person, asks_for_privacy=False, is_cut_short=False)

    @rule(person=people, asks_for_privacy=st.booleans(), is_cut_short=st.booleans())
    def give_a_name(self, person, asks_for_privacy, is_cut_short):
        self.talk("never mind")  # an hour later, this calls off any request for privacy that is left
        self.speaker, self.told, self.last, self.undoable = person, [], None, []
        response = self.talk.dialogue.respond(f"this is {person}", self.talk.now)
        assert NUMBER.findall(response.reply) == [each.number for each in self.waiting_for(person)]
        if not is_cut_short:
            self.talk.dialogue.played(response, self.talk.now)
            for each in self.waiting_for(person):
                each.heard = True
        self.secret_is_next = asks_for_privacy
        if asks_for_privacy:
            self.say("keep this private")

    @precondition(lambda self: len(self.said) < len(THINGS))
    @rule(recipient=st.none() | people)
    def tell(self, recipient):
        recipient = None if recipient == self.speaker or len(self.waiting_for(recipient)) > 3 else recipient
        said = Said(THINGS[len(self.said)], next(self.numbers), self.speaker, self.secret_is_next, recipient)
        self.said.append(said)
        self.told.append(said)
        self.say(f"tell {recipient} that " * bool(recipient) + f"the {said.thing} is in {said.number}")
        self.last, self.secret_is_next = said, False

    @precondition(lambda self: self.last and self.last.recipient)
    @rule()
    def correct_the_message(self):
        said = self.last
        said.number = next(self.numbers)
        self.say(f"no, {said.number}")
        self.last, self.secret_is_next = said, False

    @precondition(lambda self: self.last)
    @rule(everything=st.booleans())
    def keep_it_private(self, everything):
        meant = [*self.told, self.last] if everything else [self.last]
        before = [(each, each.private) for each in meant]
        self.say("keep all that private" if everything else "keep that private")
        for each in meant:
            each.private = True
        self.undoable, self.secret_is_next = before, True

    @precondition(lambda self: self.last and self.last.private)
    @rule()
    def share_it(self):
        said = self.last
        self.say("that's not private")
        said.private, self.undoable, self.secret_is_next = False, [(said, True)], False

    @precondition(lambda self: self.undoable)
    @rule()
    def undo(self):
        for each, was_private in self.undoable:
            each.private = was_private
        self.say("undo")
        self.secret_is_next = False

    @precondition(lambda self: self.said)
    @rule(pick=st.integers(0, 99))
    def ask(self, pick):
        said = self.said[pick % len(self.said)]
        response = self.say(f"where is the {said.thing}")
        if said.teller == self.speaker and not said.recipient:
            assert NUMBER.findall(response.reply) == [said.number], (said, response.reply)
            self.last = said

    @rule(words=st.sampled_from(["what's on the shopping list", "what's on this week", "what are my reminders"]))
    def do_something_else(self, words):
        self.say(words)

    @invariant()
    def each_sees_what_they_may_and_nothing_is_lost(self):
        for person in (None, *PEOPLE):
            view = self.app.journal.view(person)
            standing = [each for each in view.after() if each.live and each.kind == "fact"]
            seen = set(NUMBER.findall(str([each.text for each in (*standing, *messages.waiting(view))])))
            own = {each.number for each in self.said if not each.private or each.teller == person}
            assert seen == own | {each.number for each in self.waiting_for(person) if person}


TestConversations = Conversations.TestCase
TestConversations.settings = settings(max_examples=12, stateful_step_count=30, phases=[Phase.generate])
