"""Prints how far a small random language model's logits on the GPU are from the CPU's."""

import sys

import ctranslate2
import numpy as np
from ctranslate2.specs import TransformerDecoderModelSpec

WIDTH, WORDS = 64, 96
chance = np.random.default_rng(1)


def weights(*shape):
    return (chance.standard_normal(shape) / np.sqrt(shape[-1])).astype(np.float32)


def normalise(layer):
    layer.gamma, layer.beta = np.ones(WIDTH, np.float32), np.zeros(WIDTH, np.float32)


def save_model(folder):
    spec = TransformerDecoderModelSpec.from_config(2, 4)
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


def logits(folder, device, kind):
    generator = ctranslate2.Generator(folder, device=device, compute_type=kind)
    result = generator.forward_batch([list(range(3, 19)), list(range(40, 56))])
    on_cpu = result.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
    return np.array(on_cpu)


folder, device = sys.argv[1:]
save_model(folder)
for kind, cpu_kind in ("float32", "float32"), ("float16", "float32"), ("int8", "int8"):
    expected = logits(folder, "cpu", cpu_kind)
    found = logits(folder, device, kind if device == "cuda" else cpu_kind)
    print(kind, np.abs(found - expected).max() / np.abs(expected).max())
