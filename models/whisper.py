"""Converts a Whisper to CTranslate2's 8-bit format. That library's own converter needs torch."""

import json
import shutil
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from models.adapter import Adapter


class _Filler:
    """Puts the publisher's weights into CTranslate2's description of the model, in 16 bits to spare a Pi's memory."""

    def __init__(self, file: Path, adapter: Adapter) -> None:
        self._file, self._adapter = file, adapter

    def weight(self, name: str) -> Any:
        return self._read(f"{name}.weight")

    def linear(self, spec: Any, *names: str) -> None:
        """Several are fused into one. A key's projection has no bias."""
        weights = [self.weight(name) for name in names]
        biases = [self._bias(name, len(weight)) for name, weight in zip(names, weights, strict=True)]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma = self.weight(name)
        spec.beta = self._bias(name, len(spec.gamma))

    def attention(self, spec: Any, name: str, *fused: str) -> None:
        for linear, parts in zip(spec.linear, fused, strict=False):
            self.linear(linear, *(f"{name}.{part}_proj" for part in parts))
        self.linear(spec.linear[-1], f"{name}.out_proj")
        self.norm(spec.layer_norm, f"{name}_layer_norm")

    def stack(self, spec: Any, side: str) -> None:
        spec.position_encodings.encodings = self.weight(f"{side}.embed_positions")
        self.norm(spec.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(spec.layer):
            name = f"{side}.layers.{number}"
            self.attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if side == "decoder":
                self.attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            self.linear(layer.ffn.linear_0, f"{name}.fc1")
            self.linear(layer.ffn.linear_1, f"{name}.fc2")
            self.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _bias(self, name: str, size: int) -> Any:
        return np.zeros(size, np.float16) if name.endswith("k_proj") else self._read(f"{name}.bias")

    def _read(self, name: str) -> Any:
        with safe_open(self._file, "numpy") as file:  # each time, so that the file does not stay in memory
            tensor = self._adapter.tensors.get(name, file.get_tensor(f"model.{name}"))
        change = self._adapter.change(name)
        return (tensor if change is None else tensor + change).astype(np.float16)


def whisper_to_ctranslate2(downloads: Path, staged: Path, adapter: Traversable | None = None) -> None:
    from ctranslate2.specs import WhisperSpec  # slow to import, and no other model needs it

    shape, decoding = (
        json.loads((downloads / f"{name}.json").read_bytes()) for name in ("config", "generation_config")
    )
    spec = WhisperSpec(
        *(shape[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    trained = Adapter.read(adapter) if adapter else Adapter({}, "")
    fill = _Filler(downloads / "model.safetensors", trained)
    fill.linear(spec.encoder.conv1, "encoder.conv1")
    fill.linear(spec.encoder.conv2, "encoder.conv2")
    fill.stack(spec.encoder, "encoder")
    fill.stack(spec.decoder, "decoder")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = fill.weight("decoder.embed_tokens")
    tokenizer = Tokenizer.from_file(str(downloads / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(id) or f"<|{id}|>" for id in range(shape["vocab_size"])])
    spec.config.suppress_ids = decoding["suppress_tokens"]
    spec.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    spec.config.alignment_heads = decoding["alignment_heads"]
    spec.config.lang_ids = []
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(staged))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(downloads / name, staged / name)
    if adapter:
        (staged / "adapter.json").write_text(trained.outputs)
