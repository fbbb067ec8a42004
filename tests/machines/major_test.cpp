// Which CUDA major a file belongs to, where its own numbers do not settle that.
#include "catalog/majors.hpp"
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

using base::cat;

class Majors : public OnMachine {
 protected:
  const int next = catalog::newest_major() + 1;
  const std::string number = base::decimal(next);
};

TEST_F(Majors, AToolkitsStatedReleaseOutranksALibrarysOwnNumber) {
  library("/cuda/lib64", {"libcudart.so." + number});
  library("/cuda/lib64", {"libcurand.so.10"}, "10.5.0.1");
  library("/cuda/lib64", {"libcufft.so.12"}, "12.9.0.1");
  library("/cuda/lib64", {"libcufftw.so.12", {"libcufft.so.12"}}, "12.9.0.1");
  set("CUDA_HOME", "/cuda");
  EXPECT_EQ(find("curand").cuda_major, next - 1);
  write("/cuda/version.json", cat(R"({"cuda":{"version":")", number, R"(.0.0"}})"));
  for (const char* name : {"curand", "cufft", "cufftw"})
    EXPECT_EQ(find(name).cuda_major, next) << name;
}

TEST_F(Majors, SoDoCondasAndAWheelsFolder) {
  library("/env/lib", {"libcurand.so.10"}, "10.5.0.1");
  write(cat("/env/conda-meta/cuda-version-", number, ".0-h0_3.json"), "{}");
  set("CONDA_PREFIX", "/env");
  EXPECT_EQ(find("curand").cuda_major, next);

  const std::string site = "/venv/lib/python3.12/site-packages";
  library(cat(site, "/nvidia/cu", number, "/lib"), {"libcurand.so.10"});
  record(site, "nvidia_curand-10.5.0.2", {cat("nvidia/cu", number, "/lib/libcurand.so.10")});
  set("VIRTUAL_ENV", "/venv");
  EXPECT_EQ(find("curand").cuda_major, next);
  EXPECT_EQ(find("curand").version, "10.5.0.2");
}

TEST_F(Majors, ASonameThatSaysOtherwiseIsBelieved) {
  write("/usr/local/cuda/version.json", R"({"cuda":{"version":"13.0.0"}})");
  for (const char* name : {"cudart", "nvJitLink", "cusparse"})
    part("/usr/local/cuda/lib64", name, "12.4");
  library("/usr/local/cuda/lib64", {"libcufft.so.11"});
  for (const char* name : {"cudart", "cufft", "cusparse"})
    EXPECT_EQ(find(name).cuda_major, 12) << name;
}

TEST_F(Majors, EachRowIsWhole) {
  int expected = catalog::oldest_major();
  for (const catalog::Major& row : catalog::cuda.majors) {
    EXPECT_EQ(row.number, expected++);
    const base::Version driver(base::decimal(catalog::minimum_driver_for(row.number)));
    EXPECT_EQ(catalog::cuda_of_driver(driver).text(), base::decimal(row.number) + ".0");
    EXPECT_NE(row.oldest_gpu, "");
    EXPECT_NE(row.wheel_suffix.empty(), row.wheel_folder.empty());
    for (const catalog::Entry& entry : catalog::entries()) {
      if (!entry.is(catalog::Entry::own_versioned)) continue;
      const base::Version first(cat(catalog::value_in(row.first_versions, entry.package), ".0.0"));
      EXPECT_EQ(catalog::major_of(entry, first), row.number) << entry.name;
    }
  }
}

TEST_F(Majors, WheelsAreNamedByTheirRow) {
  for (const auto& [name, major, wheel] : {std::tuple{"nvvm", 12, "nvidia-cuda-nvcc-cu12"},
                                           {"nvvm", 13, "nvidia-nvvm"},
                                           {"cudnn", 13, "nvidia-cudnn-cu13"},
                                           {"nvinfer", 12, "tensorrt-cu12-libs"},
                                           {"cute", 12, "nvidia-cutlass"},
                                           {"hip", 12, "rocm-sdk-core"}}) {
    EXPECT_EQ(catalog::wheel_name(*catalog::named(name), major), wheel);
  }
}

}  // namespace
}  // namespace softcu::testing
