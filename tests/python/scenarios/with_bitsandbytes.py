"""Prints the build that bitsandbytes loaded, and digests of what its kernels compute."""

import hashlib
from pathlib import Path

import bitsandbytes
import torch
from bitsandbytes import functional

torch.manual_seed(1)
weights = torch.randn(256, 512, dtype=torch.float16, device="cuda")
inputs = torch.randn(32, 512, dtype=torch.float16, device="cuda")

packed, state = functional.quantize_4bit(weights, quant_type="nf4")
restored = functional.dequantize_4bit(packed, state)
assert (restored - weights).abs().mean() < 0.1

left, right = (functional.int8_vectorwise_quant(each)[0] for each in (inputs, weights))
product = functional.int8_linear_matmul(left, right)
assert torch.equal(product.cpu().long(), left.cpu().long() @ right.cpu().long().T)

print(Path(bitsandbytes.cextension.lib._lib._name).name)
for result in packed, restored, product, bitsandbytes.matmul_4bit(inputs[:1], packed.t(), state):
    print(hashlib.sha256(result.cpu().numpy().tobytes()).hexdigest())
