#include "jit/nvrtc.hpp"

#include "bind/driver.hpp"
#include "os/files.hpp"
#include "os/platform.hpp"

namespace softcu::jit {
namespace {

using namespace bind;

namespace api {
#define MAJORS(first, last) 0
#define SOFTCU_API nvrtc
#include "bind/declarations.inc"
#include "bind/table.inc"
}  // namespace api

std::string up_to_zero(const std::string& bytes) { return bytes.substr(0, bytes.find('\0')); }

/// On Windows, NVRTC fails on a name that is not ASCII.
std::string acceptable_name(std::string name) {
  const auto is_foreign = [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; };
  if constexpr (os::is_windows) std::replace_if(name.begin(), name.end(), is_foreign, '_');
  return name;
}

}  // namespace

constexpr Descriptor nvrtc_descriptor = for_any_major(api::table);

Program::Program(const Binding& nvrtc, const std::string& source, const std::string& name)
    : nvrtc_(nvrtc),
      status_(nvrtc_.call(api::nvrtcCreateProgram(), &program_, source.c_str(),
                          acceptable_name(name).c_str(), 0, nullptr, nullptr)) {}

Program::~Program() {
  if (program_ != nullptr) nvrtc_.call(api::nvrtcDestroyProgram(), &program_);
}

std::string Program::compile(const base::Strings& flags) {
  base::Strings spelled = flags;
  std::vector<const char*> pointers;
  for (std::string& flag : spelled) {
    if (base::starts_with(flag, "-I")) flag = "-I" + os::in_code_page(flag.substr(2));
    pointers.push_back(flag.c_str());
  }
  if (status_ == status::success) {
    status_ = nvrtc_.call(api::nvrtcCompileProgram(), program_, static_cast<int>(pointers.size()),
                          pointers.data());
  }
  if (status_ == status::success) return "";
  const std::optional<text> name =
      status_ ? nvrtc_.call(api::nvrtcGetErrorString(), static_cast<int>(*status_)) : std::nullopt;
  return name.value_or("it lacks NVRTC's functions");
}

template <class GetSize, class Get>
std::string Program::bytes(GetSize get_size, Get get) const {
  std::size_t size = 0;
  if (nvrtc_.call(get_size, program_, &size) != status::success || size == 0) return "";
  std::string result(size, '\0');
  return nvrtc_.call(get, program_, result.data()) == status::success ? result : "";
}

std::string Program::log() const {
  return up_to_zero(bytes(api::nvrtcGetProgramLogSize(), api::nvrtcGetProgramLog()));
}

std::string Program::ptx() const {
  return up_to_zero(bytes(api::nvrtcGetPTXSize(), api::nvrtcGetPTX()));
}

std::string Program::cubin() const { return bytes(api::nvrtcGetCUBINSize(), api::nvrtcGetCUBIN()); }

base::Strings supported_architectures(const Binding& nvrtc) {
  int count = 0;
  nvrtc.call(api::nvrtcGetNumSupportedArchs(), &count);
  std::vector<int> numbers(static_cast<std::size_t>(std::max(count, 0)));
  base::Strings names;
  if (numbers.empty() ||
      nvrtc.call(api::nvrtcGetSupportedArchs(), numbers.data()) != status::success) {
    return names;
  }
  for (const int number : numbers) names.push_back(base::decimal(static_cast<unsigned>(number)));
  return names;
}

int architecture_of(const Binding& cuda, int device) {
  constexpr int major_attribute = driver::value_of("CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR");
  constexpr int minor_attribute = driver::value_of("CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR");
  int major = 0;
  int minor = 0;
  cuda.call(driver::cuDeviceGetAttribute(), &major, major_attribute, device);
  cuda.call(driver::cuDeviceGetAttribute(), &minor, minor_attribute, device);
  return major * 10 + minor;
}

std::string first_gpu_architecture() {
  const Result<Binding> cuda = open(driver::descriptor);
  int device = 0;
  const bool has_gpu = cuda && cuda->call(driver::cuInit(), 0U) == status::success &&
                       cuda->call(driver::cuDeviceGet(), &device, 0) == status::success;
  return has_gpu ? std::to_string(architecture_of(*cuda, device)) : "";
}

}  // namespace softcu::jit
