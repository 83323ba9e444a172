"""Word's files, with every tracked change accepted. mammoth reads them, once what it passes over has been moved."""

import io
import re
import zipfile
from copy import deepcopy
from typing import cast

import mammoth
from lxml import etree

from daemon.documents.contents import Job
from daemon.documents.formats.html import blocks_of
from daemon.documents.outline import Block
from daemon.documents.prose import with_headings

STYLES = "p[style-name='Title'] => h1:fresh\np[style-name^='toc '] => !\np[style-name^='TOC '] => !"
ON = "not(@w:val='0' or @w:val='false' or @w:val='off')"
UNSEEN = f"//w:r[w:rPr/*[self::w:vanish or self::w:dstrike][{ON}]] | //w:sdt[w:sdtPr/w:showingPlcHdr[{ON}]]//w:r"
PAGE_NUMBER = ".//w:p[.//w:instrText[contains(., 'PAGE')] or .//w:fldSimple[contains(@w:instr, 'PAGE')]]"
TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
MARGIN_PART = re.compile(r"word/(?:header|footer)\d*\.xml")


def read_word(job: Job) -> list[Block]:
    page = mammoth.convert_to_html(
        _prepared(job.content),
        style_map=STYLES,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    )
    return with_headings(blocks_of(page.value))


def _prepared(content: bytes) -> io.BytesIO:
    source, result = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    margins = [_parsed(source.read(name)) for name in sorted(source.namelist()) if MARGIN_PART.fullmatch(name)]
    with zipfile.ZipFile(result, "w") as target:
        for name in source.namelist():
            if TEXT_PART.fullmatch(name):
                target.writestr(name, _as_seen(_parsed(source.read(name)), margins))
            elif name.endswith((".xml", ".rels")):
                target.writestr(name, source.read(name))
    return result


def _parsed(part: bytes) -> etree._Element:
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False))


def _as_seen(root: etree._Element, margins: list[etree._Element]) -> bytes:
    space = etree.QName(root).namespace or ""  # a Strict file has its own

    def found(within: etree._Element, path: str) -> list[etree._Element]:
        return cast("list[etree._Element]", within.xpath(path, namespaces={"w": space}))

    def remove(element: etree._Element) -> None:
        if (parent := element.getparent()) is not None:
            parent.remove(element)

    # Headers and footers go first, where no heading stands over them.
    distinct = {tuple(margin.itertext()): margin for margin in margins}.values()
    for body in found(root, "w:body"):
        for margin in map(deepcopy, distinct):
            for paragraph in found(margin, PAGE_NUMBER):
                words = "".join(text.text or "" for text in found(paragraph, ".//w:t"))
                if re.fullmatch(r"(?i)[\W\d]*(?:page[\W\d]*(?:of[\W\d]*)?)?", words):
                    remove(paragraph)
            for outside in found(margin, ".//*[local-name()='blip' or local-name()='imagedata']"):
                remove(outside)
            for link in found(margin, ".//w:hyperlink"):  # its address is in another part
                link.attrib.clear()
            body[:0] = list(margin)
    for run in found(root, UNSEEN):
        remove(run)
    # A text box that has no older form beside it.
    for box in found(root, "//w:drawing//w:txbxContent[not(ancestor::*[*[local-name()='Fallback']//w:txbxContent])]"):
        for anchor in found(box, "ancestor::w:p[1]"):
            for inner in reversed(list(box)):
                anchor.addnext(inner)
    etree.strip_tags(root, *(f"{{{space}}}{name}" for name in ("fldSimple", "dir", "bdo")))
    return etree.tostring(root)
