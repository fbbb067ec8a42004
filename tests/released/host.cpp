// host PLUGIN STEP...: a step is "open", "close", "calls", or "host:" or "plugin:" and then a step
// of copy.cpp, which may end in "=" and its argument.
#include <dlfcn.h>

#include <cstdio>
#include <string>

#include "released/copy.hpp"

namespace {

template <class Signature>
Signature* function_in(void* library, const char* name) {
  return reinterpret_cast<Signature*>(::dlsym(library, name));
}

/// The calls that the fake runtime has received since this was last asked.
const char* calls() {
  void* runtime = ::dlopen("libcudart.so.13", RTLD_NOW | RTLD_NOLOAD);
  if (runtime == nullptr) runtime = ::dlopen("libcudart.so.12", RTLD_NOW | RTLD_NOLOAD);
  return runtime != nullptr ? function_in<const char*()>(runtime, "fake_take_calls")() : "none";
}

void hand_over(const std::string& word, void* plugin) {
  const std::size_t colon = word.find(':');
  const std::size_t equals = word.find('=');
  const std::string step = word.substr(0, equals).substr(colon + 1);
  const std::string argument = equals != std::string::npos ? word.substr(equals + 1) : "";
  auto* taker = word.substr(0, colon) == "host"
                    ? take_step
                    : function_in<decltype(take_step)>(plugin, "take_step");
  taker(step.c_str(), argument.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  void* plugin = nullptr;
  for (int index = 2; index < argc; ++index) {
    const std::string word = argv[index];
    if (word == "open") {
      plugin = ::dlopen(argv[1], RTLD_NOW);
      if (plugin == nullptr) return std::fputs(::dlerror(), stderr), 1;
    } else if (word == "close") {
      ::dlclose(plugin);
    } else if (word == "calls") {
      std::puts(calls());
    } else {
      hand_over(word, plugin);
    }
  }
}
