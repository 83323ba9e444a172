"""A photo or a scan."""

import io

from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from daemon.documents.contents import Job
from daemon.documents.formats import ocr
from daemon.documents.layout.pages import blocks_on
from daemon.documents.legibility import NO_WORDS, is_enough
from daemon.documents.outline import Block
from daemon.errors import MynahError

MAX_PIXELS = 70_000_000
FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "BMP")


def read_picture(job: Job) -> list[Block]:
    register_heif_opener()
    Image.MAX_IMAGE_PIXELS = None  # the limit below has a plainer message
    with Image.open(io.BytesIO(job.content), formats=FORMATS) as file:
        # Only a TIFF has pages. Another file's further frames are a depth map or the like.
        ocr.check_count(count := getattr(file, "n_frames", 1) if file.format == "TIFF" else 1)
        pages = []
        for number in range(count):
            job.progress(number, count)
            if number:
                file.seek(number)
            file.draft(None, (ocr.LONGEST_SIDE, ocr.LONGEST_SIDE))  # a JPEG is then decoded at a fraction of its size
            if file.width * file.height > MAX_PIXELS:
                raise MynahError(f"has more than the limit of {MAX_PIXELS // 10**6} million pixels")
            pages.append(ocr.page_of(_on_white(file)))
    if not is_enough(" ".join(page.text for page in pages)):
        raise MynahError(NO_WORDS)
    return blocks_on(pages)


def _on_white(frame: Image.Image) -> Image.Image:
    picture = ImageOps.exif_transpose(frame)
    if picture.mode.startswith("I;16"):  # a scanner's deep grey, which a plain conversion would make all white
        picture = picture.point(lambda value: value / 256)
    if not picture.has_transparency_data:
        return picture if picture.mode == "RGB" else picture.convert("RGB")
    picture = picture.convert("RGBA")
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture)
    return paper
