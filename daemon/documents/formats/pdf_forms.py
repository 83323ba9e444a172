"""What was typed or ticked in a PDF, each value with the label that stands beside it."""

import ctypes
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from daemon.documents.layout.geometry import Piece
from daemon.documents.outline import TICKED, UNTICKED

BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
USUAL_SIZE = 10
BESIDE_A_BOX, ABOVE = 3, 1.5  # how far a label may be, in sizes of its type
MOST_LABEL_WORDS = 14


class Field(NamedTuple):
    value: Piece
    name: str
    is_a_box: bool


def with_fields(page: pdfium.PdfPage, pieces: list[Piece]) -> list[Piece]:
    printed, filled = list(pieces), []
    for field in _fields(page):
        value, label = field.value, _label(field, printed)
        name = re.sub(r"[\s:：_.]+$", "", label.text) if label else field.name
        text = f"{value.text} {name}" if field.is_a_box else f"{name}: {value.text}" if name else value.text
        if label:
            printed.remove(label)
        if label or value.text:
            filled.append(replace(label or value, text=text.strip(), bold=False, whole=True))
    return printed + filled


def _label(field: Field, pieces: list[Piece]) -> Piece | None:
    at = field.value
    short = [piece for piece in pieces if len(piece.text.split()) <= MOST_LABEL_WORDS or field.is_a_box]
    level = [piece for piece in short if at.top - 2 < piece.middle < at.bottom + 2]
    before = [(at.left - piece.right, piece) for piece in level if piece.left < at.left]
    after = [(p.left - at.right, p) for p in level if -2 < p.left - at.right < BESIDE_A_BOX * p.size]
    above = [
        (at.top - piece.bottom, piece)
        for piece in short
        if -2 < at.top - piece.bottom < ABOVE * piece.size and abs(piece.left - at.left) < 2 * piece.size
    ]
    near = (after or before) if field.is_a_box else [each for each in before if each[0] < 20 * each[1].size] or above
    return min(near, key=lambda each: each[0])[1] if near else None


def _fields(page: pdfium.PdfPage) -> Iterator[Field]:
    box, form = raw.FS_RECTF(), page.formenv
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, number)
        try:
            kind, name, text, is_a_box = raw.FPDFAnnot_GetSubtype(note), "", "", False
            if kind == raw.FPDF_ANNOT_FREETEXT:
                text = _string(partial(raw.FPDFAnnot_GetStringValue, note, b"Contents"))
            elif kind == raw.FPDF_ANNOT_WIDGET and form:
                name = _string(partial(raw.FPDFAnnot_GetFormFieldAlternateName, form, note))
                name = name or _string(partial(raw.FPDFAnnot_GetFormFieldName, form, note)).replace("_", " ")
                if is_a_box := raw.FPDFAnnot_GetFormFieldType(form, note) in BOXES:
                    text = TICKED if raw.FPDFAnnot_IsChecked(form, note) else UNTICKED
                else:
                    text = _chosen(form, note) or _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, note))
            elif kind == raw.FPDF_ANNOT_WIDGET:
                name, text = (_string(partial(raw.FPDFAnnot_GetStringValue, note, key)) for key in (b"T", b"V"))
            if (text or name) and not raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN:
                raw.FPDFAnnot_GetRect(note, box)
                top, bottom = sorted((-box.top, -box.bottom))
                yield Field(Piece(text, box.left, top, box.right, bottom, USUAL_SIZE), name, is_a_box)
        finally:
            raw.FPDFPage_CloseAnnot(note)


def _chosen(form: Any, note: Any) -> str:
    """A choice as it is shown, which need not be the value that it stands for."""
    options = range(raw.FPDFAnnot_GetOptionCount(form, note))
    chosen = (option for option in options if raw.FPDFAnnot_IsOptionSelected(form, note, option))
    return ", ".join(_string(partial(raw.FPDFAnnot_GetOptionLabel, form, note, option)) for option in chosen)


def _string(get: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(size := get(None, 0))
    get(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
