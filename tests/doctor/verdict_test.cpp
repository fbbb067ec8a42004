// The verdict, and how much each finding weighs for a subject.
#include "doctor/verdict.hpp"

#include "doctor/doctor_machine.hpp"

namespace softcu::testing {
namespace {

using base::cat;
using ::testing::StartsWith;

class Verdict : public Doctor {
 protected:
  Verdict() { machine.python_path = {on_disk(site)}; }

  /// A distribution with one shared object for each of `files`, of which the first is the largest.
  void package(const std::string& name, std::vector<ElfSpec> files,
               const std::string& metadata = "") {
    files[0].code_per_export = 50'000;
    std::vector<std::string> paths;
    for (const ElfSpec& file : files) {
      paths.push_back(cat(name, "/", file.soname));
      write(cat(site, "/", paths.back()), elf_bytes(file));
    }
    record(site, name + "-1.0", paths);
    write(cat(site, "/", name, "-1.0.dist-info/METADATA"), metadata);
    subject = name;
  }

  static ElfSpec opening(const std::string& file, const std::string& soname,
                         const std::string& runpath = "") {
    ElfSpec spec{file, {}, {"dlopen"}, {"anything"}, runpath};
    spec.constants = {soname};
    return spec;
  }

  void expect_verdict(const std::string& outcome, const std::string& words) const {
    EXPECT_THAT(report().json, HasSubstr(cat("\"outcome\": \"", outcome, "\""))) << text();
    EXPECT_THAT(text(), StartsWith("verdict: " + words));
  }

  const std::string into_wheels = "$ORIGIN/../nvidia/cu13/lib";
};

TEST_F(Verdict, OfTheMachineSaysWhatWasNotChecked) {
  expect_verdict("runs", "CUDA will run here, as far as the files show; no problems");
  EXPECT_THAT(text(), HasSubstr("not checked: whether the driver starts"));
  wheel(site, "cusparse", "13.0");
  expect_verdict("cannot-run", "some CUDA programs cannot run here: cusparse");
  remove(system_lib);
  remove("/proc");
  expect_verdict("cannot-run", "CUDA cannot run here: there is no NVIDIA driver");
}

TEST_F(Verdict, OfAProgramFollowsItsPlan) {
  examine_program({"", {"libcublasLt.so.13"}});
  expect_verdict("cannot-run", "/app/main cannot run here: /app/main needs libcublasLt.so.13");
  EXPECT_THAT(text(), HasSubstr("fix: pip install nvidia-cublas && softcu run -- /app/main\n"));
  wheel(site, "cublas", "13.0");
  expect_verdict("runs-after-command",
                 "/app/main will run here after this command:\n  softcu run -- /app/main\n");
  set("LD_LIBRARY_PATH", site + "/nvidia/cu13/lib");
  expect_verdict("runs", "/app/main will run here");
  remove(system_lib);
  expect_verdict("cannot-run", "/app/main cannot use a GPU here");
}

TEST_F(Verdict, PromisesNoCureThatAnRpathOutranks) {
  wheel(site, "cublas", "13.0");
  write("/app/libcublasLt.so.13", "");
  ElfSpec program{"", {"libcublasLt.so.13"}};
  program.rpath = "$ORIGIN";
  examine_program(program);
  expect_verdict("cannot-run", "/app/main cannot run here");
}

TEST_F(Verdict, IsUnknownWhereNoUseOfCudaShows) {
  examine_program({"", {"libc.so.6"}});
  expect_verdict("unknown", "the files of /app/main do not show whether it uses CUDA");
  EXPECT_THAT(text(), HasSubstr("--watch"));
}

TEST_F(Verdict, ACompilerNeedsNoDriver) {
  toolkit("/cuda", "13.0");
  remove(system_lib);
  library(system_lib, {"libc.so.6"});
  set("LD_LIBRARY_PATH", "/cuda/lib64");
  examine_program({"", {"libnvrtc.so.13"}});
  expect_verdict("runs", "/app/main will run here\n");
  expect_healthy();
}

TEST_F(Verdict, OtherComponentsTroublesAreOnlyNotesAndAreNotShown) {
  wheel(site, "cudart", "13.0");
  wheel(site, "cusparse", "13.0");
  set("CUDA_HOME", "/typo");
  EXPECT_THAT(troubles(), ElementsAre("error dependency-missing", "warning bad-variable"));
  package("ops", {{"ops.so", {"libcudart.so.13"}, {}, {"anything"}, into_wheels}});
  expect_verdict("runs", "ops will run here");
  expect_healthy();
  EXPECT_THAT(text(), Not(HasSubstr("cusparse")));
  EXPECT_THAT(report().json, HasSubstr("dependency-missing"));
}

TEST_F(Verdict, ALibraryWeighsAsMuchAsTheFileThatLinksIt) {
  wheel(site, "cudart", "13.0");
  const ElfSpec core{"core.so", {"libcudart.so.13"}, {}, {"anything"}, into_wheels};
  package("ops", {core, {"extra.so", {"libcutensor.so.2"}}});
  expect_verdict("runs", "ops will run here");
  package("ops", {core, {"extra.so", {"libcufft.so.12"}}});
  expect_verdict("unknown", "ops may run here, but not all of it: extra.so needs libcufft.so.12");
  package("ops",
          {{"core.so", {"extra.so", "libcudart.so.13"}, {}, {"anything"}, into_wheels + ":$ORIGIN"},
           {"extra.so", {"libcufft.so.12"}}});
  expect_verdict("cannot-run", "ops cannot run here");
}

TEST_F(Verdict, APackageThatBuildsItsNamesIsKnownByTheWheelsThatItRequires) {
  package("xla", {opening("plugin.so", "libcuda.so.1", into_wheels)},
          "Requires-Dist: nvidia-cublas (>=13.0.2) ; extra == \"gpu\"\n\nRequires-Dist: "
          "nvidia-cufft>=12\n");
  expect("error not-found",
         {"opens libcublas.so.13", "fix: pip install 'nvidia-cublas>=13.0.2'\n"});
  wheel(site, "cublas", "13.0");
  // The plug-in's RUNPATH does not serve cuBLAS's own needs.
  expect("error not-on-linker-path", {"libcublas.so.13 needs libcublasLt.so.13"});
  set("LD_LIBRARY_PATH", site + "/nvidia/cu13/lib");
  expect_verdict("runs", "xla will run here");
  // It stays essential where another of the required libraries links it.
  package("xla", {opening("plugin.so", "libcuda.so.1", into_wheels)},
          "Requires-Dist: nvidia-cublas>=13\nRequires-Dist: nvidia-cusolver>=12\n");
  for (const char* name : {"cusolver", "cusparse", "nvJitLink"}) wheel(site, name, "13.0");
  remove(site + "/nvidia/cu13/lib/libcublas.so.13");
  expect_verdict("cannot-run", "xla cannot run here");
}

TEST_F(Verdict, APackageThatLooksIntoItsWheelsFindsTheOptionalOnesToo) {
  library(site + "/nvidia/nccl/lib", {"libnccl.so.2"});
  record(site, "nvidia_nccl_cu13-2.28.9", {"nvidia/nccl/lib/libnccl.so.2"});
  const std::string metadata = "Requires-Dist: nvidia-nccl-cu13>=2.27\n";
  package("xla", {opening("plugin.so", "libcuda.so.1", into_wheels)}, metadata);
  expect_healthy();
  package("xla", {opening("plugin.so", "libcuda.so.1")}, metadata);
  expect("warning not-on-linker-path", {"softcu fix xla"});
}

TEST_F(Verdict, NoPackageCountsOnALibraryWithoutItsNumber) {
  package("compiler", {opening("profiler.so", "libcupti.so")});
  expect_healthy();
}

TEST_F(Verdict, AnExtensionGetsWhatItsFrameworkLoads) {
  wheel(site, "cudart", "13.0");
  package("frame", {{"core.so", {"libcudart.so.13"}, {}, {"anything"}, into_wheels}},
          "Requires-Dist: nvidia-cuda-runtime==13.0.99\n");
  package("quant", {{"ops.so", {"libcudart.so.13"}}});
  expect_verdict("runs-after-command",
                 "quant will run here after this command:\n  softcu fix quant");
  package("quant", {{"ops.so", {"libcudart.so.13"}}}, "Requires-Dist: frame>=1\n");
  expect_verdict("runs", "quant will run here");
  remove(site + "/nvidia/cu13/lib/libcudart.so.13");
  expect("error not-found",
         {"fix: pip install --force-reinstall --no-deps nvidia-cuda-runtime==13.0.99\n"});
}

TEST_F(Verdict, AFixNeverOverwritesAnotherWheel) {
  wheel(site, "cudart", "12.8");
  library(site + "/nvidia/cudnn/lib", {"libcudnn.so.9"});
  record(site, "nvidia_cudnn_cu13-9.19.0", {"nvidia/cudnn/lib/libcudnn.so.9"});
  package("old", {{"ops.so",
                   {"libcudnn.so.8", "libcudart.so.12"},
                   {},
                   {"anything"},
                   "$ORIGIN/../nvidia/cuda_runtime/lib"}});
  expect("error major-mismatch", {"nvidia-cudnn-cu12==8.* in another environment"});
}

TEST_F(Verdict, CudnnsMajorComesFromItsParts) {
  install_driver("570.86.10");
  library("/cudnn", {"libcudnn.so.9"});
  set("LD_LIBRARY_PATH", "/cudnn");
  library("/cudnn", opening("libcudnn_adv.so.9", "libcublasLt.so.12"));
  expect_healthy();
  library("/cudnn", opening("libcudnn_adv.so.9", "libcublasLt.so.13"));
  expect("warning driver-too-old", {"is for CUDA 13"});
  examine_program({"", {"libcudnn.so.9"}});
  expect("error driver-too-old", {"/cudnn/libcudnn.so.9 is for CUDA 13"});
}

TEST_F(Verdict, APackageIsHeldAgainstItsRecord) {
  wheel(site, "cudart", "13.0");
  const auto build = [&](const char* name) {
    return ElfSpec{name, {"libcudart.so.13"}, {}, {"anything"}, into_wheels};
  };
  package("quant", {build("quant_cuda131.so"), build("quant_cuda130.so")});
  remove(site + "/quant/quant_cuda131.so");
  expect_healthy();
  remove(site + "/quant/quant_cuda130.so");
  expect("error damaged-file", {"is gone", "--no-deps quant==1.0"});

  package("infer_gpu", {build("ops.so")});
  write(site + "/infer_gpu/ops.so", elf_bytes({"ops.so"}));
  record(site, "infer-1.0", {"infer_gpu/ops.so"});
  subject = "infer";
  expect("error damaged-file",
         {"pip uninstall -y infer && pip install --force-reinstall --no-deps infer-gpu==1.0"});
  expect_verdict("cannot-run", "infer cannot run here: infer 1.0 has overwritten");
}

}  // namespace
}  // namespace softcu::testing
