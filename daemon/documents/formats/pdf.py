"""PDF, by pdfium. A page that is only a picture of words goes to OCR."""

from contextlib import closing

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
from daemon.errors import MynahError

MAX_PAGES = 3000
MOST_STAMPED = 150  # characters that a scanner may print on its picture
COVERED = 0.4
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
        is_scanned = bool(unread) and not any(page.text for n, page in enumerate(pages) if n not in unread)
        if unread and reads_pictures():
            return blocks_on(_with_pictures_read(document, pages, unread, job, is_scanned=is_scanned))
    if is_scanned:
        raise MynahError(f"has no text that can be read, so it is probably scanned. {NO_OCR}")
    job.left_out["pictures"] = len(unread)
    return blocks_on([page for number, page in enumerate(pages) if number not in unread])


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
