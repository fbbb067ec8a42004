#include <filesystem>

#include "binary/constants.hpp"
#include "subject/interpreter.hpp"
#include "subject/process.hpp"
#include "subject/subject_machine.hpp"

namespace softcu::testing {
namespace {

using base::cat;
using base::Strings;

class Needs : public SubjectMachine {
 protected:
  /// Such as "opens libcublas.so.12: cublasCreate_v2". An optional use ends in "?".
  Strings uses(const std::string& name) const {
    constexpr const char* verbs[] = {"links ", "delays ", "opens ", "parts of "};
    Strings lines;
    for (const subject::Binary& binary : read(name).binaries) {
      for (const subject::Use& use : binary.uses) {
        lines.push_back(cat(verbs[static_cast<int>(use.how)], use.soname,
                            use.is_optional ? "?" : "", use.symbols.empty() ? "" : ": ",
                            base::join(use.symbols, " ")));
      }
    }
    return lines;
  }
};

TEST_F(Needs, LinkedLibrariesAreFollowedDownWithTheirSymbols) {
  library("/app/lib", {"libengine.so",
                       {"libcublas.so.12", "libcuda.so.1", "libown.so"},
                       {"cublasSgemm_v2", "cuInit", "cublasOwnWrapper", "cube_root", "malloc"},
                       {},
                       "$ORIGIN"});
  library("/app/lib", {"libown.so", {}, {}, {"cublasOwnWrapper"}});
  write("/app/bin/main", elf_bytes({"", {"libengine.so"}, {}, {}, "$ORIGIN/../lib"}));
  link("/usr/bin/main", "/app/bin/main");
  EXPECT_THAT(uses("/usr/bin/main"),
              ElementsAre("links libcublas.so.12: cublasSgemm_v2", "links libcuda.so.1: cuInit"));
}

TEST_F(Needs, ANameCountsOnlyWhereItEndsAString) {
  package("speech", opening({"cannot load libcublas.so.12", "cublasCreate_v2", "cublasLtCreate",
                             "libcublas.so", "libcufft.so.11 was not found", "mylibcurand.so.10",
                             "libnvrtc-builtins.so.12.4"}));
  EXPECT_THAT(uses("speech"), ElementsAre("opens libcublas.so.12: cublasCreate_v2"));
  ElfSpec cannot_open = opening({"libcublas.so.12"});
  cannot_open.imports.clear();
  package("speech", cannot_open);
  EXPECT_THAT(uses("speech"), IsEmpty());
}

TEST_F(Needs, NamesInsideNvidiasCodeAreNoNeeds) {
  package("fourier", opening({"cufftPlan1d", "libnvrtc.so.12", "libcuda.so.1"}));
  EXPECT_THAT(uses("fourier"), ElementsAre("opens libcuda.so.1", "opens libnvrtc.so.12?"));
  ElfSpec bundled = opening({"libnvrtc.so.12", "libnvJitLink.so.12"});
  bundled.soname = "libcufft-0a1b2c3d.so.11.2.1";
  package("fourier", {"", {bundled.soname}, {}, {}, "$ORIGIN"});
  library(site_packages + "/fourier", bundled);
  EXPECT_THAT(uses("fourier"), IsEmpty());
}

TEST_F(Needs, ARenamedCudnnNeedsItsParts) {
  library(site_packages + "/speech.libs", {"libcudnn-0a1b2c3d.so.9.1.0"});
  package("speech", {"", {"libcudnn-0a1b2c3d.so.9.1.0"}, {}, {}, "$ORIGIN/../speech.libs"});
  EXPECT_THAT(uses("speech"), ElementsAre("parts of libcudnn.so.9"));
}

TEST_F(Needs, FilesThatDifferInAReleaseAreAlternatives) {
  for (const char* file :
       {"libq_cuda118.so", "libq_cuda128.so", "cu12/ops.so", "cu13/ops.so", "cuda_v12_4/x.so",
        "cuda_v13_0/x.so", "only_cuda12.so", "part1.so", "part2.so"}) {
    package("quant", {"", {"libcudart.so.12"}}, file);
  }
  Strings builds;
  for (const subject::Binary& binary : read("quant").binaries) builds.push_back(binary.build);
  EXPECT_THAT(builds, UnorderedElementsAre("118", "128", "12", "13", "124", "130", "", "", ""));
}

TEST_F(Needs, NamesAreFoundAcrossChunksAndInWideStrings) {
  constexpr std::size_t chunk = std::size_t{256} << 10U;
  for (std::size_t start = chunk - 40; start < chunk + 2; ++start) {
    std::string bytes(start, '\0');
    for (const char letter : std::string("cublas64_12.dll")) bytes += {letter, '\0'};
    bytes +=
        std::string(chunk - 30, '\0') + "nvcuda.dll" + '\0' + std::string(300, 'x') + ".dll" + '\0';
    write("/data", bytes);
    EXPECT_THAT(binary::names_in_constants(on_disk("/data"), {{0, bytes.size()}}, {".dll"}, true),
                ElementsAre("cublas64_12.dll", "nvcuda.dll"));
  }
}

TEST_F(Needs, AnEnvironmentHasEveryPackageThatUsesCudaButNvidias) {
  package("arrays", {"", {"libcufft.so.11"}});
  record(site_packages, "Arrays_GPU-1.0", {"arrays/ops.so", "arrays/__init__.py"});
  package("unlisted", opening({"libcublas.so.12"}));
  package("plain", {"", {"libm.so.6"}});
  package("broken", {"", {"libcudart.so.12"}});
  truncate(site_packages + "/broken/ops.so");
  library(site_packages + "/nvidia/cupti/lib", {"libcheckpoint.so", {"libcuda.so.1"}});
  record(site_packages, "nvidia_cupti-13.0", {"nvidia/cupti/lib/libcheckpoint.so"});
  const subject::EnvironmentNeeds found = subject::read_environment(machine);
  ASSERT_EQ(found.packages.size(), 2U);
  EXPECT_EQ(found.packages[0].name, "arrays-gpu");
  EXPECT_THAT(found.packages[0].modules, ElementsAre("arrays"));
  EXPECT_EQ(found.packages[1].name, "unlisted");
  ASSERT_EQ(found.errors.size(), 1U);
  EXPECT_THAT(found.errors[0].cause, HasSubstr("broken/ops.so is cut short"));
  EXPECT_EQ(read("arrays.gpu").roots, read("arrays").roots);
}

TEST_F(Needs, WhatCannotBeReadIsNamed) {
  package("speech", {"", {"libcudart.so.12"}});
  EXPECT_THAT(try_to_read("absent").error().cause, HasSubstr(site_packages));
  EXPECT_FALSE(subject::read_package(machine, ".."));
  write(site_packages + "/speech/libscript.so", "INPUT(libother.so.1)\n");
  EXPECT_TRUE(try_to_read("speech"));
  write(site_packages + "/speech/zeros.so", std::string(4096, '\0'));
  EXPECT_THAT(try_to_read("speech").error().cause, HasSubstr("zeros.so is not an ELF binary"));
  write("/loop", "#!" + on_disk("/loop"));
  EXPECT_THAT(try_to_read("/loop").error().cause, HasSubstr("names an interpreter"));
}

TEST_F(Needs, StoredNeedsLastUntilAFileChanges) {
  package("speech", opening({"libcublas.so.12", "cublasCreate_v2"}, {"libcudart.so.12"}),
          "\xff\"\n.so");
  const std::string text = to_json(read("speech")).text();
  const Result<subject::Needs> stored = subject::needs_from_json(text);
  ASSERT_TRUE(stored);
  EXPECT_EQ(to_json(*stored).text(), text);
  EXPECT_TRUE(is_current(*stored));
  const std::filesystem::path file = stored->roots[0];
  last_write_time(file, last_write_time(file) - std::chrono::seconds(5));
  EXPECT_FALSE(is_current(*stored));
  for (const std::string& damaged : {text.substr(0, text.size() / 2), text + "x", std::string("[]"),
                                     base::replace_all(text, "\"schema\": 1", "\"schema\": 2"),
                                     base::replace_all(text, "libcublas", "libother")}) {
    EXPECT_THAT(subject::needs_from_json(damaged).error().cause, HasSubstr("the stored needs"));
  }
}

TEST_F(Needs, AScriptLeadsToItsPythonAndThatToItsOwnPackages) {
  write("/usr/bin/python3.12", elf_bytes({""}));
  std::filesystem::permissions(on_disk("/usr/bin/python3.12"), std::filesystem::perms::owner_all);
  link("/venv/bin/python", "/usr/bin/python3.12");
  write("/venv/pyvenv.cfg",
        cat("home = ", on_disk("/usr/bin"), "\ninclude-system-site-packages = false\n"));
  write(site_packages + "/editable.pth", cat("import os\n", on_disk("/project"), "\n"));
  for (const char* folder : {"/project", "/extra", "/usr/lib/python3/dist-packages"})
    write(cat(folder, "/x"), "");
  set("PATH", "/venv/bin");
  set("PYTHONPATH", "/extra");
  const std::string python = on_disk("/venv/bin/python");
  for (const std::string& start :
       Strings{"#!" + python + " -u\r\n", "#! /usr/bin/env -S A=b python -u\n",
               "#!/bin/sh\n'''exec' \"" + python + "\" \"$0\" \"$@\"\n"}) {
    write("/tool", start);
    EXPECT_EQ(subject::binary_behind(machine, on_disk("/tool")), python) << start;
  }
  const auto path_of = [&](const std::string& each) {
    return without_root(base::join(subject::python_path_of(machine, each), " "));
  };
  EXPECT_EQ(path_of(python), cat("/extra ", site_packages, " /project"));
  EXPECT_EQ(path_of(on_disk("/usr/bin/python3.12")), "/extra /usr/lib/python3/dist-packages");
}

TEST_F(Needs, TheLoadersCacheGivesOneAnswer) {
  for (const std::string& folder :
       Strings{"/first", "/second", "/first/glibc-hwcaps/future", system_lib}) {
    library(folder, {"libx.so.1"});
  }
  linker_cache({"/first/glibc-hwcaps/future/libx.so.1", "/first/libx.so.1", "/second/libx.so.1"});
  const auto found = [&] { return without_root(subject::Loader(machine).find("libx.so.1").path); };
  EXPECT_EQ(found(), "/first/libx.so.1");
  remove("/first");
  EXPECT_EQ(found(), cat(system_lib, "/libx.so.1"));
}

}  // namespace
}  // namespace softcu::testing
