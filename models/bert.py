"""Converts a BERT, RoBERTa or MPNet, and any ranking or token head, to 8-bit ONNX. The usual exporter needs torch."""

import json
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from tokenizers.models import BPE
from tokenizers.pre_tokenizers import ByteLevel
from tokenizers.processors import RobertaProcessing

from models import word_table
from models.adapter import Adapter

RUNTIME = "com.microsoft"  # onnxruntime's fused operators
LARGEST_WEIGHT = 63  # seven bits: with eight, sums saturate on x86 without VNNI
BLOCK = 128
MAX_TOKENS = 256
# BERT's names for MPNet's and RoBERTa's weights.
RENAMED = {
    "attn.q": "self.query",
    "attn.k": "self.key",
    "attn.v": "self.value",
    "attn.o": "output.dense",
    "attention.LayerNorm": "attention.output.LayerNorm",
    "classifier.dense": "pooler.dense",
    "classifier.out_proj": "classifier",
}


class _Graph:
    """For one unpadded sequence at a time, so it needs no attention mask."""

    def __init__(self, weights: dict[str, NDArray[Any]], epsilon: float) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._epsilon = epsilon

    def constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def apply(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def look_up(self, name: str, ids: str) -> str:
        table = self.constant(self.weights[f"embeddings.{name}_embeddings.weight"].astype(np.float16))
        return self.apply("Cast", self.apply("Gather", table, ids), to=TensorProto.FLOAT)

    def linear(self, name: str, x: str) -> str:
        weight = self.weights[f"{name}.weight"].T
        scale = np.abs(weight).max(axis=0) / np.float32(LARGEST_WEIGHT)
        parameters = (np.round(weight / scale).astype(np.int8), scale, np.zeros(len(scale), np.int8))
        inputs = [self.constant(array) for array in (*parameters, self.weights[f"{name}.bias"])]
        return self.apply("DynamicQuantizeMatMul", x, *inputs, domain=RUNTIME)

    def linear_by_blocks(self, name: str, x: str) -> str:
        """Slower, with a scale for each block of the input, so that a few huge values do not flatten the rest."""
        weight = self.weights[f"{name}.weight"]
        blocks = weight.reshape(len(weight), -1, BLOCK)
        scales = np.abs(blocks).max(axis=2, keepdims=True) / np.float32(127)
        inputs = self.constant((np.round(blocks / scales) + 128).astype(np.uint8)), self.constant(scales[..., 0])
        shape = {"N": weight.shape[0], "K": weight.shape[1], "bits": 8, "block_size": BLOCK}
        product = self.apply("MatMulNBits", x, *inputs, **shape, accuracy_level=4, domain=RUNTIME)
        return self.apply("Add", product, self.constant(self.weights[f"{name}.bias"]))

    def add_and_normalise(self, name: str, x: str, y: str) -> str:
        parameters = [self.constant(self.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")]
        return self.apply("LayerNormalization", self.apply("Add", x, y), *parameters, epsilon=self._epsilon)

    def distance_bias(self, table: NDArray[Any], places: str) -> str:
        """MPNet's attention to each offset. Near ones have a row each, and far ones share rows by their logarithm."""
        each_way = len(table) // 2
        near = each_way // 2
        offsets = np.arange(MAX_TOKENS)[np.newaxis] - np.arange(MAX_TOKENS)[:, np.newaxis]
        far = near + (near * np.log(np.maximum(abs(offsets), near) / near) / np.log(128 / near)).astype(int)
        rows = each_way * (offsets > 0) + np.where(abs(offsets) < near, abs(offsets), np.minimum(far, each_way - 1))
        whole = self.constant(table[rows].transpose(2, 0, 1)[np.newaxis])
        return self.apply("Gather", self.apply("Gather", whole, places, axis=2), places, axis=3)

    def layer(self, name: str, x: str, heads: int, bias: str | None) -> str:
        projections = [self.linear(f"{name}.attention.self.{part}", x) for part in ("query", "key", "value")]
        attended = self.apply(
            "MultiHeadAttention", *projections, *(["", "", bias] if bias else []), num_heads=heads, domain=RUNTIME
        )
        x = self.add_and_normalise(
            f"{name}.attention.output", x, self.linear(f"{name}.attention.output.dense", attended)
        )
        wide = self.apply("Gelu", self.linear(f"{name}.intermediate.dense", x), domain=RUNTIME)
        narrow = self.linear_by_blocks if bias else self.linear  # MPNet has such values here
        return self.add_and_normalise(f"{name}.output", x, narrow(f"{name}.output.dense", wide))


def bert_to_onnx(downloads: Path, staged: Path, adapter: Traversable | None = None) -> None:
    config = json.loads((downloads / "config.json").read_bytes())
    family = config["model_type"].removeprefix("xlm-")
    weights = {bert_name(name, family): w for name, w in load_file(downloads / "model.safetensors").items()}
    if adapter:
        _merge(trained := Adapter.read(adapter), weights)
        (staged / "outputs.json").write_text(trained.outputs)
    graph = _Graph(weights, config["layer_norm_eps"])

    # The others count positions from just after their padding token.
    first = 0 if family == "bert" else config["pad_token_id"] + 1
    ones = graph.apply("Expand", graph.constant(np.array(1)), graph.apply("Shape", "input_ids"))
    counted = graph.apply("CumSum", ones, graph.constant(np.array(1)))
    positions = graph.apply("Add", counted, graph.constant(np.array(first - 1)))
    x, placing, bias = word_table.INPUT, graph.look_up("position", positions), None
    if family == "mpnet":
        places = graph.apply("Squeeze", graph.apply("Sub", counted, ones), graph.constant(np.array([0])))
        bias = graph.distance_bias(weights["encoder.relative_attention_bias.weight"], places)
    else:
        x, placing = graph.apply("Add", x, placing), graph.look_up("token_type", "token_type_ids")
    x = graph.add_and_normalise("embeddings", x, placing)
    for number in range(config["num_hidden_layers"]):
        x = graph.layer(f"encoder.layer.{number}", x, config["num_attention_heads"], bias)
    if "qa_outputs.weight" in weights:
        logits = graph.linear("qa_outputs", x)
    elif "classifier.weight" not in weights:
        logits = x
    else:
        summary = graph.apply("Gather", x, graph.constant(np.array(0)), axis=1)
        logits = graph.linear("classifier", graph.apply("Tanh", graph.linear("pooler.dense", summary)))

    inputs = [
        helper.make_tensor_value_info(n, TensorProto.INT64, [1, "tokens"]) for n in ("input_ids", "token_type_ids")
    ]
    words = weights["embeddings.word_embeddings.weight"]
    inputs += [helper.make_tensor_value_info(word_table.INPUT, TensorProto.FLOAT, [1, "tokens", words.shape[1]])]
    outputs = [helper.make_tensor_value_info(logits, TensorProto.FLOAT, None)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, family, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)],
        ir_version=9,
    )
    onnx.save(model, staged / "model.onnx")
    word_table.write(words, staged)
    tokenizer_in(downloads).save(str(staged / "tokenizer.json"), pretty=False)


def tokenizer_in(folder: Path) -> Tokenizer:
    """An older RoBERTa comes with only its vocabulary and its merges."""
    if (folder / "tokenizer.json").exists():
        return Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer = Tokenizer(BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt")))
    tokenizer.pre_tokenizer = ByteLevel(add_prefix_space=False)
    last, first = ((mark, tokenizer.get_vocab()[mark]) for mark in ("</s>", "<s>"))
    tokenizer.post_processor = RobertaProcessing(last, first, add_prefix_space=False)
    return tokenizer


def _merge(adapter: Adapter, weights: dict[str, NDArray[Any]]) -> None:
    """Add each low-rank pair into its layer, and take the other tensors as they are."""
    for name, weight in weights.items():
        if (change := adapter.change(name)) is not None:
            weights[name] = weight + change
    weights |= {name: tensor for name, tensor in adapter.tensors.items() if not name.endswith((".up", ".down"))}


def bert_name(name: str, family: str) -> str:
    for theirs, berts in RENAMED.items():
        name = name.replace(theirs, berts)
    return name.removeprefix(f"{family}.")
