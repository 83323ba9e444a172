"""Converts SmolLM2's published weights to a GGUF, a few rows at a time and without torch."""

import json
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tqdm import tqdm

from models.adapter import Adapter

ROWS_AT_ONCE = 1024
Kind = gguf.GGMLQuantizationType


def smollm_to_gguf(downloads: Path, staged: Path, adapter: Traversable | None = None) -> None:
    """With an adapter it gets five bits a weight, since four would round much of the training away."""
    config, trained = _json(downloads / "config.json"), Adapter.read(adapter) if adapter else None
    usual = Kind.Q5_0 if trained else Kind.Q4_0
    writer = gguf.GGUFWriter(staged / f"model-{usual.name.lower()}.gguf", "llama")
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{usual.name}"])
    _describe_network(writer, config)
    _describe_tokenizer(writer, downloads, config)
    described = json.loads(trained.outputs) if trained else _json(downloads / "tokenizer_config.json")
    writer.add_chat_template(described["chat_template"])

    weights = downloads / "model.safetensors"
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(weights, "numpy") as file:
        shapes = {name: file.get_slice(name).get_shape() for name in sorted(file.keys())}
    for name, shape in shapes.items():
        kind = _kind(name, shape, usual)
        byte_shape = gguf.quant_shape_to_byte_shape(shape, kind)
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        assert gguf_name, name
        writer.add_tensor_info(gguf_name, byte_shape, np.dtype(np.uint8), int(np.prod(byte_shape)), kind)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, shape in tqdm(shapes.items(), desc="converting", unit="tensor"):
        parts = [gguf.quantize(rows, _kind(name, shape, usual)) for rows in _rows(weights, name, head_size, trained)]
        writer.write_tensor_data(np.concatenate(parts))
    writer.close()


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _kind(name: str, shape: list[int], usual: Kind) -> Kind:
    if len(shape) == 1:
        return Kind.F32
    # The embedding doubles as the output layer, where four bits cost the most.
    return Kind.Q8_0 if "embed_tokens" in name else usual


def _rows(weights: Path, name: str, head_size: int, adapter: Adapter | None) -> Iterator[NDArray[np.float32]]:
    # Opened afresh for each tensor, so that mapped pages do not pile up in the process.
    with safe_open(weights, "numpy") as file:
        tensor = file.get_slice(name)
        count, change = tensor.get_shape()[0], adapter.change(name) if adapter else None
        for start in range(0, count, ROWS_AT_ONCE):
            rows = tensor[start : min(start + ROWS_AT_ONCE, count)].astype(np.float32)
            if change is not None:
                rows += change[start : start + len(rows)]
            if name.endswith(("q_proj.weight", "k_proj.weight")):
                # llama.cpp rotates adjacent pairs; the publisher's layout pairs a head's two halves.
                rows = rows.reshape(-1, 2, head_size // 2, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
            yield rows


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(writer: gguf.GGUFWriter, downloads: Path, config: dict[str, Any]) -> None:
    tokenizer = _json(downloads / "tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    control = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in control else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
