"""Finding, correcting and mending memories on the page, and the graph."""

from itertools import combinations

from playwright.sync_api import expect

from daemon.journal.records import Fact
from daemon.page.session import PageSession
from tests.rig.talk import MONDAY

FAMILY = {
    "dad employs and pays maria": [("dad", "employs", "maria"), ("dad", "pays", "maria")],
    "maria looks after dad on weekdays": [("maria", "looks after on weekdays", "dad")],
    "mister hale of the riverside surgery treats dad": [("mister hale of the riverside surgery", "treats", "dad")],
    **{f"dad keeps tool {n} in the barn": [("dad", "keeps in the barn", f"tool {n}")] for n in range(8)},
    "maria drives a van": [("maria", "drives", "van")],
}


def test_search_finds_the_start_of_a_word_and_a_misspelling_but_no_other_number_and_no_secret(app):
    told = {
        "my passport is in the blue drawer": ["pass", "pasport", "passprot", "blue draw", "PASSPORT"],
        "the car insurance runs out in june": ["insuran", "insurnace", "car", "ins jun"],
        "the herbs are by the necklace": ["her", "neckless", "neclace"],
        "the card's code is 4471": ["447", "card"],
    }
    for text in told:
        app.journal.record(Fact(text=text, at=MONDAY))
    app.journal.record(Fact(text="the sapphire is in the loft", at=MONDAY, person="ann", private=True))
    page = PageSession(app)
    page.add_document("boiler.txt", "The thermostat is in the hall.")

    def found(query):
        return [memory["text"] for memory in page.find(query)["memories"]]

    assert [(query, found(query)[:1]) for text in told for query in told[text] if found(query)[:1] != [text]] == []
    assert found("thermo") == found("thermastat") == ["The thermostat is in the hall."]
    assert [found(query) for query in ("4472", "sapph", "saphire", "zxqv", '"*', "NOT")] == [[]] * 6


def test_a_fact_that_is_erased_before_the_writer_has_read_it_still_ends_the_one_before(app):
    old, new = (app.journal.record(Fact(text=f"dad {does}", at=MONDAY)) for does in ("lives in leeds", "moved to york"))
    page = PageSession(app)
    page.forget([new.id])
    assert page.show(old.id)["until"] == MONDAY.isoformat()


def test_a_correction_can_be_undone_and_an_unchanged_one_changes_nothing(served, open_phone):
    fact = served.heard("ann owes fifteen pounds", "ann owes fifty pounds", ("fifty", "fifteen"))
    served.app.journal.set_triples(fact, [("ann", "owes", "fifty pounds")])
    before, phone = served.box.show(fact.id), open_phone("memories")
    phone.tap(f"Correct: {fact.text}")
    phone.tap("Save")
    expect(phone.notice).to_have_text("Nothing was changed.")
    assert served.box.show(fact.id) == before
    phone.tap(f"Correct: {fact.text}")
    phone.field("The right words").fill("ann owes ninety pounds")
    phone.tap("Save")
    expect(phone.cards).to_have_text(["ann owes ninety pounds"])
    phone.look("undo")
    phone.tap("Undo")
    expect(phone.cards).to_have_text([fact.text])
    assert served.box.show(fact.id) == before


def test_a_word_in_doubt_that_occurs_twice_is_mended_where_it_is_meant(served, open_phone):
    served.heard("ann has fifty and tom has fifteen", "ann has fifty and tom has fifty", ("fifty", "fifteen"))
    served.heard("kai met kai's friend kai", "kai met kai's friend kai", ("kai", ""))
    phone = open_phone("memories", width=320)
    phone.tap("fifteen")
    expect(phone.cards.last).to_have_text("ann has fifty and tom has fifteen")
    phone.tap("Something else")
    phone.field("The right words").fill("Guy")
    phone.page.get_by_role("checkbox").last.check()
    phone.look("twice")
    phone.tap("Save")
    expect(phone.cards.first).to_have_text("kai met kai's friend Guy")


def test_the_graph_shows_each_relation_with_its_direction_and_its_cards_lead_on(served, open_phone):
    served.linked(FAMILY)
    phone = open_phone("graph/dad", width=320)
    page = phone.page
    maria = page.locator(".branch", has=page.get_by_role("link", name="maria:"))
    expect(maria.locator(".arrow.out")).to_have_text(["employs", "pays"])
    expect(maria.locator(".arrow.in")).to_have_text(["looks after on weekdays"])
    phone.look("graph-busy")
    labels = page.locator(".graph :is(.arrow, .entity)").evaluate_all("all => all.map(e => e.getBoundingClientRect())")
    assert len(labels) == 23 and not [pair for pair in combinations(labels, 2) if overlap(*pair)]

    phone.main.get_by_role("listitem").get_by_role("link", name="maria").first.tap()
    expect(page.get_by_role("link", name="van: maria drives van")).to_be_visible()
    assert page.url.endswith("/#graph")
    page.go_back()
    expect(phone.main).to_contain_text("What was said of dad")
    page.goto(f"{served.address}/#graph/100%")
    expect(phone.main).to_contain_text("Nothing is linked to that.")
    phone.go("Memories")
    phone.tap("Details: maria drives a van")
    page.get_by_role("link", name="van", exact=True).tap()
    expect(phone.main).to_contain_text("What was said of van")


def overlap(one, other):
    sides = ("left", "right"), ("top", "bottom")
    return all(min(one[end], other[end]) - max(one[start], other[start]) > 0.5 for start, end in sides)


def test_an_entitys_card_has_its_names_and_its_history_and_merges_and_splits(served, open_phone):
    told = ["robert lives in york", "robert lives in bath now", "spud drives a van", "my friend robert likes jazz"]
    served.linked(dict.fromkeys(told, ()))
    served.box.settle()
    phone = open_phone("graph/spud", width=320)
    page = phone.page
    phone.tap("Merge")
    phone.field("It is the same as").fill("robert")
    phone.tap("Save")
    expect(phone.main).to_contain_text("Also called · spud · my friend robert")
    expect(page.locator("div:has(> h2:text('History')) + ul")).to_contain_text("lives in york")
    phone.look("entity")

    phone.tap("Split")
    page.get_by_role("checkbox", name="robert likes jazz").check()
    phone.field("The other one’s name").fill("Robert Hale")
    phone.tap("Save")
    expect(phone.main).to_contain_text("What was said of robert hale")
    expect(phone.main.get_by_role("listitem")).to_have_count(1)


def test_a_persons_card_prints_as_a_sheet(served, open_phone):
    told = "dad takes ramipril five milligrams", "dad's ramipril has gone up to ten milligrams", "dad had his ramipril"
    for each in (*told, "dad is allergic to penicillin"):
        served.box.say(each)
    served.box.settle()
    phone = open_phone("graph/dad", width=320)
    expect(phone.page.get_by_role("button", name="Print a sheet")).to_be_visible()
    phone.page.emulate_media(media="print")
    sheet = phone.main.inner_text()
    assert all(each in sheet for each in ("Ramipril, ten milligrams", "dad had his ramipril", "allergic to penicillin"))
    assert "five milligrams" not in sheet
