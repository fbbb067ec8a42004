// A request's bounds on the stack's major and on the number in a library's soname.
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

using Bounds = OnMachine;

TEST_F(Bounds, ALibraryKeepsItsOwnNumberBesideALaterOne) {
  set("LD_LIBRARY_PATH", "/lib");
  for (const char* soname : {"libcudnn.so.9", "libcudnn.so.10", "libcudnn_ops.so.9",
                             "libcudnn_ops.so.10", "libnccl.so.2", "libnccl.so.3"}) {
    library("/lib", {soname});
  }
  EXPECT_EQ(path_of("cudnn"), "/lib/libcudnn.so.10");
  EXPECT_THAT(find_within("cudnn", {9, 9}).libraries,
              ::testing::UnorderedElementsAre("/lib/libcudnn.so.9", "/lib/libcudnn_ops.so.9"));
  EXPECT_EQ(find_within("nccl", {2, 2}).path, "/lib/libnccl.so.2");
  load("/lib/libnccl.so.3");
  EXPECT_EQ(find_within("nccl", {2, 2}).path, "/lib/libnccl.so.2");
}

TEST_F(Bounds, AFileNameGivesOnlyItsNumber) {
  set("VIRTUAL_ENV", "/venv");
  const std::string site = "/venv/lib/python3.12/site-packages";
  library(site + "/nvidia/cudnn/lib", {"libcudnn.so.9"});
  record(site, "nvidia_cudnn_cu12-9.1.0", {"nvidia/cudnn/lib/libcudnn.so.9"});
  EXPECT_THAT(find("libcudnn.so.8").failure,
              AllOf(HasSubstr("is libcudnn.so.9, but the ABI number must be 8"),
                    HasSubstr("pip install 'nvidia-cudnn-cu12==8.*'")));
  library(system_lib, {"libcudnn.so.8"});
  EXPECT_EQ(find("libcudnn.so.8").version, "8");
  EXPECT_EQ(find("libcudnn.so").version, "9.1.0");
}

TEST_F(Bounds, ALongNameWithOtherNumbersSetsNone) {
  driver(system_lib, "550.90.07");
  library(system_lib, {"libcufile.so.0"}, "1.13.1");
  EXPECT_NE(path_of("libcuda.so.550.90.07"), "");
  EXPECT_NE(path_of("libcufile.so.1.13.1"), "");
  EXPECT_NE(path_of("libcufile.so.0"), "");
  EXPECT_EQ(path_of("libcufile.so.1"), "");
}

TEST_F(Bounds, TheyLeadAwayFromAMajorThatHasNothingWithinThem) {
  library("/next", {"libcudart.so.99"});
  set("LD_LIBRARY_PATH", "/next");
  EXPECT_THAT(find_within("cudart", {11, 13}).failure, HasSubstr("must be 11 to 13"));
  EXPECT_THAT(find_within("cudart", {}, {11, 13}).failure,
              HasSubstr("is for CUDA 99, which the caller cannot use"));
  toolkit("/usr/local/cuda", "13.0");
  EXPECT_EQ(find("cudart").cuda_major, 99);
  EXPECT_EQ(find_within("cudart", {11, 13}).cuda_major, 13);
  EXPECT_EQ(find_within("cudart", {}, {11, 13}).cuda_major, 13);
}

TEST_F(Bounds, TheyHoldForTheDriverAndForRocm) {
  for (const char* soname :
       {"libnvidia-ml.so.1", "libnvidia-ml.so.2", "libamdhip64.so.6", "libamdhip64.so.7"}) {
    library(system_lib, {soname});
  }
  EXPECT_THAT(find_within("nvml", {1, 1}).path, HasSubstr("libnvidia-ml.so.1"));
  EXPECT_EQ(find_within("nvml", {3, 3}).path, "");
  EXPECT_EQ(find_within("hip", {6, 6}).version, "6");
  EXPECT_EQ(find_within("hip", {}, {5, 6}).version, "6");
}

TEST_F(Bounds, AnUnknownNumberPasses) {
  library(system_lib, {"libnccl.so"});
  EXPECT_NE(find_within("nccl", {2, 2}).path, "");
}

}  // namespace
}  // namespace softcu::testing
