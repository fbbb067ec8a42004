#include <dlfcn.h>

#include <random>

#include "binary/elf.hpp"
#include "binary/linker_cache.hpp"
#include "os/loader.hpp"
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

using binary::Elf;
using binary::ReadError;
using Binary = OnMachine;

std::string path_of_library_with(const char* symbol) {
  Dl_info info{};
  ::dladdr(::dlsym(RTLD_DEFAULT, symbol), &info);
  return info.dli_fname;
}

TEST_F(Binary, ReadsALibraryThatARealLinkerMade) {
  Elf elf(path_of_library_with("__cxa_begin_catch"));
  ASSERT_EQ(elf.error(), ReadError::none);
  EXPECT_EQ(elf.soname(), "libstdc++.so.6");
  EXPECT_THAT(elf.needed(), Contains("libc.so.6"));
  EXPECT_TRUE(elf.is_shared_library());
  EXPECT_FALSE(elf.is_stub());
  EXPECT_TRUE(elf.exports("__cxa_begin_catch"));
  EXPECT_FALSE(elf.exports("malloc")) << "it only imports that";
  const auto imports = elf.imports();
  EXPECT_TRUE(std::any_of(imports.begin(), imports.end(), [](const binary::Import& import) {
    return import.name == "malloc" && import.library == "libc.so.6";
  }));
  // Under qemu, /proc/self/exe has this program's bytes but the emulator's size.
  const Elf program(os::executable_path());
  EXPECT_EQ(program.error(), ReadError::none);
  EXPECT_FALSE(program.is_shared_library());
}

TEST_F(Binary, ASmallFileCannotBeReadForLong) {
  write("/small", std::string(600, 'x'));
  binary::Reader reader(on_disk("/small"));
  int reads = 0;
  while (reader.read<std::uint32_t>(0) != 0) ++reads;
  EXPECT_GT(reads, 10'000);
  EXPECT_LT(reads, 100'000);
}

TEST_F(Binary, DrawsTheLineForStubsAtFortyBytes) {
  for (const std::size_t bytes : {11U, 39U, 40U, 50U}) {
    write("/lib.so", elf_bytes({"lib.so", {}, {"imported"}, {"a", "b", "c"}, "", bytes}));
    EXPECT_EQ(Elf(on_disk("/lib.so")).is_stub(), bytes < 40);
  }
}

TEST_F(Binary, ExpandsOrigin) {
  write("/app/lib.so", elf_bytes({"lib.so", {}, {}, {"a"}, "$ORIGIN/x:${ORIGIN}/y::/z"}));
  EXPECT_THAT(Elf(on_disk("/app/lib.so")).search_path(),
              ElementsAre(on_disk("/app/x"), on_disk("/app/y"), "/z"));
}

TEST_F(Binary, SurvivesAnyCorruption) {
  const std::string sound = elf_bytes({"lib.so", {"a.so"}, {"imported"}, {"exported"}, "/x", 50});
  std::mt19937 random(1);  // A failure must repeat.
  int rejected = 0;
  for (int round = 0; round < rounds(3000); ++round) {
    std::string bytes = sound;
    for (int change = 0; change <= round % 8; ++change) {
      bytes[random() % bytes.size()] =
          std::array{'\0', '\xff', '\x7f', static_cast<char>(random())}[random() % 4];
    }
    write("/lib.so", bytes);
    Elf elf(on_disk("/lib.so"));
    EXPECT_LE(elf.imports().size(), bytes.size() / sizeof(binary::elf::Symbol));
    EXPECT_FALSE(elf.exports("a name that was never there"));
    elf.is_stub();
    EXPECT_EQ(elf.problem().empty(), elf.error() == ReadError::none);
    rejected += elf.error() != ReadError::none ? 1 : 0;
  }
  EXPECT_GT(rejected, rounds(300));
}

TEST_F(Binary, ReadsBothFormatsOfTheLinkersCache) {
  for (const bool with_old_table : {false, true}) {
    const std::string cache = linker_cache_bytes({"/a/libx.so.1", "/b c/liby.so"}, with_old_table);
    EXPECT_THAT(binary::linker_cache_paths(cache), ElementsAre("/a/libx.so.1", "/b c/liby.so"));
    for (std::size_t size = 0; size < cache.size(); ++size) {
      EXPECT_LT(binary::linker_cache_paths(cache.substr(0, size)).size(), 2U);
    }
  }
}

TEST_F(Binary, ReadsThisMachinesLinkerCache) {
  const std::string cache = os::read_start("/etc/ld.so.cache", binary::largest_linker_cache);
  EXPECT_THAT(binary::linker_cache_paths(cache), Contains(path_of_library_with("getpid")));
}

}  // namespace
}  // namespace softcu::testing
