"""Turns the published weights of an XLM-RoBERTa encoder into CTranslate2's 8-bit format."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from ctranslate2.specs import common_spec, transformer_spec
from numpy.typing import NDArray
from tokenizers import Tokenizer

_Weights = dict[str, NDArray[np.float32]]
# RoBERTa keeps the first two rows of its positions for padding.
_FIRST_POSITION = 2


def convert(published: Path, target: Path) -> None:
    """Read the published files in one folder, and write what `Encoder` loads into another."""
    config = json.loads((published / "config.json").read_bytes())
    weights = _read_weights(published / "model.safetensors")
    vocabulary = Tokenizer.from_file(str(published / "tokenizer.json")).compile().get_vocab()

    model = transformer_spec.TransformerEncoderModelSpec(_encoder_spec(config, weights))
    model.register_vocabulary(sorted(vocabulary, key=vocabulary.__getitem__))
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    shutil.copyfile(published / "tokenizer.json", target / "tokenizer.json")


def _read_weights(path: Path) -> _Weights:
    """Read tensors of bfloat16, which NumPy lacks. Each is the upper half of a float32."""
    weights = {}
    for name, tensor in safetensors.deserialize(path.read_bytes()):
        bits = np.frombuffer(tensor["data"], "<u2").astype(np.uint32)
        bits <<= 16
        weights[name] = bits.view(np.float32).reshape(tensor["shape"])
    return weights


def _encoder_spec(config: dict[str, Any], weights: _Weights) -> Any:
    spec = transformer_spec.TransformerEncoderSpec(
        num_layers=config["num_hidden_layers"],
        num_heads=config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    spec.scale_embeddings = False
    spec.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]

    # Every token has the first type, so its vector is added to the positions once.
    positions = weights["embeddings.position_embeddings.weight"][_FIRST_POSITION:]
    token_type = weights["embeddings.token_type_embeddings.weight"][0]
    spec.position_encodings.encodings = positions + token_type
    _set_norm(spec.layernorm_embedding, weights, "embeddings.LayerNorm")

    for number, layer in enumerate(spec.layer):
        _set_layer(layer, weights, f"encoder.layer.{number}")
    return spec


def _set_layer(layer: Any, weights: _Weights, name: str) -> None:
    attention = layer.self_attention
    projections = [f"{name}.attention.self.{kind}" for kind in ("query", "key", "value")]
    _set_linear(attention.linear[0], weights, *projections)
    _set_linear(attention.linear[1], weights, f"{name}.attention.output.dense")
    _set_norm(attention.layer_norm, weights, f"{name}.attention.output.LayerNorm")

    _set_linear(layer.ffn.linear_0, weights, f"{name}.intermediate.dense")
    _set_linear(layer.ffn.linear_1, weights, f"{name}.output.dense")
    _set_norm(layer.ffn.layer_norm, weights, f"{name}.output.LayerNorm")


def _set_linear(linear: Any, weights: _Weights, *names: str) -> None:
    """Fill a linear layer. With several names, it computes all their outputs side by side."""
    linear.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    linear.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _set_norm(norm: Any, weights: _Weights, name: str) -> None:
    norm.gamma = weights[f"{name}.weight"]
    norm.beta = weights[f"{name}.bias"]
