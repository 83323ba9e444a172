"""Of several sentences that were typed at once, only those that are meant are forgotten."""

import pytest

from daemon.cli.access import owning
from daemon.journal.facts import sentences_about
from daemon.journal.records import Kind
from tests.rig import CHINESE
from tests.rig.languages import en
from tests.rig.talk import Talk

THREE = "The van is red. The gate word is marzipan. The rake is in the loft."


def standing(talk):
    return [fact.text for fact in talk.app.journal.all.newest(Kind.FACT, 9)]


@pytest.mark.parametrize(
    ("words", "places"),
    [
        ("the gate word", [1, 2]),
        ("the gate", [0, 1, 2]),
        ("the red van and the green gate", [0, 3]),
        ("", [0, 1, 2, 3]),
    ],
)
def test_which_sentences_some_words_mean(words, places):
    said = ["The gate is green.", "the gate has a new word.", "It is marzipan.", "The van is red."]
    assert sentences_about(words, " ".join(said), en) == [said[place] for place in places]


def test_one_goes_the_others_still_answer_and_undo_brings_back_the_whole(talk):
    talk.tell(THREE)
    reply = talk("forget the gate word").reply
    assert "marzipan" in reply and "van" not in reply
    assert standing(talk) == ["The van is red. The rake is in the loft."]
    talk.then("undo")
    assert standing(talk) == [THREE]
    talk("forget the gate word")
    assert "loft" in talk.answer("where is the rake") and "marzipan" not in talk("what is the gate word").reply


def test_it_asks_before_more_than_one_goes(talk):
    talk.tell(THREE)
    talk("where is the rake")
    assert "marzipan" in talk.then("forget that").reply and standing(talk) == [THREE]
    talk.then("yes")
    assert standing(talk) == []


def test_in_chinese(home, environ):
    environ(CHINESE)
    with owning() as app:
        talk = Talk(app)
        talk.tell("梯子在车库里。大门密码是三七一九。")
        assert "梯子" not in talk("忘掉大门密码").reply and standing(talk) == ["梯子在车库里。"]


def test_a_yes_to_forgetting_all_about_someone_takes_what_was_offered(talk):
    talk.tell("Idris has a key. The boiler is due in May.", "the bins go out on friday")
    assert "1" in talk("forget everything about idris").reply
    talk.then("yes")
    assert [fact.text for fact in talk.app.journal.all.unerased() if fact.live] == ["the bins go out on friday"]
