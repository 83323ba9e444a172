"""A whole home as release 61ac70f left it, opened as a journal and imported from its exports."""

import json
import shutil
from datetime import datetime, timedelta

import pytest

from daemon.control.session import Session
from tests.rig import HEARS_TWICE, ROOT, files_with
from tests.rig.commands import export, run

HOME = ROOT / "tests/fixtures/home-3"
EXPORTS = {"ann": "export.jsonl", "bob": "export-bob.jsonl", "someone": "export-someone.jsonl"}
LEFT_AT = datetime(2026, 3, 6, 16, 0, 10)  # an hour after its last timer was set
# What a household would miss, however a later format writes the rest.
CONTENT = """
    text at kind person private replaced_by forgotten_at part_of triples clip transcripts list_name recipient due
    length remaining
""".split()
SECRETS = {
    "ann": {"necklace", "scooter", "scarf", "cake"},
    "bob": {"diary", "cake"},
    "someone": {"biscuit tin", "the ring"},
}


@pytest.fixture(autouse=True)
def _in_its_time_zone(zone):
    zone("UTC")


@pytest.fixture(params=["journal", "exports"])
def origin(request):
    return request.param


@pytest.fixture
def home(home, origin, environ):
    environ(HEARS_TWICE | {"MYNAH_MODEL_LLM": "none"})
    if origin == "journal":
        shutil.copyfile(HOME / "journal.db", home / "journal.db")
    else:
        for name in EXPORTS.values():
            run("import", HOME / name)
    return home


@pytest.fixture
def visit(app):
    """Gives a session for one person, or for nobody in particular, once the idle work is done."""

    def session_of(user=None, **options):
        session = Session(app, **options)
        if user:
            session.identify(user)
        session.settle(LEFT_AT)
        return session

    return session_of


def as_exported(user):
    return [json.loads(line) for line in (HOME / EXPORTS[user]).read_text().splitlines()[1:]]


def content_of(records):
    return {record["id"]: {key: record[key] for key in CONTENT if key in record} for record in records}


def id_of(words):
    return next(record["id"] for record in as_exported("ann") if words in record["text"])


def secrets_in(seen):
    return {secret for secret in set().union(*SECRETS.values()) if secret in str(seen)}


def lists_of(session):
    return {each["name"]: [item["text"] for item in each["items"]] for each in session.lists()["lists"]}


def agenda(session):
    return [(each["kind"], each["text"].lower(), each["next"]) for each in session.scheduled()["scheduled"]]


def test_each_person_finds_all_that_they_had_and_no_more():
    for user in EXPORTS:
        assert content_of(export("--user", user)[1:]) == content_of(as_exported(user))


def test_it_answers_with_what_stands(visit):
    session = visit()
    for question, (answer, outdated) in {
        "where is the spare key": ("blue pot", None),
        "where is the stopcock": ("washing machine", None),
        "when do the bins go out": ("thursday", "monday"),
        "where is the car parked": ("level five", "level two"),
        "when is the recital": ("june 10th", "ninth"),
        "where is the spring concert": ("town hall", None),
        "where is bob's passport": ("rucksack", "desk"),
        "what should the boiler's pressure be": ("1.5 bar", None),
        "what does fault code F22 mean": ("water is low", None),
    }.items():
        response = session.say(question)
        reply = response["reply"].lower()
        assert response["known"] and answer in reply and not (outdated and outdated in reply), response
    assert "desk" in visit("ann").say("where is my passport")["reply"]
    assert session.show(id_of("level two"))["until"] == "2026-03-03T15:00:00"
    assert [each["text"] for each in session.show(id_of("bins go out on thursday"))["history"]] == [
        "the bins go out on monday"
    ]
    assert [edge["object"] for edge in session.around("bucket")["edges"]] == ["garden"]


def test_what_was_private_stays_so(visit):
    def everything(session):
        kinds = ("fact", "item", "reminder", "message")
        return [session.memories(kind, 100) for kind in kinds], session.lists(), agenda(session), session.entities(100)

    for user, secrets in SECRETS.items():
        assert secrets_in(everything(visit(user))) == secrets
    for stranger in (visit(), visit("carol"), visit(at_the_box=False)):
        assert secrets_in(everything(stranger)) == set()
    assert "safe" in visit("ann").say("where is my necklace")["reply"]
    for question in ("where is ann's necklace", "where is the ring", "where is the cash"):
        assert secrets_in(visit("bob").say(question)["sources"]) == set()


def test_messages_wait_for_their_people_and_are_not_given_twice(visit):
    greeted = {name: visit().say(f"this is {name}")["reply"] for name in ("dan", "ann", "carol", "bob")}
    given = {name: [each for each in ("van", "lawn", "parcel", "cake") if each in greeted[name]] for name in greeted}
    assert given == {"dan": [], "ann": [], "carol": ["parcel"], "bob": ["cake"]}


def test_the_lists_are_as_they_were_and_the_old_order_is_not_carried_out_again(visit):
    lists = {"shopping": ["candles", "milk", "bread"], "camping": ["torch"]}
    assert lists_of(visit("ann")) == lists | {"gifts": ["scooter"]}
    session = visit()
    assert lists_of(session) == lists
    session.remove_items("shopping", ["candles"])
    session.settle()
    assert lists_of(session)["shopping"] == ["milk", "bread"]
    assert "candles" not in session.say("what's on the shopping list")["reply"].lower()


def test_reminders_timers_and_events_keep_their_times(visit):
    session = visit("ann")
    waiting = [(kind, text) for kind, text, due in agenda(session) if due is None]
    assert sorted(waiting) == [("message", "the parcel is with the neighbours"), ("timer", "pasta")]
    assert [each for each in agenda(session) if each[2] and each[2] > LEFT_AT.isoformat()] == [
        ("timer", "3 hours", "2026-03-06T18:00:10"),
        ("reminder", "feed the fish", "2026-03-06T19:00:00"),
        ("alarm", "alarm", "2026-03-07T06:00:00"),
        ("reminder", "water the ferns", "2026-03-09T08:00:00"),
        ("event", "choir practice", "2026-03-11T18:00:00"),
        ("event", "the bins go out", "2026-03-12T09:00:00"),
        ("event", "mum has the dentist", "2026-03-12T10:00:00"),
        ("reminder", "wrap the scarf", "2026-03-20T17:00:00"),
        ("reminder", "pay the rent", "2026-03-31T09:00:00"),
        ("event", "spring concert at town hall", "2026-04-18T19:30:00"),
        ("event", "the recital", "2026-06-10T18:00:00"),
    ]
    assert "2 hours" in session.say("how long is left on the three hour timer", LEFT_AT)["reply"]

    def following(now):
        session.say("what time is it", now)
        return {text: due for _, text, due in agenda(session)}

    assert following(datetime(2026, 3, 6, 19))["feed the fish"] == "2026-03-08T19:00:00"  # the 7th was skipped
    assert following(datetime(2026, 3, 12, 9))["choir practice"] == "2026-03-25T18:00:00"  # and so was the 18th
    later = following(datetime(2026, 3, 31, 9))
    assert (later["water the ferns"], later["pay the rent"]) == ("2026-04-03T08:00:00", "2026-04-30T09:00:00")


def test_words_in_doubt_are_still_in_doubt_and_can_be_mended(visit):
    session = visit()
    assert session.status()["to_hear_again"] == 0
    assert [each["doubts"] for each in session.doubts()["memories"]] == [
        [{"words": "atorvastatin", "other": "at a vast ten"}],
        [{"words": "vasylenko", "other": "vassar lanka"}],
    ]
    assert "misheard" in session.say("what is the window cleaner called")["reply"]
    session.mend(id_of("vasylenko"), "vasylenko", "Vasilenko")
    reply = session.say("what is the window cleaner called")["reply"]
    assert "vasilenko" in reply.lower() and "misheard" not in reply


def test_what_was_forgotten_is_not_answered_and_is_erased_after_a_day(visit, home):
    session = visit()
    for question in ("what is the gate word", "what is the bike lock code"):
        response = session.say(question)
        assert not response["known"] and "marzipan" not in response["reply"]
    session.settle(LEFT_AT + timedelta(days=1))
    assert files_with(b"marzipan", home) == []


@pytest.mark.parametrize("origin", ["journal"])  # an export has only the tombstone
def test_the_last_forgetting_can_still_be_undone(visit):
    session = visit()
    session.say("bring that back")
    assert "marzipan" in session.say("what is the gate word")["reply"]
