"""Word's files read as they would print with every change accepted."""

import io

import docx
import pytest

from tests.documents.making import STRICT_WORD, WORD, paragraph, read, run_of, word_file

DELETED = "<w:del><w:r><w:delText>always </w:delText></w:r></w:del>"
HINT = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run_of('Click here')}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize("space", [WORD, STRICT_WORD])
@pytest.mark.parametrize(
    "middle",
    [
        f"{DELETED}<w:ins>{run_of('not ')}</w:ins>",
        f"<w:moveFrom>{run_of('still ')}</w:moveFrom><w:moveTo>{run_of('not ')}</w:moveTo>",
        f"<w:sdt><w:sdtContent>{run_of('not ')}</w:sdtContent></w:sdt>{HINT}",
        f'<w:fldSimple w:instr="MERGEFIELD x">{run_of("not ")}</w:fldSimple>',
        "".join(run_of("now ", f"<w:{how}/>") for how in ("strike", "dstrike", "vanish")) + run_of("not "),
        run_of("not ", '<w:vanish w:val="0"/>'),
    ],
    ids=["tracked", "moved", "control", "field", "struck", "shown"],
)
def test_a_sentence_is_what_a_reader_sees(middle, space):
    content = word_file(paragraph("Bikes are ", middle, "kept in the hall."), space=space)
    assert read("a.docx", content) == ["Bikes are not kept in the hall."]


def test_text_boxes_headers_and_footnotes_are_read():
    box = f"<w:txbxContent>{paragraph('Shut the gate.')}</w:txbxContent>"
    old, new = f"<w:pict><v:shape><v:textbox>{box}</v:textbox></v:shape></w:pict>", f"<w:drawing>{box}</w:drawing>"
    content = word_file(
        paragraph("Parking is free.", '<w:r><w:footnoteReference w:id="2"/></w:r>')
        + paragraph(f"<w:r>{old}</w:r>")
        + paragraph(f"<w:r>{new.replace('gate', 'door')}</w:r>"),
        header1=("hdr", paragraph("Policy 88213")),
        footer1=("ftr", paragraph("Page ", f'<w:fldSimple w:instr="PAGE">{run_of("1")}</w:fldSimple>')),
        footnotes=("footnotes", f'<w:footnote w:id="2">{paragraph("Except on market days.")}</w:footnote>'),
    )
    expected = ["Policy 88213", "Parking is free.", "Except on market days.", "Shut the gate.", "Shut the door."]
    assert read("a.docx", content) == expected


def test_headings_steps_and_tables_keep_their_shape():
    document = docx.Document()
    document.add_heading("Bleeding", 2)
    for step in ("Turn it off.", "Open the valve."):
        document.add_paragraph(step, "List Number")
    for rows in ([("Supplier", "Brightgas"), ("Account", "tall-oak-7")], [("Room", "Key"), ("Hall", "square")]):
        for row, texts in zip(document.add_table(2, 2).rows, rows, strict=True):
            row.cells[0].text, row.cells[1].text = texts
    document.save(content := io.BytesIO())
    assert read("a.docx", content.getvalue()) == [
        *("## Bleeding", "1. Turn it off.", "2. Open the valve."),
        *("Supplier: Brightgas", "Account: tall-oak-7", "Room: Hall; Key: square"),
    ]
