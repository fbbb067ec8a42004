// The declarations that nvcc implicitly gives every .cu file, so that clang-tidy can read such
// files. Clang's own CUDA wrappers support only older releases.
#pragma once
#pragma clang system_header

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __constant__ __attribute__((constant))
#define __managed__

#include <stdlib.h>

// These headers need the macros above.
#include <__clang_cuda_builtin_vars.h>
#include <cuda_runtime.h>

extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void* = nullptr);
extern "C" unsigned cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
cudaError_t cudaMemcpyToSymbol(const int&, const void*, size_t);
cudaError_t cudaMemcpyFromSymbol(void*, const int&, size_t);
__device__ int atomicAdd(int*, int);
template <class Value>
__device__ Value tex2D(cudaTextureObject_t, float, float);
template <class Value>
__device__ Value surf2Dread(cudaSurfaceObject_t, int, int);

// Clang turns a launch from a kernel into calls of these.
extern "C" __device__ void* cudaGetParameterBuffer(size_t alignment, size_t size);
extern "C" __device__ cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid,
                                                   dim3 block, unsigned shared_bytes = 0,
                                                   cudaStream_t stream = nullptr);
