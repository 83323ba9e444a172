"""Documents in a conversation: reading on from one, and naming one."""

from dataclasses import replace

from daemon.answering.matching import telling_terms
from daemon.answering.quoting import Quoted
from daemon.answering.trace import Finding
from daemon.dialogue.context import Asked, Rest
from daemon.dialogue.turn import Outcome, Turn
from daemon.language.meaning import Question
from daemon.memory.documents.library import heading_of
from daemon.memory.records import Document, Kind


def with_rest(outcome: Outcome, found: Finding, turn: Turn) -> Outcome:
    if not (isinstance(found, Quoted) and found.rest.parts):
        return outcome
    parts, at_a_time, is_offered = found.rest
    outcome = outcome.then(turn.phrases.go_on.format(count=len(parts))) if is_offered else outcome
    return replace(outcome, pending=Rest(parts, at_a_time, lasting=True))


def instructions(question: Question, turn: Turn) -> Outcome | None:
    """What a document says to do, or to use, for a question that would otherwise not reach the documents."""
    if not turn.language.papers.part_asked_for(question):
        return None
    found = turn.scope.documents.answer(question, Finding(""))
    outcome = Outcome(found.reply, found.sources, True, Asked(question), trace=found.trace)
    return with_rest(outcome, found, turn) if found.known else None


def named_documents(words: str, turn: Turn) -> list[Document]:
    """Those whose name has all of the words, or with "the boiler manual", all but the word for a document.

    Failing that, those whose first heading has them.
    """
    language = turn.language
    asked = telling_terms(words, language)
    subject = {term for term in asked if not language.papers.is_a_kind_of_document(term)}
    held = (each for each in turn.view.newest(Kind.DOCUMENT, -1) if isinstance(each, Document))
    names = {document: telling_terms(document.title, language) for document in held}
    whole = [document for document, name in names.items() if name and name in (asked, subject)]
    partly = [document for document, name in names.items() if (subject or asked) <= name and subject != asked]
    if whole or partly or subject == asked or not subject:
        return whole or partly
    return [each for each in names if subject <= telling_terms(heading_of(each, turn.view), language)]
