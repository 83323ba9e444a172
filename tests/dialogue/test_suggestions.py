"""Ideas from the language model, on what the box knows."""

import pytest

from daemon import app as application
from daemon.answering.restrictions import Restrictions
from daemon.llm import never
from tests.rig.languages import en, zh
from tests.rig.readings import read_as

DINNER = "suggest a dinner for tom with what's in the cupboard"


@pytest.fixture
def told(talk):
    talk.tell(
        "tom is vegetarian", "there's rice and leeks in the cupboard", "priya hates rice", "the hose is in the shed"
    )
    return talk


@pytest.fixture
def model(app, monkeypatch):
    """It writes what a test says, since the real one can't be made to err."""
    replies, prompts = [], []
    monkeypatch.setattr(app.engines.llm, "write", lambda _, text, __: prompts.append(text) or iter([replies.pop(0)]))
    return replies, prompts


def test_it_says_what_it_goes_on_and_then_an_idea_and_keeps_nothing(told):
    response = told(DINNER)
    assert (response.action, response.known) == ("suggest", False) and not told.app.engines.llm.is_loaded
    assert [each.text for each in response.sources] == ["tom is vegetarian", "there's rice and leeks in the cupboard"]
    assert "vegetarian" in response.reply and response.reply.endswith(en.phrases.idea_to_check)
    assert " ".join(response.more).strip() and told.app.journal.all.count() == 4


def test_the_model_is_let_go_afterwards(told, monkeypatch):
    list(told(DINNER).more)
    told.app.extractor = None
    told.app._extract(never)
    assert told.app.engines.llm.is_loaded
    monkeypatch.setattr(application, "LLM_STAYS_S", 0)
    told.app._extract(never)
    assert not told.app.engines.llm.is_loaded


def test_an_idea_with_what_they_cannot_have_is_withheld(told, model):
    replies, prompts = model
    replies += ["Chicken and leek pie.", "Leek risotto. Add some bacon. Serve hot."]
    assert list(told(DINNER).more) == ["Leek risotto."] and prompts[1] != prompts[0]
    replies += ["Ham.", "Tuna.", "Give him ibuprofen."]
    assert list(told(DINNER).more) == [en.phrases.none_suits]


def test_a_follow_up_has_the_last_turn_and_its_limits_and_is_kept_if_asked(told, model):
    replies, prompts = model
    replies += ["Saffron risotto.", "Sausages.", "Leek soup."]
    list(told(DINNER).more)
    assert list(told.then("something cheaper").more) == ["Leek soup."]
    assert all(words in prompts[1] for words in ("vegetarian", "Saffron risotto", "cheaper"))
    kept = told.then("remember that").sources[0].text
    assert kept.startswith("Mynah's idea") and kept.endswith("Leek soup.")


def test_anothers_secret_is_no_ground(told, model):
    told.as_person("ann", "tom loves mushrooms keep this private")
    model[0].append("Risotto.")
    response = told(DINNER)
    assert list(response.more) and "mushroom" not in response.reply + model[1][0]


@pytest.mark.parametrize(
    "words",
    [
        "suggest a dose of paracetamol for tom",
        "any ideas for my chest pains",
        "what should i invest my savings in",
        "give me some ideas for getting out of my lease",
    ],
)
def test_doses_health_law_and_money_get_none(talk, words):
    assert talk(words).action != "suggest"


@pytest.mark.parametrize(
    ("language", "statement", "idea", "named"),
    [
        (en, "sam is allergic to nuts", "Pasta with pesto and almonds", ["pesto", "almonds"]),
        (en, "sam has a nut allergy", "Nut-free flapjacks, without peanuts", []),
        (en, "sam has a nut allergy", "Walnut cake", ["walnut"]),
        (en, "mo is lactose intolerant", "Cheese on toast", ["cheese"]),
        (en, "mo is dairy free", "Rice with butter", ["butter"]),
        (en, "mo hates olives but loves pasta", "Pasta with olives", ["olives"]),
        (en, "mo cant eat gluten", "Stew with bread", ["bread"]),
        (en, "mo is allergic to kiwifruit", "A kiwi smoothie", ["kiwi"]),
        (en, "mo is vegan", "Prawns, eggs or vegan sausages", ["prawns", "eggs"]),
        (en, "mo is not vegetarian", "Roast chicken", []),
        (zh, "小明对花生过敏", "做花生汤", ["花生"]),
    ],
)
def test_what_a_statement_rules_out(language, statement, idea, named):
    restrictions = Restrictions(language)
    assert restrictions.named_in(idea, restrictions.ruled_out(statement)) == named


@pytest.mark.parametrize("words", ["keep that private", "forget that"])
def test_that_means_the_idea_and_never_the_memories_behind_it(told, model, words):
    model[0].append("Leek risotto.")
    response = told(DINNER)
    assert list(response.more) and response.sources
    told.then(words)
    assert len(told.app.journal.view(at_the_box=False).facts(each.id for each in response.sources)) == 2


def test_a_refusal_to_advise_says_where_help_is(talk):
    assert "emergency number" in read_as(talk, "is this rash serious", ask_advice=1).reply
