"""Documents in a conversation: reading on from one, and naming one."""

from dataclasses import replace

from daemon.answering.answers import Answer
from daemon.answering.matching import telling_terms
from daemon.answering.quoting import Quoted
from daemon.dialogue.context import Asked, Rest
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.journal.records import Document, Kind
from daemon.language.meaning import Question
from daemon.search.library import heading_of


def with_rest(response: Response, found: Answer, turn: Turn) -> Response:
    if not (isinstance(found, Quoted) and found.rest.parts):
        return response
    parts, at_a_time, is_offered = found.rest
    response = response.then(turn.phrases.go_on.format(count=len(parts))) if is_offered else response
    return replace(response, pending=Rest(parts, at_a_time, lasting=True))


def instructions(question: Question, turn: Turn) -> Response | None:
    """What a document says to do, or to use, for a question that would otherwise not reach the documents."""
    if not question.part:
        return None
    found = turn.scope.documents.answer(question, Answer(""))
    response = Response(found.text, found.sources, known=True, focus=Asked(question), trace=found.trace)
    return with_rest(response, found, turn) if found.known else None


def named_documents(words: str, turn: Turn) -> list[Document]:
    """Those whose name is these words. With a word for a document, as in "the boiler manual", a part of it will do."""
    asked, subject = telling_terms(words, turn.language), _subject(words, turn)
    names = {document: telling_terms(document.title, turn.language) for document in _held(turn)}
    whole = [document for document, name in names.items() if name and name in (asked, subject)]
    return whole or (documents_about(words, turn) if subject != asked else [])


def documents_about(words: str, turn: Turn) -> list[Document]:
    """Those whose name has all of the words, or failing that, whose first heading has."""
    language, held = turn.language, _held(turn)
    asked = _subject(words, turn) or telling_terms(words, language)
    by_name = [each for each in held if asked and asked <= telling_terms(each.title, language)]
    return by_name or [each for each in held if asked and asked <= telling_terms(heading_of(each, turn.view), language)]


def documents_in(sentence: str, turn: Turn) -> list[Document]:
    """For a sentence with a word for a document: those that share a word with it, the best first."""
    subject = _subject(sentence, turn)
    if subject == telling_terms(sentence, turn.language):
        return []
    names = {each: f"{each.title} {heading_of(each, turn.view)}" for each in _held(turn)}
    shared = {each: len(subject & telling_terms(name, turn.language)) for each, name in names.items()}
    return sorted(filter(shared.get, shared), key=shared.__getitem__, reverse=True)


def _subject(words: str, turn: Turn) -> set[str]:
    return {
        term for term in telling_terms(words, turn.language) if not turn.language.papers.is_a_kind_of_document(term)
    }


def _held(turn: Turn) -> list[Document]:
    return [each for each in turn.view.newest(Kind.DOCUMENT, -1) if isinstance(each, Document)]
