#include "catalog/catalog.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "catalog/file_names.hpp"

namespace softcu::catalog {
namespace {

TEST(Catalog, RefersOnlyToItsOwnEntries) {
  std::set<std::string> variables;
  for (const Entry& entry : entries()) {
    for (const std::string_view list :
         {entry.family, entry.companions, entry.helpers, entry.follows}) {
      EXPECT_THAT(all_named(list), testing::Each(testing::NotNull())) << entry.name;
    }
    EXPECT_EQ(lookup(entry.name, entry.kind == Kind::headers), &entry) << entry.name;
    EXPECT_TRUE(variables.insert(override_variable(entry)).second) << entry.name;
    if (entry.kind == Kind::library) {
      const std::string file = !os::is_windows        ? base::cat("lib", entry.file, ".so.1")
                               : entry.name == "cuda" ? driver_file
                               : entry.name == "nvml" ? "nvml.dll"
                               : entry.name == "nvidia-encode" ? "nvEncodeAPI64.dll"
                                                               : base::cat(entry.file, ".dll");
      EXPECT_EQ(parse_library_name(file).entry, &entry) << entry.name;
    }
  }
}

TEST(Catalog, UnderstandsTheNamesThatPeopleUse) {
  for (const auto& [given, name] : {std::pair{"NVRTC", "nvrtc"},
                                    {"nvjitlink", "nvJitLink"},
                                    {"driver", "cuda"},
                                    {"libnvrtc.so.13", "nvrtc"},
                                    {"libnvidia-ml.so.1", "nvml"},
                                    {"libcublas", "cublas"},
                                    {"libdevice.10.bc", "libdevice"},
                                    {"device", "libdevice"},
                                    {"cccl", "cccl"},
                                    {"libcudadevrt.a", "cudadevrt"},
                                    {"TensorRT", "nvinfer"},
                                    {"npp", "nppc"}}) {
    ASSERT_NE(lookup(given, false), nullptr) << given;
    EXPECT_EQ(lookup(given, false)->name, name);
  }
  for (const char* unknown : {"", "lib", ".so", "../nvrtc", "nvrtc "})
    EXPECT_EQ(lookup(unknown, false), nullptr) << unknown;
  EXPECT_THAT(nearest_names("cubals"), testing::Contains("cublas"));
}

TEST(Catalog, TakesOnlyExactFileNames) {
  for (const char* name : {"libnvrtc.alt.so.12", "libcudart-5ba1.so.12", "libcudart.so.12.bak",
                           "libcudart.so.", "libcudart.something"}) {
    EXPECT_EQ(parse_library_name(name).entry, nullptr) << name;
  }
}

TEST(Catalog, KnowsTheMajorOfRealVersions) {
  for (const auto& [name, version, major] : {std::tuple{"cufft", "10.9.0.58", 11},
                                             {"cufft", "11", 12},
                                             {"cufft", "12.5.0.65", 13},
                                             {"cusolver", "11.4.1.48", 11},
                                             {"cusolver", "11.4.3.1", 12},
                                             {"cusolver", "11", 0},
                                             {"cusolver", "12", 13},
                                             {"cusparse", "12.5.10.65", 12},
                                             {"cusparse", "12.6.3.3", 13},
                                             {"cusparse", "12", 0},
                                             {"curand", "10.3.0.86", 11},
                                             {"curand", "10.3.10.19", 12},
                                             {"curand", "10.4.0.35", 13},
                                             {"cufile", "1.14.1.1", 12},
                                             {"cufile", "1.20.1", 13},
                                             {"cudart", "14", 14},
                                             {"cudart", "10.2", 10},
                                             {"cudnn", "9.1", 0}}) {
    EXPECT_EQ(major_of(*named(name), base::Version(version)), major) << name << " " << version;
  }
  for (const char* file : {"libnvvm.so.4", "libcufile.so.0", "libcupti.so.2025.3.1"}) {
    EXPECT_EQ(major_of(parse_library_name(file)), 0) << file;
  }
}

TEST(Catalog, AttributesSymbols) {
  EXPECT_EQ(symbol_owner("__nvJitLinkAddData_12_4"), named("nvJitLink"));
  EXPECT_EQ(symbol_owner("cublasLtMatmul"), named("cublasLt"));
  EXPECT_EQ(symbol_owner("__cudaRegisterVar"), named("cudart"));
  EXPECT_EQ(symbol_owner("malloc"), nullptr);
}

}  // namespace
}  // namespace softcu::catalog
