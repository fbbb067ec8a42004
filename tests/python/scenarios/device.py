"""What the scenarios on a GPU start from: a current context, and some kernels."""

import array

from common import bindings, compile_source, ok, output_of

(driver,) = bindings("driver")
SOURCE = b"""
struct Pair { int low; double high; };
__device__ int counter = 7;
extern "C" __global__ void fill(int* out, int value) { out[threadIdx.x] = value + threadIdx.x; }
extern "C" __global__ void bump() { ++counter; }
extern "C" __global__ void sum(double* out, signed char a, unsigned short b, int c, long long d,
                               float e, double f, bool g, Pair h, int i) {
  *out = double(a) + b + c + d + e + f + g + h.low + h.high + i;
}
extern "C" __global__ void sample(float* out, cudaTextureObject_t texture) {
  out[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 0.5f, 1.5f);
}
"""

ok(driver.cuInit(0))
device = ok(driver.cuDeviceGet(0))
context = ok(driver.cuDevicePrimaryCtxRetain(device))
ok(driver.cuCtxSetCurrent(context))


def attribute(name):
    key = getattr(driver.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
    return ok(driver.cuDeviceGetAttribute(key, device))


def kernels(kind="CUBIN"):
    arch = (
        f"-arch=sm_{attribute('COMPUTE_CAPABILITY_MAJOR')}{attribute('COMPUTE_CAPABILITY_MINOR')}"
    )
    return output_of(compile_source(SOURCE, arch.encode()), kind)


def read(pointer, count, code="i"):
    values = array.array(code, [0] * count)
    ok(driver.cuCtxSynchronize())
    ok(driver.cuMemcpyDtoH(values, pointer, count * values.itemsize))
    return values.tolist()
