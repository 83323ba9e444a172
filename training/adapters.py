"""Low-rank adapters: how one is put on an encoder, trained and saved."""

import argparse
import json
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from huggingface_hub import snapshot_download
from tokenizers import Encoding
from torch import Tensor, nn

from models.catalogue import catalogue

T = TypeVar("T")

ADAPTERS = Path(__file__).parents[1] / "models/adapters"
WARM_UP = 100  # steps
# For texts this short, the fused attention and its dropout take longer than all the rest.
QUICK = {"attn_implementation": "eager", "attention_probs_dropout_prob": 0.0}


class LowRank(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(rank, base.in_features) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, x: Tensor) -> Tensor:
        return self.base(x) + x @ self.down.T @ self.up.T


def parse_options(
    description: str | None, epochs: int, parser: argparse.ArgumentParser | None = None
) -> argparse.Namespace:
    """Those that every trainer takes, after any of its own in `parser`. It also seeds torch."""
    parser = parser or argparse.ArgumentParser()
    parser.description = description
    parser.add_argument("language", choices=["en", "zh"])
    parser.add_argument("--epochs", type=int, default=epochs)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--bf16", action="store_true", help="faster on a processor that has it, and far slower without")
    parser.add_argument("--start", type=Path, metavar="ADAPTER", help="go on from this one")
    parser.add_argument("--out", type=Path, default=ADAPTERS)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_num_threads(options.threads)
    return options


def base_of(preset: str) -> str:
    """The folder of the weights that the catalogue merges this preset's adapter into."""
    (source,) = catalogue()[preset].sources
    name, revision = source.url.removeprefix("https://huggingface.co/").split("/resolve/")
    return snapshot_download(name, revision=revision, allow_patterns=list(source.files))


def adapt(encoder: nn.Module, rank: int, bf16: bool) -> None:
    """Freeze all of it but its layer norms, and give each linear layer of its blocks an adapter."""
    for name, parameter in encoder.named_parameters():
        parameter.requires_grad = "LayerNorm" in name
    add_adapters(encoder.encoder, rank, bf16)


def add_adapters(blocks: nn.Module, rank: int, bf16: bool) -> None:
    for module in list(blocks.modules()):
        for name, child in list(module.named_children()):
            if isinstance(child, nn.Linear):
                setattr(module, name, LowRank(child.bfloat16() if bf16 else child, rank))


def padded(encoded: Sequence[Encoding], encoder: nn.Module) -> dict[str, Tensor]:
    """A batch, as the encoder takes it."""
    ids, types, mask = np.zeros((3, len(encoded), max(map(len, encoded))), np.int64)
    ids += encoder.config.pad_token_id
    for row, tokens in enumerate(encoded):
        place = row, slice(len(tokens))
        ids[place], types[place], mask[place] = tokens.ids, tokens.type_ids, 1
    return {"input_ids": torch.tensor(ids), "token_type_ids": torch.tensor(types), "attention_mask": torch.tensor(mask)}


def precision(model: nn.Module) -> torch.autocast:
    """That of its frozen weights."""
    return torch.autocast("cpu", torch.bfloat16, enabled=any(p.dtype == torch.bfloat16 for p in model.parameters()))


def surprise(logits: Tensor, right: Tensor) -> Tensor:
    """Cross-entropy, where any of several may be right."""
    logits = logits.float()
    return logits.logsumexp(-1) - logits.masked_fill(~right, -1e4).logsumexp(-1)


def batches(examples: Iterable[T], size: int, length: Callable[[T], int], shuffler: random.Random) -> list[list[T]]:
    """Of like lengths, so that little is padding."""
    ordered = sorted(examples, key=lambda example: length(example) + shuffler.uniform(0, 3))
    cut = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return shuffler.sample(cut, len(cut))


def descend(
    model: nn.Module, groups: list[dict[str, Any]], epochs: Sequence[Sequence[T]], loss: Callable[[T], Tensor]
) -> Iterator[int]:
    """Train on each epoch's batches, and yield its number. The rate rises, and then falls to nothing."""
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.0, fused=True)
    steps = sum(map(len, epochs))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min(step / WARM_UP, 1) * (1 - step / steps))
    for number, epoch in enumerate(epochs, 1):
        model.train()
        for batch in epoch:
            loss(batch).backward()
            nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        model.eval()
        yield number


def load(model: nn.Module, file: Path, rename: Callable[[str], str]) -> None:
    """Go on from an adapter that `save` wrote. A head may have gained rows since."""
    with np.load(file) as saved:
        for name, parameter in model.named_parameters():
            if parameter.requires_grad and rename(name) in saved:
                trained = torch.tensor(saved[rename(name)], dtype=parameter.dtype)
                parameter.data[: len(trained)] = trained


def save(model: nn.Module, file: Path, outputs: dict[str, Any], rename: Callable[[str], str]) -> None:
    """What was trained, under the names by which `models.bert` merges it."""
    tensors = {
        rename(name): parameter.detach().numpy().astype(np.float16)
        for name, parameter in model.named_parameters()
        if parameter.requires_grad
    }
    np.savez(file, outputs=json.dumps(outputs), **tensors)
