"""What a small multilingual embedding model would add to search. Roomy ships none; docs/search.md says why.

    uv pip install huggingface-hub safetensors 'tokenizers<1'
    python -m benchmarks.embeddings DATA

The model is a plain BERT with mean pooling, run here with numpy to spare a large download of PyTorch.
"""

import argparse
import asyncio
import time
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from benchmarks.recall import SETS, installation, read_set, report, search_all
from roomy_orchestrator.search.passages import cut
from tests.support.author import Author

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS = HEADS = 12
FUSION_WEIGHTS = (0.1, 0.25, 0.5, 1)


class Encoder:
    def __init__(self):
        self.weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self.tokenizer.enable_truncation(256)
        self.tokenizer.no_padding()

    def encode(self, text):
        ids, weights = self.tokenizer.encode(text).ids, self.weights
        x = weights["embeddings.word_embeddings.weight"][ids] + weights["embeddings.token_type_embeddings.weight"][0]
        x = self._norm(x + weights["embeddings.position_embeddings.weight"][: len(ids)], "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            mixed = self._dense(self._attend(x, f"{layer}.attention.self"), f"{layer}.attention.output.dense")
            x = self._norm(x + mixed, f"{layer}.attention.output")
            wide = self._dense(x, f"{layer}.intermediate.dense")
            wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))  # GELU
            x = self._norm(x + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return x.mean(0) / np.linalg.norm(x.mean(0))

    def _attend(self, x, name):
        query, key, value = (
            self._dense(x, f"{name}.{part}").reshape(len(x), HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        return (shares @ value / shares.sum(-1, keepdims=True)).swapaxes(0, 1).reshape(x.shape)

    def _dense(self, x, name):
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _norm(self, x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
        return x * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]


def by_meaning(encoder, stories, questions):
    sections = [" ".join(text.split()) for story in stories for text in story]
    passages = [(number, text[start:end]) for number, text in enumerate(sections) for start, end in cut(text)]
    began = time.process_time()
    vectors = np.array([encoder.encode(text) for _, text in passages])
    words = sum(len(text.split()) for text in sections)
    print(f"embedded {words:,} words in {time.process_time() - began:.0f} CPU-seconds")
    best = (np.argsort(-(vectors @ encoder.encode(question.text)))[:100] for question in questions)
    return [list(dict.fromkeys(passages[at][0] for at in found)) for found in best]


def fused(by_words, by_vectors, weight):
    """Reciprocal rank fusion."""
    scores = {scene: 1 / (10 + place) for place, scene in enumerate(by_words)}
    for place, scene in enumerate(by_vectors):
        scores[scene] = scores.get(scene, 0) + weight / (10 + place)
    return sorted(scores, key=scores.get, reverse=True)


async def main(data):
    encoder = Encoder()
    for name in SETS[1::-1]:
        stories, questions = read_set(data / "passage-qa" / f"{name}.jsonl")
        async with installation() as (url, db), await Author.create(url, db) as author:
            words = await search_all(author, stories, questions)
        vectors = by_meaning(encoder, stories, questions)
        report(f"{name}: Roomy", questions, words)
        report(f"{name}: model alone", questions, vectors)
        for weight in FUSION_WEIGHTS:
            both = [fused(*pair, weight) for pair in zip(words, vectors, strict=True)]
            report(f"{name}: both, weight {weight}", questions, both)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    asyncio.run(main(parser.parse_args().data))
