"""Any weights file as a network in PyTorch and in ONNX Runtime, in float32 throughout."""

import itertools
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from libsideeye import Array
from safetensors import safe_open
from torch.nn import functional

LEAKY_SLOPE = 0.1
ONNX_OPSET = 17
ONNX_IR_VERSION = 8

Layer = dict[str, Any]


@dataclass(frozen=True)
class Weights:
    inputs: list[Layer]
    layers: list[Layer]
    tensors: dict[str, Array]


@dataclass(frozen=True)
class Peer:
    name: str
    run: Callable[[], Array]  # from host memory to host memory; returns rows, columns, channels


def load_weights(path: Path) -> Weights:
    with safe_open(path, "numpy") as file:
        architecture = json.loads(file.metadata()["sideeye.architecture"])
        names = file.keys()
        tensors = {name: file.get_tensor(name).astype(np.float32) for name in names}
    return Weights(architecture["inputs"], architecture["layers"], tensors)


def channels_to_last(batch_of_one: Array) -> Array:
    return batch_of_one.squeeze(0).transpose(1, 2, 0)


def padding(layer: Layer) -> tuple[int, int]:
    """The zeros before and after each axis."""
    before = (layer["kernel"] - 1) // 2
    return before, max(before, layer["kernel"] - layer["stride"] - before)


def torch_layer(layer: Layer, values: dict[str, Any]) -> Any:
    source = values[layer["input"]]
    if layer["op"] == "modulate":
        control = functional.interpolate(values[layer["control"]], scale_factor=2, mode="bilinear")
        gain, offset = control.chunk(2, dim=1)
        return torch.addcmul(offset, source, gain + 1 if gain.requires_grad else gain.add_(1))
    before, after = padding(layer)
    if after > before:
        source = functional.pad(source, (0, after - before) * 2)
    weight, bias = values[layer["name"] + ".weight"], values[layer["name"] + ".bias"]
    result = functional.conv2d(source, weight, bias, layer["stride"], before)
    if layer.get("addend"):
        result += values[layer["addend"]]
    if layer.get("activation") == "leaky":
        return functional.leaky_relu_(result, LEAKY_SLOPE)
    return result.tanh_() if layer.get("activation") == "tanh" else result


def torch_network(weights: Weights, values: dict[str, Any]) -> Any:
    """`values` has the parameters and inputs, and gains each layer's result."""
    for layer in weights.layers:
        values[layer["name"]] = torch_layer(layer, values)
    return values[weights.layers[-1]["name"]]


def planar(array: Array) -> Array:
    """From rows, columns, channels to a batch of one."""
    return np.ascontiguousarray(array.transpose(2, 0, 1)[None])


def arrange(array: Array, channels_last: bool) -> Any:
    layout = torch.channels_last if channels_last and array.ndim == 4 else torch.contiguous_format
    return torch.from_numpy(array).clone(memory_format=layout)


def torch_name(device: str, channels_last: bool) -> str:
    return f"PyTorch, {device}, {'channels last' if channels_last else 'contiguous'}"


def torch_setups(threads: int) -> Iterator[tuple[str, bool]]:
    """Each device, in both memory formats."""
    torch.set_num_threads(threads)
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    return itertools.product(["cpu"] + ["cuda"] * torch.cuda.is_available(), (False, True))


def torch_peer(weights: Weights, inputs: dict[str, Array], device: str, channels_last: bool) -> Peer:
    parameters = {name: arrange(array, channels_last).to(device) for name, array in weights.tensors.items()}
    on_host = {name: arrange(array, channels_last) for name, array in inputs.items()}

    def run() -> Array:
        with torch.inference_mode():
            values = parameters | {name: tensor.to(device) for name, tensor in on_host.items()}
            return channels_to_last(torch_network(weights, values).cpu().numpy())

    return Peer(torch_name(device, channels_last), run)


def onnx_nodes(layer: Layer) -> list[Any]:
    name = layer["name"]
    nodes: list[Any] = []

    def add(op: str, *sources: str, **attributes: Any) -> str:
        output = f"{name}/{len(nodes)}"
        nodes.append(onnx.helper.make_node(op, sources, [output], **attributes))
        return output

    if layer["op"] == "modulate":
        control = add("Resize", layer["control"], "", "/doubling", mode="linear")
        gain, offset = f"{name}/gain", f"{name}/offset"
        nodes.append(onnx.helper.make_node("Split", [control], [gain, offset], axis=1))
        add("Add", add("Mul", layer["input"], add("Add", gain, "/one")), offset)
    else:
        before, after = padding(layer)
        shape = {"strides": [layer["stride"]] * 2, "pads": [before, before, after, after]}
        result = add("Conv", layer["input"], f"{name}.weight", f"{name}.bias", **shape)
        if layer.get("addend"):
            result = add("Add", result, layer["addend"])
        if layer.get("activation") == "leaky":
            add("LeakyRelu", result, alpha=LEAKY_SLOPE)
        elif layer.get("activation") == "tanh":
            add("Tanh", result)
    nodes[-1].output[0] = name
    return nodes


def onnx_model(weights: Weights, inputs: dict[str, Array]) -> bytes:
    def declare(name: str, shape: tuple[int, ...] | None) -> Any:
        return onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)

    constants = {"/doubling": np.array([1, 1, 2, 2], np.float32), "/one": np.array(1, np.float32)}
    graph = onnx.helper.make_graph(
        [node for layer in weights.layers for node in onnx_nodes(layer)],
        "network",
        [declare(name, array.shape) for name, array in inputs.items()],
        [declare(weights.layers[-1]["name"], None)],
        [onnx.numpy_helper.from_array(array, name) for name, array in (weights.tensors | constants).items()],
    )
    opsets = [onnx.helper.make_opsetid("", ONNX_OPSET)]
    return bytes(
        onnx.helper.make_model(graph, opset_imports=opsets, ir_version=ONNX_IR_VERSION).SerializeToString()
    )


def onnx_peer(weights: Weights, inputs: dict[str, Array], device: str, threads: int) -> Peer:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3  # errors only
    provider = (
        ("CUDAExecutionProvider", {"use_tf32": 0}) if device == "cuda" else ("CPUExecutionProvider", {})
    )
    session = onnxruntime.InferenceSession(onnx_model(weights, inputs), options, [provider])
    if session.get_providers()[0] != provider[0]:
        raise SystemExit(f"ONNX Runtime could not start its {provider[0]}")

    return Peer(f"ONNX Runtime, {device}", lambda: channels_to_last(session.run(None, inputs)[0]))


def peers(weights: Weights, inputs: list[Array], threads: int) -> Iterator[Peer]:
    """Every peer on this machine, made one at a time to spare memory. Inputs are rows, columns, channels."""
    named = {spec["name"]: planar(array) for spec, array in zip(weights.inputs, inputs, strict=True)}
    for device, channels_last in torch_setups(threads):
        yield torch_peer(weights, named, device, channels_last)
    for device in ["cpu"] + ["cuda"] * ("CUDAExecutionProvider" in onnxruntime.get_available_providers()):
        yield onnx_peer(weights, named, device, threads)


def versions() -> str:
    return f"PyTorch {torch.__version__}, ONNX Runtime {onnxruntime.__version__}"
