"""Where the words that answer are in doubt, the user's own recording takes the place of a guess."""

from dataclasses import replace

from daemon.dialogue.response import Recording
from daemon.dialogue.turn import Outcome, Turn
from daemon.hearing.alignment import nearest
from daemon.language.meaning import Question, Wanted
from daemon.memory.records import Doubt, Memory
from daemon.scheduling.wording import near_day

WAS_ASKED = 0.7  # a likeness of sound
FIGURED = (Wanted.DAY, Wanted.CLOCK, Wanted.NUMBER)


def in_own_voice(outcome: Outcome, question: Question, turn: Turn) -> Outcome:
    doubts = {each: found for each in outcome.sources if (found := _doubts(each, outcome.reply, question, turn))}
    if not (outcome.known and doubts):
        return outcome
    (memory, *more), claims = doubts, turn.language.tokens.claims
    sentences = turn.language.statements.sentences(outcome.reply)
    doubted = {claim for doubt in doubts[memory] for claim in claims(doubt.words)}
    unsaid = [sentence for sentence in sentences if doubted & claims(sentence)]
    others = {claim for each in outcome.sources if each != memory for claim in claims(each.text)} - claims(memory.text)
    # A sentence that was put together from several statements has no one recording. A typed turn may have no speaker.
    clip = turn.view.clip(memory) if turn.request.heard and not (more or others & claims(" ".join(unsaid))) else None
    if clip is None:
        words = turn.language.retelling.listed([doubt.words for each in doubts.values() for doubt in each])
        return outcome.then(turn.phrases.may_have_misheard.format(words=words))
    said = replace(outcome, reply=" ".join(each for each in sentences if each not in unsaid))
    return replace(said.then(*_introduction(memory, turn)), plays=(Recording(memory, clip),))


def _doubts(memory: Memory, reply: str, question: Question, turn: Turn) -> list[Doubt]:
    """Those that the reply rests on. Whoever has just said a word does not need to be told it."""
    language, asked = turn.language, turn.language.tokens.words(question.text)
    if not (memory.transcripts and (hearing := language.hearing)):
        return []
    news = language.tokens.claims(reply) - language.tokens.claims(question.text)
    found = [
        doubt
        for doubt in memory.transcripts.doubts
        if news & language.tokens.claims(doubt.words)
        and (hearing.figures(doubt.words) or nearest(asked, doubt.words, hearing.likeness) < WAS_ASKED)
    ]
    if question.wanted in FIGURED and language.questions.holds(reply, question.wanted):
        both = (f"{doubt.words} {doubt.other}" for doubt in found)
        figured = (hearing.figures(each) or language.questions.holds(each, question.wanted) for each in both)
        return [doubt for doubt, counts in zip(found, figured, strict=True) if counts]
    return found


def _introduction(memory: Memory, turn: Turn) -> list[str]:
    """The recording's "tomorrow" is long past, and its "my" may be another's."""
    language, phrases, today = turn.language, turn.phrases, turn.at.date()
    is_own = memory.person in (None, turn.context.speaker)
    said = [phrases.own_words if is_own else phrases.their_words.format(name=(memory.person or "").title())]
    dated = language.dates.find_day(memory.text, memory.at)
    if dated and dated.relative and memory.at.date() != today:
        told, day = near_day(memory.at.date(), today, language), language.dates.say_day(dated.day, today)
        said.insert(0, phrases.said_and_meant.format(told=told, day=day))
    return said
