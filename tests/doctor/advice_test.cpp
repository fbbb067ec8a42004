// A finding's fix must leave the subject with the libraries that it needs.
#include "doctor/doctor_machine.hpp"

namespace softcu::testing {
namespace {

using Advice = Doctor;

TEST_F(Advice, RemovesAnOldCopyOnlyIfThereIsAnother) {
  library("/old", {"libcudart.so.12"}, "12.1.55");
  set("LD_LIBRARY_PATH", "/old");
  // The variable outranks this RUNPATH, so installing the wheel is not enough.
  examine_program(
      {"", {"libcudart.so.12"}, {"cudaNewer"}, {}, "$ORIGIN/../nvidia/cuda_runtime/lib"});
  expect("error dependency-too-old",
         {"fix: pip install nvidia-cuda-runtime-cu12 && softcu run -- /app/main"});
  machine.binary = on_disk("/softcu/bin/softcu");
  write("/softcu/lib/softcu/bridges/cudart-12.so", elf_bytes({"libcudart.so.12"}));
  library("/usr/local/cuda-13.0/lib64", {"libcudart.so.13", {}, {}, {"cudaFree"}}, "13.0.96");
  examine_program({"", {"libcudart.so.12"}, {"cudaFree"}});
  expect("error dependency-too-old", {"fix: softcu run -- /app/main"});

  library(system_lib, {"libcudart.so.12", {}, {}, {"cudaFree"}}, "12.8.90");
  expect("error dependency-too-old", {"fix: remove /old from LD_LIBRARY_PATH"});
  apply_variable_fix();
  expect_healthy();
}

TEST_F(Advice, IsGivenOnceForAllTheLibrariesThatItProvides) {
  wheel(site, "cudart", "13.0");
  wheel(site, "nvrtc", "13.0");
  examine_program({"", {"libcudart.so.13", "libnvrtc.so.13"}});
  expect("error not-on-linker-path", {"fix: softcu run -- /app/main"});
  EXPECT_THAT(text(), AllOf(::testing::ContainsRegex("libcudart.so.13 +not found"),
                            ::testing::ContainsRegex("libnvrtc.so.13 +not found")));
}

}  // namespace
}  // namespace softcu::testing
