// The fake runtime's functions that have a _ptsz variant. This file is compiled twice: for the
// legacy default stream and for the per-thread one.
#include "fakes/echo.hpp"

ECHO(cudaMemPrefetchAsync)
ECHO(cudaSignalExternalSemaphoresAsync)
ECHO(cudaWaitExternalSemaphoresAsync)
ECHO(cudaGetDriverEntryPoint)

// Early headers do not rename this function, although their libraries export the _ptsz variant.
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(cudaStreamUpdateCaptureDependencies)
extern "C" cudaError_t cudaStreamUpdateCaptureDependencies_ptsz(cudaStream_t, cudaGraphNode_t*,
                                                                size_t, unsigned);
ECHO(cudaStreamUpdateCaptureDependencies_ptsz)
#else
ECHO(cudaStreamUpdateCaptureDependencies)
#endif

#if CUDART_VERSION >= 12090
ECHO(cudaMemcpyBatchAsync)
ECHO(cudaMemcpy3DBatchAsync)
ECHO(cudaGetDriverEntryPointByVersion)
#endif

#if CUDART_VERSION == 12090
ECHO(cudaMemPrefetchAsync_v2)
ECHO(cudaStreamGetCaptureInfo_v3)
ECHO(cudaStreamUpdateCaptureDependencies_v2)
#endif

#if CUDART_VERSION != 12000
ECHO(cudaStreamGetCaptureInfo)
#else
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* /*state*/,
                                     unsigned long long* /*id*/, cudaGraph_t* graph,
                                     const cudaGraphNode_t** /*dependencies*/, size_t* count) {
  fakes::log_call(__func__ + (" " + fakes::show(stream)) + " " + fakes::show(graph));
  if (count != nullptr) *count = 2;
  return fakes::next_result();
}
#endif
