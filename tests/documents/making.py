"""Makes files as the programs that people use would."""

import io
import zipfile
from pathlib import Path
from unittest.mock import patch

from fpdf import FPDF
from PIL import Image, ImageDraw, ImageFont

from daemon.control.importing import take_file
from daemon.control.session import Session
from daemon.documents.reading import read_document, read_file

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT_WORD = "http://purl.oclc.org/ooxml/wordprocessingml/main"


def read(name, content):
    """Its paragraphs."""
    return read_document(name, content.encode() if isinstance(content, str) else bytes(content)).split("\n\n")


def shelve(app, name, content):
    session = Session(app)
    outcome = session.add_document(name, "\n\n".join(read(name, content)))
    while session.index_passages():
        pass
    return outcome


def take(talk, name, content):
    """As `mynah import` does, at the conversation's time, but without the wait for another process."""
    session, content = Session(talk.app), content.encode() if isinstance(content, str) else content
    session._clock.now(talk.now)

    def shelve(own_name, text):
        return {"outcome": session.add_document(own_name or name, text)}

    with patch("daemon.control.importing.read_apart", read_file):
        result = take_file(session, name, lambda: io.BytesIO(content), len(content), shelve, lambda *_: None)
    session.index()
    while session.index_passages():
        pass
    return result


def photo(*lines, turned=0):
    """Of a sheet of paper. A line with a tab in it is a table's row."""
    picture = Image.new("RGB", (620, 60 + 40 * len(lines)), "#eee8dc")
    for number, line in enumerate(lines):
        for column, cell in enumerate(line.split("\t")):
            place = (30 + 330 * column, 30 + 40 * number)
            ImageDraw.Draw(picture).text(place, cell, "#222", ImageFont.load_default(26))
    return picture.rotate(turned, Image.Resampling.BICUBIC, expand=True, fillcolor="#654")


def encoded(picture, format, **options):
    picture.save(content := io.BytesIO(), format, **options)
    return content.getvalue()


def saved(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else bytes(content))
    return name


def new_pdf(size=11):
    """Distances are in points."""
    pdf = FPDF(unit="pt")
    pdf.add_page()
    pdf.set_font("helvetica", size=size)
    return pdf


def raw_pdf(stream, *, catalog="", page="", font="/BaseFont/Helvetica", more=()):
    """For what fpdf2 can't make. The objects in `more` are numbered from 6."""
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>{page}>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        f"<</Type/Font/Subtype/Type1{font}>>",
        *more,
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode("latin-1")


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def word_file(body, *, space=WORD, **parts):
    """Each other part is given by its name, as its root's name and what is in that."""
    spaces = f'xmlns:w="{space}" xmlns:v="urn:schemas-microsoft-com:vml"'
    parts["document"] = ("document", f"<w:body>{body}</w:body>")
    return zipped({f"word/{name}.xml": f"<w:{root} {spaces}>{xml}</w:{root}>" for name, (root, xml) in parts.items()})


def run_of(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(run if run.startswith('<') else run_of(run) for run in runs)}</w:p>"


def ics(*events, kind="VEVENT"):
    """Each is its lines, with a space between them and _ for a space within one."""
    parts = (f"BEGIN:{kind} {event} END:{kind}" for event in events)
    text = f"BEGIN:VCALENDAR VERSION:2.0 {' '.join(parts)} END:VCALENDAR "
    return text.replace(" ", "\r\n").replace("_", " ").replace("New York", "New_York")
