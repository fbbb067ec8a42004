"""CuPy, under the alias."""

import cupy
import softcu.pathfinder

values = cupy.arange(4, dtype="f4")
square = values.reshape(2, 2)
print((values * 2 + 1).tolist(), (square @ square).tolist(), cupy.fft.fft(values)[0].real.item())
assert {"nvrtc", "cublas", "cufft"} <= set(softcu.pathfinder._loaded), softcu.pathfinder._loaded
