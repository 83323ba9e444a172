"""Trains the model that writes triples: `python -m training.extractor en`. It is a low-rank adapter on SmolLM2-360M."""

import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModelForCausalLM

from daemon.graph.grammar import written
from daemon.journal.records import Triple
from daemon.language import load_language
from training.adapters import add_adapters, base_of, batches, descend, load, parse_options, precision, save

EXAMPLES = Path(__file__).parent / "triples"
RANK = 8
ADAPTED_LAYERS = 24  # the top ones. Those below need no backward pass
BATCH = 16
RATE = 5e-4
HELD_OUT = 200
OPEN, CLOSE = "<|im_start|>", "<|im_end|>"
# It needs no instruction and no examples, so its chat template leaves them out.
TEMPLATE = OPEN + "{{ messages[-1]['content'] }}" + OPEN


class Example(NamedTuple):
    prompt: list[int]
    reply: list[int]


def read_examples(code: str, tokenizer: Tokenizer) -> list[Example]:
    language, examples = load_language(code), []
    for file in sorted(EXAMPLES.glob(f"{code}-*.txt")):
        for line in file.read_text("utf-8").splitlines():
            note, *rows = line.split("\t")
            prompt = OPEN + "".join(language.entities.pieces(language.retelling.tidy(note))) + OPEN
            reply = written([Triple(*row.split("|")) for row in rows]) + CLOSE
            examples.append(Example(tokenizer.encode(prompt).ids, tokenizer.encode(reply).ids))
    return examples


def reply_loss(model: nn.Module, batch: Sequence[Example]) -> Tensor:
    """The padding is on the right, where no token attends to it."""
    ids = nn.utils.rnn.pad_sequence([torch.tensor(prompt + reply) for prompt, reply in batch], batch_first=True)
    wanted = torch.zeros_like(ids, dtype=torch.bool)
    for row, (prompt, reply) in enumerate(batch):
        wanted[row, len(prompt) : len(prompt) + len(reply)] = True
    with precision(model):
        states = model.model(input_ids=ids[:, :-1], use_cache=False).last_hidden_state
        logits = model.lm_head(states[wanted[:, 1:]])
    return nn.functional.cross_entropy(logits.float(), ids[wanted])


def main() -> None:
    options = parse_options(__doc__, epochs=1)
    name, shuffler = f"extractor-{options.language}", random.Random(options.seed)
    folder = base_of(name)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16 if options.bf16 else torch.float32)
    model.requires_grad_(False)
    add_adapters(model.model.layers[-ADAPTED_LAYERS:], RANK, options.bf16)
    if options.start:
        load(model, options.start, str)
    examples = read_examples(options.language, Tokenizer.from_file(f"{folder}/tokenizer.json"))
    shuffler.shuffle(examples)

    def batched(some: Sequence[Example]) -> list[list[Example]]:
        return batches(some, BATCH, lambda example: len(example.prompt) + len(example.reply), shuffler)

    epochs = [batched(examples[HELD_OUT:]) for _ in range(options.epochs)]
    trained, started = [parameter for parameter in model.parameters() if parameter.requires_grad], time.monotonic()
    for number in descend(model, [{"params": trained, "lr": RATE}], epochs, lambda batch: reply_loss(model, batch)):
        with torch.no_grad():
            loss = torch.stack([reply_loss(model, batch) for batch in batched(examples[:HELD_OUT])]).mean()
        print(f"epoch {number}: loss {loss:.3f}, {time.monotonic() - started:.0f} s", flush=True)
    save(model, options.out / f"{name}.npz", {"chat_template": TEMPLATE}, str)


if __name__ == "__main__":
    main()
