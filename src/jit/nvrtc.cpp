#include "jit/nvrtc.hpp"

#include "os/files.hpp"
#include "os/platform.hpp"

#include "load/call.hpp"

namespace softcu::jit {

using loading::call;
namespace {

/// On Windows, NVRTC fails on a name that is not ASCII.
std::string acceptable_name(std::string name) {
  const auto is_foreign = [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; };
  if constexpr (os::is_windows) std::replace_if(name.begin(), name.end(), is_foreign, '_');
  return name;
}

}  // namespace

Program::Program(Library nvrtc, const std::string& source, const std::string& name)
    : nvrtc_(std::move(nvrtc)),
      status_(call(nvrtc_, "nvrtcCreateProgram", &program_, source.c_str(),
                   acceptable_name(name).c_str(), 0, nullptr, nullptr)) {}

Program::~Program() {
  if (program_ != nullptr) call(nvrtc_, "nvrtcDestroyProgram", &program_);
}

std::string Program::compile(const base::Strings& flags) {
  base::Strings spelled = flags;
  std::vector<const char*> pointers;
  for (std::string& flag : spelled) {
    if (base::starts_with(flag, "-I")) flag = "-I" + os::in_code_page(flag.substr(2));
    pointers.push_back(flag.c_str());
  }
  if (status_ == 0) {
    status_ = call(nvrtc_, "nvrtcCompileProgram", program_, static_cast<int>(pointers.size()),
                   pointers.data());
  }
  if (status_ == 0) return "";
  void* describe = nvrtc_.symbol("nvrtcGetErrorString");
  if (describe == nullptr || status_ == loading::no_such_function)
    return "it lacks NVRTC's functions";
  return reinterpret_cast<const char* (*)(int)>(describe)(status_);
}

std::string Program::bytes(const char* getter) const {
  std::size_t size = 0;
  if (call(nvrtc_, base::cat(getter, "Size").c_str(), program_, &size) != 0 || size == 0) return "";
  std::string result(size, '\0');
  return call(nvrtc_, getter, program_, result.data()) == 0 ? result : "";
}

std::string Program::text(const char* getter) const {
  const std::string result = bytes(getter);
  return result.substr(0, result.find('\0'));
}

base::Strings supported_architectures(const Library& nvrtc) {
  int count = 0;
  call(nvrtc, "nvrtcGetNumSupportedArchs", &count);
  std::vector<int> numbers(static_cast<std::size_t>(std::max(count, 0)));
  base::Strings names;
  if (numbers.empty() || call(nvrtc, "nvrtcGetSupportedArchs", numbers.data()) != 0) return names;
  for (const int number : numbers) names.push_back(base::decimal(static_cast<unsigned>(number)));
  return names;
}

int architecture_of(const Library& driver, int device) {
  constexpr int major_attribute = 75;
  constexpr int minor_attribute = 76;
  int major = 0;
  int minor = 0;
  call(driver, "cuDeviceGetAttribute", &major, major_attribute, device);
  call(driver, "cuDeviceGetAttribute", &minor, minor_attribute, device);
  return major * 10 + minor;
}

std::string first_gpu_architecture() {
  const Result<Library> driver = load("cuda");
  int device = 0;
  if (!driver || call(*driver, "cuInit", 0U) != 0 || call(*driver, "cuDeviceGet", &device, 0) != 0)
    return "";
  return std::to_string(architecture_of(*driver, device));
}

}  // namespace softcu::jit
