"""Turns that are about the box itself, and courtesies."""

import re
from dataclasses import replace
from datetime import datetime, time

from daemon.dialogue.handlers.questions import answer_or, refuse
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.timeline.wording import near_day
from daemon.understanding import intents


@handle.register
def tell_time(intent: intents.TellTime, turn: Turn) -> Response:
    return _by_the_clock(_with_time(turn.phrases.time_is, turn.at, turn), turn)


@handle.register
def tell_date(intent: intents.TellDate, turn: Turn) -> Response:
    today, language = turn.at.date(), turn.language
    day = intent.when.day(turn.at) if intent.when else today
    if day is None or intent.when.unread:
        answer = turn.instead(intents.Ask(turn.request.text))
        return answer if answer.known else Response(turn.phrases.which_day)
    said = _with_time(
        turn.phrases.date_is if day == today else turn.phrases.date_then, datetime.combine(day, time()), turn
    )
    if abs((day - today).days) == 1:
        said = language.retelling.sentence(
            turn.phrases.entry.format(when=near_day(day, today, language), what=said[:-1])
        )
    return _by_the_clock(said, turn)


@handle.register
def set_clock(intent: intents.SetClock, turn: Turn) -> Response:
    phrases, clock, when = turn.phrases, turn.clock.box, intent.when
    if turn.request.may_be_statement and not (turn.request.sure or turn.clock.mark()):
        return turn.instead(intents.Tell(in_doubt=True))
    if clock.is_synced or turn.clock.is_scripted:
        return Response(_with_time(phrases.clock_is_synced, turn.at, turn))
    day = when.day(turn.at) if when.monthdays else None
    if when.unread or (day is None and when.clock is None):
        return Response(phrases.clock_not_understood)
    if when.either_half:
        return Response(phrases.clock_needs_half)
    clock.set(day, when.clock)
    if not clock.sure:
        return Response(phrases.clock_needs_time if clock.knows_day else phrases.clock_needs_day)
    return Response(_with_time(phrases.clock_set, clock.now(), turn))


@handle.register
def repeat(intent: intents.Repeat, turn: Turn) -> Response:
    context = turn.context
    return Response(context.reply or turn.phrases.nothing_recent, context.sources, passing=True, plays=context.plays)


@handle.register
def adjust_voice(intent: intents.AdjustVoice, turn: Turn) -> Response:
    """Whoever asks for louder or slower has probably missed the last reply, so it is said again."""
    voice, phrases = turn.box.voice_settings, turn.phrases
    numbers = [
        turn.language.times.parse_time(word, turn.at).number for word in turn.language.tokens.words(turn.request.text)
    ]
    level = next((number for number in numbers if number), None)
    if intent.what == "volume" and level and not re.search("by|%|percent", turn.request.text):
        reply = phrases.volume_is.format(level=voice.set_level(level), most=voice.LEVELS)
    elif not voice.change(intent.what, intent.step):
        reply = phrases.at_the_limit
    elif turn.context.reply and (intent.step > 0) == (intent.what == "volume"):
        return replace(turn.instead(intents.Repeat()), action=intent.what)
    else:
        reply = phrases.done
    return Response(reply, action=intent.what, passing=True)


@handle.register
def about_box(intent: intents.AboutBox, turn: Turn) -> Response:
    phrases = turn.phrases
    if intent.topic == "pair":
        code = turn.box.pairing_code()
        return Response(
            phrases.pairing_code.format(code=turn.language.speech.say_digits(code)) if code else phrases.page_is_off
        )
    if intent.topic == "health":
        return Response(turn.box.health(turn.at), action="social")
    return Response(phrases.help) if turn.request.sure else answer_or(Response(phrases.help), turn)


@handle.register
def courtesy(intent: intents.Courtesy, turn: Turn) -> Response:
    phrases = turn.phrases
    words = {"hello": phrases.greeting, "thanks": phrases.welcome, "bye": phrases.goodbye, "stop": phrases.done}
    if intent.kind == "chat":
        return answer_or(refuse(turn, phrases.chat), turn)
    return Response(words[intent.kind], passing=intent.kind == "thanks")


@handle.register
def noise(intent: intents.Noise, turn: Turn) -> Response:
    phrases = turn.phrases
    reply = phrases.heard_nothing if intent.silent else phrases.garbled if intent.garbled else phrases.nothing_to_keep
    return Response(reply, category="unclear", passing=True)


def _by_the_clock(said: str, turn: Turn) -> Response:
    return Response(turn.phrases.not_sure_of_date.format(said=said) if turn.clock.mark() else said)


def _with_time(phrase: str, at: datetime, turn: Turn) -> str:
    # With the year, which a clock that stood still may have wrong.
    return phrase.format(
        time=turn.language.times.say_time(at), day=turn.language.dates.say_day(at.date(), datetime.min.date())
    )
