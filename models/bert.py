"""Converts a BERT or RoBERTa with a ranking or span head to 8-bit ONNX. The usual exporter needs torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

RUNTIME = "com.microsoft"  # onnxruntime's fused operators
LARGEST_WEIGHT = 63  # seven bits: with eight, sums saturate on x86 without VNNI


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

    def add_and_normalise(self, name: str, x: str, y: str) -> str:
        parameters = [self.constant(self.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")]
        return self.apply("LayerNormalization", self.apply("Add", x, y), *parameters, epsilon=self._epsilon)

    def layer(self, name: str, x: str, heads: int) -> str:
        projections = [self.linear(f"{name}.attention.self.{part}", x) for part in ("query", "key", "value")]
        attended = self.apply("MultiHeadAttention", *projections, num_heads=heads, domain=RUNTIME)
        x = self.add_and_normalise(
            f"{name}.attention.output", x, self.linear(f"{name}.attention.output.dense", attended)
        )
        wide = self.apply("Gelu", self.linear(f"{name}.intermediate.dense", x), domain=RUNTIME)
        return self.add_and_normalise(f"{name}.output", x, self.linear(f"{name}.output.dense", wide))


def bert_to_onnx(downloads: Path, staged: Path) -> None:
    config = json.loads((downloads / "config.json").read_bytes())
    family = config["model_type"]
    weights = {name.removeprefix(f"{family}."): w for name, w in load_file(downloads / "model.safetensors").items()}
    graph = _Graph(weights, config["layer_norm_eps"])

    # RoBERTa counts positions from just after its padding token.
    first = config["pad_token_id"] + 1 if family == "roberta" else 0
    ones = graph.apply("Expand", graph.constant(np.array(1)), graph.apply("Shape", "input_ids"))
    counted = graph.apply("CumSum", ones, graph.constant(np.array(1)))
    positions = graph.apply("Add", counted, graph.constant(np.array(first - 1)))
    placed = graph.apply("Add", graph.look_up("word", "input_ids"), graph.look_up("position", positions))
    x = graph.add_and_normalise("embeddings", placed, graph.look_up("token_type", "token_type_ids"))
    for number in range(config["num_hidden_layers"]):
        x = graph.layer(f"encoder.layer.{number}", x, config["num_attention_heads"])
    if "qa_outputs.weight" in weights:
        logits = graph.linear("qa_outputs", x)
    else:
        summary = graph.apply("Gather", x, graph.constant(np.array(0)), axis=1)
        logits = graph.linear("classifier", graph.apply("Tanh", graph.linear("pooler.dense", summary)))

    inputs = [
        helper.make_tensor_value_info(n, TensorProto.INT64, [1, "tokens"]) for n in ("input_ids", "token_type_ids")
    ]
    outputs = [helper.make_tensor_value_info(logits, TensorProto.FLOAT, None)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, family, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)],
        ir_version=9,
    )
    onnx.save(model, staged / "model.onnx")
    shutil.copy(downloads / "tokenizer.json", staged)
