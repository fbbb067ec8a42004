// Structs between the majors: this side has one major's real headers, and the fake the other's.
#include <map>
#include <sstream>

#include "fakes/fields.hpp"
#include "link/harness.hpp"

namespace {

using Fields = std::map<std::string, std::string>;

/// Ends where its page does, so that one byte too many is a crash. Guard bytes lie before it.
template <class Struct>
class Guarded {
 public:
  Guarded() {
    std::memset(start_, guard, page);
    fakes::fill(*get());
  }
  ~Guarded() {
    EXPECT_EQ(std::count(start_, start_ + page - sizeof(Struct), guard), page - sizeof(Struct));
  }

  Struct* get() const { return reinterpret_cast<Struct*>(start_ + page) - 1; }
  Struct* blank() const {
    return static_cast<Struct*>(std::memset(static_cast<void*>(get()), 0xcc, sizeof(Struct)));
  }

 private:
  static constexpr char guard = 0x5a;
  static constexpr std::size_t page = 4096;
  char* start_ = end_of_guarded_page() - page;
};

Fields fields_in(const std::string& description) {
  Fields fields;
  std::istringstream lines(description);
  for (std::string path, bytes; std::getline(lines, path, '=') && std::getline(lines, bytes);)
    fields[path] = bytes;
  return fields;
}

enum Direction { in, out };

template <class Struct>
void expect_same(const Guarded<Struct>& value, Direction direction, std::size_t least_shared) {
  SCOPED_TRACE(fakes::name_of<Struct>);
  const Fields mine = fields_in(fakes::describe(*value.get()));
  const Fields theirs =
      fields_in(function_in<const char*()>(loaded_runtime(), "fake_take_structs")());
  std::size_t shared = 0;
  for (const auto& [path, bytes] : direction == in ? theirs : mine) {
    if (path == "reserved" || path == "reserved1" || path == "reserved2") {
      // CUDA 13.4 makes the first of these bytes a locality domain, with -1 for none.
      const std::string start =
          std::is_same_v<Struct, cudaPointerAttributes> ? "255.255.255.255." : "";
      EXPECT_EQ(bytes.substr(0, start.size()), start);
      EXPECT_EQ(bytes.find_first_not_of("0.", start.size()), std::string::npos)
          << path << " must be zero";
    } else if (mine.count(path) != 0 && theirs.count(path) != 0) {
      EXPECT_EQ(mine.at(path), theirs.at(path)) << path;
      ++shared;
    }
  }
  EXPECT_GE(shared, least_shared);
}

template <class Struct, class Call>
void expect_passed(Direction direction, std::size_t least_shared, const std::string& expected,
                   Call call) {
  const Guarded<Struct> value;
  EXPECT_EQ(call(direction == in ? value.get() : value.blank()), cudaSuccess);
  EXPECT_EQ(calls(), expected);
  expect_same(value, direction, least_shared);
}

void on_other_major(const std::function<void()>& test) {
  on_runtime(other_release, test);
  if (own_major == 13) on_runtime("12.0", test);
}

constexpr Token one{1};
constexpr Token two{2};

TEST(Structs, ReachTheRuntimeFieldByField) {
  on_other_major([] {
    expect_passed<cudaDeviceProp>(in, 80, "cudaChooseDevice 1 struct",
                                  [](auto* it) { return cudaChooseDevice(one, it); });
    expect_passed<cudaResourceDesc>(in, 10, "cudaCreateSurfaceObject 1 struct",
                                    [](auto* it) { return cudaCreateSurfaceObject(one, it); });
    expect_passed<cudaResourceDesc>(in, 10, "cudaCreateTextureObject 1 struct 2 0", [](auto* it) {
      return cudaCreateTextureObject(one, it, two, nullptr);
    });
    expect_passed<cudaResourceViewDesc>(
        in, 8, "cudaCreateTextureObject 1 0 2 struct",
        [](auto* it) { return cudaCreateTextureObject(one, nullptr, two, it); });
    expect_passed<cudaExternalMemoryHandleDesc>(
        in, 7, "cudaImportExternalMemory 1 struct",
        [](auto* it) { return cudaImportExternalMemory(one, it); });
    expect_passed<cudaExternalSemaphoreHandleDesc>(
        in, 6, "cudaImportExternalSemaphore 1 struct",
        [](auto* it) { return cudaImportExternalSemaphore(one, it); });
    expect_passed<cudaExternalMemoryBufferDesc>(
        in, 3, "cudaExternalMemoryGetMappedBuffer 1 2 struct",
        [](auto* it) { return cudaExternalMemoryGetMappedBuffer(one, two, it); });
    expect_passed<cudaExternalMemoryMipmappedArrayDesc>(
        in, 5, "cudaExternalMemoryGetMappedMipmappedArray 1 2 struct",
        [](auto* it) { return cudaExternalMemoryGetMappedMipmappedArray(one, two, it); });
  });
}

TEST(Structs, ComeBackFieldByField) {
  on_other_major([] {
    expect_passed<cudaDeviceProp>(out, 80,
                                  own_major == 12 ? "cudaGetDeviceProperties struct 3"
                                                  : "cudaGetDeviceProperties_v2 struct 3",
                                  [](auto* it) { return cudaGetDeviceProperties(it, 3); });
    expect_passed<cudaPointerAttributes>(out, 4, "cudaPointerGetAttributes struct 1", [](auto* it) {
      return cudaPointerGetAttributes(it, one);
    });
    expect_passed<cudaResourceDesc>(
        out, 10, "cudaGetSurfaceObjectResourceDesc struct 5",
        [](auto* it) { return cudaGetSurfaceObjectResourceDesc(it, 5); });
    expect_passed<cudaResourceDesc>(
        out, 10, "cudaGetTextureObjectResourceDesc struct 5",
        [](auto* it) { return cudaGetTextureObjectResourceDesc(it, 5); });
    expect_passed<cudaResourceViewDesc>(
        out, 8, "cudaGetTextureObjectResourceViewDesc struct 5",
        [](auto* it) { return cudaGetTextureObjectResourceViewDesc(it, 5); });
  });
}

TEST(Structs, AreLeftAloneOnFailureAndNullStaysNull) {
  on_other_major([] {
    const Guarded<cudaDeviceProp> properties;
    const std::string before = fakes::describe(*properties.blank());
    fail_next(cudaErrorInvalidDevice);
    EXPECT_EQ(cudaGetDeviceProperties(properties.get(), 9), cudaErrorInvalidDevice);
    EXPECT_EQ(fakes::describe(*properties.get()), before);
    calls();
    cudaPointerGetAttributes(nullptr, one);
    EXPECT_EQ(calls(), "cudaPointerGetAttributes 0 1");
  });
}

TEST(Structs, PropertiesThatTheOtherMajorLacksComeFromAttributes) {
  on_runtime(other_release, [] {
    cudaDeviceProp properties;
    ASSERT_EQ(cudaGetDeviceProperties(&properties, 0), cudaSuccess);
#if CUDART_VERSION < 13000
    EXPECT_THAT(
        (std::vector{properties.clockRate, properties.memoryClockRate, properties.computeMode,
                     properties.deviceOverlap, properties.kernelExecTimeoutEnabled,
                     properties.maxTexture1DLinear, properties.singleToDoublePrecisionPerfRatio,
                     properties.cooperativeMultiDeviceLaunch}),
        testing::ElementsAre(1013, 1036, 1020, 1015, 1017, 1069, 1087, 1096));
#else
    EXPECT_THAT((std::vector{properties.deviceNumaConfig, properties.deviceNumaId, properties.mpsEnabled, properties.hostNumaId,
                             static_cast<int>(properties.gpuPciDeviceID), static_cast<int>(properties.gpuPciSubsystemID),
                             properties.hostNumaMultinodeIpcSupported}),
                testing::ElementsAre(1130, 1131, 1133, 1134, 1139, 1140, 1143));
#endif
  });
}

#if CUDART_VERSION >= 13000

TEST(Structs, AnUnknownAttributeLeavesTheLastErrorAsItWas) {
  on_runtime("12.0", [] {
    cudaDeviceProp properties;
    ASSERT_EQ(cudaGetDeviceProperties(&properties, 0), cudaSuccess);
    EXPECT_EQ(properties.hostNumaId, -1);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    fail_next(cudaErrorLaunchFailure);
    cudaDeviceSynchronize();
    ASSERT_EQ(cudaGetDeviceProperties(&properties, 0), cudaSuccess);
    EXPECT_EQ(cudaGetLastError(), cudaErrorLaunchFailure);
  });
}

#else

// The symbols behind the header's macros, which programs from before CUDA 12 call.
extern "C" cudaError_t plain_properties(void*, int) asm("cudaGetDeviceProperties");
extern "C" cudaError_t plain_signal(void*, void*, unsigned,
                                    void*) asm("cudaSignalExternalSemaphoresAsync");
extern "C" cudaError_t plain_signal_ptsz(void*, void*, unsigned,
                                         void*) asm("cudaSignalExternalSemaphoresAsync_ptsz");
extern "C" cudaError_t plain_wait(void*, void*, unsigned,
                                  void*) asm("cudaWaitExternalSemaphoresAsync");
extern "C" cudaError_t plain_wait_ptsz(void*, void*, unsigned,
                                       void*) asm("cudaWaitExternalSemaphoresAsync_ptsz");

TEST(Structs, ThePlainSymbolsKeepTheirOlderStructs) {
  on_runtime("13.0", [] {
    using Signal = cudaExternalSemaphoreSignalParams_v1;
    using Wait = cudaExternalSemaphoreWaitParams_v1;
    expect_passed<Signal>(in, 4, "cudaSignalExternalSemaphoresAsync 1 struct 1 2",
                          [](auto* it) { return plain_signal(one, it, 1, two); });
    expect_passed<Signal>(in, 4, "cudaSignalExternalSemaphoresAsync_ptsz 1 struct 1 2",
                          [](auto* it) { return plain_signal_ptsz(one, it, 1, two); });
    expect_passed<Wait>(in, 5, "cudaWaitExternalSemaphoresAsync 1 struct 1 2",
                        [](auto* it) { return plain_wait(one, it, 1, two); });
    expect_passed<Wait>(in, 5, "cudaWaitExternalSemaphoresAsync_ptsz 1 struct 1 2",
                        [](auto* it) { return plain_wait_ptsz(one, it, 1, two); });

    cudaDeviceProp properties{};
    properties.hostRegisterSupported = 7;  // The first field that CUDA 11 lacks
    ASSERT_EQ(plain_properties(&properties, 0), cudaSuccess);
    EXPECT_NE(properties.reservedSharedMemPerBlock, 0U);
    EXPECT_EQ(properties.clockRate, 1013);
    EXPECT_EQ(properties.hostRegisterSupported, 7);
  });
}

#endif

}  // namespace
