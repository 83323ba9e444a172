"""Turns an utterance into a request, by the cost of being wrong."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from audio.recognizer import Heard
from daemon.encoders.tagger import Tagger, Tagging
from daemon.journal.records import Annotation
from daemon.language import Language
from daemon.language.meaning import as_person
from daemon.times.timespec import TimeSpec
from daemon.understanding import intents
from daemon.understanding.choices import held
from daemon.understanding.intents import Intent, Request
from daemon.understanding.item_runs import last_known_item
from daemon.understanding.orders import is_a_task_to_remind_of, read_order
from daemon.understanding.slots import Slots

# A statement that is taken for anything else is lost, so it needs far less than an even chance.
KEEP = 0.25
PLAINLY_A_STATEMENT = 0.6
PERHAPS_NEWS = 0.1  # if it finds nothing as a question
WORTH_KEEPING = 0.03  # if the other reading comes to nothing
SURE = 0.85
CLEAR = 0.6  # of every word's slot
UNDERSTOOD = 0.4
PERHAPS_AN_EMERGENCY = 0.3
PLAINLY_AN_EMERGENCY = 0.6  # against a statement, since notes about precautions have the same words
PERHAPS_PRIVATE = 0.4
HARMLESS, PERHAPS_HARMLESS = 0.6, 0.15  # at the second, the model is asked only if nothing is known
SAFE_TO_GUESS = 0.9  # a guess at a fact of the household would mislead, where an idea would only be idle
PERHAPS_ADVICE = 0.3
MOST_KEYWORDS = 4  # in a question such as "shed padlock code"
HEARD_WELL, CAUGHT = 0.7, 0.45  # the mean confidence in its words
SURE_OF_ONE_WORD = 0.8  # the recogniser's confidence
# These ask before they act on a doubtful reading, and keep the sentence if the answer is no.
ASK_FIRST = ("forget", "forget.all", "list.clear")
BARE = ("stop", "yes", "no", "more")  # these carry nothing, so whatever else was said would be lost
MOST_BESIDES = 2  # words that name something
FOR_THE_MODEL = ("ask.general", "ask.ideas")
ABOUT_RINGING = ("timer", "alarm", "reminder", "snooze")
CHECKED_BY_RECALL = ("forget", "ask.recap", "ask.agenda")  # the edges of their slots matter little


def _for_the_model(tagging: Tagging) -> float:
    """The chance that it is a harmless request for an idea or for general knowledge."""
    if tagging.chances.get("ask.advice", 0) >= PERHAPS_ADVICE:
        return 0
    either = sum(tagging.chances.get(each, 0) for each in FOR_THE_MODEL)
    return either if either >= SAFE_TO_GUESS else tagging.chances.get("ask.ideas", 0)


def _ask(slots: Slots, guess: Any = "") -> intents.Ask:
    said, lead = slots.wording or slots.text, slots["lead"]
    before, _, core = said.partition(lead) if lead else ("", "", "")
    tokens = slots.language.tokens
    guess = (
        guess
        if guess in ("general", "ideas", "advice")
        else "perhaps" * (_for_the_model(slots.tagging) >= PERHAPS_HARMLESS)
    )
    if tokens.words(core) and not tokens.content_words(before):
        return intents.Ask(core.strip(), lead, guess)
    return intents.Ask(said, "", guess)


def _add(slots: Slots) -> intents.AddItems:
    language = slots.language
    names_a_list = slots.list_name or held(language.vocabulary.list_words, slots.text, language)
    besides = language.statements.bridging_terms(slots.outside)
    unmarked = () if slots.items or names_a_list else last_known_item(slots.text, language)
    besides -= language.statements.bridging_terms(" ".join(unmarked))
    return intents.AddItems(slots.items or unmarked, slots.list_name, says_more=not names_a_list and len(besides) > 1)


def _privacy(slots: Slots, label: str) -> intents.SetPrivacy:
    several = held(slots.language.vocabulary.several, slots.utterance, slots.language)
    is_ahead = bool(slots.each("when")) and not slots["what"]
    return intents.SetPrivacy(label == "private", bool(several), slots.utterance, slots["what"], is_ahead)


def _correct(slots: Slots) -> intents.Correct:
    words = slots["what"] or slots["when"] or slots["item"]
    return intents.Correct(words, slots.when, slots.items, slots["slip"], slots.recipients)


def _timers(slots: Slots) -> intents.SetTimer:
    """Several, if each length has a name or is called a timer of its own."""
    language, names = slots.language, slots.each("what")
    specs = [language.times.parse_time(words, slots.at) for words in slots.each("when")]
    called = sum(word in language.vocabulary.rings for word in language.tokens.words(slots.text))
    are_apart = len(specs) == len(names) or (len(specs) == called and not names)
    if not (specs[1:] and are_apart and all(spec.lasting or spec.number for spec in specs)):
        when, what, _ = read_order(slots, has_task=False)
        wait, length = (
            next(filter(None, each), None) for each in ([s.offset for s in specs], [s.lasting for s in specs])
        )
        # Side by side, "in ten minutes" and "five minute" would read as one length.
        return intents.SetTimer(replace(when, offset=wait, lasting=length) if wait and length else when, what)
    first, *others = map(intents.SetTimer, specs, names or [""] * len(specs))
    return replace(first, others=tuple(others))


def _move(slots: Slots) -> intents.ChangeReminder:
    """ "Move it to eight" names a time. "Keep it going until June" names an end, and no time of day."""
    occasion, when = _old_and_new(slots)
    when, which = when.target if when.target.has_time else when, f"{occasion} {slots['which']}".strip()
    for_good = held(slots.language.vocabulary.for_good, slots.text, slots.language)
    return intents.ChangeReminder("move", which, when, all_times=bool(for_good))


def _old_and_new(slots: Slots) -> tuple[str, TimeSpec]:
    """Read as one time, "Friday's to nine" would end the reminder then. "Monday to Friday" is one time."""
    language, words = slots.language, f" {slots.time_words}"
    for lead in language.vocabulary.move_leads:
        before, _, after = words.partition(lead)
        old, new = (language.times.parse_time(each, slots.at) for each in (before, after))
        is_a_range = before.strip().isalpha() and old.weekdays and new.weekdays and not slots.each("when")[1:]
        if old.starting and new and (new.recurs or not new.has_day):  # "from Friday to nine" is for good
            return "", replace(new, starting=old.starting)
        if old.starting and new:
            return before.strip().partition(" ")[2] or before.strip(), new
        if old.has_day and new and not (old.recurs or is_a_range):
            return before.strip(), new
    return "", slots.when


# By the whole label, or else by its first part. Each is given the slots and the last part of the label.
BUILDERS: dict[str, Callable[[Slots, Any], Intent]] = {
    "ask": lambda s, kind: intents.Overview(kind, s["what"], s.when) if kind != "ask" else _ask(s),
    "ask.brief": lambda s, _: intents.Brief(s["what"], s.when),
    "ask.advice": _ask,
    "ask.general": _ask,
    "ask.ideas": _ask,
    "source": lambda s, _: intents.Cite(),
    "play": lambda s, _: intents.Play(s["what"]),
    "forget": lambda s, _: intents.Forget(s["what"]),
    "forget.all": lambda s, _: intents.ForgetEverything(s.language.sounds.digits_in(s["which"] or s.text)),
    "correct": lambda s, _: _correct(s),
    "spell": lambda s, _: intents.Spell(s.language.sounds.spelt(s["what"]), s["what"]),
    **dict.fromkeys(("was_question", "important", "keep"), lambda s, how: intents.Amend(how)),
    "scrap": lambda s, _: intents.Scrap(),
    "undo": lambda s, _: intents.Undo(),
    **dict.fromkeys(("private", "share"), _privacy),
    **dict.fromkeys(("yes", "no"), lambda s, label: intents.Agree(label == "yes")),
    "choose": lambda s, _: intents.Choose(s["which"] or s.text),
    "detail": lambda s, _: intents.Detail(s["what"], s.when),
    "more": lambda s, _: intents.GoOn(),
    "introduce": lambda s, _: intents.Introduce(),
    "list": lambda s, how: intents.ReadList(how, s.list_name, s.items),
    "list.add": lambda s, _: _add(s),
    "list.remove": lambda s, _: intents.RemoveItems(s.items, s.list_name),
    "list.clear": lambda s, _: intents.ClearList(s.list_name, items=s.items),
    "list.new": lambda s, _: intents.ClearList(s.list_name, anew=True, items=s.items),
    "message.leave": lambda s, _: intents.LeaveMessage(s.recipients, s.message),
    "message.read": lambda s, _: intents.ReadMessages(),
    "timer": lambda s, how: intents.ChangeTimer(how, s["which"], s.when.target),
    "timer.set": lambda s, _: _timers(s),
    "timer.list": lambda s, _: intents.ListScheduled("timer", s["which"], s.when),
    "timer.cancel": lambda s, _: intents.Cancel("timer", s["which"]),
    "alarm.set": lambda s, _: intents.SetAlarm(*read_order(s, has_task=False)[:2]),
    "alarm.list": lambda s, _: intents.ListScheduled("alarm", s["which"], s.when),
    "alarm.cancel": lambda s, _: intents.Cancel("alarm", f"{s['which']} {s['when']}".strip()),
    "reminder": lambda s, how: intents.ChangeReminder(how, s["which"], s.when),
    "reminder.move": lambda s, _: _move(s),
    "reminder.set": lambda s, _: intents.SetReminder(*read_order(s, has_task=True)),
    "reminder.list": lambda s, _: intents.ListScheduled("reminder", s["which"], s.when),
    "reminder.cancel": lambda s, _: intents.Cancel("reminder", f"{s['which']} {s['when']}".strip()),
    "snooze": lambda s, _: intents.Snooze(s.when.target),
    "time": lambda s, _: intents.TellTime(),
    "date": lambda s, _: intents.TellDate(s.when),
    "clock.set": lambda s, _: intents.SetClock(s.when.target),
    "repeat": lambda s, _: intents.Repeat(),
    **dict.fromkeys(("louder", "quieter"), lambda s, way: intents.AdjustVoice("volume", 1 if way == "louder" else -1)),
    **dict.fromkeys(("faster", "slower"), lambda s, way: intents.AdjustVoice("pace", 1 if way == "faster" else -1)),
    **dict.fromkeys(("help", "health", "pair"), lambda s, topic: intents.AboutBox(topic)),
    **dict.fromkeys(("hello", "thanks", "bye", "chat", "stop"), lambda s, kind: intents.Courtesy(kind)),
    "emergency": lambda s, _: intents.Emergency(),
    "other": lambda s, _: intents.Unsupported(s.language.questions.has_question_word(s.text)),
    "noise": lambda s, _: intents.Noise(),
}


@dataclass(frozen=True)
class Parser:
    tagger: Tagger
    language: Language

    def slots(self, text: str, at: datetime, context: str = "none") -> Slots:
        text = " ".join(unicodedata.normalize("NFC", text).split())
        return Slots(text, self.tagger.tag(text, context), at, self.language)

    def understand(self, text: str, at: datetime, context: str, heard: Heard | None = None, rival: str = "") -> Request:
        """`context` is what the box has just done or is waiting for. `rival` is another hearing, as a question."""
        if not (words := self.language.tokens.words(text)):
            return Request(text, at, intents.Noise(silent=heard is not None), heard)
        slots = self.slots(text, at, context)
        tagging, kinds = slots.tagging, by_kind(slots.tagging)
        label = self.choose_label(slots)
        intent = self.intent(label, slots)
        if label in BARE and context != "rang" and len(self.language.statements.bridging_terms(text)) > MOST_BESIDES:
            intent = intents.Tell(slots.annotation("tell"), in_doubt=True)  # "stop Mum's water tablets, the nurse says"
        if rival and isinstance(intent, intents.Tell) and (asked := self._as_question(rival, at, context)):
            intent = replace(intent, or_ask=asked, misheard=True, in_doubt=intent.in_doubt or kinds["ask"] >= KEEP)
        is_faint = heard is not None and heard.confidence < SURE_OF_ONE_WORD and len(words) == 1
        if is_faint and isinstance(intent, intents.Tell | intents.Ask | intents.Unsupported | intents.Noise):
            intent = intents.Noise(silent=True)  # a knock or a cough
        is_checked = label in CHECKED_BY_RECALL or (label.endswith(".cancel") and bool(slots["which"]))
        is_sure = tagging.chances.get(label, 0) >= SURE and (tagging.clarity >= CLEAR or is_checked)
        if label.startswith("list.") and heard and heard.confidence < HEARD_WELL and not is_sure:
            intent = intents.Noise(garbled=True)
        if heard and heard.confidence < CAUGHT and not (is_faint or label == "emergency"):
            intent = intents.Noise(garbled=True)
        name = slots.speaker
        return Request(
            slots.text,
            at,
            intent,
            heard,
            speaker=as_person(slots.utterance[name.start : name.end]) if name else None,
            private=tagging.privacy >= PERHAPS_PRIVATE and label not in ("share", "forget"),
            wording=slots.wording,
            sure=is_sure,
            may_be_statement=kinds["tell"] >= WORTH_KEEPING,
        )

    def choose_label(self, slots: Slots) -> str:
        chances, kinds = slots.tagging.chances, by_kind(slots.tagging)
        if chances.get("emergency", 0) >= (PLAINLY_AN_EMERGENCY if kinds["tell"] >= KEEP else PERHAPS_AN_EMERGENCY):
            return "emergency"
        kind, chance = max(kinds.items(), key=lambda each: each[1])
        is_asked = slots.text.endswith(("?", "？"))
        # "The key is in the shed?" asks by its mark alone. "Can you note that it is?" has the form, and yet tells.
        is_polite = kinds["ask"] < KEEP and self.language.questions.has_question_word(slots.text)
        if kind == "tell" and is_asked and not is_polite and len(self.language.statements.sentences(slots.text)) == 1:
            kind = "ask"
        elif kind != "ask" or not is_asked:
            says_something = len(self.language.tokens.content_words(slots.text)) > 1
            is_garbled = chance < UNDERSTOOD and says_something and kinds["tell"] >= WORTH_KEEPING
            is_garbled |= kind == "other" and kinds["tell"] >= PERHAPS_NEWS  # refusing it would do nothing at all
            kind = "tell" if (kinds["tell"] >= KEEP or is_garbled) and kind not in ASK_FIRST else kind
        label = max((label for label in chances if _kind(label) == kind), key=chances.__getitem__, default=kind)
        if label.startswith(ABOUT_RINGING) and is_a_task_to_remind_of(slots):
            return "reminder.set"
        return "ask" if label in FOR_THE_MODEL and _for_the_model(slots.tagging) < HARMLESS else label

    def intent(self, label: str, slots: Slots) -> Intent:
        first, _, second = label.partition(".")
        if first == "introduce" and (
            slots.speaker is None or len(self.language.statements.bridging_terms(slots.text)) > 1
        ):
            return intents.Tell(slots.annotation("tell"), in_doubt=True)
        if not self.language.tokens.words(slots.text) and first == "tell":  # the name or the mark was all
            return intents.Introduce() if slots.speaker else _privacy(slots, "private")
        if label == "ask" and self._may_be_news(slots):
            return replace(_ask(slots), may_be_news=True)
        if first != "tell":
            return (BUILDERS.get(label) or BUILDERS[first])(slots, second or first)
        kinds = by_kind(slots.tagging)
        tell = intents.Tell(self.annotation(label, slots), in_doubt=kinds["tell"] < PLAINLY_A_STATEMENT)
        return replace(tell, or_ask=_ask(slots)) if kinds["ask"] > kinds["tell"] else tell

    def annotation(self, label: str, slots: Slots) -> Annotation:
        """A slip of the tongue can hide that a statement is of an event, so it is read again without that."""
        if label == "tell" and slots.wording:
            mended = self.slots(slots.wording, slots.at)
            if self.choose_label(mended) == "tell.event":
                return mended.annotation("tell.event").model_copy(update={"wording": slots.wording})
        return slots.annotation(label)

    def _may_be_news(self, slots: Slots) -> bool:
        language, text = self.language, slots.text
        says_much = len(language.tokens.content_words(text)) > MOST_KEYWORDS
        tells, asks = by_kind(slots.tagging)["tell"], slots.tagging.chances.get("ask", 0)
        is_of_the_home = tells + asks >= UNDERSTOOD  # and no request for ideas or general knowledge
        has_no_form = says_much and is_of_the_home and not language.questions.has_question_word(text)
        return not text.endswith(("?", "？")) and (has_no_form or tells >= PERHAPS_NEWS)

    def is_a_question(self, text: str) -> bool:
        is_read_so = by_kind(self.tagger.tag(text, "none"))["ask"] >= SURE
        return is_read_so and self.language.questions.has_question_word(text)

    def _as_question(self, text: str, at: datetime, context: str) -> intents.Ask | None:
        slots = self.slots(text, at, context)
        return _ask(slots) if by_kind(slots.tagging)["ask"] >= SURE else None


def _kind(label: str) -> str:
    """Statements' chances are added up, and so are questions'."""
    first = label.partition(".")[0]
    return first if first in ("tell", "ask") else label


def by_kind(tagging: Tagging) -> dict[str, float]:
    kinds: dict[str, float] = defaultdict(float)
    for label, chance in tagging.chances.items():
        kinds[_kind(label)] += chance
    return kinds
