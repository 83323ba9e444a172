"""The trained extractor, and the grammar that holds it to the note's own words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemon.control.session import Session
from daemon.graph.extraction import task_for
from daemon.graph.grammar import parsed
from daemon.llm import ModelOutputError
from tests.rig.languages import en


def test_triples_join_the_linked_entities_and_the_model_is_let_go_afterwards(app):
    session = Session(app)
    assert not app.engines.extractor.is_loaded
    for said in ("rosalind is a dentist", "she's got two whippets", "i lent the drill to hamid"):
        session.say(say=said)
    session.settle()
    triples = {triple for change in app.journal.changes(0, 10) for triple in change.triples}
    assert {
        ("rosalind", "is", "dentist"),
        ("rosalind", "has", "two whippets"),
        ("hamid", "has borrowed", "drill"),
    } <= triples
    assert not app.engines.extractor.is_loaded


@pytest.mark.parametrize("said", ["hamid isn't allergic to nuts", "she has a parrot"])
def test_a_denial_and_a_pronoun_that_means_nobody_give_no_claim(app, said):
    session = Session(app)
    session.say(say=said)
    session.settle()
    (change,) = app.journal.changes(0, 10)
    assert not [triple for triple in change.triples if triple.relation in ("has", "can't have")]


@settings(max_examples=8)
@given(st.text("ab \"\\[]{}()|#*\n\0é護🙂'", max_size=12))
def test_no_text_breaks_the_grammar_and_nothing_but_its_words_comes_out(app, odd):
    text = "".join(en.entities.pieces(f"the code is {odd.replace(chr(0), ' ')} now"))
    try:
        triples = parsed("".join(app.engines.extractor.wake().write(task_for(en), text)))
    except ModelOutputError:  # a bar in the note itself makes a triple of four parts
        assert "|" in text
        return
    assert all(part in text or part in ("me", *en.prompts.relations) for triple in triples for part in triple)


@pytest.mark.xfail(reason="of a role beside a name and another after the verb, the extractor gives only one")
def test_both_roles_in_one_sentence(app):
    session = Session(app)
    session.say(say="our new neighbour rosalind is a dentist")
    session.settle()
    assert {triple.object for triple in app.journal.changes(0, 1)[0].triples} == {"new neighbour", "dentist"}
