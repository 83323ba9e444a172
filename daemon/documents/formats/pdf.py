"""PDF, by pdfium. A page that is only a picture of words goes to OCR."""

from contextlib import closing
from dataclasses import replace
from statistics import median

import pypdfium2 as pdfium
from pypdfium2 import raw

from daemon.documents.contents import Job
from daemon.documents.formats.pdf_forms import with_fields
from daemon.documents.formats.pdf_text import pieces_on, rules_on
from daemon.documents.layout.geometry import Page
from daemon.documents.layout.pages import blocks_on
from daemon.documents.legibility import NO_WORDS, is_enough, is_words
from daemon.documents.outline import Block
from daemon.documents.reading import NO_OCR, reads_pictures
from daemon.documents.wording import wording
from daemon.errors import MynahError

MAX_PAGES = 3000
MOST_STAMPED = 150  # characters that a scanner may print on its picture
COVERED = 0.4
WIDE = 0.75  # a letter's mean width, in the size of its type
MOST_LANGUAGES = 4
MOST_SCALE = 4  # pixels to a point
MANY_SHAPES = 200  # on a page with no text, they are letters drawn as outlines


def read_pdf(job: Job) -> list[Block]:
    with closing(_opened(job.content)) as document:
        if len(document) > MAX_PAGES:
            raise MynahError(f"has more than the limit of {MAX_PAGES:,} pages")
        pages, unread = [], []
        for number in range(len(document)):
            with closing(document[number]) as page:
                pieces, rules, turned = pieces_on(page, rules_on(page))
                pages.append(Page(with_fields(page, pieces), rules, turned))
                if _is_a_picture(page, pages[-1].text):
                    unread.append(number)
                else:
                    pages[-1] = _legible(pages[-1])
        is_scanned = bool(unread) and not any(page.text for n, page in enumerate(pages) if n not in unread)
        for number in _translations(pages, unread, job.language):
            job.left_out["translations"] += 1
            pages[number] = Page([], [])
            unread.remove(number)
        if unread and reads_pictures():
            return blocks_on(_with_pictures_read(document, pages, unread, job, is_scanned=is_scanned))
    if is_scanned:
        raise MynahError(f"has no text that can be read, so it is probably scanned. {NO_OCR}")
    job.left_out["pictures"] = len(unread)
    return blocks_on([page for number, page in enumerate(pages) if number not in unread])


def _translations(pages: list[Page], unread: list[int], language: str) -> list[int]:
    """A manual's pages in another script, where its fonts hide their letters.

    They would take seconds each to read as pictures, and nobody here could ask about them.
    """
    is_wide = wording(language).wide_letters
    foreign = [number for number in unread if _has_wide_letters(pages[number]) is (not is_wide)]
    own = [page for number, page in enumerate(pages) if number not in unread and _has_wide_letters(page) is is_wide]
    return foreign if len(own) >= len(foreign) / MOST_LANGUAGES else []


def _has_wide_letters(page: Page) -> bool | None:
    """None if it has too few to tell."""
    pieces = page.pieces if is_words(page.text) else [piece for piece in page.pieces if "\ufffd" in piece.text]
    widths = [(piece.right - piece.left) / piece.size / len(piece.text.replace(" ", "")) for piece in pieces]
    return median(widths) > WIDE if widths and len(page.text) > MOST_STAMPED else None


def _legible(page: Page) -> Page:
    """Without a line whose font hides its letters, on a page where the others can be read."""
    return replace(page, pieces=[p for p in page.pieces if p.text.count("\ufffd") <= max(2, len(p.text) / 5)])


def _with_pictures_read(
    document: pdfium.PdfDocument, pages: list[Page], unread: list[int], job: Job, *, is_scanned: bool
) -> list[Page]:
    from daemon.documents.formats import ocr  # it needs the extra

    ocr.check_count(len(unread))
    pages, stamps = list(pages), ""
    for done, number in enumerate(unread):
        job.progress(done, len(unread))
        with closing(document[number]) as page:
            scale = min(ocr.LONGEST_SIDE / max(page.get_size()), MOST_SCALE)
            read = ocr.page_of(page.render(scale=scale).to_pil().convert("RGB"))
        own = pages[number].text if is_words(pages[number].text) else ""
        stamps += own
        # A drawing with a caption has nothing more to give, and the caption's own letters are surer.
        pages[number] = pages[number] if own and not is_enough(read.text, beyond=own) else read
    if is_scanned and not is_enough(" ".join(page.text for page in pages), beyond=stamps):
        raise MynahError(NO_WORDS)
    return pages


def _opened(content: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise MynahError("is encrypted. Save a copy without the password") from None
        raise
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise MynahError("is a form that only Adobe's reader can show. Print it to a new PDF")
    if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        document.init_forms()
    return document


def _is_a_picture(page: pdfium.PdfPage, text: str) -> bool:
    if len(text) > MOST_STAMPED or (text and not is_words(text) and "\ufffd" in text):
        return not is_words(text)
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    if not text:
        return bool(boxes) or raw.FPDFPage_CountObjects(page) > MANY_SHAPES
    return bool(covered > COVERED * page.get_width() * page.get_height())
