"""Runs a small random language model with ctranslate2, on the CPU and the GPU, and compares them.

It knows nothing of softcu. It stands for any script whose package was built for another CUDA.
"""

import tempfile
from typing import Any

import ctranslate2  # type: ignore[import-not-found]
import numpy as np

WIDTH, WORDS = 64, 96
TOLERANCES = {"float32": 1e-4, "float16": 1e-2, "int8": 5e-2}
chance = np.random.default_rng(1)


def weights(*shape: int) -> Any:
    return (chance.standard_normal(shape) / np.sqrt(shape[-1])).astype(np.float32)


def normalise(layer: Any) -> None:
    layer.gamma, layer.beta = np.ones(WIDTH, np.float32), np.zeros(WIDTH, np.float32)


def save_model(folder: str) -> None:
    spec = ctranslate2.specs.TransformerDecoderModelSpec.from_config(2, 4)
    spec.decoder.embeddings.weight = weights(WORDS, WIDTH)
    spec.decoder.projection.weight = weights(WORDS, WIDTH)
    normalise(spec.decoder.layer_norm)
    for layer in spec.decoder.layer:
        normalise(layer.self_attention.layer_norm)
        layer.self_attention.linear[0].weight = weights(3 * WIDTH, WIDTH)
        layer.self_attention.linear[1].weight = weights(WIDTH, WIDTH)
        normalise(layer.ffn.layer_norm)
        layer.ffn.linear_0.weight = weights(2 * WIDTH, WIDTH)
        layer.ffn.linear_1.weight = weights(WIDTH, 2 * WIDTH)
    spec.register_vocabulary(["<s>", "</s>", "<unk>", *map(str, range(WORDS - 3))])
    spec.validate()
    spec.optimize()
    spec.save(folder)


def logits(folder: str, device: str, precision: str) -> Any:
    generator = ctranslate2.Generator(folder, device=device, compute_type=precision)
    result = generator.forward_batch([list(range(3, 19)), list(range(40, 56))])
    return np.array(result.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        save_model(folder)
        for precision, tolerance in TOLERANCES.items():
            # The CPU has no float16.
            expected = logits(folder, "cpu", precision.replace("16", "32"))
            difference = np.abs(logits(folder, "cuda", precision) - expected).max()
            if not difference < tolerance * np.abs(expected).max():
                raise SystemExit(f"The GPU's results in {precision} differ by {difference}")
    print("The GPU's results match the CPU's")


if __name__ == "__main__":
    main()
