"""A PDF is read in the order in which a person would read it."""

import pytest

from daemon.errors import MynahError
from tests.documents.making import new_pdf, raw_pdf, read

LEFT = ["The mower needs a full tank of", "fresh petrol in spring, and new", "oil after its first five hours."]
RIGHT = ["Sharpen the blade once a year", "with a flat file, and check that", "it still balances on a nail."]
FAULTS = [
    ("Problem", "Cause", "Remedy"),
    ("The drum does not turn when the light is on", "The belt has come off its wheel", "Call an engineer"),
    ("It leaks", "The seal is split or has something caught in it", "Wipe the seal, and replace it if it is split"),
    ("It shakes", "The feet are uneven", "Level them"),
]


@pytest.mark.parametrize("across", [True, False], ids=["drawn across", "drawn down"])
def test_columns_are_read_one_after_the_other(across):
    pdf = new_pdf(18)
    pdf.text(50, 60, "Looking after the mower all the year round")
    pdf.set_font_size(11)
    lines = [(x, 90 + 14 * n, line) for x, column in ((50, LEFT), (240, RIGHT)) for n, line in enumerate(column)]
    for x, y, line in sorted(lines, key=lambda each: each[1] * across):
        pdf.text(x, y, line)
    assert read("a.pdf", pdf.output()) == [
        "# Looking after the mower all the year round",
        *map(" ".join, (LEFT, RIGHT)),
    ]


def test_a_word_cut_by_the_margin_is_joined_and_a_real_hyphen_stays():
    pdf = new_pdf()
    lines = ["Empty the con-", "denser of the self-", "cleaning dryer. A heat-pump is not a heat-", "pump oven."]
    for number, line in enumerate(lines):
        pdf.text(50, 60 + 14 * number, line)
    expected = "Empty the condenser of the self-cleaning dryer. A heat-pump is not a heat-pump oven."
    assert read("a.pdf", pdf.output()) == [expected]


@pytest.mark.parametrize("borders", ["ALL", "NONE", "HORIZONTAL_LINES", "SINGLE_TOP_LINE"])
def test_each_row_of_a_table_has_its_header(borders):
    pdf = new_pdf()
    with pdf.table(
        FAULTS, width=420, borders_layout=borders, text_align="LEFT", v_align="T", padding=5, line_height=13
    ):
        pass
    pdf.ln(20)
    pdf.cell(text="Unplug the machine before you do any of these things to it.")
    rows = ["; ".join(map(": ".join, zip(FAULTS[0], row, strict=True))) for row in FAULTS[1:]]
    assert read("a.pdf", pdf.output()) == [*rows, "Unplug the machine before you do any of these things to it."]


def test_what_only_finds_the_page_is_left_out_and_a_table_goes_on_over_it():
    pdf = new_pdf()
    for number, topic in enumerate(("Safety", "Setting up", "Cleaning", "Faults")):
        pdf.text(50, 100 + 14 * number, f"{topic} {'.' * 30} {number + 2}")
    for page, rows in enumerate(([("Part", "Size"), ("Belt", "long")], [("Seal", "wide"), ("Foot", "flat")], []), 2):
        pdf.add_page()
        pdf.text(50, 30, "Spinwell handbook")
        for number, row in enumerate(rows or [("Keep it dry.", "")]):
            pdf.text(50, 100 + 16 * number, row[0])
            pdf.text(200, 100 + 16 * number, row[1])
        pdf.text(300, 810, str(page))
    rows = [f"Part: {part}; Size: {size}" for part, size in (("Belt", "long"), ("Seal", "wide"), ("Foot", "flat"))]
    assert read("a.pdf", pdf.output()) == ["Spinwell handbook", *rows, "Keep it dry."]


def test_struck_words_are_gone_and_underlined_ones_stay():
    pdf = new_pdf()
    for style, words in (("", "The fee is "), ("S", "ten"), ("U", " twelve"), ("", " pounds.")):
        pdf.set_font(style=style)
        pdf.write(text=words)
    assert read("a.pdf", pdf.output()) == ["The fee is twelve pounds."]


def test_a_filled_form_gives_each_label_its_value():
    fields = [
        "/FT/Tx/T(f1)/V(ZX9001)/Rect[150 695 300 712]",
        "/FT/Ch/Ff 131072/T(f2)/Opt[[(g)(Green)][(r)(Red)]]/V(g)/Rect[150 665 300 682]",
        "/FT/Btn/T(f3)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>/Rect[50 637 62 649]",
    ]
    labels = ((50, 700, "Serial number:"), (50, 670, "Paint"), (68, 640, "Insured"))
    content = raw_pdf(
        " ".join(f"BT /F 11 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in labels),
        catalog="/AcroForm<</Fields[6 0 R 7 0 R 8 0 R]>>",
        page="/Annots[6 0 R 7 0 R 8 0 R]",
        more=[f"<</Type/Annot/Subtype/Widget/P 3 0 R{field}>>" for field in fields],
    )
    assert read("a.pdf", content) == ["Serial number: ZX9001", "Paint: Green", "☑ Insured"]


def test_a_font_whose_glyphs_have_hexadecimal_names_is_read_as_words():
    names = "".join(f"/{code:02X}" for code in range(32, 127))
    font = f"/BaseFont/Helvetica/Encoding<</Differences[32{names}]>>"
    content = raw_pdf("BT /F 11 Tf 50 700 Td (Clean the air filter monthly.) Tj ET", font=font)
    assert read("a.pdf", content) == ["Clean the air filter monthly."]


def test_a_page_that_lies_on_its_side_is_read():
    stream = "BT /F 11 Tf 0 1 -1 0 100 50 Tm (The boat leaves at) Tj 0 -14 Td (nine sharp.) Tj ET"
    assert read("a.pdf", raw_pdf(stream, page="/Rotate 90")) == ["The boat leaves at nine sharp."]


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr("daemon.documents.formats.pdf.MAX_PAGES", 1)
    (pdf := new_pdf()).add_page()
    with pytest.raises(MynahError, match="limit of 1 pages"):
        read("a.pdf", pdf.output())
