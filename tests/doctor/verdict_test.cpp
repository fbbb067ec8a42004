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

class Overwriting : public Verdict {
 protected:
  /// Installs two distributions that own one file. `later` has its own version of that file.
  void install(const std::string& earlier, const std::string& later, bool later_uses_cuda = false,
               std::vector<std::string> earliers_files = {}) {
    remove(site);
    wheel(site, "cudart", "13.0");
    ElfSpec large = with_cuda;
    large.code_per_export = 50'000;
    earliers_files.emplace_back("infer/ops.so");
    for (const std::string& file : earliers_files) write(cat(site, "/", file), elf_bytes(large));
    record(site, earlier + "-1.0", earliers_files);
    write(site + "/infer/ops.so", elf_bytes(later_uses_cuda ? with_cuda : ElfSpec{"ops.so"}));
    record(site, later + "-1.0", {"infer/ops.so"});
    subject = earlier;
  }

  void expect_kept(const std::string& gpu_build, const std::string& other) const {
    EXPECT_THAT(report().json,
                HasSubstr(cat("pip uninstall -y ", other,
                              " && pip install --force-reinstall --no-deps ", gpu_build, "==1.0")));
  }

  void expect_no_removal() const {
    expect_healthy();
    EXPECT_THAT(report().json, AllOf(HasSubstr("has overwritten"), Not(HasSubstr("uninstall"))));
  }

  const ElfSpec with_cuda{"", {"libcudart.so.13"}, {}, {"anything"}, into_wheels};
};

TEST_F(Overwriting, TheWordsOfTheNamesTellTheGpuBuild) {
  for (const auto& [gpu, cpu] : {std::pair{"infer_gpu", "infer_cpu"},
                                 {"infer", "infer_cpu"},
                                 {"infer_cu12", "infer_cuddly"},
                                 {"Infer_CUDA12x", "infer_openvino"}}) {
    const std::string gpu_name = base::replace_all(gpu, "_", "-");
    const std::string cpu_name = base::replace_all(cpu, "_", "-");
    install(gpu, cpu);
    subject = "infer";
    expect("error damaged-file", {});
    expect_kept(gpu_name, cpu_name);
    install(cpu, gpu, true);
    expect_healthy();
    expect_kept(gpu_name, cpu_name);
  }
}

TEST_F(Overwriting, SoDoTheOtherFilesAndTheRequirements) {
  install("infer", "infer_lite", false, {"infer/provider.so"});
  expect("error damaged-file", {});
  expect_kept("infer", "infer-lite");
  install("infer", "infer_lite");
  write(site + "/infer-1.0.dist-info/METADATA", "Requires-Dist: nvidia-cuda-runtime>=13.0\n");
  expect_kept("infer", "infer-lite");
}

TEST_F(Overwriting, NeitherIsRemovedWithoutEvidence) {
  install("infer", "infer_lite");
  expect_no_removal();
  for (const auto& [earlier, later] : {std::pair{"infer_cuda12x", "infer_cuda13x"},
                                       {"infer", "infer_nightly"},
                                       {"infer_gpu", "infer"}}) {
    install(earlier, later, true);
    expect_no_removal();
  }
}

}  // namespace
}  // namespace softcu::testing
