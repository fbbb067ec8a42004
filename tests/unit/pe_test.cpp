// Reading Windows' files and names needs no Windows, so these run everywhere.
#include "binary/pe.hpp"

#include <random>

#include "catalog/file_names.hpp"
#include "support/fake_machine.hpp"
#include "support/pe_writer.hpp"

namespace softcu::testing {
namespace {

using binary::ReadError;

const PeSpec sample = {"Sample64_12.dll",
                       {{"KERNEL32.dll", {"Sleep", "#7"}}, {"nvcuda.dll", {"cuInit"}, true}},
                       {"zeta", "alpha", "Beta", "alphabet"},
                       "NVIDIA Sample, Version 12.4.127 ",
                       {32, 0, 15, 8108}};

class PeFile : public OnMachine {
 protected:
  binary::Pe reading(const std::string& bytes) const {
    write("/sample.dll", bytes);
    return binary::Pe(on_disk("/sample.dll"));
  }
};

TEST_F(PeFile, GivesImportsExportsAndVersion) {
  binary::Pe pe = reading(pe_bytes(sample));
  ASSERT_EQ(pe.error(), ReadError::none) << pe.problem();
  EXPECT_TRUE(pe.is_shared_library());
  EXPECT_EQ(pe.soname(), "sample64_12.dll");
  EXPECT_THAT(pe.needed(), ElementsAre("kernel32.dll"));
  EXPECT_THAT(pe.delay_loaded(), ElementsAre("nvcuda.dll"));
  std::vector<std::string> imports;
  for (const auto& [name, library] : pe.imports()) imports.push_back(base::cat(library, " ", name));
  EXPECT_THAT(imports, ElementsAre("kernel32.dll Sleep", "nvcuda.dll cuInit"));
  for (const std::string& name : sample.exports) EXPECT_TRUE(pe.exports(name)) << name;
  for (const char* name : {"", "beta", "alph", "zz", "Sleep"}) EXPECT_FALSE(pe.exports(name));
  EXPECT_EQ(pe.version().file_version.text(), "32.0.15.8108");
  EXPECT_EQ(pe.version().description, sample.description);
}

TEST_F(PeFile, AProgramMayHaveNoTables) {
  binary::Pe pe = reading(pe_bytes({""}));
  ASSERT_EQ(pe.error(), ReadError::none) << pe.problem();
  EXPECT_FALSE(pe.is_shared_library());
  EXPECT_FALSE(pe.exports("anything"));
  EXPECT_THAT(pe.imports(), IsEmpty());
  EXPECT_TRUE(pe.version().file_version.empty());
}

TEST_F(PeFile, SaysWhatIsWrong) {
  PeSpec narrow = sample;
  narrow.machine = 0x14c;
  EXPECT_EQ(reading(pe_bytes(narrow)).error(), ReadError::wrong_processor);
  EXPECT_THAT(reading(pe_bytes(narrow)).problem(), HasSubstr("32-bit"));
  EXPECT_EQ(reading("").problem(), "is an empty file");
  EXPECT_EQ(reading("\177ELF").problem(), "is not a Windows binary");
  EXPECT_THAT(binary::Pe(machine.root).problem(), HasSubstr("it is a folder"));
  std::string unfinished = pe_bytes(sample);
  std::fill(unfinished.begin() + 0x200, unfinished.end(), '\0');
  EXPECT_THAT(reading(unfinished).problem(), HasSubstr("malformed"));
}

TEST_F(PeFile, EveryTruncationIsSeen) {
  const std::string sound = pe_bytes(sample);
  for (std::size_t size = sound.size() - 1; size > 7; size -= 7) {
    const ReadError error = reading(sound.substr(0, size)).error();
    EXPECT_EQ(error, size < 200 ? ReadError::damaged : ReadError::truncated) << size;
  }
}

TEST_F(PeFile, TooManyLibrariesCountAsDamage) {
  PeSpec spec = {"many.dll", std::vector<PeImport>(binary::Pe::most_entries, {"a.dll"})};
  EXPECT_EQ(reading(pe_bytes(spec)).error(), ReadError::none);
  spec.imports.push_back({"a.dll"});
  EXPECT_EQ(reading(pe_bytes(spec)).error(), ReadError::damaged);
}

TEST_F(PeFile, SurvivesAnyCorruption) {
  const std::string sound = pe_bytes(sample);
  std::mt19937 random(1);  // A failure must repeat.
  int rejected = 0;
  for (int round = 0; round < rounds(3000); ++round) {
    std::string bytes = sound;
    for (int change = 0; change <= round % 12; ++change) {
      bytes[random() % bytes.size()] =
          std::array{'\0', '\xff', '\x7f', static_cast<char>(random())}[random() % 4];
    }
    binary::Pe pe = reading(bytes);
    EXPECT_LE(pe.version().description.size(), 2 * bytes.size());
    EXPECT_LE(pe.imports().size(), bytes.size());
    EXPECT_FALSE(pe.exports("a name that was never there"));
    EXPECT_EQ(pe.problem().empty(), pe.error() == ReadError::none);
    rejected += pe.error() != ReadError::none ? 1 : 0;
  }
  EXPECT_GT(rejected, rounds(300));
}

TEST(DllNames, GiveTheComponentAndItsMajor) {
  for (const auto& [file, name, number, major] :
       {std::tuple{"cudart64_13.dll", "cudart", "13", 13},
        {"CUDART64_110.DLL", "cudart", "11.0", 11},
        {"nvrtc64_120_0.dll", "nvrtc", "12.0", 12},
        {"nvrtc-builtins64_129.dll", "nvrtc-builtins", "12.9", 12},
        {"nvrtc-builtins64_1310.dll", "nvrtc-builtins", "13.10", 13},
        {"nvJitLink_130_0.dll", "nvJitLink", "13.0", 13},
        {"nvvm64_40_0.dll", "nvvm", "4.0", 0},
        {"cublasLt64_12.dll", "cublasLt", "12", 12},
        {"cufft64_11.dll", "cufft", "11", 12},
        {"cusparse64_12.dll", "cusparse", "12", 0},
        {"cupti64_2025.3.1.dll", "cupti", "2025.3.1", 0},
        {"cudnn_ops64_9.dll", "cudnn_ops", "9", 0},
        {"cudnn_ops_infer64_8.dll", "cudnn_ops_infer", "8", 0},
        {"nvinfer_plugin_10.dll", "nvinfer_plugin", "10", 0},
        {"cutensorMg.dll", "cutensorMg", "", 0},
        {"nvcuda.dll", "cuda", "", 0},
        {"nvml.dll", "nvml", "", 0}}) {
    const catalog::LibraryName parsed = catalog::parse_dll_name(file);
    EXPECT_EQ(parsed.entry, catalog::named(name)) << file;
    EXPECT_EQ(parsed.number.text(), number) << file;
    EXPECT_EQ(catalog::major_of(parsed), major) << file;
  }
  for (const char* file : {"", ".dll", "nvrtc64_130_0.alt.dll", "cudart32_110.dll", "cudart64_.dll",
                           "cudart64_12.dll.bak", "cudart64_12 - Copy.dll", "nvcuda64.dll",
                           "cuda.dll", "libcudart.so.12"}) {
    EXPECT_EQ(catalog::parse_dll_name(file).entry, nullptr) << file;
  }
}

}  // namespace
}  // namespace softcu::testing
