"""Trains a model that reads two texts together: `python -m training.pairs chooser|updates LANGUAGE`.

The chooser gives the log odds that a note answers a question. The update model says how a later note bears on an
earlier one. Each is a low-rank adapter on a cross-encoder.
"""

import argparse
import random
import time
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from daemon.encoders.relations import RELATIONS
from models.bert import bert_name
from training.adapters import QUICK, adapt, base_of, batches, descend, load, parse_options, precision, save, surprise
from training.notes import ANSWERS, Notes, Pair

RANKS = {"chooser-en": 32, "chooser-zh": 16, "updates-en": 16, "updates-zh": 16}  # each makes a file of under 3 MB
BATCH = 24
RATE = 6e-4
SMOOTHING = 0.01
MAX_TOKENS = 96


class CrossEncoder(nn.Module):
    def __init__(self, folder: str, rank: int, labels: Sequence[str], bf16: bool) -> None:
        super().__init__()
        self.labels = labels
        self.tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.model = AutoModelForSequenceClassification.from_pretrained(
            folder,
            num_labels=1 if labels == ANSWERS else len(labels),
            ignore_mismatched_sizes=True,
            **QUICK,
        )
        adapt(self.model.base_model, rank, bf16)
        if hasattr(self.model.classifier, "dense"):  # RoBERTa's pooler, which is too large to keep
            self.model.classifier.dense.requires_grad_(False)

    def length(self, pair: Pair) -> int:
        return len(self.tokenizer.encode(pair.first, pair.second))

    def forward(self, batch: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        """The logits, and a mask of those that are right. A chooser's "none" has a logit of 0."""
        encoded = self.tokenizer.encode_batch([(pair.first, pair.second) for pair in batch])
        ids, types, mask = np.zeros((3, len(batch), max(map(len, encoded))), np.int64)
        ids += self.model.config.pad_token_id
        for row, tokens in enumerate(encoded):
            ids[row, : len(tokens)], types[row, : len(tokens)], mask[row, : len(tokens)] = (
                tokens.ids,
                tokens.type_ids,
                1,
            )
        given = {"input_ids": ids, "token_type_ids": types, "attention_mask": mask}
        with precision(self):
            logits = self.model(**{name: torch.tensor(array) for name, array in given.items()}).logits.float()
        right = torch.tensor([[label in pair.labels for label in self.labels] for pair in batch])
        return nn.functional.pad(logits, (0, len(self.labels) - logits.shape[1])), right


@torch.no_grad()
def predict(model: CrossEncoder, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
    logits, right = zip(*map(model, batches(pairs, BATCH, model.length, random.Random(0))), strict=True)
    return torch.cat(logits), torch.cat(right)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("job", choices=["chooser", "updates"])
    options = parse_options(__doc__, 3, parser)

    name, notes, shuffler = f"{options.job}-{options.language}", Notes(options.language, options.seed), random.Random(0)
    pairs, labels = (notes.questions, ANSWERS) if options.job == "chooser" else (notes.updates, RELATIONS)
    model, held_out = CrossEncoder(base_of(name), RANKS[name], labels, options.bf16), list(pairs(held_out=True))
    rename = partial(bert_name, family=model.model.base_model_prefix)
    if options.start:
        load(model.model, options.start, rename)
    epochs = [batches(pairs(held_out=False), BATCH, model.length, shuffler) for _ in range(options.epochs)]
    print(f"{sum(map(len, epochs[0]))} pairs an epoch", flush=True)

    def loss(batch: Sequence[Pair]) -> Tensor:
        logits, right = model(batch)
        return (1 - SMOOTHING) * surprise(logits, right).mean() - SMOOTHING * logits.log_softmax(-1).mean()

    trained, started = [parameter for parameter in model.parameters() if parameter.requires_grad], time.monotonic()
    for number in descend(model, [{"params": trained, "lr": RATE}], epochs, loss):
        logits, right = predict(model, held_out)
        accuracy, taken = right.gather(1, logits.argmax(1, keepdim=True)).float().mean(), time.monotonic() - started
        print(f"epoch {number}: right {accuracy:.3f}, loss {surprise(logits, right).mean():.3f}, {taken:.0f} s")
    temperature = float(min(np.arange(0.5, 2.5, 0.05), key=lambda each: surprise(logits / each, right).mean()))
    print(f"temperature {temperature:.2f}")
    for parameter in model.model.classifier.parameters():
        if parameter.requires_grad:
            parameter.data /= temperature
    save(model.model, options.out / f"{name}.npz", {"labels": labels}, rename)


if __name__ == "__main__":
    main()
