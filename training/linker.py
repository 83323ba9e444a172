"""Trains the linker: `python -m training.linker LANGUAGE`. One adapter marks mentions and links them."""

import argparse
import random
import time
from collections.abc import Sequence
from functools import cache, partial

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from transformers import AutoModel

from daemon.encoders import Embedder
from daemon.encoders import linker as columns
from daemon.encoders.linker import KINDS, cut_finer, mention_odds, tokens_of
from daemon.graph.rewording import Wording
from daemon.language import load_language
from daemon.system.home import models_folder
from models.bert import bert_name
from models.catalogue import choose, locate
from training.adapters import QUICK, adapt, base_of, batches, descend, load, padded, parse_options, precision, save
from training.links import NAME_WORD, Pass, comparisons, read_scene, scenes, with_other_names

RANKS = {"en": 32, "zh": 16}
HEAD_FASTER = 10 / 3  # times the adapter's rate
TEXTS, PASSES = 24, 30  # a batch
HELD_OUT = 20  # one scene in so many
IGNORED = -100


class Linker(nn.Module):
    def __init__(self, folder: str, rank: int, bf16: bool) -> None:
        super().__init__()
        self.tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
        self.tokenizer.no_padding()
        cut_finer(self.tokenizer)
        self.encode = cache(self.tokenizer.encode)
        self.bert = AutoModel.from_pretrained(folder, add_pooling_layer=False, **QUICK)
        adapt(self.bert, rank, bf16)
        self.qa_outputs = nn.Linear(self.bert.config.hidden_size, columns.COLUMNS)

    def forward(self, encoded: Sequence[Encoding]) -> Tensor:
        with precision(self):
            states = self.bert(**padded(encoded, self.bert))[0]
        return self.qa_outputs(states.float())

    def tagging(self, batch: Sequence[Wording]) -> tuple[Tensor, Tensor]:
        """The loss, and whether each text has just its own mentions above even odds."""
        logits, functional = self(encoded := [self.encode(wording.text) for wording in batch]), nn.functional
        is_word, is_name = torch.zeros((2, *logits.shape[:2]), dtype=torch.bool)
        kinds = torch.full((*logits.shape[:2], logits.shape[1]), IGNORED)
        for row, (wording, tokens) in enumerate(zip(batch, encoded, strict=True)):
            is_word[row, tokens_of(tokens, (0, len(wording.text)))] = True
            for mention in wording.mentions:
                places = tokens_of(tokens, mention.stretch)
                kinds[row, places[0], places[-1]] = KINDS.index(mention.kind)
                start = wording.text.rindex(mention.name, mention.start, mention.end)
                is_name[row, tokens_of(tokens, (start, start + len(mention.name))) if mention.name else []] = True
        odds, right = mention_odds(logits, *map(torch.tensor, columns.TURNS)), kinds != IGNORED
        wrong = (is_word[:, :, None] & is_word[:, None, :]).triu() & ~right
        loss = (_above_even(odds, wrong) + _above_even(-odds, right)).mean()
        of_kinds = (
            logits[:, :, None, columns.KIND : columns.POINTERS] + logits[:, None, :, columns.KIND : columns.POINTERS]
        )
        loss += functional.cross_entropy(of_kinds[right], kinds[right]).nan_to_num() / 2
        loss += 3 * functional.binary_cross_entropy_with_logits(
            logits[is_word][:, columns.NAME], is_name[is_word].float()
        )
        return loss, ~((wrong & (odds > 0)) | (right & (odds < 0))).flatten(1).any(1)

    def linking(self, batch: Sequence[list[Pass]]) -> tuple[Tensor, Tensor]:
        """The best right stretch is to have odds above even, and every wrong one below."""
        encoded = [self.encode(each.marked, each.other) for passes in batch for each in passes]
        logits, rows, losses, verdicts = self(encoded), iter(enumerate(encoded)), [], []
        for passes in batch:
            ends = [
                (row, places[0], places[-1], is_right)
                for each, (row, tokens) in zip(passes, rows, strict=False)
                for stretch, is_right in each.stretches
                if (places := tokens_of(tokens, stretch, each.other is not None))
            ]
            row, first, last, is_right = torch.tensor(ends).T
            odds = logits[row, 0, columns.WHOLE] + logits[row, first, columns.FIRST] + logits[row, last, columns.LAST]
            right, wrong = odds[is_right == 1], nn.functional.pad(odds[is_right == 0], (0, 1))
            losses.append(wrong.logsumexp(0) + (nn.functional.softplus(-right.logsumexp(0)) if len(right) else 0))
            verdicts.append(right.max() > wrong.max() if len(right) else wrong.max() == 0)
        return torch.stack(losses).mean(), torch.stack(verdicts)

    def judge(self, batch: Sequence[Wording] | Sequence[list[Pass]]) -> tuple[Tensor, Tensor]:
        return self.tagging(batch) if isinstance(batch[0], Wording) else self.linking(batch)


def _above_even(odds: Tensor, counted: Tensor) -> Tensor:
    """For each text, a smooth measure of how far the highest of these log odds is above 0."""
    return nn.functional.pad(odds.masked_fill(~counted, columns.NEVER).flatten(1), (0, 1)).logsumexp(1)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--share", type=float, default=1.0, help="of the scenes, in each epoch")
    parser.add_argument("--again", metavar="GLOB", help="files to see whole in each epoch besides")
    parser.add_argument("--rate", type=float, default=6e-4)
    options = parse_options(__doc__, 3, parser)
    name, language, shuffler = (
        f"linker-{options.language}",
        load_language(options.language),
        random.Random(options.seed),
    )
    model, rename = Linker(base_of(name), RANKS[options.language], options.bf16), partial(bert_name, family="bert")
    if options.start:
        load(model, options.start, rename)
    embed = cache(Embedder(locate(choose("embedder", options.language, ""), models_folder())).embed)
    written = scenes(options.language)
    pool = sorted({word for scene in written for word in NAME_WORD.findall(scene)})

    def batched(some: Sequence[str]) -> dict[str, list]:
        read = [read_scene(with_other_names(scene, pool, shuffler), language) for scene in some]
        groups = [passes for lines in read for passes in comparisons(lines, language, embed, shuffler)]

        def longest(passes: list[Pass]) -> int:
            return max(len(model.encode(each.marked, each.other)) for each in passes)

        texts = [line.wording for lines in read for line in lines]
        return {
            "tags": batches(texts, TEXTS, lambda wording: len(model.encode(wording.text)), shuffler),
            "near links": batches([each for each in groups if len(each) <= 2], PASSES * 2 // 3, longest, shuffler),
            "far links": batches([each for each in groups if len(each) > 2], PASSES // 5, longest, shuffler),
        }

    trained = [scene for number, scene in enumerate(written) if number % HELD_OUT]
    again = [scene for scene in scenes(options.language, options.again) if scene in trained] if options.again else []
    held_out, epochs = batched(written[::HELD_OUT]), []
    for _ in range(options.epochs):
        kinds = batched([*shuffler.sample(trained, round(options.share * len(trained))), *again])
        mixed = [batch for each in kinds.values() for batch in each]
        epochs.append(shuffler.sample(mixed, len(mixed)))
    print({kind: sum(map(len, each)) for kind, each in kinds.items()}, "an epoch", flush=True)
    adapters = [parameter for parameter in model.bert.parameters() if parameter.requires_grad]
    groups = [
        {"params": adapters, "lr": options.rate},
        {"params": list(model.qa_outputs.parameters()), "lr": HEAD_FASTER * options.rate},
    ]
    started = time.monotonic()
    for number in descend(model, groups, epochs, lambda batch: model.judge(batch)[0]):
        with torch.no_grad():
            right = {kind: torch.cat([model.judge(batch)[1] for batch in each]) for kind, each in held_out.items()}
        shares = ", ".join(f"{kind} {verdicts.float().mean():.3f}" for kind, verdicts in right.items())
        print(f"epoch {number}: {shares}, {time.monotonic() - started:.0f} s", flush=True)
        save(model, options.out / f"{name}.npz", {}, rename)


if __name__ == "__main__":
    main()
