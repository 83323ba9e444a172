"""Who is who: how mentions are linked, how questions go through the links, and what becomes of them."""

import pytest

from daemon.cli.access import owning
from daemon.control.session import Session
from daemon.errors import MynahError
from daemon.graph.entities import Entities
from daemon.journal.records import Triple
from tests.rig import CHINESE, files_with
from tests.rig.commands import run
from tests.rig.talk import Talk


@pytest.fixture(autouse=True)
def _no_language_model(environ, home):
    environ({"MYNAH_MODEL_LLM": "none"})


@pytest.fixture
def street(talk):
    talk.tell("our new neighbour rosalind is a dentist")
    talk.then("she's got two whippets")
    talk.tell("my friend hamid is a bus driver")
    talk.then("he's got a parrot")
    return talk


@pytest.fixture
def twins(talk):
    talk.tell(
        "nadia from work lives in hull", "my cousin nadia lives in leeds", "nadia from work is allergic to sesame"
    )
    return talk


def linked(app, person=None):
    """For each entity, the words by which it has been mentioned."""
    app.answering.link_finder.catch_up()
    entities = Entities(app.journal.view(person))
    return {
        name: [
            m.words
            for fact in entities.statements(ids)[::-1]
            for m in entities.wording(fact).mentions
            if m.entity in ids
        ]
        for name, _, _ in entities.counts(100)
        if (ids := entities.with_graph_name(name))
    }


def test_a_description_leads_to_a_name_and_the_step_is_said(street):
    assert street.answer("what pets does the dentist have") == "that's rosalind. she's got two whippets."
    assert street.answer("what pets does the bus driver have") == "that's hamid. he's got a parrot."


def test_a_pronoun_is_said_as_a_name_where_the_listener_could_not_place_it(street):
    assert street.answer("who has the whippets") == "rosalind's got two whippets."


def test_the_statement_behind_a_step_is_cited(street):
    street("what pets does the dentist have")
    assert "rosalind is a dentist" in street.then("how do you know").reply


def test_a_chain_of_three_steps(talk):
    talk.tell("the plumber is called declan", "declan's wife is called orla", "orla recommended the copper kettle")
    talk.tell("sam recommended the blue lantern", "the blue lantern shuts at ten", "the copper kettle shuts at four")
    assert "four" in talk.answer("when does the cafe that the plumber's wife recommended shut")


def test_a_broken_chain_says_how_far_it_got(street):
    response = street("where does the dentist's brother live")
    assert not response.known and response.reply.startswith("The dentist is Rosalind. You haven't told me")


def test_a_surname_and_a_nickname(talk):
    talk.tell("anita desai is leo's teacher", "miss desai wants the forms back by friday")
    talk.tell("everyone calls maureen mo", "maureen is allergic to shellfish", "leo is allergic to eggs")
    assert "friday" in talk.answer("when does anita want the forms back")
    assert talk.answer("what is mo allergic to") == "that's maureen. maureen is allergic to shellfish."


@pytest.mark.parametrize(
    ("told", "asked"),
    [
        (("jon is allergic to nuts", "joan plays the cello"), "what is joan allergic to"),
        (("my mum takes warfarin", "lena's mum lives in york"), "what does lena's mum take"),
        (("my mum takes warfarin", "lena is my friend"), "what does lena's mum take"),
        (("greenhouse one is kept at twenty degrees", "greenhouse two has the tomatoes"), "how warm is greenhouse two"),
    ],
)
def test_a_statement_about_another_is_never_the_answer(talk, told, asked):
    talk.tell(*told)
    assert not talk(asked).known


def test_if_two_fit_the_box_asks_which(twins):
    assert twins("where does nadia live").reply == "Do you mean: nadia from work; or: your cousin nadia?"
    chosen = twins.then("my cousin")
    assert chosen.known and "leeds" in chosen.reply and "hull" not in chosen.reply


def test_if_only_one_twin_has_an_answer_it_is_given_with_which_that_is(twins):
    assert "nadia from work is allergic to sesame" in twins.answer("what is nadia allergic to")


def test_a_name_that_comes_later_joins_what_was_told_without_it(talk):
    talk.tell("the plumber charges forty an hour", "the plumber is called declan")
    assert linked(talk.app)["declan"] == ["the plumber", "the plumber", "declan"]
    talk("forget that the plumber is called declan")
    assert linked(talk.app) == {"plumber": ["the plumber"]}


def test_an_overview_has_all_of_someones_statements_by_any_name(street):
    street.tell("the dentist next door plays the oboe")
    reply = street.answer("tell me about rosalind")
    assert "whippets" in reply and "oboe" in reply and "parrot" not in reply


def test_forgetting_everything_about_someone_asks_first_and_can_be_undone(street):
    assert "Rosalind: 2" in street("forget everything about rosalind").reply and street.app.journal.all.count() == 4
    street.then("yes")
    assert [fact.text for fact in street.app.journal.all.said_by(None, 9)] == [
        "he's got a parrot",
        "my friend hamid is a bus driver",
    ]
    street.then("bring that back")
    assert "whippets" in street.answer("what pets does the dentist have")


def test_forgetting_everything_about_a_twin_asks_which(twins):
    assert twins("forget everything about nadia").reply.startswith("Do you mean")
    twins.then("the cousin")
    twins.then("yes")
    assert not any("leeds" in fact.text for fact in twins.app.journal.all.said_by(None, 9))
    assert twins.app.journal.all.count() == 2


def test_a_correction_moves_the_pronoun_that_followed_it(street):
    linked(street.app)
    (intro,) = (fact for fact in street.app.journal.all.said_by(None, 9) if "dentist" in fact.text)
    street.app.storage.facts.correct(intro, "our new neighbour imogen is a dentist")
    assert street.answer("who has the whippets") == "imogen's got two whippets."


def test_an_erased_name_is_left_in_no_link_and_no_triple(street, home):
    app = street.app
    linked(app)
    pets, intro = app.journal.all.said_by(None, 9)[-2:]
    app.journal.set_triples(pets, [Triple("she", "has", "two whippets")])
    assert app.journal.all.triples(pets)[0].subject == "rosalind"
    Session(app).forget([intro.id])
    assert "rosalind" not in linked(app) and app.journal.all.triples(pets)[0].subject == "she"
    assert not files_with(b"rosalind", home)


def test_a_private_statement_teaches_nobody_else_an_alias(talk):
    talk.as_person("bob", "maureen is allergic to shellfish")
    talk.as_person("ann", "everyone calls maureen mo")
    assert talk.as_person("bob", "what is mo allergic to").known
    talk.as_person("ann", "mo likes jazz")
    (nickname,) = (fact for fact in talk.app.journal.all.said_by("ann", 9) if "calls" in fact.text)
    talk.app.journal.give(nickname, "ann", private=True)
    assert not talk.as_person("bob", "what is mo allergic to").known
    assert linked(talk.app, "bob")["maureen"] == ["maureen"]


def test_each_persons_mum_is_their_own(talk):
    talk.as_person("ann", "my mum lives in york")
    talk.as_person("bob", "my mum lives in bath")
    assert {"ann's mother", "bob's mother"} <= linked(talk.app).keys()


def test_the_owners_merge_and_split_outlast_a_rebuild_and_a_move(talk, environ, tmp_path):
    talk.tell("robert likes jazz", "spud drives a van", "kit is a nurse", "kit likes tea", "kit lives in york")
    app, session = talk.app, Session(talk.app)
    linked(app)
    session.rename("spud", "robert", merging=True)
    session.split("kit", "kit marlowe", [app.journal.all.said_by(None, 1)[0].id])
    wanted = {"robert": ["robert", "spud"], "kit": ["kit", "a nurse", "kit"], "kit marlowe": ["kit"]}
    assert linked(app).items() >= wanted.items()
    app.journal.renew()
    assert linked(app).items() >= wanted.items()
    assert "van" in talk.answer("what does robert drive")

    (tmp_path / "out.jsonl").write_text("\n".join(['{"mynah_export": 4}', *session.export(0)["lines"]]))
    environ({"MYNAH_HOME": tmp_path / "another"})
    run("import", "out.jsonl")
    with owning() as other:
        assert linked(other).items() >= wanted.items()


def test_a_split_must_leave_something_on_each_side(street):
    linked(street.app)
    every = [fact.id for fact in street.app.journal.all.said_by(None, 9)]
    with pytest.raises(MynahError, match="not all of them"):
        Session(street.app).split("hamid", "hamid khan", every)


def test_chinese(environ):
    environ(CHINESE | {"MYNAH_MODEL_LLM": "none"})
    with owning() as app:
        talk = Talk(app)
        talk.tell("新来的邻居王秀兰是护士")
        talk.then("她养了两只猫")
        talk.tell("我同事赵刚是司机", "赵刚对花生过敏")
        assert talk.answer("那个护士养了什么") == "那是王秀兰。 她养了两只猫。"
        assert not talk("王秀兰对什么过敏").known


def test_a_role_passes_to_whoever_has_it_now(talk):
    talk.tell("the plumber is declan hollis", "declan's number is four four one two")
    talk.tell("we have a new plumber called tom reeves", "tom's number is nine nine three one")
    assert "nine nine three one" in talk.answer("what's the plumber's number")


@pytest.mark.parametrize("reply", ["my brother", "the first"])
def test_the_reply_to_which_is_no_introduction(talk, reply):
    talk.tell("my brother dave lives in hull", "dave hollis from work lives in leeds")
    assert talk("tell me about dave").reply.startswith("Do you mean: your brother dave")
    assert talk.then(reply).reply == "Your brother dave lives in hull."


def test_a_statement_that_fits_two_namesakes_is_sure_of_neither(twins):
    twins.tell("nadia has borrowed the ladder")
    assert not twins("what has my cousin borrowed").known
    assert twins.answer("what has nadia borrowed") == "nadia has borrowed the ladder."


@pytest.mark.parametrize("remark", ["he goes by spud", "everyone calls him spud", "we call him spud"])
def test_a_nickname_in_the_next_remark_is_kept_and_is_not_the_speakers(talk, remark):
    talk.tell("tom price is my mechanic")
    assert talk.then(remark).category == "tell"
    talk.tell("spud is allergic to shellfish")
    assert "shellfish" in talk.answer("what is tom price allergic to")
