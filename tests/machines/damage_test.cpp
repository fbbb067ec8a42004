// Files that are not what their names claim.
#include <sys/stat.h>
#include <unistd.h>

#include <functional>

#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

using Damage = OnMachine;
const std::string site = "/venv/lib/python3.12/site-packages";

TEST_F(Damage, EveryImpostorIsPassedOverWithItsReason) {
  const std::string path = "/first/libcudart.so.12";
  const std::string sound = elf_bytes({"libcudart.so.12"});
  std::string narrow = sound;
  narrow[4] = 1;
  ElfSpec foreign{"libcudart.so.12"};
  foreign.foreign = true;
  const std::vector<std::pair<std::function<void()>, std::string>> impostors = {
      {[&] { write(path, ""); }, "is an empty file"},
      {[&] { write(path, "version https://git-lfs\n"); }, "is not an ELF binary"},
      {[&] { write(path, sound.substr(0, 20)); }, "is cut short"},
      {[&] { write(path, sound.substr(0, 100)); }, "is cut short"},
      {[&] { write(path, sound.substr(0, sound.size() - 100)); }, "is cut short"},
      {[&] { write(path, sound.substr(0, 176) + std::string(sound.size(), '\0')); }, "is damaged"},
      {[&] { write(path, narrow); }, "32-bit"},
      {[&] { write(path, elf_bytes(foreign)); }, "another processor"},
      {[&] { write(path, elf_bytes({"libz.so.1"})); }, "is really libz.so.1"},
      {[&] { write(path + "/inside", ""); }, "it is a folder"},
      {[&] { ::mkfifo(on_disk(path).c_str(), 0600); }, "not a regular file"},
      {[&] { ASSERT_EQ(::symlink("/dev/zero", on_disk(path).c_str()), 0); }, "not a regular file"},
      {[&] { link(path, "gone"); }, "No such file"},
      {[&] { link(path, "libcudart.so.12"); }, "symbolic links"},
  };
  set("LD_LIBRARY_PATH", "/first:/second");
  write("/first/README", "");
  for (const auto& [make, reason] : impostors) {
    make();
    EXPECT_THAT(find("cudart").failure, AllOf(HasSubstr(path), HasSubstr(reason)));
    part("/second", "cudart", "12.4");
    EXPECT_EQ(path_of("cudart"), "/second/libcudart.so.12") << reason;
    EXPECT_THAT(find("cudart").explanation, HasSubstr(reason));
    remove(path);
    remove("/second");
  }
}

TEST_F(Damage, OtherKindsAreCheckedToo) {
  toolkit("/opt/cuda", "12.4");
  write("/opt/cuda/nvvm/libdevice/libdevice.10.bc", "text");
  write("/opt/cuda/lib64/libcudadevrt.a", "text");
  write("/opt/cuda/include/cuda_runtime.h", "");
  write("/opt/cuda/bin/ptxas", "MZ");
  ::chmod(on_disk("/opt/cuda/bin/nvcc").c_str(), 0600);
  EXPECT_THAT(find("libdevice").failure, HasSubstr("is not LLVM bitcode"));
  EXPECT_THAT(find("cudadevrt").failure, HasSubstr("is no static library"));
  EXPECT_THAT(find_headers("cudart").failure, HasSubstr("is an empty file"));
  EXPECT_THAT(find("ptxas").failure, HasSubstr("is not an ELF binary"));
  EXPECT_THAT(find("nvcc").failure, HasSubstr("is not executable"));
}

TEST_F(Damage, ADamagedDependencyTakesItsUsersWithIt) {
  set("VIRTUAL_ENV", "/venv");
  wheel(site, "cublas", "12.8");
  truncate(site + "/nvidia/cublas/lib/libcublasLt.so.12");
  EXPECT_THAT(find("cublas").failure,
              AllOf(HasSubstr("libcublasLt.so.12 is cut short"),
                    HasSubstr("--force-reinstall --no-deps nvidia-cublas-cu12==12.8.5.8")));
  toolkit("/usr/local/cuda", "12.4");
  EXPECT_EQ(path_of("cublas"), "/usr/local/cuda/lib64/libcublas.so.12");
}

TEST_F(Damage, AWheelWhoseFileIsGoneIsNamed) {
  set("VIRTUAL_ENV", "/venv");
  for (const auto& [release, gone, command] :
       {std::tuple{"12.4", "/nvidia/cuda_runtime/lib/libcudart.so.12",
                   "nvidia-cuda-runtime-cu12==12.4.99"},
        {"13.0", "/nvidia", "nvidia-cuda-runtime==13.0.99"}}) {
    remove("/venv");
    wheel(site, "cudart", release);
    remove(site + gone);
    EXPECT_THAT(find("cudart").failure,
                AllOf(HasSubstr("is gone"), HasSubstr(base::cat("--no-deps ", command))));
  }
}

TEST_F(Damage, BrokenRecordsOfTheSystemAreHarmless) {
  toolkit("/usr/local/cuda", "12.4");
  const std::string cache = linker_cache_bytes({"/a/libcudart.so.12"});
  for (const std::string& bytes :
       {std::string(), std::string(5000, '\xff'), cache.substr(0, 60), cache.substr(0, 80)}) {
    for (const char* path :
         {"/etc/ld.so.cache", "/usr/local/cuda/version.json", "/proc/driver/nvidia/version"}) {
      write(path, bytes);
    }
    EXPECT_EQ(find("nvvm").version, "12.4");
  }
  remove("/etc/ld.so.cache");
  ::mkfifo(on_disk("/etc/ld.so.cache").c_str(), 0600);
  link("/opt/cuda", "cuda");
  EXPECT_EQ(find("nvvm").version, "12.4");
}

TEST_F(Damage, AnUnreadableFolderIsSkipped) {
  part("/locked", "cudart", "12.1");
  part("/open", "cudart", "12.4");
  set("LD_LIBRARY_PATH", "/locked:/open");
  ::chmod(on_disk("/locked").c_str(), 0);
  ::chmod(machine.root.c_str(), 0755);
  const bool is_root = ::geteuid() == 0;  // Permissions do not stop root.
  constexpr uid_t nobody = 65534;
  ASSERT_TRUE(!is_root || ::seteuid(nobody) == 0);
  EXPECT_EQ(path_of("cudart"), "/open/libcudart.so.12");
  ASSERT_TRUE(!is_root || ::seteuid(0) == 0);
  ::chmod(on_disk("/locked").c_str(), 0700);
}

TEST_F(Damage, AnEndlessVariableIsCutOffWithARemark) {
  std::string folders;
  for (int index = 0; index < 5000; ++index) folders += base::cat("/", std::to_string(index), ":");
  machine.environment.set("LD_LIBRARY_PATH", folders);
  EXPECT_THAT(find("cudart").failure, HasSubstr("only the first 500 folders of LD_LIBRARY_PATH"));
}

}  // namespace
}  // namespace softcu::testing
