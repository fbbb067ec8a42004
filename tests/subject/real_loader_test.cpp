// Holds the model against this system's own dynamic loader, on random layouts of real libraries.
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <random>

#include "binary/elf.hpp"
#include "os/child.hpp"
#include "os/loader_traits.hpp"
#include "os/path.hpp"
#include "subject/needs.hpp"
#include "subject/process.hpp"
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

using base::cat;
using base::Strings;
using std::to_string;

constexpr int library_count = 4;

/// Opens the library that it is given, then lists every file that the process holds.
constexpr const char* program_source = R"(
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
static int show(struct dl_phdr_info* each, size_t size, void* data) { return puts(each->dlpi_name) < 0; }
int main(int count, char** words) { return !dlopen(words[1], RTLD_NOW) || dl_iterate_phdr(show, 0); })";

class RealLoader : public OnMachine {
 protected:
  void SetUp() override {
#ifdef SOFTCU_EMULATED
    GTEST_SKIP() << "needs a compiler for this processor";
#endif
    std::filesystem::permissions(machine.root, std::filesystem::perms(0755));
    write("/main.c", program_source);
    std::string script = "cc -w -c -fPIC main.c";
    for (int number = 0; number < library_count; ++number) {
      const std::string n = to_string(number);
      write(cat("/has", n, ".c"), cat("int f", n, "(void) { return 0; }"));
      write(cat("/uses", n, ".c"),
            cat("int f", n, "(void); int g", n, "(void) { return f", n, "(); }"));
      script += cat(" has", n, ".c uses", n, ".c");
    }
    write("/new.map", "NEW { global: f*; local: *; };");
    write("/old.map", "OLD { global: f*; local: *; };");
    write("/none.map", "NEW { global: nothing; local: *; };");
    for (int number = 0; number < library_count; ++number) {
      script += cat("\n", library_command(number, "."), " --version-script=new.map");
    }
    shell(script);
  }

  static std::string name_of(int number) { return cat("libl", to_string(number), ".so.1"); }

  static std::string library_command(int number, const std::string& folder) {
    return cat("mkdir -p ", folder, "; ld -shared -o ", folder, "/", name_of(number), " -soname ",
               name_of(number), " has", to_string(number), ".o");
  }

  void shell(const std::string& script) const {
    const os::ChildResult result = os::run_child(
        {"/bin/sh", "-ec", cat("cd ", machine.root, "\n", script, "\necho built")}, 100);
    ASSERT_THAT(result.output, ::testing::EndsWith("built\n")) << script;
  }

  bool chance(int percent) { return static_cast<int>(random_() % 100) < percent; }
  std::string any_of(const Strings& choices) { return choices[random_() % choices.size()]; }

  std::string search_path() {
    Strings entries(1 + random_() % 3);
    for (std::string& entry : entries) {
      entry = any_of({on_disk("/t/a"), on_disk("/t/b/"), on_disk("/t/c"), "$ORIGIN",
                      "${ORIGIN}/../a", "$ORIGIN/../b", "$ORIGIN/../c", on_disk("/t/$LIB"),
                      on_disk("/t/p/${PLATFORM}"), "$ORIGINAL", "", "../b"});
    }
    return base::join(entries, ":");
  }

  /// The linker's flags for a file that needs some of the libraries from `first` on.
  Strings linkage(int first) {
    Strings flags = {"--no-as-needed", "--allow-shlib-undefined", "-z", "now"};
    for (int number = first; number < library_count; ++number) {
      if (chance(45))
        flags.insert(flags.end(), {cat("uses", to_string(number), ".o"), name_of(number)});
    }
    if (chance(75)) {
      flags.insert(flags.end(), {chance(50) ? "--enable-new-dtags" : "--disable-new-dtags",
                                 cat("'-rpath=", search_path(), "'")});
    }
    return flags;
  }

  std::string lay_out() {
    const std::string multiarch = cat("t/lib/", os::processor, "-linux-gnu");
    std::string script = "rm -rf t; mkdir -p t/a t/b t/c t/bin t/cwd t/links/deep";
    for (int number = 0; number < library_count; ++number) {
      for (const std::string& folder : Strings{"t/a", "t/b", "t/c", "t/bin", "t/cwd"}) {
        const std::string path = cat(folder, "/", name_of(number));
        if (chance(25)) continue;
        if (chance(8)) {
          write(cat("/foreign"), elf_bytes({name_of(number), {}, {}, {"f"}, "", 300, true}));
          script += cat("\ncp foreign ", path);
          continue;
        }
        const std::string place =
            chance(75)
                ? folder
                : any_of({folder + "/glibc-hwcaps/x86-64-v2", folder + "/glibc-hwcaps/x86-64-v4",
                          multiarch, "t/lib64", "t/p/" + os::loader_platform(), "t/elsewhere"});
        script += cat("\n", library_command(number, place), " ",
                      base::join(linkage(number + 1), " "), " --version-script=",
                      chance(94)   ? "new.map"
                      : chance(50) ? "old.map"
                                   : "none.map");
        if (place == "t/elsewhere")
          script += cat("\nln -s ../elsewhere/", name_of(number), " ", path);
      }
    }
    script += cat("\ncc main.o -ldl -o t/bin/main", chance(50) ? " -no-pie" : "");
    for (const std::string& flag : linkage(0)) script += " -Xlinker " + flag;
    return script + "\nln -s ../../bin/main t/links/deep/main";
  }

  /// Sorted, with links followed, and without the system's.
  Strings own_files(const Strings& paths) const {
    Strings files;
    for (const std::string& path : paths) {
      const std::string real = os::real_path(path);
      if (os::is_within(real, machine.root) && os::file_name(real) != "main")
        files.push_back(without_root(real));
    }
    std::sort(files.begin(), files.end());
    return files;
  }

  /// Empty if the program would fail.
  Strings predict(const os::Environment& environment, const std::string& program,
                  const std::string& plugin) const {
    discover::Machine real;
    real.environment.set("LD_PRELOAD", environment.get("LD_PRELOAD"));
    subject::Loader loader(real);
    loader.set_library_path(std::string(environment.get("LD_LIBRARY_PATH")));
    subject::Process process(loader);
    process.start(program);
    const std::string found = process.find(os::real_path(program), plugin).path;
    if (found.empty()) return {};
    process.open(found);
    for (const subject::Link& link : process.links()) {
      if (!link_problem(loader, link).empty()) return {};
      Strings symbols;
      for (const binary::Import& import : binary::Elf(link.user).imports()) {
        if (import.library == link.soname && import.name[0] == 'f' && import.name.size() == 2)
          symbols.push_back(import.name);
      }
      if (!subject::missing_symbol(link.path, symbols).empty()) return {};
    }
    return own_files(process.files());
  }

  std::mt19937 random_{14};
};

TEST_F(RealLoader, TheModelLoadsTheSameFiles) {
  const std::filesystem::path before = std::filesystem::current_path();
  int started = 0;
  int failed = 0;
  for (int layout = 0; layout < 30 && !HasFailure(); ++layout) {
    const std::string script = lay_out();
    shell(script);
    // Root can make a program gain another group, which puts the loader into secure mode.
    if (layout % 5 == 4 && ::chown(on_disk("/t/bin/main").c_str(), 0, 65534) == 0) {
      ::chmod(on_disk("/t/bin/main").c_str(), 02755);
    }
    std::filesystem::current_path(on_disk("/t/cwd"));
    for (int start = 0; start < 12; ++start) {
      os::Environment environment;
      environment.set(
          "LD_LIBRARY_PATH",
          chance(20) ? "" : base::replace_all(search_path(), ":", chance(20) ? ";" : ":"));
      environment.set("LD_PRELOAD", chance(75) ? ""
                                               : any_of({name_of(3), on_disk("/t/c/" + name_of(2)),
                                                         "absent.so " + name_of(1)}));
      const std::string program = on_disk(chance(50) ? "/t/bin/main" : "/t/links/deep/main");
      const std::string plugin = name_of(static_cast<int>(random_() % library_count));
      const Strings command = {"/usr/bin/env",
                               "-i",
                               cat("LD_LIBRARY_PATH=", environment.get("LD_LIBRARY_PATH")),
                               cat("LD_PRELOAD=", environment.get("LD_PRELOAD")),
                               program,
                               plugin};
      const std::string output = os::run_child(command, 60).output;
      const std::vector<std::string_view> lines = base::split(output, '\n');
      const Strings loaded = own_files({lines.begin(), lines.end()});
      EXPECT_EQ(predict(environment, program, plugin), loaded) << script << "\n"
                                                               << base::join(command, " ") << "\n"
                                                               << output;
      ++(loaded.empty() ? failed : started);
    }
    std::filesystem::current_path(before);
  }
  EXPECT_GT(started, 80);
  EXPECT_GT(failed, 40);
}

TEST_F(RealLoader, EveryKindOfProgramShowsItsImports) {
  write("/taker.c",
        "int f0(void), f1(void); int (*volatile p)(void); int main() { p = f1; return f0(); }");
  write("/caller.c", "int f0(void), f1(void); int main() { return f0() + f1(); }");
  for (const char* source : {"taker.c", "caller.c"}) {
    for (const char* flags :
         {"-fPIE -pie", "-fno-pic -no-pie", "-fno-pic -no-pie -Wl,--hash-style=sysv",
          "-fPIC -shared -fvisibility=hidden"}) {
      shell(cat("cc -o out ", flags, " ", source, " ", name_of(0), " ", name_of(1)));
      Strings imports;
      for (const binary::Import& import : binary::Elf(on_disk("/out")).imports()) {
        imports.push_back(cat(import.name, " ", import.library));
      }
      EXPECT_THAT(imports, ::testing::IsSupersetOf({"f0 libl0.so.1", "f1 libl1.so.1"}))
          << source << flags;
    }
  }
}

TEST_F(RealLoader, OnlyStringConstantsAreSearched) {
  write("/opens.c",
        R"(void* dlopen(const char*, int); void* f(void) { return dlopen("libcublas.so.12", 2); }
      __attribute__((section(".nv_fatbin"), used)) const char kernel[] = "libcufft.so.11";)");
  shell("cc -shared -fPIC opens.c -o opens.so");
  const Result<subject::Needs> needs = subject::read_file({}, on_disk("/opens.so"));
  ASSERT_EQ(needs->binaries[0].uses.size(), 1U);
  EXPECT_EQ(needs->binaries[0].uses[0].soname, "libcublas.so.12");
}

}  // namespace
}  // namespace softcu::testing
