"""Trains a model that reads two texts together: `python -m training.pairs chooser|comparer|updates LANGUAGE`.

The chooser and the comparer give the log odds that a note answers a question, and mark the words that do. The update
model says how a later note bears on an earlier one. Each is a low-rank adapter on a cross-encoder.
"""

import argparse
import random
import time
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForSequenceClassification

from daemon.encoders.chooser import BEGINS, COLUMNS, INSIDE, WHOLE
from daemon.encoders.relations import RELATIONS
from models.bert import bert_name, tokenizer_in
from training.adapters import (
    QUICK,
    adapt,
    base_of,
    batches,
    descend,
    load,
    padded,
    parse_options,
    precision,
    save,
    surprise,
)
from training.mining import Miner
from training.notes import ANSWERS, Notes, Pair

RANKS = {"chooser-en": 32, "chooser-zh": 16, "comparer-en": 16, "updates-en": 16, "updates-zh": 16}
BATCH = 24
SMOOTHING = 0.004
MAX_TOKENS = 96
WORDS_WEIGHT = 0.4


class CrossEncoder(nn.Module):
    labels: Sequence[str]

    def __init__(self, folder: str, encoder: nn.Module, rank: int, bf16: bool) -> None:
        super().__init__()
        self.tokenizer = tokenizer_in(Path(folder))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.encode = cache(self.tokenizer.encode)
        self.model = encoder
        adapt(encoder.base_model, rank, bf16)

    def length(self, pair: Pair) -> int:
        return len(self.encode(pair.first, pair.second))

    def run(self, batch: Sequence[Pair]) -> Tensor:
        with precision(self):
            return self.model(**padded([self.encode(*pair[:2]) for pair in batch], self.model))[0].float()

    def right(self, batch: Sequence[Pair]) -> Tensor:
        return torch.tensor([[label in pair.labels for label in self.labels] for pair in batch])


class UpdateModel(CrossEncoder):
    labels = RELATIONS

    def __init__(self, folder: str, rank: int, bf16: bool) -> None:
        given = {"num_labels": len(RELATIONS), "ignore_mismatched_sizes": True}
        super().__init__(
            folder, AutoModelForSequenceClassification.from_pretrained(folder, **given, **QUICK), rank, bf16
        )
        self.model.classifier.dense.requires_grad_(False)  # RoBERTa's pooler, which is too large to keep
        self.head = [*self.model.classifier.out_proj.parameters()]

    def forward(self, batch: Sequence[Pair]) -> tuple[Tensor, Tensor | float]:
        """The logits, and any further loss."""
        return self.run(batch), 0.0


class Chooser(CrossEncoder):
    labels = ANSWERS

    def __init__(self, folder: str, rank: int, bf16: bool) -> None:
        super().__init__(folder, AutoModel.from_pretrained(folder, add_pooling_layer=False, **QUICK), rank, bf16)
        self.model.qa_outputs = nn.Linear(self.model.config.hidden_size, COLUMNS)
        self.head = [*self.model.qa_outputs.parameters()]
        # A reader already knows where an answer lies, and says at its first token that there is none.
        if (read := load_file(f"{folder}/model.safetensors").get("qa_outputs.weight")) is not None:
            self.head[0].data[[WHOLE, INSIDE, BEGINS]] = torch.stack([-read.mean(0), read.mean(0), read[0]]) / 2

    def forward(self, batch: Sequence[Pair]) -> tuple[Tensor, Tensor | float]:
        """The logits, of which that of "none" is 0, and the loss of the marked words."""
        logits = self.model.qa_outputs(self.run(batch))
        wanted, counts = torch.zeros((2, *logits.shape))
        for row, pair in enumerate(batch):
            if pair.words is not None and all(words in pair.second for words in pair.words):
                tokens = self.encode(*pair[:2])
                own = [place for place, part in enumerate(tokens.sequence_ids) if part == 1]
                counts[row, own, INSIDE] = 1
                for words in pair.words:
                    end = (start := pair.second.index(words)) + len(words)
                    inside = [n for n in own if start < tokens.offsets[n][1] and tokens.offsets[n][0] < end]
                    wanted[row, inside, INSIDE] = wanted[row, inside[:1], BEGINS] = counts[row, inside, BEGINS] = 1
        marking = nn.functional.binary_cross_entropy_with_logits(logits, wanted, counts, reduction="sum")
        return nn.functional.pad(logits[:, :1, WHOLE], (0, 1)), WORDS_WEIGHT * marking / len(batch)


@torch.no_grad()
def predict(model: CrossEncoder, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
    every = batches(pairs, BATCH, model.length, random.Random(0))
    return torch.cat([model(batch)[0] for batch in every]), torch.cat([model.right(batch) for batch in every])


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("job", choices=["chooser", "comparer", "updates"])
    parser.add_argument("--rate", type=float, default=6e-4)
    parser.add_argument("--notes", type=float, default=1.0, metavar="SHARE", help="of the notes' pairs, each epoch")
    parser.add_argument("--rivals", type=int, default=3, help="wrong statements for each question of the years")
    parser.add_argument("--screened", nargs="+", default=[], metavar="ROLE", help="installed models that pick them")
    options = parse_options(__doc__, 2, parser)

    name, shuffler = f"{options.job}-{options.language}", random.Random(options.seed)
    notes = Notes(options.language, options.seed)
    miner = Miner(options.language, notes, options.seed, options.rivals, options.screened)

    def pairs(*, held_out: bool) -> list[Pair]:
        of = "updates" if options.job == "updates" else "questions"
        written, mined = ([*getattr(source, of)(held_out=held_out)] for source in (notes, miner))
        return mined + shuffler.sample(written, round(options.notes * len(written)))

    model = (UpdateModel if options.job == "updates" else Chooser)(base_of(name), RANKS[name], options.bf16)
    rename = partial(bert_name, family=model.model.base_model_prefix)
    if options.start:
        load(model.model, options.start, rename)
    held_out = pairs(held_out=True)
    epochs = [batches(pairs(held_out=False), BATCH, model.length, shuffler) for _ in range(options.epochs)]
    print(f"{sum(map(len, epochs[0]))} pairs an epoch", flush=True)

    def loss(batch: Sequence[Pair]) -> Tensor:
        logits, further = model(batch)
        smoothed = (1 - SMOOTHING) * surprise(logits, model.right(batch)) - SMOOTHING * logits.log_softmax(-1).mean(-1)
        return smoothed.mean() + further

    trained, started = [parameter for parameter in model.parameters() if parameter.requires_grad], time.monotonic()
    for number in descend(model, [{"params": trained, "lr": options.rate}], epochs, loss):
        logits, right = predict(model, held_out)
        accuracy, taken = right.gather(1, logits.argmax(1, keepdim=True)).float().mean(), time.monotonic() - started
        print(
            f"epoch {number}: right {accuracy:.3f}, loss {surprise(logits, right).mean():.3f}, {taken:.0f} s",
            flush=True,
        )
    temperature = float(min(np.arange(0.5, 2.5, 0.05), key=lambda each: surprise(logits / each, right).mean()))
    print(f"temperature {temperature:.2f}")
    for parameter in model.head:
        parameter.data /= temperature
    save(model.model, options.out / f"{name}.npz", {"labels": model.labels}, rename)


if __name__ == "__main__":
    main()
