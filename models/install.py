"""Puts a model into the model folder. A model's folder appears whole or not at all."""

import hashlib
import os
import shutil
from collections.abc import Callable
from importlib.resources.abc import Traversable
from pathlib import Path

from models import ModelError
from models.bert import bert_to_onnx
from models.catalogue import Model, Source, catalogue
from models.checksums import seal
from models.download import GoneError, download, mirrored
from models.smollm import smollm_to_gguf
from models.whisper import whisper_to_ctranslate2

VOSK_ACOUSTIC_MODEL = "am/final.mdl"


def install(model: Model, folder: Path, report: Callable[[str], None]) -> None:
    """Get the model from the first source that works, and say which.

    What is installed stays for good, so an unpinned source is used only if all those before it are gone.
    """
    if (folder / model.folder).exists():
        report(f"{model.name}: already here")
        return
    may_pass = False
    for source in model.sources:
        if may_pass and not source.is_pinned:
            continue
        origin = source.url + " by way of HF_ENDPOINT" * (mirrored(source.url) != source.url)  # it may hold a password
        try:
            _fetch(model, source, folder)
        except ModelError as error:
            report(f"{model.name}: not from {origin}: {error}")
            may_pass |= not isinstance(error, GoneError)
        else:
            check = "pinned hashes" if source.is_pinned else "the hash that the hub announced"
            report(f"{model.name} ({model.licence}): from {origin}, verified against {check}")
            return
    if may_pass:
        raise ModelError(f"{model.name} could not be fetched. Run `mynah setup` again, to go on from where it stopped.")
    raise ModelError(f"{model.name} could not be had from any of its sources.")


def adopt_vosk(model: Model, given: Path, folder: Path) -> None:
    """Copy an unpacked Vosk model into the place of the catalogue's."""
    if not (given / VOSK_ACOUSTIC_MODEL).is_file():
        raise ModelError(f"{given} is not an unpacked Vosk model: it has no {VOSK_ACOUSTIC_MODEL}.")
    staged = _empty_stage(model, folder)
    shutil.copytree(given, staged, dirs_exist_ok=True)
    _publish(staged, folder / model.name)


def _fetch(model: Model, source: Source, folder: Path) -> None:
    # One folder a source, so that a download is never resumed from another source's bytes.
    downloads = folder / ".downloads" / model.name / hashlib.sha256(source.url.encode()).hexdigest()[:12]
    downloads.mkdir(parents=True, exist_ok=True)
    for path, pinned in source.files.items():
        download(f"{mirrored(source.url)}/{path}", downloads / Path(path).name, pinned)
    staged = _empty_stage(model, folder)
    if model.adapter_file:
        MERGE[source.prepare](downloads, staged, model.adapter_file)
    else:
        PREPARE[source.prepare](downloads, staged)
    _publish(staged, folder / model.folder)
    heirs = (each for each in catalogue().values() if source in each.sources and source.prepare in MERGE)
    for heir in (each for each in heirs if {*each.default_for} & {*model.default_for}):
        kept = downloads.parent.with_name(heir.name)
        if downloads.exists() and not ((folder / heir.folder).exists() or kept.exists()):
            downloads.parent.rename(kept)  # another default is made from the same weights
    shutil.rmtree(downloads.parent, ignore_errors=True)


def _empty_stage(model: Model, folder: Path) -> Path:
    staged = folder / ".staged" / model.name
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir(parents=True)
    return staged


def _publish(staged: Path, place: Path) -> None:
    seal(staged)
    os.sync()  # a power cut must not leave a finished name on unfinished files
    shutil.rmtree(place, ignore_errors=True)
    staged.rename(place)


def _keep(downloads: Path, staged: Path) -> None:
    for file in downloads.iterdir():
        file.rename(staged / file.name)


def _unzip(downloads: Path, staged: Path) -> None:
    (archive,) = downloads.glob("*.zip")
    shutil.unpack_archive(archive, downloads)
    _keep(archive.with_suffix(""), staged)


PREPARE: dict[str, Callable[[Path, Path], None]] = {
    "keep": _keep,
    "unzip": _unzip,
    "bert-to-onnx": bert_to_onnx,
    "smollm-to-gguf": smollm_to_gguf,
    "whisper-to-ctranslate2": whisper_to_ctranslate2,
}
MERGE: dict[str, Callable[[Path, Path, Traversable], None]] = {
    "bert-to-onnx": bert_to_onnx,
    "smollm-to-gguf": smollm_to_gguf,
    "whisper-to-ctranslate2": whisper_to_ctranslate2,
}
