"""What several handlers do alike."""

from collections.abc import Sequence
from dataclasses import replace

from daemon.dialogue.context import Choice, Name, Rest
from daemon.dialogue.names import as_known, known_people
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.hearing.alignment import carried_over
from daemon.journal.records import UNCLAIMED, Memory, Transcripts
from daemon.journal.view import M
from daemon.language.meaning import FirstPerson

MOST_OFFERED = 3
PART = 4  # sentences


def stamped(memory: M, turn: Turn) -> M:
    """A new record, with its owner and its privacy."""
    private = memory.private or turn.request.private
    person = memory.person or turn.context.speaker
    # Where nobody has a name, an unnamed speaker at the box is the only one there is.
    if private and person is None and (turn.view.people() or not (turn.view.viewer and turn.view.viewer.at_the_box)):
        person = UNCLAIMED
    return replace(memory, person=person, private=private, clock_mark=turn.clock.mark())


def hear_again_later(memories: Sequence[Memory], turn: Turn) -> None:
    """For items and reminders, which have no clips. Their sound is kept only until then."""
    heard, hearings = turn.request.heard, turn.box.hearings
    if heard and heard.clip and hearings and turn.box.settings.memory.clips and not turn.request.transcripts:
        hearings.expect([memory for memory in memories if memory.text in turn.request.text], heard.clip)


def transcripts_of(text: str, turn: Turn, corrects: Memory | None = None) -> Transcripts | None:
    """Of no more than these words, which may be a part of what was heard, or an earlier statement with a correction."""
    heard, both = turn.request.heard, turn.request.transcripts
    if not (heard and both) or (corrects and not corrects.transcripts and turn.view.clip(corrects)):
        return None  # the idle work has yet to hear what is corrected
    earlier = corrects.transcripts.doubts if corrects and corrects.transcripts else ()
    doubts = tuple(each for each in (*earlier, *both.doubts) if f" {each.words} " in f" {text} ")
    if text == heard.text:
        return both
    first, second = (carried_over(text, heard.text, each) for each in (both.first, both.second))
    return Transcripts(first=first, second=second if text in heard.text else "", doubts=doubts)


def with_owner(response: Response, turn: Turn) -> Response:
    """For what was just kept: says if it is private, and asks whose it is if that matters."""
    memory, phrases = response.sources[0], turn.phrases
    response = response.then(phrases.is_private) if memory.private else response
    is_personal = (
        turn.language.people.first_person(memory.text) is FirstPerson.OWNS and len(known_people(turn.view)) > 1
    )
    if turn.context.speaker is None and (memory.private or is_personal) and response.pending is None:
        return replace(
            response.then(phrases.whose_secret if memory.person == UNCLAIMED else phrases.who),
            pending=Name(unclaimed=response.sources),
        )
    return response


def claim(unclaimed: Sequence[Memory], turn: Turn) -> None:
    """Give the speaker what was told with no name."""
    journal = turn.box.journal
    with journal.transaction():
        for memory in journal.all.get((each.id for each in unclaimed), Memory):
            if memory.live and memory.person in (None, UNCLAIMED):
                journal.give(memory, turn.context.speaker, private=memory.private)


def offer(turn: Turn, options: Sequence[Memory], labels: Sequence[str]) -> Response:
    """Ask "do you mean this, or that?"."""
    options, labels = tuple(options[:MOST_OFFERED]), tuple(label.rstrip(".。") for label in labels[:MOST_OFFERED])
    reply = turn.phrases.which.format(choices=turn.phrases.or_else.join(labels))
    return Response(reply, options, focus=turn.context.focus, pending=Choice(turn.request, options, labels))


def ask_which(entities: Sequence[int], turn: Turn) -> Response:
    """ "Do you mean Priya from work, or your cousin Priya?" Each is offered by the statement that describes it."""
    labels, facts = zip(*map(turn.scope.answerer.steps.told_apart, entities[:MOST_OFFERED]), strict=True)
    response = offer(turn, facts, labels)
    return replace(response, pending=Choice(turn.request, facts, labels, entities=tuple(entities)))


def confirm(turn: Turn, question: str, targets: Sequence[Memory]) -> Response:
    return Response(question, tuple(targets), pending=Choice(turn.request, tuple(targets), together=True))


def in_parts(rest: Rest, turn: Turn, opening: str = "") -> Response:
    """The first few, and how many more "go on" would give."""
    retelling = turn.language.retelling
    count = len(rest.parts) if len(rest.parts) <= rest.at_a_time + 1 else rest.at_a_time
    said, left = [text for text, _ in rest.parts[:count]], rest.parts[count:]
    body = retelling.listed(said) if rest.as_one_sentence else " ".join(map(retelling.sentence, said))
    response = Response(
        retelling.sentence(opening + body), tuple(memory for _, memory in rest.parts[:count]), known=True
    )
    if not left:
        return response
    return replace(response.then(turn.phrases.go_on.format(count=len(left))), pending=replace(rest, parts=left))


def recite(parts: Sequence[tuple[str, Memory]], turn: Turn, at_a_time: int = PART) -> Response:
    return in_parts(Rest(tuple(parts), at_a_time), turn)


def known_as(names: Sequence[str], turn: Turn) -> list[str]:
    """Each once, in the spelling that the box already has."""
    known, spoken = known_people(turn.view), turn.request.heard is not None
    return list(dict.fromkeys(as_known(name, known, turn.language, spoken=spoken) for name in names))
