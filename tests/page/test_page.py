"""The page's guards, refusals and receipts, over HTTP."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from daemon import control
from daemon.appliance import pairing
from daemon.errors import SaveError
from daemon.journal.journal import Journal
from daemon.page import health, wording
from tests.rig import ROOT, files_with
from tests.rig.languages import zh
from tests.rig.talk import Talk


def spoken_code(talk):
    return talk.app.language.sounds.digits_in(talk("pair my phone").reply.partition(".")[0])


def test_it_is_off_until_the_owner_enables_it(talk):
    assert not talk.app.settings.page.enabled and "turned off" in talk("pair my phone").reply


def test_a_code_has_three_tries_one_use_and_five_minutes(served, monkeypatch):
    talk, url, browser = Talk(served.app), served.url, served.client(paired=False)

    def pair(code):
        return browser.post(f"{url}/pair", json={"code": code}).status_code

    assert pair("") == 403
    code = spoken_code(talk)
    assert [pair("1"), pair("2"), pair("é"), pair(code)] == [403] * 4
    with monkeypatch.context() as patch:
        patch.setattr(pairing, "LASTS_S", -1)
        assert pair(spoken_code(talk)) == 403
    assert browser.post(f"{url}/api/status", json={}).status_code == 401
    assert [pair(code := spoken_code(talk)), pair(code)] == [200, 403]
    assert browser.post(f"{url}/api/status", json={}).ok
    assert not files_with(browser.cookies["mynah"].encode(), talk.app.home.folder)
    talk.app.pairing.reset()
    assert browser.get(f"{url}/clip/any").status_code == 401


def test_each_bad_request_is_refused_with_its_cause(served):
    browser = served.client()
    origin, host, nothing = "Only the page itself may ask this.", "not this box's name", "The box has no such thing."
    bad = [
        *(("memories", {"headers": {"Origin": each}}, 403, origin) for each in ("http://other.example", "null", None)),
        *(("memories", {"headers": {"Host": each}}, 421, host) for each in ("other.example", "0.0.0.0", "127.0.0.1.x")),
        *((method, {}, 404, nothing) for method in ("identify", "restore", "export", "forget_everything", "pair")),
        ("memories", {"headers": {"Cookie": "mynah=wrong"}}, 401, "This browser is not paired."),
        ("memories", {"json": []}, 400, "The request should be a JSON object."),
        ("memories", {"data": "{", "headers": {"Content-Type": "application/json"}}, 400, "should be a JSON object"),
        ("memories", {"data": "{}"}, 400, "should be a JSON object"),
        ("memories", {"json": {"limit": 10**9}}, 400, "“limit” should be at most 1000."),
        ("memories", {"json": {"limit": 0}}, 400, "“limit” should be at least 1."),
        ("memories", {"json": {"limt": 5}}, 400, "“limt” is not known."),
        ("say", {}, 400, "“say” is missing."),
        ("say", {"json": {"say": 7}}, 400, "“say” should be text."),
        ("say", {"json": {"say": "a" * 2001}}, 400, "“say” is longer than the limit of 2000 characters."),
        ("say", {"json": {"say": "a" * 70_000}}, 413, "That is too large"),
        ("add_item", {"json": {"name": "shopping", "text": " "}}, 400, "“text” is empty."),
        ("tick", {"json": {"id": "abcdef", "ticked": "perhaps"}}, 400, "“ticked” should be yes or no."),
        ("tick", {"json": {"id": "abcdef"}}, 409, "That is no longer on the box."),
        ("schedule", {"json": {"kind": "reminder", "when": "tomorrow at 9am"}}, 400, "Say what it is about."),
        ("schedule", {"json": {"kind": "alarm", "when": "at 7am blorpday"}}, 400, "blorpday"),
    ]
    for method, request, status, cause in bad:
        reply = browser.post(f"{served.url}/api/{method}", **{"json": {}} | request)
        assert (reply.status_code, cause in reply.json()["error"]) == (status, True), (method, request, reply.text)
    assert served.app.journal.all.unerased() == []


def test_a_bad_file_or_transcript_is_refused_in_a_plain_sentence_in_either_language(served):
    browser, lines = served.client(), 'expected JSON lines in UTF-8, such as {"text": "..."}.'
    bad = {
        "cut.jsonl": ('{"text": "the gate', f"cut.jsonl, line 1: {lines}"),
        "long.jsonl": (
            f'{{"text": "a", "name": "{"n" * 101}"}}',
            "long.jsonl, line 1: “name” is longer than the limit of 100 characters.",
        ),
        "bare.jsonl": ('{"at": "2026-03-02"}', "bare.jsonl, line 1: “text” is missing."),
    }
    for name, (content, sentence) in bad.items():
        assert browser.post(f"{served.url}/upload?name={name}", data=content).json() == {"error": sentence}
    assert wording.translated(sentence, zh) == "bare.jsonl 第1行：缺少“text”。"
    served.box.add_document("a.txt", "Some words.")
    (document,) = served.box.memories(kind="document")["memories"]
    assert browser.post(f"{served.url}/transcript/{document['id']}", data=" ").json() == {"error": "“text” is empty."}


def test_the_last_release_s_routes_still_answer(served):
    browser, (fact,) = served.client(), served.note("the spare key is under the blue pot")
    asked = {
        "say": ({"say": "where is the spare key"}, "reply"),
        "search": ({"query": "key", "limit": 15}, "sources"),
        "memories": ({"limit": 50, "skip": 0}, "memories"),
        "show": ({"id": fact.id}, "history"),
        "lists": ({}, "lists"),
        "entities": ({"limit": 1000}, "entities"),
        "around": ({"name": "key"}, "edges"),
        "stats": ({}, "counts"),
        "status": ({}, "troubles"),
        "forget": ({"ids": [fact.id]}, "not_yet_from"),
    }
    for method, (given, key) in asked.items():
        assert key in browser.post(f"{served.url}/api/{method}", json=given).json()
    assert browser.post(f"{served.url}/upload?name=a.txt", data=b"Some words.").json()["outcome"] == "added"


def test_it_shows_and_changes_nothing_private(served):
    secrets = served.secrets()
    served.app.journal.set_clip(secrets[0], b"opus")
    browser = served.client()

    def post(method, **given):
        return browser.post(f"{served.url}/api/{method}", json=given)

    seen = [post(method) for method in ("memories", "lists", "scheduled", "pulse")]
    seen += [
        post("search", query="ring", limit=5),
        post("find", query="ring"),
        browser.get(f"{served.url}/calendar.ics"),
    ]
    assert [(reply.status_code, "sapphire" in reply.text) for reply in seen] == [(200, False)] * 7
    assert browser.get(f"{served.url}/clip/{secrets[0].id}").status_code == 404
    for id in (secret.id for secret in secrets):
        tries = post("show", id=id), post("tick", id=id), post("reschedule", id=id, change="cancel")
        assert {reply.json()["error"] for reply in (*tries, post("forget", ids=[id]))} == {wording.NO_LONGER_THERE}


def test_a_repeated_request_does_its_work_once_even_at_the_same_time_or_after_a_restart(served):
    browser = served.client()

    def set_one(key):
        given = {"kind": "reminder", "when": "tomorrow at 9am", "what": "call the vet"}
        return browser.post(f"{served.url}/api/schedule", json=given, headers={"Idempotency-Key": key})

    with ThreadPoolExecutor(3) as pool:
        assert len({(reply.status_code, reply.text) for reply in pool.map(set_one, "aaa")}) == 1
    served.stop()
    served.start()
    assert (set_one("a").status_code, set_one("a").json()) == (410, {"error": "The box had already done that."})
    assert len(served.box.scheduled()["scheduled"]) == 1
    assert set_one("b").ok and len(served.box.scheduled()["scheduled"]) == 2


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [(SaveError("disk I/O error"), 507, "The disk may be full."), (KeyError("milk"), 500, wording.FAILED)],
)
def test_a_fault_in_the_box_is_told_plainly_and_may_be_tried_again(served, monkeypatch, fault, status, words):
    browser = served.client()

    def add():
        given = {"name": "shopping", "text": "milk"}
        return browser.post(f"{served.url}/api/add_item", json=given, headers={"Idempotency-Key": "a"})

    def fail(*_):
        raise fault

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "record", fail)
        assert (add().status_code, add().json()["error"].endswith(words)) == (status, True)
    assert add().ok and served.items() == ["milk"]


def test_every_label_has_its_chinese_with_the_same_blanks():
    scripts = " ".join(file.read_text() for file in (ROOT / "daemon/page/static").glob("*.js"))
    used = {*re.findall(r'\bt\(\s*"([^"]+)"', scripts), *health.MEANINGS.values()}
    used |= {words.replace("{0}", "“{0}”") for words in (*control.PROBLEMS.values(), control.WRONG_KIND)}
    labels = wording.labels(zh)
    assert "Forget" in used and used - labels.keys() == set()
    assert [e for e in labels if {*re.findall(r"{\d}", e)} != {*re.findall(r"{\d}", labels[e])}] == []
