"""What other programs export: workbooks, contacts, web pages and Google Keep."""

import io
import json
import zipfile
from datetime import date, time

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font

from daemon.control.session import Session
from daemon.errors import MynahError
from daemon.journal.records import Kind
from tests.documents.making import read, take, zipped


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(content := io.BytesIO())
    return content.getvalue()


def keep_note(title, **keys):
    return json.dumps({"isTrashed": False, "title": title, "userEditedTimestampUsec": 1} | keys)


def checklist(title, *items, **keys):
    return keep_note(title, listContent=[{"text": i.lstrip("+"), "isChecked": i[:1] == "+"} for i in items], **keys)


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (1234.5, '"£"#,##0.00', "£1,234.50"),
        (-12, "[$€-407]\\ 0.00;[Red]\\-0.00", "-€ 12.00"),
        (9.5, '_-"$"* #,##0.00_-;\\-"$"* #,##0.00_-', "$9.50"),
        (-5, '0.00 "CR";0.00 "DR"', "5.00 DR"),
        (0.0425, "0.0%", "4.3%"),
        (417, "00000", "00417"),
        (1632960123, "00000\\ 000000", "01632 960123"),
        (2.5, '0.## "kg"', "2.5 kg"),
        (0.1 + 0.2, "General", "0.3"),
        (447700900123, "General", "447700900123"),
        (date(2027, 2, 3), "mm-dd-yy", "2027-02-03"),
        (date(2027, 2, 1), "mmm-yy", "February 2027"),
        (time(7, 30), "h:mm", "07:30"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(value, form, shown):
    content = workbook(lambda book: setattr(book.active["B1"], "number_format", form), Sheet1=[["Shed", value]])
    assert read("a.xlsx", content) == [f"Shed: {shown}"]


def test_a_workbook_is_what_its_reader_sees(talk):
    def change(book):
        book["Drafts"].sheet_state = "hidden"
        book["Bills"].merge_cells("A2:A3")
        book["Bills"].column_dimensions["D"].hidden = True
        book["Bills"]["C3"].font = Font(strike=True)
        book["Bills"]["C2"].comment = Comment("in advance", "")

    rows = [
        ["Month", "Item", "Cost", "Key"],
        ["May", "Gas", 40, "x1"],
        [None, "Water", 25, "x2"],
        ["All", "Both", "=C2"],
    ]
    content = workbook(change, Bills=rows, Drafts=[["Gas", 99]])
    assert read("a.xlsx", content)[:3] == [
        "# Bills",
        "Month: May; Item: Gas; Cost: 40 (in advance)",
        "Month: May; Item: Water",
    ]
    assert take(talk, "a.xlsx", content)["left_out"] == ["Formulas with no saved result: 1."]


@pytest.mark.parametrize("built_in", [27, 31, 36, 50, 58])
def test_a_date_in_an_east_asian_format_is_a_date(built_in):
    with zipfile.ZipFile(io.BytesIO(workbook(Sheet1=[["Shed", date(2027, 3, 14)]]))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    members["xl/styles.xml"] = members["xl/styles.xml"].replace(b'<xf numFmtId="164"', b'<xf numFmtId="%d"' % built_in)
    assert read("a.xlsx", zipped(members))[0].startswith("Shed: 2027-03")


def test_excels_own_escapes_and_notices_are_not_the_owners_words():
    notice = "[Threaded comment]\n\nYour version of Excel… Learn more: https://go.microsoft.com/fwlink/?linkid=870924"
    comment = Comment(f"{notice}\n\nComment:\n    Paid in cash\nReply:\n    Thanks", "")
    content = workbook(lambda book: setattr(book.active["B1"], "comment", comment), Sheet1=[["Gas_x000D_\nbill", 40]])
    assert read("a.xlsx", content) == ["Gas bill: 40 (Paid in cash Thanks)"]


def test_a_sheet_of_notes_is_taken_as_its_csv_would_be(talk, monkeypatch):
    notes = [["text", "person", "private"], ["the ring is in the loft", "ann", "yes"]]
    with pytest.raises(MynahError, match="among other sheets"):
        take(talk, "a.xlsx", workbook(Notes=notes, Other=[["Gas", 40]]))
    assert take(talk, "a.xlsx", workbook(Notes=notes)) == {"added": 1, "of": 1}
    assert [memory.private for memory in talk.app.journal.all.unerased()] == [True]
    monkeypatch.setattr("daemon.documents.formats.excel.MAX_CELLS", 5)
    with pytest.raises(MynahError, match="limit of 5 cells"):
        take(talk, "a.xlsx", workbook(Notes=notes))


@pytest.mark.parametrize(
    ("card", "row"),
    [
        (  # Android
            "VERSION:2.1\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Bront=C3=AB;Zo=\n=C3=AB;;;\nTEL;CELL;PREF:0770 1\n"
            "PHOTO;ENCODING=BASE64;JPEG:/9j/4AA\n QSkZJ\n\nEMAIL;HOME:z@example.org",
            "Name: Zoë Brontë; Mobile phone number: 0770 1; Email: z@example.org",
        ),
        (  # Apple
            "VERSION:3.0\nN:;;;;\nFN:Elm Vets\nORG:Elm Vets;\nitem1.TEL;type=pref:555 2\nitem1.X-ABLabel:emergency\n"
            "item2.ADR;type=WORK:;;1 High St\\nUnit 2;Ely;;CB7;\nBDAY:1604-03-09\n"
            "NOTE:Shut on Sundays\\, and at\n  night",
            "Name: Elm Vets; emergency Phone number: 555 2; Work address: 1 High St, Unit 2, Ely, CB7;"
            " Birthday: 9 March; Note: Shut on Sundays, and at night",
        ),
        (
            'VERSION:4.0\nFN:Bo\nTEL;VALUE=uri;TYPE="voice,home":tel:+44-20-3\nBDAY:19850412',
            "Name: Bo; Home phone number: +44-20-3; Birthday: 12 April 1985",
        ),
        ("VERSION:3.0\nN:李;梅;;;\nTEL:139", "Name: 李梅; Phone number: 139"),
        (
            "VERSION:2.1\nFN:Al\nTEL;X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=42=6F=61=74):12\n"
            "TEL;WORK;FAX:34\nURL:https\\://example.org\nX-SPOUSE:Bea\n"
            "X-ANDROID-CUSTOM:vnd.android.cursor.item/nickname;Alby;1;;;",
            "Name: Al; Nickname: Alby; Boat Phone number: 12; Work fax: 34; Spouse: Bea; Website: https://example.org",
        ),
    ],
    ids=["2.1", "3.0", "4.0", "Chinese", "own labels"],
)
def test_a_contact_is_a_row(card, row):
    assert read("a.vcf", f"BEGIN:VCARD\n{card}\nEND:VCARD\n".replace("\n", "\r\n") * 2) == [row, row]


def test_one_bad_byte_or_line_costs_no_other_contact(talk):
    cards = "FN:Zoë Kaur\nTEL:111".encode(), b"FN:Ren\xe9\x81\nTEL:222", b"FN:Bo\nno colon here\nTEL:333"
    content = b"".join(b"BEGIN:VCARD\n%b\nEND:VCARD\n" % card for card in cards)
    assert {"Name: Zoë Kaur; Phone number: 111", "Name: Bo; Phone number: 333"} <= {*read("a.vcf", content)}
    assert "Details of contacts that can't be read: 1." in take(talk, "a.vcf", content)["left_out"]


def test_each_contact_answers_for_itself(talk, monkeypatch):
    people = {"Ida Moss": ("Electrician", 111), "Raj Patel": ("Window cleaner", 222), "Tom Moss": ("Dentist", 333)}
    cards = "".join(
        f"BEGIN:VCARD\nFN:{n}\nTITLE:{job}\nTEL:01632 960{tel}\nEND:VCARD\n" for n, (job, tel) in people.items()
    )
    take(talk, "contacts.vcf", cards)
    assert "960222" in talk.answer("what's the window cleaner's number")
    assert "960333" in talk.answer("what is tom's phone number")
    assert not talk("what's the roofer's number").known
    monkeypatch.setattr("daemon.documents.formats.contacts.MAX_CONTACTS", 2)
    with pytest.raises(MynahError, match="limit of 2 contacts"):
        read("a.vcf", cards)


def test_a_web_page_is_its_words_without_its_menus():
    page = """<title>Soup</title><nav>Home</nav><script>let a = "b"</script><p hidden>Offer</p>
        <h2>Method</h2><ol><li>Chop &frac12; an onion.<li>Fry at 160&deg;C, <s>covered</s> uncovered.</ol>"""
    assert read("a.html", page) == ["# Soup", "## Method", "1. Chop ½ an onion.", "2. Fry at 160°C, uncovered."]


def test_a_footer_is_no_part_of_the_last_section_and_a_steps_heading_is_its_number():
    page = "<main><h1>Tea</h1><ul><li><h3>Step 1</h3><p>Boil.<li><h3>Step 2</h3><p>Pour.</ul></main><footer>Ring us."
    assert read("a.html", page) == ["Ring us.", "# Tea", "1. Boil.", "2. Pour."]


def test_keeps_checklists_become_lists_and_its_notes_a_document(talk):
    notes = {
        "Takeout/Keep/Groceries.json": checklist("Groceries", "oat milk", "+jam", "", "limes"),
        "Takeout/Keep/Groceries.html": "<p>oat milk</p>",
        "Takeout/Keep/Old.json": checklist("Shopping", "lard", isArchived=True),
        "Takeout/Keep/Bin.json": keep_note("Bin", textContent="The safe is 1111.", isTrashed=True),
        "Takeout/Keep/Loft.json": keep_note("Loft", textContent="ladder pole is behind the door\nThe bulb is a B22."),
    }
    talk("add bread to the shopping list")
    result = take(talk, "takeout-1.zip", zipped(notes))
    assert (result["added"], result["outcome"], len(result["left_out"])) == (2, "added", 2)
    talk("take the limes off the shopping list")
    assert take(talk, "Groceries.json", notes["Takeout/Keep/Groceries.json"])["added"] == 0
    assert [item["text"] for item in Session(talk.app).lists("shopping")["lists"][0]["items"]] == ["bread", "oat milk"]
    assert talk("which bulb is in the loft").reply == "From Google Keep: The bulb is a B22."

    held = talk.app.journal.all.count(Kind.ITEM)
    assert take(talk, "a.json", checklist("Trip", "tent", "x" * 201))["left_out"] == ["Entries that can't be read: 1."]
    with pytest.raises(MynahError, match="Unpack it"):
        take(talk, "a.zip", zipped({"a.txt": "Words."}))
    assert talk.app.journal.all.count(Kind.ITEM) == held + 1
