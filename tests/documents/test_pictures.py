"""Photos and scans, by the real RapidOCR."""

import io
import subprocess
import sys

import pillow_heif
import pytest
from click.testing import CliRunner
from PIL import Image

from daemon.cli import extras, mynah
from daemon.documents import reading
from daemon.errors import MynahError
from tests.documents.making import encoded, new_pdf, photo, read, saved, take
from tests.rig import files_with

LABEL = ("The gate code is 4718.", "Do not feed the ponies.")
AS_READ = ["<picture>", " ".join(LABEL), "</picture>"]


def words(name, content):
    return " ".join(read(name, content))


def scan(*pictures, stamp="Scanned with PocketScan", typed=""):
    pdf = new_pdf()
    for number, picture in enumerate(pictures):
        if number:
            pdf.add_page(format=picture.size)
        pdf.image(picture, 0, 0, pdf.w, pdf.h - 30, keep_aspect_ratio=bool(number))
        pdf.text(30, pdf.h - 10, stamp)
    if typed:
        pdf.add_page()
        pdf.text(30, 60, typed)
    return bytes(pdf.output())


@pytest.fixture(autouse=True)
def _small_pages(monkeypatch):
    monkeypatch.setattr("daemon.documents.formats.pdf.MOST_SCALE", 0.8)


@pytest.mark.parametrize("turned", [90, 184, 270])
def test_a_photo_is_read_whichever_way_up_it_is(turned):
    assert words("a.jpg", encoded(photo(*LABEL, turned=turned), "JPEG")) == " ".join(AS_READ)


def test_a_photo_is_read_as_phones_and_screens_save_it():
    pillow_heif.register_heif_opener()
    ink = Image.new("RGBA", (label := photo(LABEL[0])).size)
    ink.putalpha(label.convert("L").point(lambda grey: 255 * (grey < 150)))
    assert LABEL[0] in words("a.png", encoded(ink, "PNG")) and LABEL[0] in words("a.HEIC", encoded(label, "HEIF"))


def test_a_tilted_table_keeps_its_rows():
    table = photo("Room\tColour", "Hall\tStone 14", "Kitchen\tSage 52", turned=6)
    assert read("a.png", encoded(table, "PNG"))[1:-1] == [
        "Room: Hall; Colour: Stone 14",
        "Room: Kitchen; Colour: Sage 52",
    ]


def test_a_scan_with_a_stamp_is_read_and_a_blank_one_is_refused():
    page = Image.new("RGB", (620, 860), "white")
    with pytest.raises(MynahError, match="no words that can be made out"):
        read("a.pdf", scan(page))
    page.paste(photo(*LABEL), (0, 100))
    text = words("a.pdf", scan(page, typed="The field is shut in winter."))
    assert text.startswith(" ".join(AS_READ[:2])) and text.endswith("</picture> The field is shut in winter.")


def test_without_the_extra_a_picture_is_refused_and_an_unread_page_is_owned_up_to(talk, monkeypatch):
    monkeypatch.setattr(reading, "find_spec", lambda name: None)
    for name, content in {"a.png": encoded(photo(*LABEL), "PNG"), "a.pdf": scan(photo(*LABEL))}.items():
        with pytest.raises(MynahError, match="mynah setup --pictures"):
            read(name, content)
    result = take(talk, "a.pdf", scan(photo(*LABEL), typed="The field is shut in winter."))
    assert result["outcome"] == "added" and result["left_out"][0].startswith("Pages that are pictures")


def test_pictures_have_limits(monkeypatch):
    monkeypatch.setattr("daemon.documents.formats.ocr.MOST_PICTURES", 1)
    with pytest.raises(MynahError, match="limit of 1 scanned pages"):
        read("a.tif", encoded(photo("a"), "TIFF", save_all=True, append_images=[photo("b")]))
    with pytest.raises(MynahError, match="million pixels"):
        read("a.png", encoded(Image.new("1", (9000, 9000)), "PNG"))
    with pytest.raises(MynahError, match="no words"):
        read("a.png", encoded(photo(), "PNG"))


def test_the_text_can_be_seen_and_corrected_and_the_picture_does_not_undo_that(monkeypatch, home):
    monkeypatch.setattr("daemon.control.importing.read_apart", reading.read_file)

    def run(*arguments, typed=None):
        return CliRunner().invoke(mynah, arguments, input=typed, catch_exceptions=False).output

    said = run("import", saved("field.png", encoded(photo(*LABEL), "PNG")))
    id = said.split()[-1]
    assert "read from a picture" in said and run("show", id).splitlines()[1:] == [*LABEL]
    run("correct", id, "-", typed="# Paddock\nThe gate code is 9926.\n")
    assert "already here" in run("import", "field.png") and not files_with(b"ponies", home)
    assert "From a picture, field: The gate code is 9926." in run("chat", typed="what is the paddock gate code\n")
    assert "Change the file" in run("correct", run("import", "--json", saved("a.txt", "Words."))[-39:-3], "Others.")


def test_set_up_offers_the_reader(monkeypatch, capsys):
    ran = []
    monkeypatch.setattr(reading, "find_spec", lambda name: None)
    monkeypatch.setattr(subprocess, "run", lambda words, **_: ran.append(words) or subprocess.CompletedProcess([], 0))
    extras.offer_pictures(None)
    assert "mynah setup --pictures" in capsys.readouterr().out and not ran
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\n"))
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    extras.offer_pictures(None)
    assert ran[0][1:4] == ["-m", "pip", "install"] and any(each.startswith("rapidocr==") for each in ran[0])
