"""Plain text, Markdown and tables lose no word or sign."""

import pytest

from daemon.errors import MynahError
from tests.documents.making import read


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize("text", ["Zoë’s crèche is £41 – paid weekly.", "Oven 180°C, ½ hour", "Fee £5"])
def test_text_is_read_as_notepad_saves_it(text, encoding):
    assert read("note.txt", f"{text}\r\n".encode(encoding)) == [text]


def test_a_table_is_read_as_excel_saves_it():
    assert read("a.csv", "Item;Price\r\nPâté;3,50 €\r\n".encode("cp1252")) == ["Item: Pâté; Price: 3,50 €"]
    assert read("a.csv", "姓名,电话\r\n王师傅,5551\r\n".encode("gbk")) == ["姓名: 王师傅; 电话: 5551"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Cold store:\n- 21 degrees\n\n14. June is the fete", ["Cold store:", "- 21 degrees", "14. June is the fete"]),
        ("- 2 limes\n- 1 mango", ["• 2 limes", "• 1 mango"]),
        ("- [x] book the ferry\n- [ ] pack", ["• ☑ book the ferry", "• ☐ pack"]),
        ("# of keys: 3", ["#\u00a0of keys: 3"]),
        ("Draining\nOpen the tap.", ["###### Draining", "Open the tap."]),
        ("Meter number\nK0412 77\n\nBand\nC\n\nPay soon.", ["Meter number: K0412 77", "Band: C", "Pay soon."]),
        ("Loft\n====\nIt is boarded.", ["# Loft", "It is boarded."]),
        (
            "Turn the red wheel until the water has\nstopped, then ring the number that is on\nMaria's card.",
            ["Turn the red wheel until the water has stopped, then ring the number that is on Maria's card."],
        ),
    ],
)
def test_signs_lists_and_headings_in_plain_text(typed, expected):
    assert read("a.txt", typed) == expected


@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_notes_that_are_one_to_a_line_stay_apart(suffix):
    notes = [
        "Optician is Ms Grant at the shop in Castle Street, 01632 960345",
        "Sweep is Tom Reed from the farm by the bridge, 01632 960999",
        "gate code 7718",
        "Spare key is with Jo",
        "Glass goes out on Fridays.",
    ]
    assert read(f"a{suffix}", "\n".join(notes)) == notes


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Hold <Menu> then tap <Select> and <OK>", ["Hold <Menu> then tap <Select> and <OK>"]),
        ("<Start>\n\nPress <kbd>Esc</kbd>.<!-- check -->", ["<Start>", "Press Esc."]),
        ("Use ~~diesel~~ <del>oil</del> petrol.", ["Use petrol."]),
        ("See [[People/Jo Hart|Jo]], [[Garden]] and [the map](m.png).", ["See Jo, Garden and the map."]),
        ("The box is 2*3*4 feet, and a < b.", ["The box is 2*3*4 feet, and a < b."]),
        ("---\ntags: [a]\nberth: 007\ntitle: 'Boat'\n---\nIt is blue.", ["# Boat", "berth: 007", "It is blue."]),
        ("- [x] oil\n- [ ] sand", ["• ☑ oil", "• ☐ sand"]),
        ("## Tea\n3. Boil the\n   water\n4. Pour", ["## Tea", "3. Boil the water", "4. Pour"]),
        ("It is free[^a].\n\nBring ID.\n\n[^a]: Not in May.", ["It is free.", "Not in May.", "Bring ID."]),
        ("| | |\n|-|-|\n| Gate | red |\n| Shed | blue |", ["Gate: red", "Shed: blue"]),
    ],
)
def test_markdown_is_read_as_it_is_shown(typed, expected):
    assert read("a.md", typed) == expected


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        ("router,tulip88\nsafe,9021\nmilk,fridays", ["router: tulip88", "safe: 9021", "milk: fridays"]),
        ("Ada,plumber,5551\nBo,roofer,5552", ["Ada: plumber, 5551", "Bo: roofer, 5552"]),
        ("Stopcock,utility room\nFuses,porch", ["Stopcock: utility room", "Fuses: porch"]),
        ("Name,Job\nAda,plumber", ["Name: Ada; Job: plumber"]),
        ("Bill,2025,2026\nGas,410,455", ["Bill: Gas; 2025: 410; 2026: 455"]),
        (
            "About,,Money,\nitem,place,cost,paid\nSaw,shed,12,2026-01-02\nAxe,barn,30,2026-02-03",
            ["About, Money", "item: Saw; place: shed; cost: 12; paid: 2026-01-02", ...],
        ),
        (
            ",May,,June,\nMeter,from,to,from,to\nGas,1,2,2,5\nWater,7,8,8,9",
            ["Meter: Gas; May from: 1; May to: 2; June from: 2; June to: 5", ...],
        ),
        ("Pet,Weight,Height\n,kg,cm\nRex,9,40\nTib,4,25", ["Pet: Rex; Weight kg: 9; Height cm: 40", ...]),
        ("Mode,Time (min),Cost (£)\nEco,195,0.30", ["Mode: Eco; Time: 195 min; Cost: £0.30"]),
        ("Name,Phone\nAda,5551\n\nItem,Room\nSaw,shed", ["Name: Ada; Phone: 5551", "Item: Saw; Room: shed"]),
    ],
)
def test_a_table_with_no_header_or_two_is_not_garbled(saved, expected):
    rows = read("a.csv", saved)
    assert [want if want is ... else row for row, want in zip(rows, expected, strict=True)] == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"", "is empty"),
        ("a.txt", b" \r\n", "holds no text"),
        ("a.txt", "/4D/61/6E/75/61/6C " * 40, "not words"),
        ("a.txt", "(cid:12)(cid:7) (cid:40)", "not words"),
        ("a.txt", "QmFzZTY0IGlzIG5vdCB3b3JkcyBhdCBhbGw3\n" * 9, "not words"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("a.txt", "Ключ лежит под ковриком".encode("cp1251"), "not words"),
        ("a.md", "> " * 150 + "deep", "nested"),
        ("a.csv", "a,b\n" + "x" * 200_000, "broken row"),
    ],
    ids=range(9),
)
def test_what_is_not_words_is_refused(name, content, cause):
    with pytest.raises(MynahError, match=cause):
        read(name, content)
