// The rules of which kernel runs where. tests/scenarios/test_kernels.py reads real ones.
#include "subject/kernels.hpp"

#include <gtest/gtest.h>

namespace softcu::subject {
namespace {

using binary::KernelImage;
using Scope = KernelImage::Scope;

KernelImage machine_code(int architecture, Scope scope = Scope::generic) {
  return {false, architecture, scope, 1, 7};
}

KernelImage ptx(int architecture, Scope scope = Scope::generic, int major = 8, int minor = 0) {
  return {true, architecture, scope, major, minor};
}

std::vector<int> gpus_for(const KernelImage& image) {
  std::vector<int> served;
  for (const int gpu : {75, 80, 86, 87, 89, 90, 100, 103, 120}) {
    if (coverage_of({{image}}, gpu, {}).lacking == 0) served.push_back(gpu);
  }
  return served;
}

TEST(Kernels, RunOnTheGpusThatTheirKindAllows) {
  EXPECT_EQ(gpus_for(machine_code(80)), (std::vector{80, 86, 89}));
  EXPECT_EQ(gpus_for(machine_code(87)), std::vector{87});
  EXPECT_EQ(gpus_for(ptx(86)), (std::vector{86, 87, 89, 90, 100, 103, 120}));
  for (const auto make : {+[](Scope scope) { return machine_code(100, scope); },
                          +[](Scope scope) { return ptx(100, scope); }}) {
    EXPECT_EQ(gpus_for(make(Scope::exact)), std::vector{100});
    EXPECT_EQ(gpus_for(make(Scope::family)), (std::vector{100, 103}));
  }
}

TEST(Kernels, PtxNeedsADriverThatKnowsItsVersion) {
  const Kernels from_12_8 = {{machine_code(80), ptx(80, Scope::generic, 8, 7)}};
  EXPECT_EQ(coverage_of(from_12_8, 90, base::Version("12.8")).as_ptx, 1U);
  EXPECT_EQ(coverage_of(from_12_8, 90, base::Version("12.7")).ptx_needs.text(), "12.8");
  EXPECT_EQ(coverage_of(from_12_8, 86, base::Version("12.0")).as_machine_code, 1U);
  EXPECT_EQ(least_cuda_major(from_12_8), 12);
  EXPECT_EQ(least_cuda_major({{ptx(90, Scope::generic, 10, 1)}}), 14);
}

TEST(Kernels, ThoseForAnotherGpusFeaturesAreNoLack) {
  const binary::FatBinary special = {machine_code(90, Scope::exact)};
  EXPECT_EQ(coverage_of({special, special, {machine_code(80)}}, 80, {}).lacking, 0U);
  EXPECT_EQ(coverage_of({special, special}, 80, {}).lacking, 2U);
}

}  // namespace
}  // namespace softcu::subject
