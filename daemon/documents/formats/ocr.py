"""Where a picture's words are, by RapidOCR. It is an optional extra."""

import math
from functools import cache
from importlib.resources import files
from statistics import median
from typing import Any

import numpy as np
from PIL import Image

import audio  # noqa: F401 (it turns onnxruntime's telemetry off)
from daemon.documents.layout.geometry import Page, Piece
from daemon.errors import MynahError

MOST_PICTURES = 100
LONGEST_SIDE = 2400  # pixels, at which the letters are read
FINDING_SIDE = 1280  # and at which the lines are found, which takes most of the memory
LEAST_SCORE, LEAST_FOR_A_SPECK = 0.6, 0.9
VOTERS = 12  # lines that say which way up the page is. Any one of them is often wrong
THREADS = 2
# With a path for each, RapidOCR never looks for a download.
MODELS = {"Det": "PP-OCRv6_det_small", "Cls": "ch_ppocr_mobile_v2.0_cls_mobile", "Rec": "PP-OCRv6_rec_small"}

Corners = np.ndarray[Any, np.dtype[np.float32]]  # of a line, clockwise from its top left


def check_count(pictures: int) -> None:
    if pictures > MOST_PICTURES:
        raise MynahError(f"has more than the limit of {MOST_PICTURES} scanned pages")


def page_of(picture: Image.Image) -> Page:
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    lines = _lines_in(picture)
    if sum(_length(line) - _height(line) for line in lines) < 0:
        lines = _lines_in(picture := picture.transpose(Image.Transpose.ROTATE_90))
    if not lines:
        return Page([], [], pictured=True)
    votes = _engine().cls_and_rotate(_cut_out(picture, sorted(lines, key=_length)[-VOTERS:]))[1].cls_res
    if sum(score if way == "180" else -score for way, score in votes) > 0:
        lines = [np.roll(picture.size - line, 2, axis=0).astype(np.float32) for line in lines]
        picture = picture.transpose(Image.Transpose.ROTATE_180)
    read = _engine().recognize_txt(_cut_out(picture, lines))
    kept = [
        (text.strip(), line)
        for text, score, line in zip(read.txts, read.scores, lines, strict=True)
        if text.strip() and score >= (LEAST_SCORE if len(text.strip()) > 2 else LEAST_FOR_A_SPECK)
    ]
    return Page(_levelled(kept), [], pictured=True)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    paths = {f"{part}.model_path": str(files("rapidocr") / "models" / f"{name}.onnx") for part, name in MODELS.items()}
    options = {"Global.log_level": "critical", "EngineConfig.onnxruntime.intra_op_num_threads": THREADS}
    return RapidOCR(params=paths | options | {"Det.limit_side_len": 32, "Rec.rec_batch_num": 1})


def _lines_in(picture: Image.Image) -> list[Corners]:
    small = picture.copy()
    small.thumbnail((FINDING_SIDE, FINDING_SIDE))
    found = getattr(_engine()(small, use_det=True, use_cls=False, use_rec=False), "boxes", None)
    return [] if found is None else [(line * picture.width / small.width).astype(np.float32) for line in found]


def _cut_out(picture: Image.Image, lines: list[Corners]) -> list[Any]:
    """RapidOCR's own cutting would lay a narrow figure such as 1 on its side."""
    strips = (
        picture.transform(
            (max(1, round(_length(line))), max(1, round(_height(line)))),
            Image.Transform.QUAD,
            line[[0, 3, 2, 1]].flatten().tolist(),
            Image.Resampling.BICUBIC,
        )
        for line in lines
    )
    return [np.asarray(strip)[:, :, ::-1].copy() for strip in strips]


def _levelled(lines: list[tuple[str, Corners]]) -> list[Piece]:
    """Nobody holds a phone straight."""
    longest = sorted((line for _, line in lines), key=_length)[len(lines) // 2 :]
    tilt = median([math.atan2(*(line[1] - line[0])[::-1]) for line in longest] or [0.0])
    turn = np.array([[math.cos(tilt), -math.sin(tilt)], [math.sin(tilt), math.cos(tilt)]])
    pieces = []
    for text, line in lines:
        # A line's box has a margin of about a quarter of its type's size.
        (x, y), size = map(float, line.mean(axis=0) @ turn), _height(line) / 1.35
        half = max(_length(line) - 0.35 * size, 1) / 2
        pieces.append(Piece(text, x - half, y - 0.45 * size, x + half, y + 0.45 * size, size))
    return pieces


def _length(line: Corners) -> float:
    return math.dist(line[0], line[1])


def _height(line: Corners) -> float:
    return math.dist(line[0], line[3])
