"""A question goes to the facts, then to the lists, the reminders and the documents, and last to the language model."""

from dataclasses import replace

from daemon.answering.answers import Answer
from daemon.answering.care import is_of_doses
from daemon.answering.follow_ups import about_doses, completed
from daemon.answering.matching import telling_terms
from daemon.answering.quoting import quoted, spoken
from daemon.answering.sums import worked_out
from daemon.dialogue.context import Alarmed, Asked, Choice, Name, Refused, Suggested
from daemon.dialogue.handlers.common import PART, ask_which, recite
from daemon.dialogue.handlers.documents import instructions, with_rest
from daemon.dialogue.handlers.habits import on_the_day
from daemon.dialogue.handlers.imported_events import by_its_days
from daemon.dialogue.handlers.recordings import in_own_voice
from daemon.dialogue.handlers.suggestions import suggestion
from daemon.dialogue.names import known_people
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.documents.passages import parts_of
from daemon.hearing.questions import as_learnt
from daemon.journal import lists, reminders
from daemon.journal.records import Fact, Item, Memory, Passage
from daemon.language.meaning import Question, Wanted
from daemon.scheduling.calendar import Calendar
from daemon.scheduling.wording import say_entry
from daemon.understanding import intents
from daemon.understanding.items import is_everyday


@handle.register
def ask(intent: intents.Ask, turn: Turn) -> Response:
    scope, context, language = turn.scope, turn.context, turn.language
    question, focus, leans = _in_context(intent, turn)
    if isinstance(context.focus, Alarmed) and not telling_terms(question.core, language):  # "what do I do"
        return turn.instead(intents.Emergency())
    if question.form == "sum" and (result := worked_out(turn.request.text, context.reply, language)):
        return Response(result, category="command")
    goes_on = intent.guess == "perhaps" and isinstance(context.focus, Suggested)
    if (intent.guess == "ideas" or goes_on) and (guess := instructions(question, turn) or suggestion(question, turn)):
        return guess
    of_doses = _of_doses(question, turn)
    may_be_other = of_doses and not (of_doses.sources or language.speaks_of_medicine(question.text))
    if of_doses and not (may_be_other or (question.doses and question.doses.kind == "advice")):
        return _as_a_response(of_doses, question, turn)
    found = scope.answerer.answer(question, focus, turn.at, turn.request.entities)
    if found.which and not question.doses:
        return ask_which(found.which, turn)
    found = scope.care.in_place_of(found, question, turn.at)
    if question.form == "earlier" and leans and not found.known:
        found = _before_its_correction(focus, turn) or found
    if _must_ask_who(turn.request.text, found, turn):
        return Response(turn.phrases.ask_who, pending=Name(request=turn.request))
    dated = on_the_day(question, found, turn) or by_its_days(question, found, turn)
    found = _with_listed(dated or _as_it_now_stands(found, turn), question, turn)
    if not found.known and (due := _when_due(question, turn)):
        return replace(due, focus=Asked(question))
    found = scope.documents.answer(question, found, may_doubt=not intent.may_be_news)
    found = scope.amendments.added_to(found, turn.at)
    # The nurse or the leaflet may have said.
    if of_doses and (not found.known or ((of_doses.sources or may_be_other) and is_of_doses(found))):
        return _as_a_response(of_doses, question, turn)
    if of_doses and of_doses.sources:  # a remark must not pass for leave to give what has been stopped
        found = Answer(f"{found.text} {of_doses.text}", (*found.sources, *of_doses.sources), trace=found.trace)
    if intent.may_be_news and not (found.known or leans):
        return turn.instead(intents.Tell(in_doubt=True))
    if not found.known and not found.sources:
        found = scope.care.under_another_name(question, turn.at) or found
    is_general = intent.guess == "general" and not found.known and not _names_something_known(question, turn)
    if is_general and (guess := suggestion(question, turn, is_general=True)):
        return guess
    if intent.guess == "advice" and not (found.known or found.sources):
        found = replace(found, text=f"{found.text} {turn.phrases.not_my_field}")
    if intent.guess == "perhaps" and not found.known and (guess := suggestion(question, turn)):
        return guess
    return _as_a_response(found, question, turn)


def _as_a_response(found: Answer, question: Question, turn: Turn) -> Response:
    asked = Asked(question, unanswered=None if found.known else turn.request)
    response = Response(found.text, found.sources, known=found.known, focus=asked, trace=found.trace)
    if found.known and found.parts[PART + 1 :]:
        response = replace(recite(found.parts, turn), focus=response.focus, trace=found.trace)
    response = with_doubt_of_dates(response, turn, names_a_day=question.day is not None)
    return with_rest(in_own_voice(response, question, turn), found, turn)


def _of_doses(question: Question, turn: Turn) -> Answer | None:
    if question.doses is None:
        return None
    vocabulary = turn.language.vocabulary
    turn.box.annotator.catch_up([question.text, *vocabulary.dose_words, *turn.language.medicines])
    return turn.scope.care.answer(question, turn.at)


def rehearse(intent: intents.Ask, turn: Turn) -> str:
    """The slow part of `ask`, which changes nothing. The reply mostly begins as this does."""
    question, focus, _ = _in_context(intent, turn)
    if question.doses:
        return ""
    return turn.scope.documents.answer(question, turn.scope.answerer.answer(question, focus, turn.at)).text


def _in_context(intent: intents.Ask, turn: Turn) -> tuple[Question, list[Fact], bool]:
    """The whole question, the fact that the last turn was about, and whether it leans on the last turn at all."""
    context, language = turn.context, turn.language
    core, lead_in = intent.core, intent.lead_in
    if turn.request.heard and turn.box.hearings and not turn.request.transcripts:
        core, lead_in = (as_learnt(part, turn.view, turn.scope.matcher.is_rare) for part in (core, lead_in))
    asked = turn.box.readings.question(core, turn.at, lead_in)
    question = replace(asked, spoken=turn.request.heard is not None)
    if asked.leans and isinstance(context.focus, Asked):
        question = completed(question, context.focus.question, turn.scope.matcher, language)
        question = replace(question, already_said=context.reply)
    question = replace(
        question,
        doses=about_doses(
            asked, context.focus.question if isinstance(context.focus, Asked) else None, context.sources, language
        ),
    )
    last = () if isinstance(context.pending, Choice) else context.sources[:1]  # what is offered was not talked of
    return question, [each for each in last if isinstance(each, Fact)], asked.leans


@handle.register
def unsupported(intent: intents.Unsupported, turn: Turn) -> Response:
    if isinstance(turn.context.focus, Alarmed):  # "ring my daughter"
        return turn.instead(intents.Emergency())
    refusal = refuse(turn, turn.phrases.unable)
    response, request, house = (
        answer_or(refusal, turn) if intent.may_ask else refusal,
        turn.request,
        turn.box.home_assistant,
    )
    # What may be a statement, or is to be private, is never sent.
    if response.known or house is None or request.private or request.may_be_statement or not request.sure:
        return response
    said = house.order(request.text, turn.stop)
    reply = turn.phrases.no_home_assistant if said is None else said or turn.phrases.done
    return replace(refusal, reply=reply, fault=said is None)


def answer_or(response: Response, turn: Turn) -> Response:
    """For a reading that comes to nothing: if the words are a question that the box can answer, it does."""
    is_a_question = turn.language.questions.has_question_word(turn.request.text)
    return answer if is_a_question and (answer := turn.instead(intents.Ask(turn.request.text))).known else response


def refuse(turn: Turn, reply: str) -> Response:
    """Nothing is stored, unless the next turn is "remember that"."""
    response = Response(reply, focus=Refused(turn.request))
    return response.then(turn.phrases.can_keep) if turn.request.may_be_statement else response


@handle.register
def cite(intent: intents.Cite, turn: Turn) -> Response:
    """ "How do you know?" gets the user's own words, exactly."""
    phrases, sources = turn.phrases, turn.context.sources
    if not sources and turn.language.statements.bridging_terms(turn.request.text):
        return answer_or(Response(phrases.nothing_recent, category="command", passing=True), turn)

    def cited(memory: Memory) -> str:
        words = memory.as_said.rstrip(".")
        if isinstance(memory, Passage):
            said = " ".join(spoken(line, turn.language) for line in parts_of(words).lines)
            return quoted(said, memory, turn.view)
        phrase = phrases.cited if memory.person in (None, turn.context.speaker) else phrases.cited_from
        day = turn.language.dates.say_day(memory.at.date(), turn.at.date())
        return phrase.format(day=day, words=words, name=(memory.person or "").title())

    reply = " ".join(map(cited, sources)) or phrases.nothing_recent
    return Response(reply, sources, known=bool(sources), category="command", passing=not sources)


def with_doubt_of_dates(response: Response, turn: Turn, *, names_a_day: bool = False) -> Response:
    """An answer that rests on when something was said, or on what day it is, needs a clock that was right."""
    if not response.known or not (turn.clock.mark() or any(memory.clock_mark for memory in response.sources)):
        return response
    find_day = turn.language.dates.find_day
    told, said = [find_day(memory.text, memory.at) for memory in response.sources], find_day(response.reply, turn.at)
    is_worked_out = said and not any(dated and not dated.relative and dated.day == said.day for dated in told)
    if is_worked_out or names_a_day:
        return replace(response, known=False, reply=turn.phrases.not_sure_of_date.format(said=response.reply))
    return response


def _before_its_correction(focus: list[Fact], turn: Turn) -> Answer | None:
    """Recall finds only what stands, so a corrected fact's old words come from its history."""
    wordings = [each for each in turn.view.with_earlier_wordings(focus) if not each.forgotten_at]
    older = [each for each in wordings if each.replaced_by and each.text != focus[0].text]
    if not older:
        return None
    last = max(older, key=lambda each: each.sequence)
    return Answer(
        turn.phrases.before_correction.format(said=turn.language.retelling.retell(last.text)), (last,), known=True
    )


def _as_it_now_stands(found: Answer, turn: Turn) -> Answer:
    """An event that has been moved or called off is given as the calendar has it."""
    source = found.sources[0] if found.known else None
    if not (isinstance(source, Fact) and source.annotation and source.annotation.subject):
        return found
    calendar = Calendar(turn.view)
    event = next(
        (event for event in calendar.events() if source in event.sources and event.sources[1:] and not event.habit),
        None,
    )
    if event is None or (found.trace and found.trace.question.form == "earlier"):
        return found
    # "It's moved to half past three" leaves out the day.
    if source == event.sources[-1] and not source.annotation.schedule:
        kinds = (Wanted.DAY, Wanted.CLOCK)[: 1 + event.timed]
        is_whole = event.cancelled or all(turn.language.questions.holds(source.text, kind) for kind in kinds)
        asks_when = found.trace and found.trace.question.wanted in kinds
        both = replace(found, text=f"{found.text} {calendar.say(event, turn.at)}", sources=event.sources[::-1])
        return both if asks_when and not is_whole else found
    latest = turn.scope.answerer.renderer.retell(event.sources[-1], turn.at)
    said = turn.language.retelling.sentence(latest) if event.cancelled else calendar.say(event, turn.at)
    return replace(found, text=said, sources=event.sources[::-1], parts=())


def _with_listed(found: Answer, question: Question, turn: Turn) -> Answer:
    """ "What do we need for the picnic" also gets the picnic list."""
    language, asked = turn.language, set(turn.language.tokens.terms(question.text))
    if not question.may_be_several or question.wanted not in (Wanted.THING, Wanted.PERSON):
        return found
    named = (name for name in lists.names(turn.view) if asked.issuperset(lists.key(name, language)))
    name = next((name for name in named if question.is_gathered or not is_everyday(name, language)), None)
    if name is None or not (question.is_gathered or not found.known or _is_a_want(found, turn)):
        return found
    items: list[Item] = lists.items(turn.view, name)
    listed = language.retelling.listed([language.retelling.retell(item.text) for item in items])
    said = language.retelling.sentence(turn.phrases.on_list.format(name=name) + listed)
    before = found if found.known else Answer("")
    return Answer(f"{before.text} {said}".strip(), (*before.sources, *items), known=True, trace=found.trace)


def _is_a_want(found: Answer, turn: Turn) -> bool:
    """Whether the answer is of a list's kind, as far as its verb shows: "we need", "bring"."""
    tokens = turn.language.tokens
    return any(tokens.is_light(term) for source in found.sources for term in tokens.terms(source.text))


def _when_due(question: Question, turn: Turn) -> Response | None:
    """ "When do I have to ring the vet" may be answered by a reminder that has all of its words."""
    language = turn.language
    if question.past or question.wanted not in (Wanted.DAY, Wanted.CLOCK):
        return None
    asked = telling_terms(question.core, language)
    due = [each for each in reminders.pending(turn.view) if asked and asked <= set(language.tokens.terms(each.text))]
    return recite([(say_entry(each, turn.at, language), each) for each in due], turn) if due else None


def _must_ask_who(asked: str, found: Answer, turn: Turn) -> bool:
    """ "Where is my passport" has no one answer."""
    terms = turn.language.tokens.terms
    if (
        turn.context.speaker
        or not turn.language.people.first_person(asked)
        or len(known := known_people(turn.view)) < 2
    ):
        return False
    likeliest = found.sources or [
        each.memory for each in (found.trace.candidates if found.trace else ()) if each.matched
    ]
    told, named = set(terms(" ".join(memory.text for memory in likeliest))), set(terms(asked))
    return any(told.issuperset(name) and not named.issuperset(name) for name in map(terms, known) if name)


def _names_something_known(question: Question, turn: Turn) -> bool:
    return any(term.rare and term.known for term in turn.scope.matcher.terms(question))
