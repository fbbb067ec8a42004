// Uses what differs between CUDA 12 and 13. Its output must not depend on the compiler or the
// runtime; stderr gets the runtime's version.
#include <initializer_list>

#include "check.hpp"

#if CUDART_VERSION >= 13000
#define NO_EDGE_DATA nullptr,
#define FAILED_INDEX(index)
cudaMemLocation place(int device) {
  return device == cudaCpuDeviceId ? cudaMemLocation{cudaMemLocationTypeHost, 0}
                                   : cudaMemLocation{cudaMemLocationTypeDevice, device};
}
#define PREFETCH_TO(device) place(device), 0
#else
#define NO_EDGE_DATA
#define FAILED_INDEX(index) &(index),
int place(int device) { return device; }
#define PREFETCH_TO(device) device
#endif

__device__ int step = 7;
__managed__ int counter;

__global__ void advance() { counter += step; }

__global__ void sample(cudaTextureObject_t texture, cudaSurfaceObject_t surface) {
  counter = tex2D<int>(texture, 1, 1) + 100 * surf2Dread<int>(surface, sizeof(int), 0);
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  CHECK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

void properties() {
  cudaDeviceProp gpu;
  CHECK(cudaGetDeviceProperties(&gpu, 0));
  CHECK(gpu.multiProcessorCount != attribute(cudaDevAttrMultiProcessorCount));
  CHECK(gpu.l2CacheSize != attribute(cudaDevAttrL2CacheSize));
  CHECK(gpu.clusterLaunch != attribute(cudaDevAttrClusterLaunch));
#if CUDART_VERSION >= 13000
  CHECK(static_cast<int>(gpu.gpuPciDeviceID) != attribute(cudaDevAttrGpuPciDeviceId));
#else
  CHECK(gpu.clockRate != attribute(cudaDevAttrClockRate));
  CHECK(gpu.memoryClockRate != attribute(cudaDevAttrMemoryClockRate));
#endif
  int chosen = -1;
  CHECK(cudaChooseDevice(&chosen, &gpu));
  std::printf("gpu: %s sm_%d%d, %d SMs, L2 %d, %zu bytes, opt-in %zu, bus %d; chosen %d\n",
              gpu.name, gpu.major, gpu.minor, gpu.multiProcessorCount, gpu.l2CacheSize,
              gpu.totalGlobalMem, gpu.sharedMemPerBlockOptin, gpu.memoryBusWidth, chosen);
}

void managed_memory() {
  constexpr std::size_t size = 1 << 21;
  char* memory = nullptr;
  CHECK(cudaMallocManaged(&memory, size));
  cudaPointerAttributes pointer;
  CHECK(cudaPointerGetAttributes(&pointer, memory));
  std::printf("pointer: type %d, device %d, same %d\n", pointer.type, pointer.device,
              pointer.devicePointer == memory);
  CHECK(cudaMemAdvise(memory, size, cudaMemAdviseSetReadMostly, place(0)));
  for (const int device : {0, cudaCpuDeviceId}) {
    CHECK(cudaMemAdvise(memory, size, cudaMemAdviseSetPreferredLocation, place(device)));
    CHECK(cudaMemPrefetchAsync(memory, size, PREFETCH_TO(device), nullptr));
    CHECK(cudaDeviceSynchronize());
    std::printf("advice:");
    for (const auto which :
         {cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation,
          cudaMemRangeAttributeLastPrefetchLocation}) {
      int value = 9;
      CHECK(cudaMemRangeGetAttribute(&value, sizeof value, which, memory, size));
      std::printf(" %d", value);
    }
    std::puts("");
  }
  CHECK(cudaFree(memory));
}

void graphs() {
  cudaStream_t stream = nullptr;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  advance<<<1, 1, 0, stream>>>();
  cudaStreamCaptureStatus state{};
  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* frontier = nullptr;
  std::size_t count = 0;
  CHECK(cudaStreamGetCaptureInfo(stream, &state, nullptr, &graph, &frontier, NO_EDGE_DATA & count));
  cudaGraphNode_t first = frontier[0];
  cudaGraphNode_t middle = nullptr;
  CHECK(cudaGraphAddEmptyNode(&middle, graph, nullptr, 0));
  CHECK(cudaGraphAddDependencies(graph, &first, &middle, NO_EDGE_DATA 1));
  CHECK(cudaStreamUpdateCaptureDependencies(stream, &middle, NO_EDGE_DATA 1,
                                            cudaStreamSetCaptureDependencies));
  advance<<<1, 1, 0, stream>>>();
  CHECK(cudaStreamEndCapture(stream, &graph));

  std::size_t edges = 0;
  std::size_t before = 0;
  std::size_t after = 0;
  CHECK(cudaGraphGetEdges(graph, nullptr, nullptr, NO_EDGE_DATA & edges));
  CHECK(cudaGraphNodeGetDependencies(middle, nullptr, NO_EDGE_DATA & before));
  CHECK(cudaGraphNodeGetDependentNodes(middle, nullptr, NO_EDGE_DATA & after));
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  CHECK(cudaGraphLaunch(executable, stream));
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaGraphRemoveDependencies(graph, &first, &middle, NO_EDGE_DATA 1));
  std::printf("graph: state %d, frontier %zu, edges %zu (%zu, %zu), counter %d\n", state, count,
              edges, before, after, counter);
}

void textures() {
  const int texels[] = {1, 2, 3, 4};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  CHECK(cudaMallocArray(&resource.res.array.array, &format, 2, 2, cudaArraySurfaceLoadStore));
  CHECK(
      cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 8, 8, 2, cudaMemcpyHostToDevice));
  const cudaTextureDesc sampling{};
  cudaResourceViewDesc view{};
  view.format = cudaResViewFormatSignedInt1;
  view.width = view.height = 2;
  cudaTextureObject_t texture = 0;
  cudaSurfaceObject_t surface = 0;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
  CHECK(cudaCreateSurfaceObject(&surface, &resource));
  sample<<<1, 1>>>(texture, surface);
  CHECK(cudaDeviceSynchronize());
  cudaResourceDesc read_back;
  cudaResourceViewDesc view_back;
  CHECK(cudaGetTextureObjectResourceDesc(&read_back, texture));
  CHECK(cudaGetTextureObjectResourceViewDesc(&view_back, texture));
  std::printf("texture: %d, same array %d, view %zu\n", counter,
              read_back.res.array.array == resource.res.array.array, view_back.width);
}

/// Runtimes have these from 12.8 on.
void batch_copies() {
  int* numbers = nullptr;
  CHECK(cudaMallocHost(&numbers, 6 * sizeof(int)));
  for (int index = 0; index < 6; ++index) numbers[index] = index;
  cudaStream_t stream = nullptr;
  CHECK(cudaStreamCreate(&stream));
  [[maybe_unused]] std::size_t failed = 0;

  void* targets[] = {numbers + 3, numbers + 4};
  void* sources[] = {numbers + 1, numbers};
  std::size_t sizes[] = {sizeof(int), sizeof(int)};
  std::size_t first_copy = 0;
  cudaMemcpyAttributes attributes{};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  const cudaError_t plain = cudaMemcpyBatchAsync(targets, sources, sizes, 2, &attributes,
                                                 &first_copy, 1, FAILED_INDEX(failed) stream);
  cudaMemcpy3DBatchOp copy{};
  copy.src.type = copy.dst.type = cudaMemcpyOperandTypePointer;
  copy.src.op.ptr.ptr = numbers + 2;
  copy.dst.op.ptr.ptr = numbers + 5;
  copy.extent = {sizeof(int), 1, 1};
  copy.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  const cudaError_t boxes = cudaMemcpy3DBatchAsync(1, &copy, FAILED_INDEX(failed) 0, stream);
  CHECK(cudaStreamSynchronize(stream));
  std::printf("status %d %d, numbers %d %d %d\n", plain, boxes, numbers[3], numbers[4], numbers[5]);
}

int main(int argc, char** /*argv*/) {
  if (argc > 1) return batch_copies(), 0;
  int version = 0;
  CHECK(cudaRuntimeGetVersion(&version));
  std::fprintf(stderr, "runtime %d\n", version);
  advance<<<1, 1>>>();
  CHECK(cudaDeviceSynchronize());
  std::printf("kernel: %d\n", counter);
  properties();
  managed_memory();
  graphs();
  textures();
  CHECK(cudaGetLastError());
}
