"""Trains a language's intent model: `python -m training.intents LANGUAGE [--requests FILE]`.

It is a low-rank adapter on a sentence encoder, with one head for the label and one for each token's slot.
The dialogue's context goes in as the token type.
"""

import argparse
import json
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer, pre_tokenizers
from torch import Tensor, nn
from transformers import BertModel

from daemon.encoders.tagger import GROUPS, QUESTION_MARKS, READING, STATEMENT_MARKS, WANTS
from training import frames
from training.adapters import (
    QUICK,
    adapt,
    base_of,
    batches,
    descend,
    load,
    parse_options,
    precision,
    save,
    surprise,
)
from training.augmentation import WORDS, Augmenter
from training.examples import (
    ABOUT_THE_CALENDAR,
    CONTEXTS,
    SLOTS,
    STATEMENTS,
    Example,
    households,
    of_other_people,
    requests,
    utterances,
)
from training.notes import sayings
from training.years import readings, years

RANKS = {"en": 32, "zh": 16}  # each makes a file of under 3 MB
# "提醒我去…" has a slot begin within one of the vocabulary's words, unless the pronoun is cut off first.
ISOLATED = {"en": "", "zh": "我"}
TAGS = ["O", *(f"{place}-{slot}" for slot in SLOTS for place in "BI")]
BATCH = 16
HEAD_FASTER = 10  # times the adapter's rate
SMOOTHING = 0.02
TAG_WEIGHT = 2.0
MAX_TOKENS = 128
# The costliest to miss, and those with the most to learn of words.
TWICE = ("emergency", "forget", "private", "share", "list.add", "message.leave")
PUBLIC_SHARE = 0.35
ANY_SLOTS = frozenset(("when", "what", "lead", "slip", "item", "list"))
TOLD = (*STATEMENTS.split(), "list.add", "list.remove", "correct", "detail", "important", "reminder.done")
QUESTIONS = ("ask", "ask.next", "ask.until", "ask.about", "list.read")


class Tagger(nn.Module):
    def __init__(self, folder: str, rank: int, labels: Sequence[str], isolated: str, bf16: bool) -> None:
        super().__init__()
        self.labels, self.isolated = labels, isolated
        self.tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
        self.tokenizer.no_padding()
        if isolated:
            steps = [self.tokenizer.pre_tokenizer, pre_tokenizers.Split(isolated, "isolated")]
            self.tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps)
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.bert = BertModel.from_pretrained(folder, add_pooling_layer=False, **QUICK)
        adapt(self.bert, rank, bf16)
        plain = self.bert.embeddings.token_type_embeddings.weight[0]
        self.bert.embeddings.token_type_embeddings = nn.Embedding.from_pretrained(plain.repeat(len(CONTEXTS), 1), False)
        self.head = nn.Linear(self.bert.config.hidden_size, len(labels) + len(TAGS) + len(READING))

    def forward(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
        """The logits of the labels and of the tags, each with a mask of those that are right, and the reading's."""
        encoded = self.tokenizer.encode_batch([example.text for example in batch])
        ids, mask = np.zeros((2, len(batch), max(map(len, encoded))), np.int64)
        tags = np.ones((*ids.shape, len(TAGS)), bool)
        for row, (example, tokens) in enumerate(zip(batch, encoded, strict=True)):
            ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens.ids, 1
            tags[row, 1 : len(tokens) - 1] = _right_tags(example, tokens.offsets[1:-1])
        contexts = torch.tensor([[CONTEXTS.index(example.context or "none")] for example in batch]).expand(ids.shape)
        present = torch.tensor(mask)
        with precision(self):
            states = self.bert(input_ids=torch.tensor(ids), attention_mask=present, token_type_ids=contexts)[0]
        logits = self.head(states.float())
        pooled, count = (logits * present[..., None]).sum(1) / present.sum(1, keepdim=True), len(self.labels)
        right = torch.tensor(
            [[label in example.labels or not example.labels for label in self.labels] for example in batch]
        )
        of_tags = logits[..., count : -len(READING)]
        return pooled[:, :count], right, of_tags, torch.tensor(tags), pooled[:, -len(READING) :]


def _reading_loss(logits: Tensor, batch: Sequence[Example]) -> Tensor:
    """An example teaches only the groups of which it has a name, and the marks of its own sort of sentence."""
    right = torch.tensor([[name in example.reading for name in READING] for example in batch])
    sizes = [*map(len, GROUPS), len(STATEMENT_MARKS), len(QUESTION_MARKS)]
    parts = list(zip(logits.split(sizes, 1), right.split(sizes, 1), strict=True))
    known = [wanted.any(1) for _, wanted in parts[: len(GROUPS)]]
    loss = sum(surprise(given[rows], wanted[rows]).sum() for (given, wanted), rows in zip(parts, known, strict=False))
    for (given, wanted), rows in zip(parts[len(GROUPS) :], known, strict=False):
        loss += nn.functional.binary_cross_entropy_with_logits(given[rows], wanted[rows].float(), reduction="sum")
    return loss / len(batch)


def _right_tags(example: Example, offsets: Sequence[tuple[int, int]]) -> np.ndarray:
    part_at = [number for number, (_, words) in enumerate(example.parts) for _ in words]
    outside = [tag == "O" or tag[2:] in example.unmarked for tag in TAGS]
    right, previous = np.zeros((len(offsets), len(TAGS)), bool), None
    for position, (start, end) in enumerate(offsets):
        part = part_at[max(start, end - 1)] if end else 0
        if slot := example.parts[part][0]:
            right[position, TAGS.index(f"{'I' if part == previous else 'B'}-{slot}")] = True
        else:
            right[position] = outside
        previous = part
    return right


def _batches(examples: Sequence[Example], model: Tagger, shuffler: random.Random) -> list[list[Example]]:
    return batches(examples, BATCH, lambda example: len(model.tokenizer.encode(example.text)), shuffler)


def train(model: Tagger, epochs: list[list[Example]], held_out: Sequence[Example], seed: int, rate: float) -> None:
    def loss(batch: Sequence[Example]) -> Tensor:
        labels, right_labels, tags, right_tags, reading = model(batch)
        smoothed = (1 - SMOOTHING) * surprise(labels, right_labels).mean() - SMOOTHING * labels.log_softmax(-1).mean()
        return smoothed + TAG_WEIGHT * surprise(tags, right_tags).sum(1).mean() / 4 + _reading_loss(reading, batch)

    shuffler, started = random.Random(seed), time.monotonic()
    adapter = [parameter for parameter in model.bert.parameters() if parameter.requires_grad]
    groups = [{"params": adapter, "lr": rate}, {"params": model.head.parameters(), "lr": HEAD_FASTER * rate}]
    for number in descend(model, groups, [_batches(examples, model, shuffler) for examples in epochs], loss):
        labels, right, slots = predict(model, held_out)
        accuracy, taken = right.gather(1, labels.argmax(1, keepdim=True)).float().mean(), time.monotonic() - started
        print(f"epoch {number}: labels {accuracy:.3f}, slots {slots:.3f}, {taken:.0f} s", flush=True)


@torch.no_grad()
def predict(model: Tagger, examples: Sequence[Example]) -> tuple[Tensor, Tensor, float]:
    """The labels' logits, which of them are right, and the share of examples whose every tag is right."""
    results = [model(batch) for batch in _batches(examples, model, random.Random(0))]
    whole = torch.cat([right.gather(2, tags.argmax(2, keepdim=True)).all(1) for _, _, tags, right, _ in results])
    return (
        torch.cat([each[0] for each in results]),
        torch.cat([each[1] for each in results]),
        whole.float().mean().item(),
    )


@torch.no_grad()
def calibrate(model: Tagger, held_out: Sequence[Example]) -> float:
    """Temperature scaling, folded into the head."""
    labels, right, _ = predict(model, held_out)
    temperature = min(np.arange(0.5, 2.5, 0.05), key=lambda each: surprise(labels / each, right).mean())
    for parameter in (model.head.weight, model.head.bias):
        parameter[: len(model.labels)] /= temperature
    return float(temperature)


def notes(language: str) -> Iterator[Example]:
    """They mark no slots, and show how much of every kind a household tells and asks."""
    for text, is_a_question in sayings(language):
        labels = QUESTIONS if is_a_question else (*STATEMENTS.split(), "list.add", "list.remove")
        yield Example((("", text),), labels, unmarked=ANY_SLOTS)


def read(language: str) -> Iterator[Example]:
    """The readings. Many are fragments, so each may have any of several labels, or a question any at all."""
    for text, reading in readings(language):
        labels = ("ask",) * ("sum" in reading) if reading[0] in WANTS else TOLD
        yield Example((("", text),), labels, "", ANY_SLOTS, reading)


def of_carers(language: str, seed: int) -> Iterator[Example]:
    """The frames' lines. An instruction about a medicine is a statement, and must not be taken for an order."""
    marked = list(frames.lines(language, held_out=False))
    for line in map(frames.Varier(marked, language, seed).vary, marked):
        kinds, text = [clause.kinds[0] for clause in line], WORDS[language]["space"].join(each.text for each in line)
        if kinds[0] == "?other":
            yield Example((("", text),), (*QUESTIONS, "ask.agenda"), "", ANY_SLOTS)
        elif kinds[0].startswith("?"):
            yield Example((("", text),), ("ask",), "", frozenset(("lead",)))
        elif "retracts" in kinds:
            yield Example((("", text),), ("tell", "correct"), "told", ANY_SLOTS)
        elif kinds in (["given"], ["did"]):
            yield Example((("", text),), ("tell", "reminder.done"), "", ANY_SLOTS | {"which"})
        elif kinds != ["task"]:
            yield Example((("", text),), tuple(STATEMENTS.split()), "", ANY_SLOTS)


def of_years(language: str) -> Iterator[Example]:
    for year in years(language):
        for told in year.told:
            yield Example((("", told.text),), tuple(STATEMENTS.split()), "", ANY_SLOTS, told.reading)
        for asked in year.asked:
            labels = ("ask", "ask.next", "ask.until") if ABOUT_THE_CALENDAR.search(asked.text) else ("ask",)
            yield Example((("", asked.text),), labels, "", frozenset(("when", "what", "lead")), asked.reading)


def _saved_name(name: str) -> str:
    return name.removeprefix("bert.").replace("head.", "qa_outputs.")


def _go_on_from(file: Path, model: Tagger) -> None:
    """There may be labels that it lacks, so the rows of its head are placed by their names."""
    load(model, file, _saved_name)
    with np.load(file) as saved:
        known = json.loads(str(saved["outputs"]))["labels"]
        rows = [*map(model.labels.index, known), *range(len(model.labels), model.head.out_features)]
        for name, parameter in model.head.named_parameters():
            parameter.data.zero_()[rows] = torch.tensor(saved[f"qa_outputs.{name}"], dtype=parameter.dtype)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--requests", type=Path, help='public requests: JSON lines of {"say", "want"}')
    parser.add_argument("--rate", type=float, default=1e-3)
    parser.add_argument("--notes", type=int, default=0, help="so many of the chooser's notes and questions an epoch")
    parser.add_argument("--years", type=int, default=0, help="so many of the years' lines an epoch")
    parser.add_argument("--again", nargs="+", default=[], metavar="NAME", help="files to see once more an epoch")
    options = parse_options(__doc__, 6, parser)

    marked, held_out = (list(utterances(options.language, split)) for split in ("train", "held-out"))
    public = list(requests(options.requests)) if options.requests else []
    augmenter, sampler = Augmenter(marked, options.language, options.seed), random.Random(options.seed)
    always = [
        *marked,
        *households(options.language),
        *of_other_people(options.language),
        *read(options.language),
        *of_carers(options.language, options.seed),
        *(each for each in marked if each.labels[0] in TWICE),
    ]
    always += [each for name in options.again for each in utterances(options.language, "train", name)]
    # The public requests teach no slots, and most are for things that Mynah does not do, so a share is enough.
    shares = [(public, round(PUBLIC_SHARE * len(public))), (list(notes(options.language)), options.notes)]
    shares.append((list(of_years(options.language)), options.years))
    epochs = [
        list(map(augmenter.vary, always + [each for pool, count in shares for each in sampler.sample(pool, count)]))
        for _ in range(options.epochs)
    ]
    labels = sorted({example.labels[0] for example in marked})
    model = Tagger(
        base_of(f"intents-{options.language}"),
        RANKS[options.language],
        labels,
        ISOLATED[options.language],
        options.bf16,
    )
    if options.start:
        _go_on_from(options.start, model)
    print(f"{len(epochs[0])} examples an epoch, {len(model.labels)} labels", flush=True)
    train(model, epochs, held_out, options.seed, options.rate)
    print(f"temperature {calibrate(model, held_out):.2f}")
    outputs = {"labels": model.labels, "tags": TAGS, "contexts": CONTEXTS, "isolated": model.isolated}
    file = options.out / f"intents-{options.language}.npz"
    save(model, file, outputs, _saved_name)


if __name__ == "__main__":
    main()
