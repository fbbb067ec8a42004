// Libraries that must agree: dependencies, families, companions and the major.
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

const std::string site = "/venv/lib/python3.12/site-packages";
const std::string wheel_jitlink = site + "/nvidia/nvjitlink/lib/libnvJitLink.so.12";

class Set : public OnMachine {
 protected:
  Set() { set("VIRTUAL_ENV", "/venv"); }

  void cudnn(const std::string& folder, const std::string& version,
             const std::vector<std::string>& parts) {
    library(folder, {"libcudnn.so.9"}, version);
    for (const std::string& name : parts)
      library(folder, {base::cat("libcudnn_", name, ".so.9")}, version);
  }
};

TEST_F(Set, AMissingMajorNamesWhatIsThereAndThePackage) {
  toolkit("/usr/local/cuda", "13.0");
  EXPECT_THAT(find("cublasLt", {12, "", false}).failure,
              AllOf(HasSubstr("is for CUDA 13, not 12"), HasSubstr("/usr/local/cuda"),
                    HasSubstr("pip install nvidia-cublas-cu12"), Not(HasSubstr("link"))));
  // The usual advice from a search engine must not fool softcu.
  link("/usr/local/cuda/lib64/libcublasLt.so.12", "libcublasLt.so.13");
  EXPECT_THAT(find("cublasLt", {12, "", false}).failure, HasSubstr("is really libcublasLt.so.13"));
  set("LD_LIBRARY_PATH", "/fix");
  link("/fix/libcublasLt.so.12", "/usr/local/cuda/lib64/libcublasLt.so.13");
  EXPECT_EQ(path_of("cublasLt"), "/usr/local/cuda/lib64/libcublasLt.so.13");
}

TEST_F(Set, ADependencyThatLacksASymbolIsPassedOver) {
  wheel(site, "cusparse", "12.4");
  part("/old/lib64", "nvJitLink", "12.1");
  for (const char* variable : {"LD_LIBRARY_PATH", "SOFTCU_PATH"}) {
    set(variable, "/old/lib64");
    EXPECT_THAT(find("cusparse").failure,
                AllOf(HasSubstr("needs nvJitLink 12.4 or newer"), HasSubstr("12.1.99"),
                      HasSubstr(base::cat("remove /old/lib64 from ", variable))));
  }
  wheel(site, "nvJitLink", "12.8");
  EXPECT_THAT(find("cusparse").libraries, Contains(wheel_jitlink));
  EXPECT_EQ(path_of("nvJitLink"), wheel_jitlink)
      << "loading the old one first would shut cuSPARSE out";
}

TEST_F(Set, TheWheelMayBeTheOldOne) {
  wheel(site, "cusparse", "12.4");
  wheel(site, "nvJitLink", "12.1");
  EXPECT_THAT(find("cusparse").failure, HasSubstr("pip install --upgrade nvidia-nvjitlink-cu12"));
  part("/usr/local/cuda/lib64", "nvJitLink", "12.6");
  EXPECT_THAT(find("cusparse").libraries, Contains("/usr/local/cuda/lib64/libnvJitLink.so.12"));
}

TEST_F(Set, ALoadedDependencyCannotBeReplaced) {
  wheel(site, "cusparse", "12.4");
  wheel(site, "nvJitLink", "12.8");
  part("/opt/cuda-12.1/lib64", "nvJitLink", "12.1");
  set("LD_LIBRARY_PATH", "/opt/cuda-12.1/lib64");
  load("/opt/cuda-12.1/lib64/libnvJitLink.so.12");
  EXPECT_THAT(find("cusparse").failure,
              AllOf(HasSubstr("12.1.99 is loaded, from /opt/cuda-12.1/lib64 (LD_LIBRARY_PATH)"),
                    HasSubstr("12.8.99 (wheel nvidia-nvjitlink-cu12) would do")));
  part("/opt/cuda-12.1/lib64", "cusparse", "12.1");
  EXPECT_EQ(path_of("cusparse"), "/opt/cuda-12.1/lib64/libcusparse.so.12");
}

TEST_F(Set, ASharedDependencyMustSuitAllItsUsers) {
  for (const char* name : {"cusolver", "cusparse", "cublas", "nvJitLink"})
    wheel(site, name, "12.6");
  part("/old", "nvJitLink", "12.1");
  set("SOFTCU_PATH", "/old");
  EXPECT_THAT(find("cusolver").libraries,
              AllOf(Contains(wheel_jitlink), Not(Contains("/old/libnvJitLink.so.12"))));
}

TEST_F(Set, AFamilyHasOneOrigin) {
  wheel(site, "cublas", "12.8");
  part("/old", "cublasLt", "12.1");
  const std::string folder = site + "/nvidia/cublas/lib";
  for (const char* variable : {"LD_LIBRARY_PATH", "SOFTCU_PATH"}) {
    set(variable, "/old");
    EXPECT_THAT(find("cublas").libraries,
                ElementsAre(folder + "/libcublasLt.so.12", folder + "/libcublas.so.12"));
    EXPECT_EQ(path_of("cublasLt"), folder + "/libcublasLt.so.12");
  }
  load("/old/libcublasLt.so.12");
  EXPECT_THAT(find("cublas").failure, HasSubstr("cannot join cublasLt 12.1"));
  machine.loaded.clear();
  remove(folder + "/libcublasLt.so.12");
  EXPECT_THAT(find("cublas").failure, HasSubstr("of its own release"));
}

TEST_F(Set, CudnnsPartsComeFromOnePlace) {
  cudnn("/half", "9.1.0", {"ops"});
  cudnn(system_lib, "9.10.2", {"graph", "ops"});
  set("LD_LIBRARY_PATH", "/half");
  const std::string whole = system_lib;
  EXPECT_THAT(find("cudnn").libraries,
              ElementsAre(whole + "/libcudnn_graph.so.9", whole + "/libcudnn_ops.so.9",
                          whole + "/libcudnn.so.9"));
  EXPECT_EQ(path_of("cudnn_ops"), whole + "/libcudnn_ops.so.9");
  remove(whole + "/libcudnn.so.9");
  remove(whole + "/libcudnn.so.9.10.2");
  EXPECT_THAT(find("cudnn").warnings, HasSubstr("lacks its part libcudnn_graph.so.9"));
  EXPECT_THAT(find("cudnn").libraries,
              ElementsAre("/half/libcudnn_ops.so.9", "/half/libcudnn.so.9"));
}

TEST_F(Set, ACallerCanAskForALeastVersion) {
  cudnn("/first", "9.1.0", {});
  cudnn("/second", "9.10.2", {});
  set("LD_LIBRARY_PATH", "/first:/second");
  EXPECT_EQ(find("cudnn").version, "9.1.0");
  for (const char* least : {"9.2", "9.10", "9.10.2"}) {
    EXPECT_EQ(find("cudnn", {0, least, false}).version, "9.10.2");
    EXPECT_THAT(find("cudnn", {0, least, false}).explanation,
                AllOf(HasSubstr("/first/"), HasSubstr("is older than")));
  }
  EXPECT_THAT(find("cudnn", {0, "9.11", false}).failure, HasSubstr("older than 9.11"));
  load("/first/libcudnn.so.9");
  EXPECT_THAT(find("cudnn", {0, "9.10", false}).failure, HasSubstr("cannot join cudnn 9.1.0"));
}

TEST_F(Set, NvrtcComesWithItsBuiltins) {
  for (const std::string release : {"11.8", "12.4", "13.0"}) {
    remove("/venv");
    wheel(site, "nvrtc", release);
    const Outcome outcome = find("nvrtc");
    ASSERT_EQ(outcome.libraries.size(), 2U);
    EXPECT_THAT(outcome.libraries[0], HasSubstr("libnvrtc-builtins.so." + release));
    remove(outcome.libraries[0]);
    EXPECT_THAT(find("nvrtc").failure, AllOf(HasSubstr("lacks libnvrtc-builtins.so." + release),
                                             HasSubstr("--force-reinstall")));
  }
  toolkit("/usr/local/cuda", "13.1");
  EXPECT_THAT(find("nvrtc").libraries,
              ElementsAre("/usr/local/cuda/lib64/libnvrtc-builtins.so.13.1",
                          "/usr/local/cuda/lib64/libnvrtc.so.13"));
}

TEST_F(Set, WhatIsLoadedSettlesTheMajor) {
  toolkit("/usr/local/cuda", "13.0");
  toolkit("/private", "12.4");
  load("/private/lib64/libcudart.so.12");
  EXPECT_EQ(path_of("nvrtc"), "/private/lib64/libnvrtc.so.12");
  EXPECT_EQ(find("nvrtc", {}, 13).cuda_major, 13) << "code that is built for a major gets its own";
  remove("/private/lib64/libcudart.so.12");
  EXPECT_EQ(path_of("cudart"), "/private/lib64/libcudart.so.12")
      << "the process still has the deleted file";
}

TEST_F(Set, OneMajorServesTheWholeMachine) {
  wheel(site, "cudart", "12.4");
  toolkit("/usr/local/cuda", "13.0");
  EXPECT_THAT(find("nvrtc").failure,
              AllOf(HasSubstr("CUDA 12 is in use because " + site),
                    HasSubstr("nvidia-cuda-nvrtc-cu12"), HasSubstr("SOFTCU_CUDA_MAJOR=13")));
  truncate(site + "/nvidia/cuda_runtime/lib/libcudart.so.12");
  EXPECT_EQ(find("nvrtc").cuda_major, 13) << "a ruin settles nothing";
}

TEST_F(Set, AProgramGetsAnotherMajorOnlyWithoutItsOwn) {
  toolkit("/usr/local/cuda", "13.0");
  EXPECT_EQ(find("cublas", {}, 12).cuda_major, 13);
  toolkit("/usr/local/cuda-12.2", "12.2");
  EXPECT_EQ(find("cublas", {}, 12).cuda_major, 12);
  EXPECT_EQ(find("cublas", {13, "", false}, 12).cuda_major, 13);
}

TEST_F(Set, LibrariesThatNeedEachOtherEndTheSearch) {
  library("/opt/cuda/lib", {"libcufft.so.11", {"libcurand.so.10"}});
  library("/opt/cuda/lib", {"libcurand.so.10", {"libcufft.so.11", "libcurand.so.10"}});
  EXPECT_EQ(find("cufft").libraries.size(), 2U);
}

}  // namespace
}  // namespace softcu::testing
