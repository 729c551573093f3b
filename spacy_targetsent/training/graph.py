"""The int8 ONNX graph of a network: writing it, and reading the weights back.

The graph is written directly in ONNX Runtime's fused operators. It returns hidden states; the
heads are stored beside it. `neural.encoder` runs it.
"""

from collections.abc import Mapping

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from ..neural.encoder import PADDING_ROW
from .network import NORM_EPSILON, Network

# For each linear map, the least and the greatest input that it can tell apart.
Ranges = Mapping[str, tuple[float, float]]
# For some linear maps, a factor for each input channel, by which the weights are divided.
Smoothing = Mapping[str, np.ndarray]

_FUSED = "com.microsoft"
_PRODUCT = "MatMulIntegerToFloat"
_SCALE, _SMOOTHING = ".scale", ".smoothing"
# The prefix of constants that are no part of the network.
_AUXILIARY = "auxiliary."
# CPUs without VNNI add pairs of products in 16 bits, which 8-bit weights can overflow.
_MATRIX_LIMIT = 63
_EMBEDDING_LIMIT = 127


class _Builder:
    def __init__(
        self, network: Network, ranges: Ranges, smoothing: Smoothing, dithered: bool
    ) -> None:
        self.chance = np.random.default_rng(0) if dithered else None
        self.weights = {name: w.cpu().numpy() for name, w in network.state_dict().items()}
        self.ranges, self.smoothing = ranges, smoothing
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, kind: str, *inputs: str, **attributes: object) -> str:
        output = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))  # type: ignore[arg-type]
        return output

    def constant(self, name: str, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def number(self, value: object, dtype: type = np.int64) -> str:
        return self.constant(f"{_AUXILIARY}{len(self.constants)}", np.array(value, dtype))

    def weight(self, name: str) -> str:
        return self.constant(name, self.weights[name])

    def embed(self, name: str, indices: str) -> str:
        levels, scales = _quantise(self.weights[name], _EMBEDDING_LIMIT)
        rows = self.node("Gather", self.constant(name, levels), indices)
        row_scales = self.node("Gather", self.constant(name + _SCALE, scales), indices)
        return self.node("Mul", self.node("Cast", rows, to=TensorProto.FLOAT), row_scales)

    def linear(self, name: str, hidden: str) -> str:
        weight = self.weights[f"{name}.weight"]
        if name in self.smoothing:
            factors = self.constant(f"{name}.weight{_SMOOTHING}", self.smoothing[name])
            hidden, weight = self.node("Mul", hidden, factors), weight / self.smoothing[name]
        levels, scales = _quantise(weight, _MATRIX_LIMIT, self.chance)
        matrix = self.constant(f"{name}.weight", levels.T)
        scale = self.constant(f"{name}.weight{_SCALE}", scales.ravel())
        bias = self.weight(f"{name}.bias")
        if name not in self.ranges:
            return self.node("Add", self.product_by_rows(hidden, matrix, scale), bias)
        low, high = self.ranges[name]
        step = self.number((high - low) / 255, np.float32)
        zero = self.number(round(-255 * low / (high - low)), np.uint8)
        quantised = self.node("QuantizeLinear", hidden, step, zero)
        inputs = [quantised, matrix, step, scale, zero, "", bias]
        return self.node(_PRODUCT, *inputs, domain=_FUSED)

    def product_by_rows(self, hidden: str, matrix: str, scale: str) -> str:
        """Each row has its own int8 range, since a large model's rows differ widely."""
        reach = self.node("ReduceMax", self.node("Abs", hidden), self.number([-1]))
        reach = self.node("Max", reach, self.number(1e-6, np.float32))
        step, zero = self.number(1 / 127, np.float32), self.number(128, np.uint8)
        quantised = self.node("QuantizeLinear", self.node("Div", hidden, reach), step, zero)
        inputs = [quantised, matrix, step, scale, zero]
        return self.node("Mul", self.node(_PRODUCT, *inputs, domain=_FUSED), reach)

    def add_and_norm(self, name: str, left: str, right: str) -> str:
        gain, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        # Two nodes, because the fused SkipLayerNormalization is several times slower.
        total = self.node("Add", left, right)
        return self.node("LayerNormalization", total, gain, bias, epsilon=NORM_EPSILON)

    def attend(self, name: str, hidden: str, lengths: str | None) -> str:
        n_heads = len(self.weights[f"{name}.qkv.bias"]) // (3 * int(self.weights["head_size"]))
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        stacked = self.linear(f"{name}.qkv", hidden)
        self.nodes.append(helper.make_node("Split", [stacked], parts, axis=2, num_outputs=3))
        mask = ["", lengths] if lengths else []
        return self.node("MultiHeadAttention", *parts, *mask, domain=_FUSED, num_heads=n_heads)

    def layer(self, name: str, hidden: str, context: str) -> str:
        hidden = self.add_and_norm(f"{name}.mix_norm", hidden, self.linear(f"{name}.mix", context))
        units = self.node("Gelu", self.linear(f"{name}.up", hidden), domain=_FUSED)
        return self.add_and_norm(f"{name}.down_norm", hidden, self.linear(f"{name}.down", units))

    def count_to(self, stop: str) -> str:
        return self.node("Range", self.number(0), stop, self.number(1))

    def read_rows(self) -> tuple[str, str, str]:
        """From "rows": positions, unpadded lengths, and the matrices that take each row's mean."""
        positions = self.count_to(self.node("Gather", self.node("Shape", "rows"), self.number(1)))
        is_piece = self.node("Greater", "rows", self.number(PADDING_ROW))
        ones = self.node("Cast", is_piece, to=TensorProto.INT32)
        lengths = self.node("ReduceSum", ones, self.number([1]), keepdims=0)
        n_rows = self.node("Add", self.node("ReduceMax", "rows", keepdims=0), self.number(1))
        columns = [
            self.node("Unsqueeze", x, self.number([1])) for x in (self.count_to(n_rows), "rows")
        ]
        members = self.node("Cast", self.node("Equal", *columns), to=TensorProto.FLOAT)
        return positions, lengths, self.node("LpNormalization", members, p=1)


def write_graph(
    network: Network, ranges: Ranges, smoothing: Smoothing, dithered: bool = False
) -> bytes:
    """Where `ranges` has none, the graph finds one for each row as it runs.

    `dithered` rounds each weight up or down by chance, so that changes far smaller than an int8
    step survive on average.
    """
    builder = _Builder(network, ranges, smoothing, dithered)
    lengths: str | None
    positions, lengths, means = builder.read_rows()
    hidden = builder.add_and_norm(
        "input_norm",
        builder.embed("pieces.weight", "ids"),
        builder.embed("positions.weight", positions),
    )
    for number in range(len(network.layers)):
        context = builder.attend(f"layers.{number}", hidden, lengths)
        if number == network.merging_layer:
            hidden, context = (builder.node("MatMul", means, x) for x in (hidden, context))
            lengths = None
        hidden = builder.layer(f"layers.{number}", hidden, context)
    builder.nodes[-1].output[0] = "hidden"
    width = network.pieces.embedding_dim
    graph = helper.make_graph(
        builder.nodes,
        "encoder",
        [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "pieces"])
            for name in ("ids", "rows")
        ],
        [helper.make_tensor_value_info("hidden", TensorProto.FLOAT, ["texts", "n_rows", width])],
        builder.constants,
    )
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


def read_graph_weights(graph: bytes) -> dict[str, torch.Tensor]:
    """The encoder's part of a network's state dict, dequantised."""
    encoder = onnx.load_from_string(graph).graph
    arrays = {
        constant.name: numpy_helper.to_array(constant)
        for constant in encoder.initializer
        if not constant.name.startswith(_AUXILIARY)
    }
    attention = next(node for node in encoder.node if node.op_type == "MultiHeadAttention")
    n_heads = helper.get_node_attr_value(attention, "num_heads")
    arrays["head_size"] = np.array(len(arrays["layers.0.qkv.bias"]) // (3 * n_heads))
    for name in [name for name, array in arrays.items() if array.dtype == np.int8]:
        scales = arrays.pop(name + _SCALE)
        restored = arrays[name] * scales
        # Matrices are stored transposed, with a flat vector of scales.
        arrays[name] = restored.T if scales.ndim == 1 else restored
        arrays[name] *= arrays.pop(name + _SMOOTHING, 1)
    return {name: torch.tensor(array) for name, array in arrays.items()}


def read_graph_ranges(graph: bytes) -> Ranges:
    """The fixed ranges that a graph was written with."""
    encoder = onnx.load_from_string(graph).graph
    numbers = {
        constant.name: numpy_helper.to_array(constant)
        for constant in encoder.initializer
        if constant.name.startswith(_AUXILIARY)
    }
    # A product by rows has no bias.
    products = [
        x.input for x in encoder.node if x.op_type == _PRODUCT and x.input[-1] not in numbers
    ]
    return {
        matrix.removesuffix(".weight"): (
            -int(numbers[zero]) * float(numbers[step]),
            (255 - int(numbers[zero])) * float(numbers[step]),
        )
        for _, matrix, step, _, zero, *_ in products
    }


def _quantise(
    matrix: np.ndarray, limit: int, chance: np.random.Generator | None = None
) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(matrix).max(1, keepdims=True), 1e-8) / np.float32(limit)
    noise = chance.random(matrix.shape, np.float32) - 0.5 if chance else 0
    return np.round(matrix / scales + noise).clip(-limit, limit).astype(np.int8), scales
