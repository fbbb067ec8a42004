// Writes the binary seeds into the folders under the one that it is given.
#include <fstream>

#include "support/elf_writer.hpp"
#include "support/pe_writer.hpp"

int main(int /*argc*/, char** argv) {
  using namespace softcu::testing;
  const auto write = [&](const char* name, const std::string& bytes) {
    std::ofstream(std::string(argv[1]) + "/" + name, std::ios::binary) << bytes;
  };
  write("elf/plain", elf_bytes({"libcuda.so.1"}));
  write("elf/user", elf_bytes({"libcusparse.so.12",
                               {"libnvJitLink.so.12", "libc.so.6"},
                               {"__nvJitLinkCreate_12_4"},
                               {"cuInit", "anything"},
                               "$ORIGIN/../lib:/opt",
                               8}));
  write("pe/plain", pe_bytes({"nvcuda.dll"}));
  write("pe/user",
        pe_bytes({"cublas64_13.dll",
                  {{"cublasLt64_13.dll", {"one", "#7"}}, {"nvcuda.dll", {"cuInit"}, true}},
                  {"anything", "cuInit"},
                  "NVIDIA CUDA BLAS Library, Version 13.0.2"}));
  const std::vector<std::string> paths = {"/usr/lib/libcuda.so.1", "/opt/libcudart.so.13"};
  write("linker-cache/new", linker_cache_bytes(paths));
  write("linker-cache/old", linker_cache_bytes(paths, true));
}
