"""One contract for both graph stores, and how Neo4j's comings and goings are weathered."""

import re
from contextlib import closing
from datetime import date, datetime

import pytest

from daemon.cli.access import owning
from daemon.control.session import Session
from daemon.graph import MAX_DEGREE, MOST_MENTIONING, Edge, GraphUnavailableError
from daemon.graph.mirror import MirroredGraph, MirrorView
from daemon.graph.neo4j import EDGES, MENTIONING, Neo4jGraph
from daemon.graph.tables import TableGraph
from daemon.journal import links
from daemon.journal.derived import advance
from daemon.journal.erasure import Eraser
from daemon.journal.journal import Journal
from daemon.journal.records import Fact, Triple
from daemon.language.meaning import Mention
from daemon.llm import never
from daemon.settings import Neo4jSettings
from tests.rig import ROOT, eventually
from tests.rig.languages import en
from tests.rig.neo4j_server import PASSWORD, self_signed

AT = datetime(2026, 3, 2, 8, 15)
EVERY_EDGE = "MATCH (s)-[r:REL]->(o) RETURN s.name, r.type, o.name ORDER BY r.sequence"


def tell(journal, *triple, text=None):
    memory = journal.record(Fact(text=text or " ".join(triple), at=AT))
    journal.set_triples(memory, [Triple(*triple)])
    return memory


def connect(neo4j, journal):
    return closing(Neo4jGraph(Neo4jSettings(uri=neo4j.uri, password=PASSWORD), journal.home_id, lambda _: None))


def catch_up(journal, store):
    while advance(journal, store, batch=2):
        pass


@pytest.fixture(params=["tables", "neo4j"])
def edges(request, journal):
    if request.param == "tables":
        yield TableGraph(journal.all).edges
        return
    with connect(request.getfixturevalue("neo4j"), journal) as graph:
        yield lambda *arguments: catch_up(journal, graph) or graph.edges(*arguments)


def test_edges_are_found_from_either_end(journal, edges):
    memory = tell(journal, "key", "is under", "pot")
    tell(journal, "ladder", "is in", "barn")
    assert edges(["key"], 10) == edges(["pot", "key"], 10) == {Edge("key", "is under", "pot", memory.id)}
    assert edges(["nothing"], 10) == edges([], 10) == set()


def test_a_hub_is_not_walked_and_its_edges_are_found_from_their_other_ends(journal, edges):
    for thing in ("rake", "hoe", "axe", "saw"):
        tell(journal, thing, "is in", "barn")
    assert len(edges(["barn"], 4)) == 4
    assert {edge.subject for edge in edges(["barn", "hoe"], 3)} == {"hoe"}


def test_what_is_replaced_or_forgotten_goes_and_what_is_restored_returns(journal, edges):
    old, new = tell(journal, "key", "is in", "drawer"), tell(journal, "key", "is in", "coat")
    assert len(edges(["key"], 10)) == 2
    journal.supersede(old, new)
    assert {edge.object for edge in edges(["key"], 10)} == {"coat"}
    Eraser(journal).forget([new], AT)
    assert edges(["key"], 10) == set()
    Eraser(journal).restore([new])
    assert {edge.object for edge in edges(["key"], 10)} == {"coat"}


def test_names_stay_text(journal, edges):
    odd = ["x`]->() //", '"', "AC/DC", "NOT", "' OR 1=1 --", "$home"]
    for name in odd:
        tell(journal, name, name, "shelf")
    assert {(edge.subject, edge.relation) for edge in edges(odd, 10)} == {(name, name) for name in odd}


def test_a_batch_applied_twice_is_there_once_and_forgetting_leaves_no_node(journal, neo4j):
    memory = tell(journal, "key", "is under", "pot")
    with connect(neo4j, journal) as graph:
        catch_up(journal, graph)
        graph.apply(journal.changes(0, 10), journal.head())
        assert neo4j.cypher(EVERY_EDGE) == [["key", "is under", "pot"]]
        Eraser(journal).forget([memory], AT)
        catch_up(journal, graph)
    assert neo4j.cypher("MATCH (e:Entity) RETURN e") == []
    assert ["entity_name"] in neo4j.cypher("SHOW CONSTRAINTS YIELD name")


def test_two_homes_share_a_server_and_see_only_their_own(journal, neo4j, tmp_path):
    with closing(Journal(tmp_path / "other.db", en)) as other:
        tell(journal, "key", "is in", "drawer")
        tell(other, "key", "is in", "coat")
        with connect(neo4j, journal) as ours, connect(neo4j, other) as theirs:
            catch_up(journal, ours)
            catch_up(other, theirs)
            assert [edge.object for edge in ours.edges(["key"], 10)] == ["drawer"]
            assert [edge.object for edge in theirs.edges(["key"], 10)] == ["coat"]


@pytest.fixture
def box(neo4j):
    with owning() as app:
        tell(app.journal, "ladder", "is in", "barn", text="i left the ladder in the barn yesterday")
        session = Session(app)
        session.settle()
        yield app, session


def test_the_relationship_carries_time_validity_and_source(box, neo4j):
    ((at, day, valid, utterance),) = neo4j.cypher("MATCH ()-[r:REL]->() RETURN r.at, r.on, r.valid, r.utterance")
    assert (at.to_native(), day.to_native(), valid) == (AT, date(2026, 3, 1), True)
    assert utterance == "i left the ladder in the barn yesterday"


def test_a_statement_carries_its_span_and_ends_the_older_one_when_it_begins(box, neo4j):
    _, session = box
    session.say("the plumber charges forty pounds", AT)
    session.say("from the first of april the plumber charges fifty pounds", AT)
    session.settle()
    spans = "MATCH (s:Statement) WHERE s.utterance CONTAINS 'plumber' RETURN s.starts, s.until ORDER BY s.sequence"
    (_, until), (starts, _) = neo4j.cypher(spans)
    assert until.to_native().date() == starts.to_native().date() == date(2026, 4, 1)


def test_recall_reads_from_neo4j_when_it_is_up(box, neo4j):
    app, session = box
    neo4j.cypher("MATCH (e:Entity {name: 'barn'}) SET e.name = 'granary'")  # which only the server knows

    def found_through_the_graph():
        session.settle()  # a first read may miss its deadline on a cold server
        return any(
            hit.signals.get("graph")
            for hit in app.search.stores(app.journal.view(None)).recall.search("granary", 1, AT)
        )

    assert eventually(found_through_the_graph)


def test_with_neo4j_stopped_no_turn_calls_it_and_it_gets_everything_once_on_its_return(box, neo4j, monkeypatch):
    app, session = box
    neo4j.kill()
    session.settle()
    assert session.status()["neo4j"]["failure"]
    reads = []
    with monkeypatch.context() as patch:
        patch.setattr(app.storage.mirror, "_read", lambda query: reads.append(query) or set())
        tell(app.journal, "rake", "is in", "shed")
        assert session.say(say="the spare key is under the blue pot")["intent"] == "tell"
        assert "shed" in session.say(say="where is the rake")["reply"]
    assert reads == []

    neo4j.start()
    eventually(lambda: app.storage.mirror.in_step and not session.status()["extraction"]["waiting"])
    session.settle()
    in_journal = [list(triple) for change in app.journal.changes(0, 10) for triple in change.triples]
    assert sorted(neo4j.cypher(EVERY_EDGE)) == sorted(in_journal)
    assert ["rake", "is in", "shed"] in in_journal


def test_a_frozen_server_does_not_hold_up_an_answer(box, neo4j):
    _, session = box
    neo4j.freeze()
    assert "barn" in session.say(say="where is the ladder")["reply"]
    assert session.status()["neo4j"]["failure"] == "no reply in time"
    neo4j.start()


def test_an_emptied_server_is_filled_again(box, neo4j):
    _, session = box
    neo4j.cypher("MATCH (n) DETACH DELETE n")
    session.settle()
    assert neo4j.cypher(EVERY_EDGE) == [["ladder", "is in", "barn"]]


def test_a_refused_password_is_named_and_stops_nothing(neo4j, environ):
    environ({"MYNAH_NEO4J_PASSWORD": "not-the-password"})
    with owning() as app:
        session = Session(app)
        assert session.say(say="the rake is in the shed")["intent"] == "tell"
        session.settle()
        assert "Unauthorized" in session.status()["neo4j"]["failure"]


def test_tls_with_the_owners_certificate_and_no_other(neo4j, journal, tmp_path):
    self_signed(tmp_path / "other.crt", tmp_path / "other.key")
    memory = tell(journal, "key", "is under", "pot")

    def over_tls(ca, scheme="bolt+s"):
        settings = Neo4jSettings(uri=neo4j.uri.replace("bolt", scheme), password=PASSWORD, ca=str(ca))
        with closing(Neo4jGraph(settings, journal.home_id, lambda _: None)) as graph:
            catch_up(journal, graph)
            return {edge.memory for edge in graph.edges(["key"])}

    assert over_tls(neo4j.certificate) == over_tls(neo4j.certificate, "neo4j+s") == {memory.id}
    for untrusted in (tmp_path / "other.crt", ""):
        with pytest.raises(GraphUnavailableError):
            over_tls(untrusted)


def test_neo4j_is_given_nothing_private(neo4j, journal):
    with connect(neo4j, journal) as graph:
        memory = tell(journal, "ring", "is in", "loft")
        catch_up(journal, graph)
        journal.give(memory, "ann", private=True)
        catch_up(journal, graph)
        assert neo4j.cypher("MATCH (e:Entity) RETURN e.name") == []
        mirror = MirroredGraph(journal, graph)
        mirror.catch_up()
        assert [bool(MirrorView(mirror, journal.view(name)).edges(["ring"])) for name in ("ann", "bob")] == [
            True,
            False,
        ]


def test_a_server_elsewhere_gets_nothing_while_it_may_yet_be_called_private(neo4j, journal, monkeypatch):
    tell(journal, "ring", "is in", "loft")
    with connect(neo4j, journal) as graph:
        mirror = MirroredGraph(journal, graph, elsewhere=True)
        mirror.catch_up()
        assert neo4j.cypher(EVERY_EDGE) == [] and mirror.failure is None
        monkeypatch.setattr("daemon.journal.journal.JUST_TOLD_S", 0)
        mirror.catch_up()
    assert neo4j.cypher(EVERY_EDGE) == [["ring", "is in", "loft"]]


def test_the_boxs_own_server_waits_for_the_next_turn_and_is_renewed_if_that_comes_late(neo4j, home, monkeypatch):
    with owning() as app:
        mirror, memory = app.storage.mirror, tell(app.journal, "ring", "is in", "loft")
        assert not mirror.advance(never) and neo4j.cypher(EVERY_EDGE) == []
        monkeypatch.setattr("daemon.graph.mirror.NEXT_TURN_S", 0)
        eventually(lambda: not mirror.advance(never) and mirror.in_step)
        assert neo4j.cypher(EVERY_EDGE) and not (home / "erased-from-neo4j").exists()
        app.journal.give(memory, "ann", private=True)
        mirror.catch_up()
    assert neo4j.cypher(EVERY_EDGE) == [] and (home / "erased-from-neo4j").exists()


def test_both_stores_know_which_statements_mention_an_entity(neo4j, environ):
    environ({"MYNAH_MODEL_LLM": "none"})
    with owning() as app:
        session, view = Session(app), app.journal.view(None)
        for said in ("our new neighbour rosalind is a dentist", "she's got two whippets", "hamid likes jazz"):
            session.say(say=said)
        session.settle()
        pets, intro = view.said_by(None, 3)[1:]
        with connect(neo4j, app.journal) as server:
            assert server.mentioning(["rosalind"]) == TableGraph(view).mentioning(["rosalind"]) == {intro.id, pets.id}
            session.forget([intro.id])
            session.settle()
            assert server.mentioning(["rosalind"]) == TableGraph(view).mentioning(["rosalind"]) == set()
    assert "rosalind" not in str(
        neo4j.cypher("MATCH (n) OPTIONAL MATCH (n)-[r]-() RETURN properties(n), properties(r)")
    )


def test_the_walk_does_not_grow_with_a_person_of_5000_statements(neo4j, journal):
    told = []
    with journal.transaction():
        for number in range(5000):
            told.append(tell(journal, "morag", "has", f"hen {number}"))
            morag = Mention(0, 5, "morag", "person", "morag", "morag", entity=1 if number else -1)
            links.store(journal.database, told[-1].sequence, [morag], ())
    newest, tables, steps = {each.id for each in told[-MOST_MENTIONING:]}, TableGraph(journal.all), []
    journal.database._reader.set_progress_handler(lambda: steps.append(1), 100)
    assert tables.mentioning(["morag"]) == newest and not tables.edges(["morag"])
    assert 100 * len(steps) < 4 * len(told)  # reading each mention alone would take more

    with connect(neo4j, journal) as server:
        while advance(journal, server, batch=1000):
            pass
        assert server.mentioning(["morag"]) == newest and not server.edges(["morag"])
        for query, most in ((MENTIONING, MOST_MENTIONING), (EDGES, MAX_DEGREE)):
            done = server._driver.execute_query(f"PROFILE {query}", names=["morag"], most=most, home=journal.home_id)
            assert reads_in(done.summary.profile) < 3 * most, done.summary.profile["args"]["string-representation"]


def reads_in(plan):
    return plan["dbHits"] + sum(map(reads_in, plan.get("children", ())))


def test_a_graph_that_lacks_an_index_is_given_it(neo4j, journal):
    tell(journal, "key", "is in", "drawer")
    with connect(neo4j, journal) as graph:
        catch_up(journal, graph)
        neo4j.cypher("DROP INDEX mention_order")
        MirroredGraph(journal, graph).catch_up()
    assert ["mention_order"] in neo4j.cypher("SHOW INDEXES YIELD name")


def test_the_queries_in_the_docs(neo4j):
    with owning() as app:
        session = Session(app)
        told = ["rosalind is a dentist", "she's got two whippets", "i lent the ladder to rosalind"]
        for said in (*told, "the ladder cost ninety pounds", "hamid is a bus driver"):
            session.say(say=said)
        session.settle()
    queries = re.findall(r"```cypher\n(.*?)```", (ROOT / "docs/formats.md").read_text(), re.DOTALL)
    assert [neo4j.cypher(query) for query in queries] == [
        [["dentist"], ["rosalind"]],
        [[said] for said in sorted(told)],
        [["rosalind", "ladder", "ninety pounds"]],
    ]
