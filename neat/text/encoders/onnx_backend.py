"""Runs a BERT encoder with 8-bit weights in ONNX Runtime: the fast path on any processor.

The graph is written straight from the weights. That takes under a second, needs no exporter,
and uses the fused operators that an exported graph only gets when its patterns happen to match.
"""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnxruntime
from onnx import NodeProto, TensorProto, helper, numpy_helper

FUSED = "com.microsoft"
# Seven bits, since full 8-bit products overflow on processors without VNNI instructions.
WEIGHT_RANGE = 63


def supports(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") == "bert"
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


class QuantizedBert:
    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            _BertGraph(config, weights).serialize(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, windows: Sequence[Sequence[int]]) -> np.ndarray:
        """Each window's mean token vector, halfway through the model and at its end.

        Windows run singly, side by side. No time goes to padding, and as activations are
        quantized per run, a post's vector does not depend on the posts around it.
        """
        threads = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)
        with ThreadPoolExecutor(threads) as pool:
            return np.stack(list(pool.map(self._pool, windows)))

    def _pool(self, window: Sequence[int]) -> np.ndarray:
        inputs = {"tokens": np.array([window], dtype=np.int32)}
        return np.concatenate(self._session.run(None, inputs)).mean(axis=1)


class _BertGraph:
    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> None:
        self._config = config
        self._weights = {name.removeprefix("bert."): value for name, value in weights.items()}
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def serialize(self) -> bytes:
        states = [self._embeddings()]
        for layer in range(self._config["num_hidden_layers"]):
            states.append(self._layer(states[-1], f"encoder.layer.{layer}"))
        outputs = (states[(len(states) - 1) // 2], states[-1])
        graph = helper.make_graph(
            self._nodes,
            "bert",
            [helper.make_tensor_value_info("tokens", TensorProto.INT32, [1, "length"])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()

    def _embeddings(self) -> str:
        words, positions, segments = (
            self._weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        output = self._node(
            "EmbedLayerNormalization",
            ["tokens", "", words, positions + segments[0], "", *self._pair("embeddings.LayerNorm")],
            epsilon=self._config["layer_norm_eps"],
        )
        self._nodes[-1].output.append("unused mask")
        return output

    def _layer(self, hidden: str, layer: str) -> str:
        projections = [
            self._linear(hidden, f"{layer}.attention.self.{part}")
            for part in ("query", "key", "value")
        ]
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", projections, num_heads=heads)
        hidden = self._residual(attended, hidden, f"{layer}.attention.output")
        expanded = self._node("Gelu", [self._linear(hidden, f"{layer}.intermediate.dense")])
        return self._residual(expanded, hidden, f"{layer}.output")

    def _residual(self, value: str, skipped: str, name: str) -> str:
        return self._node(
            "SkipLayerNormalization",
            [self._linear(value, f"{name}.dense"), skipped, *self._pair(f"{name}.LayerNorm")],
            epsilon=self._config["layer_norm_eps"],
        )

    def _linear(self, value: str, name: str) -> str:
        weight, bias = self._pair(name)
        scale = np.abs(weight).max(axis=1).clip(min=1e-12) / WEIGHT_RANGE
        quantized = np.rint(weight.T / scale).astype(np.int8)
        return self._node("DynamicQuantizeMatMul", [value, quantized, scale, "", bias])

    def _pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _node(self, operator: str, inputs: Sequence[str | np.ndarray], **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], domain=FUSED, **attributes))
        return output

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        stored = array if array.dtype == np.int8 else array.astype(np.float32)
        self._constants.append(numpy_helper.from_array(stored, name))
        return name
