"""Trains Whisper to hear a window as short as the clip, in a room, in the box's manner, and with hints.

Each clip is scored on its words. For a person's, the encoder is also drawn towards what the untrained model makes of
the clean sound in a long window, and that model writes down the clips that have no transcript.
"""

import argparse
import copy
import csv
import json
import random
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, gelu, l1_loss
from transformers import WhisperForConditionalGeneration

from audio import SPEECH_RATE, Samples
from audio.spectrum import HOP, hint_tokens, spectrum, word_tokens
from daemon.language.en.hearing import as_spoken
from training import adapters, rooms

PRESET = "whisper-base-en"
STEP = 2 * HOP  # samples to each of the encoder's outputs
LONG_WINDOW = 15 * SPEECH_RATE  # measures the same as the full one, in a third of the time
LONGEST = 10 * SPEECH_RATE
BATCH = 6
HINTED, NO_SPEECH = 0.5, 0.02  # shares of the clips
MOST_WARP = 0.08  # of the bands, as from a longer or shorter throat


@dataclass
class Clip:
    samples: Samples
    text: str
    taught: Tensor | None = None  # the untrained encoder's output


class Student(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model = WhisperForConditionalGeneration.from_pretrained(folder).model.requires_grad_(False).eval()
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.filters = np.array(json.loads((folder / "preprocessor_config.json").read_bytes())["mel_filters"], "f")
        names = ("startofprev", "startoftranscript", "notimestamps", "endoftext")
        self.before, *self.start, self.end = (self.tokenizer.token_to_id(f"<|{name}|>") for name in names)

    def adapt(self, bf16: bool) -> None:
        encoder, decoder = self.model.encoder, self.model.decoder
        for name, parameter in self.model.named_parameters():
            parameter.requires_grad = "layer_norm" in name or "conv1" in name
        adapters.add_adapters(encoder.layers, 32, bf16)
        adapters.add_adapters(decoder.layers, 8, bf16)
        self.projection = decoder.embed_tokens.weight.to(torch.bfloat16 if bf16 else torch.float32).detach()

    def encode(self, spectra: Tensor) -> Tensor:
        """The library's own takes only the full window."""
        encoder = self.model.encoder
        states = gelu(encoder.conv2(gelu(encoder.conv1(spectra)))).transpose(1, 2)
        states = states + encoder.embed_positions.weight[: states.shape[1]]
        for layer in encoder.layers:
            states = layer(states, None)
        return encoder.layer_norm(states)

    def decode(self, ids: Tensor, sound: Tensor) -> Tensor:
        return self.model.decoder(ids, encoder_hidden_states=sound, use_cache=False).last_hidden_state

    def written(self, sound: Tensor) -> str:
        ids, past = list(self.start), None
        while ids[-1] != self.end and len(ids) < 80:
            new = torch.tensor([ids[-1:] if past else ids])
            step = self.model.decoder(new, encoder_hidden_states=sound, past_key_values=past, use_cache=True)
            past = step.past_key_values
            ids.append(int((self.model.decoder.embed_tokens.weight[: self.end + 1] @ step[0][0, -1]).argmax()))
        return " ".join(word for word, _ in as_spoken([(w, 1) for w in self.tokenizer.decode(ids).split()], ""))


def read_clips(folder: Path) -> list[Clip]:
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    sounds = (soxr.resample(*soundfile.read(folder / row["file"], dtype="float32"), SPEECH_RATE) for row in rows)
    clips = (Clip(sound, row["transcript"]) for sound, row in zip(sounds, rows, strict=True))
    return [clip for clip in clips if len(clip.samples) <= LONGEST]


@torch.no_grad()
def teach(clips: list[Clip], student: Student, dtype: torch.dtype) -> None:
    teacher = copy.deepcopy(student).to(dtype)
    for clip in clips:
        sound = teacher.encode(torch.tensor(spectrum(clip.samples, LONG_WINDOW, teacher.filters), dtype=dtype)[None])
        clip.taught, clip.text = sound[0, : len(clip.samples) // STEP].clone(), clip.text or teacher.written(sound)


class Lessons:
    """Makes each batch afresh: its rooms, its hints and its silences."""

    def __init__(self, student: Student, people: list[Clip], texts: list[str], seed: int, distilling: float) -> None:
        self._distilling = distilling
        self._student, self._talkers = student, [clip.samples for clip in people]
        self._dice, self._chance = random.Random(seed), np.random.default_rng(seed)
        words = sorted({word.removesuffix("'s") for text in texts for word in text.split()})
        self._rare = [word for word in words if self._is_rare(word)]
        self._alike = defaultdict(list)
        for word in self._rare:
            self._alike[word[:2]].append(word)

    def loss(self, batch: list[Clip]) -> Tensor:
        student = self._student
        length = max(len(clip.samples) for clip in batch) // STEP * STEP + self._dice.randint(10, 40) * STEP
        clips = [self._in_a_room(clip) for clip in batch]
        spectra = np.stack([self._warped(spectrum(clip.samples, length, student.filters)) for clip in clips])
        prompts = [[*self._prompt(clip.text), *student.start] for clip in batch]
        targets = [[*self._tokens(clip.text), student.end] for clip in clips]
        width = max(len(prompt) + len(target) for prompt, target in zip(prompts, targets, strict=True))
        ids, wanted = torch.full((len(clips), width), student.end), torch.zeros(len(clips), width, dtype=torch.bool)
        for row, (prompt, target) in enumerate(zip(prompts, targets, strict=True)):
            ids[row, : len(prompt) + len(target)] = torch.tensor(prompt + target)
            wanted[row, len(prompt) : len(prompt) + len(target)] = True
        with adapters.precision(student):
            sound = student.encode(torch.tensor(spectra))
            logits = student.decode(ids[:, :-1], sound)[wanted[:, 1:]] @ student.projection.T
        pairs = ((each, clip.taught) for each, clip in zip(sound, clips, strict=True) if clip.taught is not None)
        apart = sum(l1_loss(each[: len(taught)].float(), taught.float()) for each, taught in pairs) / len(clips)
        return cross_entropy(logits.float(), ids[wanted]) + self._distilling * apart

    def _in_a_room(self, clip: Clip) -> Clip:
        if self._dice.random() < NO_SPEECH:
            loudness = 10 ** self._dice.uniform(-4, -1)
            return Clip(loudness * rooms.noise(len(clip.samples), self._talkers, self._chance), "")
        return Clip(rooms.in_a_room(clip.samples, self._talkers, self._chance), clip.text, clip.taught)

    def _warped(self, bands: Samples) -> Samples:
        places = np.minimum(np.arange(len(bands)) * (1 + self._dice.uniform(-MOST_WARP, MOST_WARP)), len(bands) - 1.001)
        low, share = places.astype(int), (places % 1).astype(np.float32)[:, None]
        return bands[low] * (1 - share) + bands[low + 1] * share

    def _tokens(self, text: str) -> list[int]:
        words = (text[:1].upper() + text[1:]).split()
        return [id for word in words for id in word_tokens(word, self._student.tokenizer)]

    def _prompt(self, text: str) -> list[int]:
        """Most of its unusual words, among others that it lacks, some of which begin as its own words do."""
        dice, words = self._dice, [word.removesuffix("'s") for word in text.split()]
        if dice.random() > HINTED:
            return []
        hints = {word for word in words if self._is_rare(word) and dice.random() < 0.7}
        hints |= {
            dice.choice(self._alike[word[:2]]) for word in words if self._alike[word[:2]] and dice.random() < 0.15
        }
        hints = sorted(hints | {*dice.sample(self._rare, dice.randint(1, 7))})
        return [self._student.before, *hint_tokens(dice.sample(hints, len(hints)), self._student.tokenizer)]

    def _is_rare(self, word: str) -> bool:
        ids = word_tokens(word, self._student.tokenizer)
        return word.isalpha() and len(word) > 2 and (len(ids) > 1 or self._student.tokenizer.decode(ids)[1].isupper())


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--people", type=Path, required=True, help="a folder of recordings, with a manifest.tsv")
    parser.add_argument("--voices", type=Path, required=True, help="one that training.voices made")
    parser.add_argument("--rate", type=float, default=4e-4)
    parser.add_argument("--distilling", type=float, default=2.0, help="the weight of the encoder's loss")
    parser.add_argument(
        "--share", type=float, default=0.6, help="of the change that is kept, so that less is forgotten"
    )
    parser.add_argument("--taught", type=Path, help="a file in which to keep the untrained model's work")
    options = adapters.parse_options(__doc__, 6, parser)
    student, dice = Student(Path(adapters.base_of(PRESET))), random.Random(options.seed)
    if options.taught and options.taught.exists():
        people = [Clip(*each) for each in torch.load(options.taught, weights_only=False)]
    else:
        teach(people := read_clips(options.people), student, torch.bfloat16 if options.bf16 else torch.float32)
        if options.taught:
            torch.save([tuple(vars(clip).values()) for clip in people], options.taught)
    voices = read_clips(options.voices)
    student.adapt(options.bf16)
    untrained = {name: each.detach().clone() for name, each in student.named_parameters() if each.requires_grad}
    if options.start:
        adapters.load(student.model, options.start, str)
    lessons = Lessons(student, people, [clip.text for clip in people + voices], options.seed, options.distilling)
    drawn = (people + dice.sample(voices, min(len(voices), 3 * len(people) // 2)) for _ in range(options.epochs))
    epochs = [adapters.batches(clips, BATCH, lambda clip: len(clip.samples) // 2000, dice) for clips in drawn]
    trained = [parameter for parameter in student.parameters() if parameter.requires_grad]
    began = time.monotonic()
    for number in adapters.descend(student, [{"params": trained, "lr": options.rate}], epochs, lessons.loss):
        print(f"epoch {number}, {time.monotonic() - began:.0f} s", flush=True)
    for name, parameter in student.named_parameters():
        if parameter.requires_grad and not name.endswith(".down"):
            parameter.data = untrained[name].lerp(parameter.data, options.share)
    adapters.save(student.model, options.out / f"{PRESET}.npz", {"short_window": True}, str)


if __name__ == "__main__":
    main()
