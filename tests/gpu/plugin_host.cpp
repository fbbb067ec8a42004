// A host with no CUDA of its own, which loads a plug-in repeatedly. If the plug-in's count starts
// afresh each time, it was really unloaded.
#include <dlfcn.h>

#include "check.hpp"

int main(int /*argc*/, char** argv) {
  for (int round = 0; round < 3; ++round) {
    void* plugin = dlopen(argv[1], RTLD_NOW);
    CHECK(plugin == nullptr);
    const auto launch = reinterpret_cast<int (*)()>(dlsym(plugin, "library_launch"));
    const int first = launch();
    std::printf("%d %d;", first, launch());
    CHECK(dlclose(plugin));
  }
  std::puts("");
}
