// Prototypes between the majors. This is compiled for each kind of default stream.
#include "link/harness.hpp"

namespace {

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define CALLS PerThreadCalls
const std::string twin = "_ptsz";
#else
#define CALLS Calls
const std::string twin;
#endif

constexpr Token a{1};
constexpr Token b{2};
constexpr Token c{3};
constexpr Token d{4};
constexpr Token e{5};
constexpr Token f{6};

std::string sent(cudaError_t result) {
  return result == cudaSuccess ? calls() : "error " + std::to_string(result);
}

const std::string refused = "error " + std::to_string(cudaErrorNotSupported);

TEST(CALLS, OnCuda11WhatIsTheSamePassesAndTheRestIsRefused) {
  on_runtime("11.8", [] {
    EXPECT_EQ(sent(cudaDeviceSynchronize()), "cudaDeviceSynchronize");
    EXPECT_EQ(sent(cudaGraphInstantiate(a, b, 0)), "cudaGraphInstantiate 1 2 0 0 0");
    EXPECT_EQ(sent(cudaGraphInstantiate(a, b, 1)), "cudaGraphInstantiateWithFlags 1 2 1");
    EXPECT_EQ(sent(cudaChooseDevice(a, b)), refused);
    EXPECT_THAT(softcu::last_error(),
                AllOf(HasSubstr("cudaChooseDevice"), HasSubstr("layout of cudaDeviceProp"),
                      HasSubstr("cudart 11")));
    EXPECT_EQ(sent(cudaGetDriverEntryPoint(a, b, 0, c)), refused);
  });
}

TEST(CALLS, DriverEntryPointsKeepTheProgramsMajor) {
  on_runtime(other_release, [] {
    EXPECT_EQ(sent(cudaGetDriverEntryPoint(a, b, 2, c)),
              "cudaGetDriverEntryPointByVersion" + twin +
                  (own_major == 12 ? " 1 2 12090 2 3" : " 1 2 13000 2 3"));
  });
}

#if CUDART_VERSION < 13000

extern "C" cudaError_t plain_capture_info(void*, void*, void*)
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    asm("cudaStreamGetCaptureInfo_ptsz");
#else
    asm("cudaStreamGetCaptureInfo");
#endif

TEST(CALLS, DeviceNumbersBecomeLocations) {
  on_runtime("13.0", [] {
    EXPECT_EQ(sent(cudaMemAdvise(a, 9, cudaMemAdviseSetAccessedBy, 2)),
              "cudaMemAdvise 1 9 5 {1 2}");
    EXPECT_EQ(sent(cudaMemAdvise(a, 9, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId)),
              "cudaMemAdvise 1 9 3 {2 0}");
    EXPECT_EQ(sent(cudaMemAdvise(a, 9, cudaMemAdviseSetReadMostly, 777)),
              "cudaMemAdvise 1 9 1 {2 0}");
    EXPECT_EQ(sent(cudaMemPrefetchAsync(a, 9, 0, b)),
              "cudaMemPrefetchAsync" + twin + " 1 9 {1 0} 0 2");
    EXPECT_EQ(sent(cudaMemPrefetchAsync_v2(a, 9, {cudaMemLocationTypeHostNuma, 4}, 0, b)),
              "cudaMemPrefetchAsync" + twin + " 1 9 {3 4} 0 2");
  });
}

TEST(CALLS, GraphCallsGainNullEdgeData) {
  on_runtime("13.0", [] {
    EXPECT_EQ(sent(cudaGraphAddNode(a, b, c, 9, d)), "cudaGraphAddNode 1 2 3 0 9 4");
    EXPECT_EQ(sent(cudaGraphAddDependencies(a, b, c, 9)), "cudaGraphAddDependencies 1 2 3 0 9");
    EXPECT_EQ(sent(cudaGraphAddDependencies_v2(a, b, c, d, 9)),
              "cudaGraphAddDependencies 1 2 3 4 9");
    EXPECT_EQ(sent(cudaGraphRemoveDependencies(a, b, c, 9)),
              "cudaGraphRemoveDependencies 1 2 3 0 9");
    EXPECT_EQ(sent(cudaGraphGetEdges(a, b, c, d)), "cudaGraphGetEdges 1 2 3 0 4");
    EXPECT_EQ(sent(cudaGraphNodeGetDependencies(a, b, c)), "cudaGraphNodeGetDependencies 1 2 0 3");
    EXPECT_EQ(sent(cudaGraphNodeGetDependentNodes(a, b, c)),
              "cudaGraphNodeGetDependentNodes 1 2 0 3");
    EXPECT_EQ(sent(cudaStreamGetCaptureInfo(a, b, c, d, e, f)),
              "cudaStreamGetCaptureInfo" + twin + " 1 2 3 4 5 0 6");
    EXPECT_EQ(sent(plain_capture_info(a, b, c)),
              "cudaStreamGetCaptureInfo" + twin + " 1 2 3 0 0 0 0");
    EXPECT_EQ(sent(cudaStreamUpdateCaptureDependencies(a, b, 9, 1)),
              "cudaStreamUpdateCaptureDependencies" + twin + " 1 2 0 9 1");
  });
}

TEST(CALLS, BatchesLoseTheirFailedIndex) {
  on_runtime("13.0", [] {
    size_t failed = 5;
    EXPECT_EQ(sent(cudaMemcpyBatchAsync(a, b, c, 9, d, e, 8, &failed, f)),
              "cudaMemcpyBatchAsync" + twin + " 1 2 3 9 4 5 8 6");
    EXPECT_EQ(failed, 5U);
    fail_next(cudaErrorInvalidValue);
    EXPECT_EQ(cudaMemcpy3DBatchAsync(9, a, &failed, 0, b), cudaErrorInvalidValue);
    EXPECT_EQ(calls(), "cudaMemcpy3DBatchAsync" + twin + " 9 1 0 2");
    EXPECT_EQ(failed, SIZE_MAX);
  });
}

#else

constexpr cudaMemLocation device = {cudaMemLocationTypeDevice, 2};
constexpr cudaMemLocation host = {cudaMemLocationTypeHost, 0};
constexpr cudaMemLocation numa = {cudaMemLocationTypeHostNuma, 4};

TEST(CALLS, ALateMinorHasThemUnderOtherNames) {
  on_runtime("12.9", [] {
    EXPECT_EQ(sent(cudaMemAdvise(a, 9, cudaMemAdviseSetAccessedBy, numa)),
              "cudaMemAdvise_v2 1 9 5 {3 4}");
    EXPECT_EQ(sent(cudaMemPrefetchAsync(a, 9, device, 0, b)),
              "cudaMemPrefetchAsync_v2" + twin + " 1 9 {1 2} 0 2");
    EXPECT_EQ(sent(cudaGraphAddNode(a, b, c, d, 9, e)), "cudaGraphAddNode_v2 1 2 3 4 9 5");
    EXPECT_EQ(sent(cudaStreamGetCaptureInfo(a, b, c, d, e, f, a)),
              "cudaStreamGetCaptureInfo_v3" + twin + " 1 2 3 4 5 6 1");
    EXPECT_EQ(sent(cudaWaitExternalSemaphoresAsync(a, nullptr, 9, b)),
              "cudaWaitExternalSemaphoresAsync_v2" + twin + " 1 0 9 2");
    EXPECT_EQ(sent(cudaMemcpyBatchAsync(a, b, c, 9, d, e, 8, f)),
              "cudaMemcpyBatchAsync" + twin + " 1 2 3 9 4 5 8 * 6");
    EXPECT_EQ(sent(cudaMemcpy3DBatchAsync(9, a, 0, b)),
              "cudaMemcpy3DBatchAsync" + twin + " 9 1 * 0 2");
  });
}

TEST(CALLS, AnEarlyMinorGetsDeviceNumbers) {
  on_runtime("12.0", [] {
    EXPECT_EQ(sent(cudaMemAdvise(a, 9, cudaMemAdviseSetAccessedBy, device)),
              "cudaMemAdvise 1 9 5 2");
    EXPECT_EQ(sent(cudaMemAdvise(a, 9, cudaMemAdviseSetReadMostly, {})), "cudaMemAdvise 1 9 1 -2");
    EXPECT_EQ(sent(cudaMemPrefetchAsync(a, 9, host, 0, b)),
              "cudaMemPrefetchAsync" + twin + " 1 9 -1 2");
    EXPECT_EQ(sent(cudaMemPrefetchAsync(a, 9, host, 1, b)), refused);
    EXPECT_EQ(sent(cudaMemPrefetchAsync(a, 9, numa, 0, b)), refused);
    EXPECT_EQ(sent(cudaMemAdvise(a, 9, cudaMemAdviseSetAccessedBy, numa)), refused);
    EXPECT_THAT(softcu::last_error(), HasSubstr("NUMA node"));
    EXPECT_EQ(sent(cudaMemcpy3DBatchAsync(9, a, 0, b)), refused);
    EXPECT_EQ(sent(cudaGetDriverEntryPoint(a, b, 0, c)), refused);
  });
}

TEST(CALLS, AnEarlyMinorTakesOnlyOrdinaryEdges) {
  on_runtime("12.2", [] {
    cudaGraphEdgeData edges[2] = {};
    EXPECT_EQ(sent(cudaGraphAddNode(a, b, c, nullptr, 2, d)), "cudaGraphAddNode 1 2 3 2 4");
    EXPECT_EQ(sent(cudaGraphAddDependencies(a, b, c, edges, 2)),
              "cudaGraphAddDependencies 1 2 3 2");
    EXPECT_EQ(sent(cudaGraphRemoveDependencies(a, b, c, edges, 2)),
              "cudaGraphRemoveDependencies 1 2 3 2");
    EXPECT_EQ(sent(cudaStreamUpdateCaptureDependencies(a, b, edges, 2, 1)),
              "cudaStreamUpdateCaptureDependencies" + twin + " 1 2 2 1");
    edges[1].type = cudaGraphDependencyTypeProgrammatic;
    EXPECT_EQ(sent(cudaGraphAddNode(a, b, c, edges, 2, d)), refused);
    EXPECT_EQ(sent(cudaGraphAddDependencies(a, b, c, edges, 2)), refused);
    EXPECT_EQ(sent(cudaGraphRemoveDependencies(a, b, c, edges, 2)), refused);
    EXPECT_EQ(sent(cudaStreamUpdateCaptureDependencies(a, b, edges, 2, 1)), refused);
  });
}

TEST(CALLS, AnEarlyMinorReportsOrdinaryEdges) {
  on_runtime("12.0", [] {
    cudaGraphEdgeData edges[2] = {{1, 1, 1, {}}, {1, 1, 1, {}}};
    size_t room = 1;
    EXPECT_EQ(sent(cudaGraphGetEdges(a, b, c, edges, &room)), "cudaGraphGetEdges 1 2 3 *");
    EXPECT_EQ(edges[0].type, 0);
    EXPECT_EQ(edges[1].type, 1) << "it lies beyond the room";
    EXPECT_EQ(sent(cudaGraphNodeGetDependencies(a, b, nullptr, c)),
              "cudaGraphNodeGetDependencies 1 2 3");
    EXPECT_EQ(sent(cudaGraphNodeGetDependentNodes(a, b, nullptr, c)),
              "cudaGraphNodeGetDependentNodes 1 2 3");
    const cudaGraphEdgeData* view = nullptr;
    EXPECT_EQ(sent(cudaStreamGetCaptureInfo(a, b, c, d, e, &view, &room)),
              "cudaStreamGetCaptureInfo_v2" + twin + " 1 4");
    ASSERT_EQ(room, 2U);
    EXPECT_EQ(view[1].type, 0);
  });
}

#endif

}  // namespace
