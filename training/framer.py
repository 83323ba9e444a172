"""Trains the frame model: `python -m training.framer LANGUAGE`."""

import argparse
import random
import time
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel

from daemon.encoders.framer import BEGINS, KINDS, OF_KINDS, OF_TAGS, TAGS, in_lower_case
from daemon.encoders.linker import cut_finer
from daemon.encoders.slots import words_of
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
from training.augmentation import WORDS
from training.frames import Line, Varier, lines, of_years

RANK, BATCH = 16, 16
HEAD_FASTER = 5  # times the adapter's rate
SMOOTHING, TAG_WEIGHT = 0.01, 0.5
HARD_SHARE = 0.08  # of the lines that are screened
UNMARKED = [tag == "O" or tag[2:] in ("what", "when", "from", "until") for tag in TAGS]


class Framer(nn.Module):
    def __init__(self, folder: str, space: str, bf16: bool) -> None:
        super().__init__()
        self.space, self.tokenizer = space, tokenizer_in(Path(folder))
        self.tokenizer.no_padding()
        cut_finer(self.tokenizer)
        self.bert = AutoModel.from_pretrained(folder, add_pooling_layer=False, **QUICK)
        adapt(self.bert, RANK, bf16)
        self.qa_outputs = nn.Linear(self.bert.config.hidden_size, 1 + len(KINDS) + len(TAGS))

    def text(self, line: Line) -> str:
        return in_lower_case(self.space.join(clause.text for clause in line))

    def forward(self, batch: Sequence[Line]) -> tuple[Tensor, Tensor]:
        """Each line's loss, and how many lines have all their kinds right, all their cuts, and all their tags."""
        encoded = [self.tokenizer.encode(self.text(line)) for line in batch]
        with precision(self):
            logits = self.qa_outputs(self.bert(**padded(encoded, self.bert))[0]).float()
        losses, right = [], torch.zeros(3)
        for line, tokens, outputs in zip(batch, encoded, logits, strict=True):
            words = words_of(self.text(line), tokens.offsets[1:-1])
            outputs = outputs[[1 + word.token for word in words]]
            clauses, tags = self._wanted(line, [word.start for word in words])
            kinds = torch.stack([outputs[clauses == n, OF_KINDS].mean(0) for n in clauses.unique()])
            allowed = torch.tensor([[kind in line[n].kinds for kind in KINDS] for n in clauses.unique()])
            cuts, begins = (clauses[1:] != clauses[:-1]).float(), outputs[1:, BEGINS]
            loss = surprise(kinds, allowed).sum() - SMOOTHING * kinds.log_softmax(-1).mean(-1).sum()
            loss = loss + TAG_WEIGHT * surprise(outputs[:, OF_TAGS], tags).sum()
            if line[0].is_marked:
                loss = loss + nn.functional.binary_cross_entropy_with_logits(begins, cuts, reduction="sum")
            checks = _is_right(kinds, allowed), ((begins > 0) == cuts).all(), _is_right(outputs[:, OF_TAGS], tags)
            right += torch.stack(checks)
            losses.append(loss)
        return torch.stack(losses), right

    def _wanted(self, line: Line, starts: Sequence[int]) -> tuple[Tensor, Tensor]:
        """Each word's clause, and the tags that are right for it."""
        parts = [(n, *part) for n, clause in enumerate(line) for part in (*clause.parts, ("", self.space))]
        ends = list(accumulate(len(words) for _, _, words in parts))
        places = [next(place for place, end in enumerate(ends) if start < end) for start in starts]
        tags = []
        for before, place in zip([None, *places], places, strict=False):
            role = parts[place][1]
            wanted = f"{'I' if before == place else 'B'}-{role}" if role else "O"
            tags.append([tag == wanted for tag in TAGS] if line[0].is_marked else UNMARKED)
        return torch.tensor([parts[place][0] for place in places]), torch.tensor(tags)


def _is_right(logits: Tensor, allowed: Tensor) -> Tensor:
    return allowed.gather(1, logits.argmax(1, keepdim=True)).all()


def _hardest(model: Framer, screened: Sequence[Sequence[Line]]) -> list[Line]:
    model.eval()
    with torch.no_grad():
        losses = [each for batch in screened for each in zip(model(batch)[0].tolist(), batch, strict=True)]
    model.train()
    return [line for _, line in sorted(losses, key=lambda each: -each[0])[: round(HARD_SHARE * len(losses))]]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--rate", type=float, default=8e-4)
    parser.add_argument("--years", type=float, default=0.25, help="lines from the years, for each marked one")
    parser.add_argument("--mined", type=int, default=0, help="so many of those are screened for the hardest")
    options = parse_options(__doc__, 8, parser)
    code, shuffler = options.language, random.Random(options.seed)
    marked, held_out, others = [*lines(code, held_out=False)], [*lines(code, held_out=True)], [*of_years(code)]
    varier = Varier(marked, code, options.seed)
    model = Framer(base_of(f"frames-{code}"), WORDS[code]["space"], options.bf16)

    def rename(name: str) -> str:
        return bert_name(name.removeprefix("bert."), "roberta")

    if options.start:
        load(model, options.start, rename)
    cut = partial(batches, size=BATCH, length=lambda line: len(model.text(line)) // 3, shuffler=shuffler)
    hardest = _hardest(model, cut(shuffler.sample(others, min(options.mined, len(others))))) if options.mined else []
    epochs = [
        cut([*map(varier.vary, marked), *hardest, *shuffler.sample(others, round(options.years * len(marked)))])
        for _ in range(options.epochs)
    ]
    adapter, started = [parameter for parameter in model.bert.parameters() if parameter.requires_grad], time.monotonic()
    groups = [
        {"params": adapter, "lr": options.rate},
        {"params": model.qa_outputs.parameters(), "lr": HEAD_FASTER * options.rate},
    ]
    for number in descend(model, groups, epochs, lambda batch: model(batch)[0].mean()):
        with torch.no_grad():
            kinds, cuts, tags = sum(model(batch)[1] for batch in cut(held_out)) / len(held_out)
        taken = time.monotonic() - started
        print(f"epoch {number}: kinds {kinds:.3f}, cuts {cuts:.3f}, tags {tags:.3f}, {taken:.0f} s", flush=True)
    save(model, options.out / f"frames-{code}.npz", {"kinds": KINDS, "tags": TAGS}, rename)


if __name__ == "__main__":
    main()
