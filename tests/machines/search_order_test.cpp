// Each source of the search order, and their ranks.
#include <sys/stat.h>
#include <unistd.h>

#include "os/files.hpp"
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

using SearchOrder = OnMachine;
const std::string site = "/venv/lib/python3.12/site-packages";

TEST_F(SearchOrder, EachStepOutranksAllLaterOnes) {
  const std::vector<std::string> folders = {"/override",
                                            "/loaded",
                                            "/given",
                                            "/softcu-path",
                                            "/app",
                                            "/runpath",
                                            site + "/nvidia/cuda_runtime/lib",
                                            "/conda/lib",
                                            "/library-path",
                                            "/cuda-path/lib64",
                                            "/cuda-home/lib64",
                                            "/cached"};
  for (const std::string& folder : folders) part(folder, "cudart", "12.4", false);
  wheel(site, "cudart", "12.4");
  write("/conda/conda-meta/history", "");
  write("/app/main", elf_bytes({"", {}, {}, {"main"}, "$ORIGIN/../runpath"}));
  run_from("/app/main");
  set("SOFTCU_CUDART_PATH", "/override");
  load("/loaded/libcudart.so.12");
  machine.program_paths = {on_disk("/given")};
  set("SOFTCU_PATH", "/nowhere:/softcu-path");
  set("VIRTUAL_ENV", "/venv");
  set("CONDA_PREFIX", "/conda");
  set("LD_LIBRARY_PATH", "/library-path");
  set("CUDA_PATH", "/cuda-path");
  set("CUDA_HOME", "/cuda-home");
  linker_cache({"/cached/libcudart.so.12"});

  std::vector<std::string> sources;
  for (const std::string& folder : folders) {
    const Outcome outcome = find("cudart");
    EXPECT_EQ(outcome.path, folder + "/libcudart.so.12");
    sources.push_back(outcome.source);
    remove(outcome.path);
    if (folder == "/override") set("SOFTCU_CUDART_PATH", "");
    if (folder == "/loaded") machine.loaded.clear();
  }
  EXPECT_THAT(sources, ElementsAre("SOFTCU_CUDART_PATH", "already loaded", "the program's paths",
                                   "SOFTCU_PATH", "beside the binary", "RUNPATH",
                                   "wheel nvidia-cuda-runtime-cu12", "conda /conda",
                                   "LD_LIBRARY_PATH", "CUDA_PATH", "CUDA_HOME", "system /cached"));
  EXPECT_EQ(path_of("cudart"), "");
}

TEST_F(SearchOrder, AnOverrideIsFinal) {
  toolkit("/usr/local/cuda", "12.4");
  write("/bad/libcudart.so.12", "");
  for (const auto& [value, cause] : {std::pair{"/bad", "is an empty file"},
                                     {"/bad/libcudart.so.12", "is an empty file"},
                                     {"/missing", "holds no cudart"},
                                     {"lib64", "not an absolute path"}}) {
    set("SOFTCU_CUDART_PATH", value);
    EXPECT_THAT(find("cudart").failure, AllOf(HasSubstr(cause), HasSubstr("SOFTCU_CUDART_PATH")))
        << value;
  }
}

TEST_F(SearchOrder, AnOverrideBringsItsFamilyAndItsMajor) {
  toolkit("/usr/local/cuda", "13.0");
  toolkit("/old", "12.4");
  for (const char* value : {"/old", "/old/lib64/", "/old/lib64/libcublas.so.12"}) {
    set("SOFTCU_CUBLAS_PATH", value);
    EXPECT_THAT(find("cublas").libraries, AllOf(Contains("/old/lib64/libcublas.so.12"),
                                                Contains("/old/lib64/libcublasLt.so.12")));
    EXPECT_EQ(find("cudart").cuda_major, 12) << value;
  }
}

TEST_F(SearchOrder, AnOverrideMayHaveAnyName) {
  write("/build/patched.so", elf_bytes({"libcudart.so.12"}));
  set("SOFTCU_CUDART_PATH", "/build/patched.so");
  EXPECT_EQ(find("cudart").path, "/build/patched.so");
  EXPECT_EQ(find("cudart").cuda_major, 12);
}

TEST_F(SearchOrder, RelativePathsAreNeverSearched) {
  part("/here", "cudart", "12.4");
  const std::string before = os::real_path(".");
  ASSERT_EQ(::chdir(on_disk("/here").c_str()), 0);
  for (const char* variable :
       {"LD_LIBRARY_PATH", "SOFTCU_PATH", "CUDA_HOME", "PYTHONPATH", "CONDA_PREFIX"}) {
    for (const char* value : {".", ":", "../here", ""}) {
      set(variable, value);
      EXPECT_EQ(path_of("cudart"), "") << variable << "=" << value;
    }
  }
  ASSERT_EQ(::chdir(before.c_str()), 0);
}

TEST_F(SearchOrder, AStrangersFilesInAPublicFolderAreNotTakenForTheBinarysEnvironment) {
  conda("/tmp", "12.4");
  write("/tmp/pyvenv.cfg", "");
  wheel("/tmp/lib/python3.12/site-packages", "cudart", "12.4");
  run_from("/tmp/bin/app");
  EXPECT_NE(path_of("cudart"), "");
  ASSERT_EQ(::chmod(on_disk("/tmp").c_str(), 01777), 0);
  EXPECT_EQ(path_of("cudart"), "");
}

TEST_F(SearchOrder, WheelsAreFoundByEveryRoute) {
  for (const char* name : {"cusparse", "nvJitLink"}) wheel(site, name, "12.4");
  const auto expect_found = [&](const char* route) {
    const Outcome outcome = find("cusparse");
    EXPECT_THAT(outcome.libraries, ElementsAre(site + "/nvidia/nvjitlink/lib/libnvJitLink.so.12",
                                               site + "/nvidia/cusparse/lib/libcusparse.so.12"))
        << route;
    EXPECT_EQ(outcome.version, "12.5.4.7") << route;
    EXPECT_THAT(outcome.source, HasSubstr("wheel nvidia-cusparse-cu12")) << route;
    machine.root = std::exchange(machine, {}).root;
    EXPECT_EQ(path_of("cusparse"), "");
  };
  set("VIRTUAL_ENV", "/venv");
  expect_found("VIRTUAL_ENV");
  set("PYTHONPATH", "/elsewhere:" + site);
  expect_found("PYTHONPATH");
  machine.python_path = {"", on_disk(site)};
  expect_found("sys.path");
  run_from(site + "/package/deep/_extension.so");
  expect_found("an extension");
  write("/venv/pyvenv.cfg", "");
  run_from("/venv/bin/tool");
  expect_found("a program in the environment");
  set("LD_LIBRARY_PATH", site + "/nvidia/cusparse/lib");
  expect_found("one wheel's folder");
}

TEST_F(SearchOrder, WheelsMayBeLinksIntoACache) {
  for (const std::string name : {"nvrtc", "cublas"}) wheel("/cache/" + name, name, "13.0");
  for (const std::string file :
       {"nvrtc.so.13", "nvrtc-builtins.so.13.0", "cublas.so.13", "cublasLt.so.13"}) {
    const std::string name = file[0] == 'n' ? "nvrtc" : "cublas";
    link("/target/nvidia/cu13/lib/lib" + file,
         base::cat("/cache/", name, "/nvidia/cu13/lib/lib", file));
  }
  record("/target", "nvidia_cublas-13.0.5.8", {"nvidia/cu13/lib/libcublas.so.13"});
  set("PYTHONPATH", "/target");
  const Outcome outcome = find("cublas");
  EXPECT_EQ(outcome.version, "13.0.5.8");
  EXPECT_THAT(outcome.libraries,
              AllOf(Contains("/target/nvidia/cu13/lib/libcublasLt.so.13"),
                    Contains("/target/nvidia/cu13/lib/libnvrtc-builtins.so.13.0")));
}

TEST_F(SearchOrder, TheRecordSaysWhichOfTwoWheelsOwnsAFile) {
  set("VIRTUAL_ENV", "/venv");
  for (const auto& [wheel_name, major] :
       {std::pair{"nvidia_nccl_cu13-2.28.9", 13}, {"nvidia_nccl_cu12-2.21.5", 12}}) {
    library(site + "/nvidia/nccl/lib",
            {"libnccl.so.2", {}, {}, {"x"}, "", 100 * static_cast<std::size_t>(major)});
    record(site, wheel_name, {"nvidia/nccl/lib/libnccl.so.2"});
    EXPECT_EQ(find("nccl").cuda_major, major);
  }
  EXPECT_EQ(find("nccl").version, "2.21.5");
}

TEST_F(SearchOrder, CondaIsFoundActivatedOrNot) {
  toolkit("/usr/local/cuda", "13.0");
  conda("/envs/work", "12.6");
  conda("/envs/base", "12.2");
  set("CONDA_PREFIX", "/envs/base");
  EXPECT_EQ(path_of("nvrtc"), "/envs/base/lib/libnvrtc.so.12");
  for (const char* binary : {"/envs/work/bin/python3.12", "/envs/work/libexec/service/daemon"}) {
    run_from(binary);
    EXPECT_EQ(path_of("nvrtc"), "/envs/work/lib/libnvrtc.so.12");
    EXPECT_EQ(find("nvrtc").source, "conda /envs/work");
    EXPECT_EQ(find("nvvm").version, "12.6.86");
    EXPECT_THAT(find_headers("cudart").path, HasSubstr("/envs/work/targets/"));
  }
}

TEST_F(SearchOrder, AFrozenApplicationUsesWhatItBundles) {
  toolkit("/usr/local/cuda", "13.0");
  run_from("/dist/app");
  for (const std::string folder :
       {"/dist", "/dist/_internal", "/dist/_internal/nvidia/cuda_runtime/lib"}) {
    part(folder, "cudart", "12.4", false);
    EXPECT_EQ(path_of("cudart"), folder + "/libcudart.so.12");
    remove(folder + "/libcudart.so.12");
  }
}

TEST_F(SearchOrder, CudaHomeIsUnderstoodHoweverItIsWritten) {
  toolkit("/my tools/cüda", "12.4");
  for (const char* value :
       {"/my tools/cüda", "/my tools/cüda/", "\"/my tools/cüda\"", "'/my tools/cüda//'",
        " /my tools/cüda\r\n", "/my tools/cüda/bin", "/my tools/cüda/bin/nvcc",
        "/my tools/cüda/lib64", "/my tools/cüda/include/"}) {
    set("CUDA_HOME", value);
    EXPECT_EQ(path_of("nvvm"), "/my tools/cüda/nvvm/lib64/libnvvm.so.4") << value;
    EXPECT_EQ(find("nvvm").warnings, "");
  }
}

TEST_F(SearchOrder, AWrongCudaHomeIsReportedAndPassedOver) {
  set("CUDA_HOME", "/typo");
  EXPECT_THAT(find("cudart").failure, HasSubstr("CUDA_HOME names /typo"));
  toolkit("/usr/local/cuda", "12.4");
  EXPECT_THAT(find("cudart").explanation,
              AllOf(HasSubstr("taken"), HasSubstr("CUDA_HOME names /typo")));
  set("CUDA_HOME", "");
  EXPECT_THAT(find("cudart").explanation, Not(HasSubstr("CUDA_HOME")));
}

TEST_F(SearchOrder, AmongSystemToolkitsTheCompleteThenThePreferredThenTheNewerWins) {
  toolkit("/usr/local/cuda-12.2", "12.2");
  toolkit("/usr/local/cuda-12.4", "12.4");
  toolkit("/usr/local/cuda-12.10", "12.10");
  part("/usr/local/cuda-13.0/lib64", "cudart", "13.0");
  EXPECT_EQ(find("cudart").version, "12.10.99");
  link("/usr/local/cuda", "cuda-12.4");
  EXPECT_EQ(find("cudart").version, "12.4.99");
  link("/usr/bin/nvcc", "/usr/local/cuda-12.2/bin/nvcc");
  set("PATH", "/usr/bin");
  EXPECT_EQ(find("cudart").version, "12.2.99");
  link("/usr/local/cuda", "cuda-13.0");
  set("PATH", "");
  EXPECT_EQ(find("cudart").version, "12.10.99");
}

TEST_F(SearchOrder, AFileAndItsLinksCountOnce) {
  toolkit("/usr/local/cuda-12.4", "12.4");
  link("/usr/local/cuda", "cuda-12.4");
  set("CUDA_HOME", "/usr/local/cuda");
  set("LD_LIBRARY_PATH", "/usr/local/cuda-12.4/lib64:/usr/local/cuda/lib64");
  EXPECT_THAT(find("cudart").explanation, Not(HasSubstr("passed over")));
  EXPECT_EQ(path_of("cudart"), "/usr/local/cuda-12.4/lib64/libcudart.so.12");
}

TEST_F(SearchOrder, OnlyVersionedNamesAreEnough) {
  library("/opt/cuda/lib64", {"libcufft.so.11"});
  EXPECT_EQ(find("cufft").cuda_major, 12);
  remove("/opt/cuda/lib64");
  write("/opt/cuda/lib64/libcufft.so.12.0.0.61", elf_bytes({"libcufft.so.12"}));
  EXPECT_EQ(find("cufft").version, "12.0.0.61");
  EXPECT_EQ(find("cufft").cuda_major, 13);
}

TEST_F(SearchOrder, AReleaseNewerThanAnyKnownIsAccepted) {
  toolkit("/usr/local/cuda", "15.1");
  EXPECT_EQ(find("nvrtc").cuda_major, 15);
  EXPECT_THAT(find("nvrtc", {}, 13).failure, HasSubstr("a program built for CUDA 13 cannot use"));
}

TEST_F(SearchOrder, APlainPipInstallIsFoundWithNoEnvironment) {
  set("HOME", "/home/user");
  for (const std::string folder :
       {"/home/user/.local/lib/python3.12/site-packages", "/usr/local/lib/python3.11/dist-packages",
        "/home/user/.pyenv/versions/3.13.1/lib/python3.13/site-packages"}) {
    wheel(folder, "nvrtc", "12.8");
    EXPECT_THAT(path_of("nvrtc"), HasSubstr(folder));
    toolkit("/usr/local/cuda", "12.4");
    EXPECT_EQ(path_of("nvrtc"), "/usr/local/cuda/lib64/libnvrtc.so.12");
    remove("/usr");
    remove("/home");
  }
}

TEST_F(SearchOrder, TheSmallerBuildOfCudnnIsKnownByItsOwnWheel) {
  const std::string folder = "/env/lib/python3.12/site-packages";
  set("VIRTUAL_ENV", "/env");
  library(folder + "/nvidia/cudnn_jit/lib", {"libcudnn.so.9"});
  record(folder, "nvidia_cudnn_jit_cu12-9.13.0.50", {"nvidia/cudnn_jit/lib/libcudnn.so.9"});
  EXPECT_EQ(find("cudnn").version, "9.13.0.50");
  EXPECT_EQ(find("cudnn").cuda_major, 12);
}

TEST_F(SearchOrder, AnNvJitLinkAsNewAsNvrtcComesFirst) {
  set("VIRTUAL_ENV", "/env");
  wheel("/env/lib/python3.12/site-packages", "nvrtc", "12.8");
  wheel("/env/lib/python3.12/site-packages", "nvJitLink", "12.4");
  EXPECT_EQ(find("nvJitLink").version, "12.4.99");
  toolkit("/usr/local/cuda", "12.9");
  EXPECT_EQ(find("nvJitLink").version, "12.9.99");
}

}  // namespace
}  // namespace softcu::testing
