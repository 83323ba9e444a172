"""Links are derived: whatever is done to the statements, they show nothing that a listener may no longer hear."""

import tempfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from daemon.app import App
from daemon.graph.entities import Entities
from daemon.graph.rewording import Wording
from daemon.journal.records import Fact
from daemon.language.meaning import Mention
from daemon.settings import load_settings
from daemon.system.home import Home
from tests.rig.languages import en
from tests.rig.talk import MONDAY

TOLD = (
    "the plumber charges forty an hour",
    "the plumber is called declan",
    "he drives a green van",
    "his wife is called orla",
    "everyone calls declan dez",
    "dez likes jazz",
    "orla quinn is a vet",
    "she has a parrot",
    "missus quinn lives in york",
)
steps = st.lists(
    st.tuples(st.sampled_from(["forget", "restore", "hide", "share", "link"]), st.integers(0, 8)), max_size=8
)


@settings(max_examples=12)
@given(steps)
def test_a_link_holds_only_words_that_anyone_may_still_hear(steps):
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder:
        home = Home(Path(folder))
        with closing(App(home, load_settings(home.config, {"MYNAH_MODEL_LLM": "none"}))) as app:
            journal, eraser, finder = app.journal, app.storage.eraser, app.answering.link_finder
            facts = [journal.record(Fact(text=text, at=MONDAY + timedelta(seconds=n))) for n, text in enumerate(TOLD)]
            finder.catch_up()
            assert len(words_in_links(journal)) > 8
            for step, number in steps:
                fact = facts[number]
                match step:
                    case "forget":
                        eraser.forget([fact], MONDAY + timedelta(minutes=number))
                    case "restore":
                        eraser.restore([fact])
                    case "hide" | "share":
                        journal.give(fact, "ann" if step == "hide" else None, private=step == "hide")
                    case "link":
                        finder.catch_up()
                heard = " ".join(each.text for each in journal.view("bob").facts(each.id for each in facts))
                assert words_in_links(journal) <= set(en.tokens.terms(heard))
            finder.catch_up()
            assert not finder.advance()


def words_in_links(journal):
    entities = Entities(journal.view("bob"))
    names = [name for name, _, _ in entities.counts(100)]
    aliases = [alias for name in names for id in entities.with_graph_name(name) for alias in entities.aliases(id)]
    said = map(entities.aloud, entities.view.said_by(None, 100))
    return set(en.tokens.terms(" ".join([*names, *(alias.label for alias in aliases), *said]))) - {"two"}


@given(st.lists(st.text("abc", min_size=1, max_size=3), min_size=1, max_size=6), st.data())
def test_mentions_keep_their_words_when_others_are_replaced(words, data):
    starts = [len(" ".join([*words[:place], ""])) for place in range(len(words))]
    mentions = tuple(Mention(start, start + len(w), w, "thing", w) for start, w in zip(starts, words, strict=True))
    changes = data.draw(
        st.dictionaries(st.sampled_from([each.stretch for each in mentions]), st.text("xyz", min_size=1))
    )
    after = Wording(" ".join(words), mentions).replaced(changes)
    wanted = [changes.get(each.stretch, each.words) for each in mentions]
    assert [after.text[each.start : each.end] for each in after.mentions] == after.text.split() == wanted
