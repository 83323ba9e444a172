"""Trains a language's comparer: `python -m training.comparer LANGUAGE`.

It is a low-rank adapter on a sentence encoder. It learns to put a question nearer to the notes that answer it than to
any other, and far from them all if none does.
"""

import random
import time
from collections.abc import Iterator, Sequence
from functools import partial

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedTokenizerFast

from models.bert import bert_name
from training.adapters import QUICK, adapt, base_of, descend, load, parse_options, precision, save, surprise
from training.notes import Notes, Scene

RANKS = {"en": 8, "zh": 16}  # each makes a file of under 3 MB
RATE = 5e-4
BATCH_NOTES = 20
SHARPNESS = 20
NONE = 0.35  # the cosine with which "none of these" competes
LENGTHS = 3  # a batch is padded in so many groups


class SentenceEncoder(nn.Module):
    def __init__(self, folder: str, rank: int, bf16: bool) -> None:
        super().__init__()
        self.tokenizer = PreTrainedTokenizerFast(tokenizer_file=f"{folder}/tokenizer.json", pad_token="<pad>")
        self.model = AutoModel.from_pretrained(folder, add_pooling_layer=False, **QUICK)
        adapt(self.model, rank, bf16)

    def embed(self, texts: Sequence[str]) -> Tensor:
        order, pooled = torch.tensor([len(text) for text in texts]).argsort(), []
        for group in order.chunk(LENGTHS):
            tokens = self.tokenizer([texts[n] for n in group], padding=True, return_tensors="pt")
            with precision(self):
                states = self.model(input_ids=tokens.input_ids, attention_mask=tokens.attention_mask)[0]
            pooled.append((states.float() * tokens.attention_mask[..., None]).sum(1))
        return nn.functional.normalize(torch.cat(pooled)[order.argsort()])

    def forward(self, batch: Sequence[Scene]) -> tuple[Tensor, Tensor]:
        """For each question, the logits of every note and of "none", and a mask of those that are right."""
        notes = [note for scene in batch for note in scene.notes]
        asked = {
            question: [scene.halves[question]] if question in scene.halves else right
            for scene in batch
            for question, right in scene.answers.items()
        }
        vectors = self.embed([*notes, *asked])
        cosines = nn.functional.pad(vectors[len(notes) :] @ vectors[: len(notes)].T, (0, 1), value=NONE)
        right = [[*(note in right for note in notes), not right] for right in asked.values()]
        return SHARPNESS * cosines, torch.tensor(right)


def batches(scenes: Sequence[Scene], shuffler: random.Random) -> Iterator[list[Scene]]:
    batch: list[Scene] = []
    for scene in shuffler.sample(scenes, len(scenes)):
        batch.append(scene)
        if sum(len(each.notes) for each in batch) >= BATCH_NOTES:
            yield batch
            batch = []


@torch.no_grad()
def accuracy(model: SentenceEncoder, scenes: Sequence[Scene]) -> float:
    results = map(model.eval(), batches(scenes, random.Random(0)))
    return (
        torch.cat([right.gather(1, logits.argmax(1, keepdim=True)) for logits, right in results]).float().mean().item()
    )


def main() -> None:
    options = parse_options(__doc__, epochs=1)

    name, notes = f"comparer-{options.language}", Notes(options.language, options.seed)
    model = SentenceEncoder(base_of(name), RANKS[options.language], options.bf16)
    rename = partial(bert_name, family=model.model.base_model_prefix)
    if options.start:
        load(model.model, options.start, rename)
    shuffler, held_out = random.Random(options.seed), notes.scenes(held_out=True)
    epochs = [list(batches(notes.scenes(held_out=False), shuffler)) for _ in range(options.epochs)]
    print(f"{len(epochs[0])} batches an epoch; untrained, right {accuracy(model, held_out):.3f}", flush=True)
    trained, started = [parameter for parameter in model.parameters() if parameter.requires_grad], time.monotonic()
    for number in descend(
        model, [{"params": trained, "lr": RATE}], epochs, lambda batch: surprise(*model(batch)).mean()
    ):
        print(f"epoch {number}: right {accuracy(model, held_out):.3f}, {time.monotonic() - started:.0f} s", flush=True)
    save(model.model, options.out / f"{name}.npz", {}, rename)


if __name__ == "__main__":
    main()
