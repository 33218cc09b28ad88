"""Turns the makers' BF16 safetensors into one 4-bit GGUF file, holding one tensor at a time."""

import json
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from numpy.typing import NDArray

from roomy_router.trial.recipe import Recipe

_ROWS_AT_ONCE = 256


class Tensor(NamedTuple):
    name: str
    shape: list[int]
    path: Path
    offset: int

    @property
    def size(self) -> int:
        return 2 * math.prod(self.shape)

    @property
    def kind(self) -> Any:
        kinds = gguf.GGMLQuantizationType
        if len(self.shape) == 1:
            return kinds.F32
        return kinds.Q8_0 if "embed_tokens" in self.name else kinds.Q4_0


def convert(recipe: Recipe, source: Path, target: Path, progress: Callable[[str, int, int], None]) -> None:
    config = json.loads((source / "config.json").read_bytes())
    tensors = [tensor for path in sorted(source.glob("*.safetensors")) for tensor in _tensors_in(path)]
    done, total = 0, sum(tensor.size for tensor in tensors)
    progress("convert", done, total)

    architecture = gguf.MODEL_ARCH[recipe.architecture]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_name(recipe.name)
    _describe(writer, config)
    _add_vocabulary(writer, source, config["vocab_size"], recipe.pre_tokenizer)
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for tensor in tensors:
        shape = gguf.quant_shape_to_byte_shape(tensor.shape, tensor.kind)
        name = names.get_name(tensor.name, try_suffixes=(".weight",))
        writer.add_tensor_info(name, shape, np.dtype(np.uint8), math.prod(shape), raw_dtype=tensor.kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for tensor in tensors:
        writer.write_tensor_data(_quantized(tensor, config))
        progress("convert", done := done + tensor.size, total)
    writer.close()


def _tensors_in(path: Path) -> Iterator[Tensor]:
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            assert entry["dtype"] == "BF16"
            yield Tensor(name, entry["shape"], path, file.tell() + entry["data_offsets"][0])


def _describe(writer: Any, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_vocabulary(writer: Any, source: Path, size: int, pre_tokenizer: str) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    tokens, types = [f"[PAD{index}]" for index in range(size)], [gguf.TokenType.UNUSED] * size
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index], types[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        text = added["content"]
        control = added["special"] or (text.startswith("<|") and text.endswith("|>"))
        tokens[added["id"]] = text
        types[added["id"]] = gguf.TokenType.CONTROL if control else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    gguf.SpecialVocab(source, load_merges=True, n_vocab=size).add_to_gguf(writer)


def _quantized(tensor: Tensor, config: dict[str, Any]) -> NDArray[Any]:
    bits = np.fromfile(tensor.path, "<u2", tensor.size // 2, offset=tensor.offset).reshape(-1, tensor.shape[-1])
    if ".q_proj." in tensor.name or ".k_proj." in tensor.name:
        # llama.cpp rotates neighbouring rows of a head, where the original pairs its two halves.
        heads = config["num_attention_heads" if ".q_proj." in tensor.name else "num_key_value_heads"]
        bits = bits.reshape(heads, 2, -1, bits.shape[1]).swapaxes(1, 2).reshape(bits.shape)
    # A bfloat16 is the upper half of a float32.
    blocks = (bits[row : row + _ROWS_AT_ONCE].astype(np.uint32) << 16 for row in range(0, len(bits), _ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize(block.view(np.float32), tensor.kind) for block in blocks])
