// The functions whose structs differ between CUDA 12 and 13. The copying is derived from the table.
#include "link/runtime/adapters.hpp"
#include "link/runtime/layouts.hpp"
#include "link/runtime/rules.hpp"

namespace softcu::link::adapters {
namespace {

using layouts::Conversion;
using layouts::Layout;
using layouts::value_of;

constexpr int own_major = SOFTCU_BUILT_FOR;
constexpr int other_major = own_major == 12 ? 13 : 12;

constexpr Conversion to_other(std::string_view type) {
  return {{type, own_major}, {type, other_major}};
}
constexpr Conversion to_own(std::string_view type) {
  return {{type, other_major}, {type, own_major}};
}

/// Room for any of the structs, in either major.
struct alignas(8) Buffer {
  std::array<char, Layout{"cudaDeviceProp", 12}.size()> bytes;

  /// Null stays null, for the runtime to accept or reject.
  ptr holding(const Conversion& convert, ptr source) {
    if (source == nullptr) return nullptr;
    convert(source, bytes.data());
    return bytes.data();
  }
};

/// Calls a function whose first argument is a struct that it fills.
template <class Argument>
status filling(const Conversion& convert, Import& call, ptr target, Argument argument) {
  if (target == nullptr) return call(target, argument);
  Buffer other{};
  const status result = call(static_cast<ptr>(other.bytes.data()), argument);
  if (result == status::success) convert(other.bytes.data(), target);
  return result;
}

/// A property that the other major has only as a device attribute.
struct Attribute {
  std::size_t offset;
  i32 attribute;
  i32 if_unknown;
};

constexpr Attribute attribute(std::string_view field, std::string_view name, i32 if_unknown = 0) {
  return {Layout{"cudaDeviceProp", own_major}.field(field).offset, value_of(name), if_unknown};
}

constexpr Attribute own_properties[] = {
#if SOFTCU_BUILT_FOR == 12
    attribute("clockRate", "cudaDevAttrClockRate"),
    attribute("deviceOverlap", "cudaDevAttrGpuOverlap"),
    attribute("kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"),
    attribute("computeMode", "cudaDevAttrComputeMode"),
    attribute("maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"),
    attribute("memoryClockRate", "cudaDevAttrMemoryClockRate"),
    attribute("singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio"),
    attribute("cooperativeMultiDeviceLaunch", "cudaDevAttrCooperativeMultiDeviceLaunch"),
#else
    attribute("deviceNumaConfig", "cudaDevAttrNumaConfig"),
    attribute("deviceNumaId", "cudaDevAttrNumaId", -1),
    attribute("mpsEnabled", "cudaDevAttrMpsEnabled"),
    attribute("hostNumaId", "cudaDevAttrHostNumaId", -1),
    attribute("gpuPciDeviceID", "cudaDevAttrGpuPciDeviceId"),
    attribute("gpuPciSubsystemID", "cudaDevAttrGpuPciSubsystemId"),
    attribute("hostNumaMultinodeIpcSupported", "cudaDevAttrHostNumaMultinodeIpcSupported"),
#endif
};

void add_own_properties(ptr properties, i32 device) {
  static Import get_attribute("cudaDeviceGetAttribute");
  static Import peek_at_error("cudaPeekAtLastError");
  static Import take_error("cudaGetLastError");
  const status pending = peek_at_error();
  for (const Attribute& property : own_properties) {
    i32 value = 0;
    if (get_attribute(&value, property.attribute, device) != status::success) {
      // An old driver does not know the attribute. That must not replace the program's last error.
      value = property.if_unknown;
      take_error();
      if (pending != status::success) note_runtime_error(pending);
    }
    std::memcpy(static_cast<char*>(properties) + property.offset, &value, sizeof value);
  }
}

status get_properties_as(const Conversion& convert, ptr properties, i32 device) {
  static Import call(other_major == 12 ? "cudaGetDeviceProperties_v2" : "cudaGetDeviceProperties");
  const status result = filling(convert, call, properties, device);
  if (result == status::success && properties != nullptr) add_own_properties(properties, device);
  return result;
}

constexpr Conversion resource_in = to_other("cudaResourceDesc");
constexpr Conversion resource_out = to_own("cudaResourceDesc");

}  // namespace

status get_device_properties(ptr properties, i32 device) {
  static constexpr Conversion convert = to_own("cudaDeviceProp");
  return get_properties_as(convert, properties, device);
}

#if SOFTCU_BUILT_FOR == 12
status get_short_device_properties(ptr properties, i32 device) {
  static constexpr Conversion convert({"cudaDeviceProp", 13}, {"cudaDeviceProp", 11});
  return get_properties_as(convert, properties, device);
}
#endif

status choose_device(ptr device, ptr properties) {
  static Import call("cudaChooseDevice");
  static constexpr Conversion convert = to_other("cudaDeviceProp");
  return call(device, Buffer().holding(convert, properties));
}

status pointer_get_attributes(ptr attributes, ptr pointer) {
  static Import call("cudaPointerGetAttributes");
  static constexpr Conversion convert = to_own("cudaPointerAttributes");
  const status result = filling(convert, call, attributes, pointer);
#if SOFTCU_BUILT_FOR == 13
  constexpr std::size_t domain =
      Layout{"cudaPointerAttributes", 13}.field("localityDomainOrdinal").offset;
  constexpr i32 no_domain = -1;
  if (result == status::success && attributes != nullptr) {
    std::memcpy(static_cast<char*>(attributes) + domain, &no_domain, sizeof no_domain);
  }
#endif
  return result;
}

status create_surface_object(ptr object, ptr resource) {
  static Import call("cudaCreateSurfaceObject");
  return call(object, Buffer().holding(resource_in, resource));
}

status create_texture_object(ptr object, ptr resource, ptr texture, ptr view) {
  static Import call("cudaCreateTextureObject");
  static constexpr Conversion view_in = to_other("cudaResourceViewDesc");
  return call(object, Buffer().holding(resource_in, resource), texture,
              Buffer().holding(view_in, view));
}

status get_surface_resource(ptr resource, u64 object) {
  static Import call("cudaGetSurfaceObjectResourceDesc");
  return filling(resource_out, call, resource, object);
}

status get_texture_resource(ptr resource, u64 object) {
  static Import call("cudaGetTextureObjectResourceDesc");
  return filling(resource_out, call, resource, object);
}

status get_texture_view(ptr view, u64 object) {
  static Import call("cudaGetTextureObjectResourceViewDesc");
  static constexpr Conversion convert = to_own("cudaResourceViewDesc");
  return filling(convert, call, view, object);
}

status import_external_memory(ptr memory, ptr description) {
  static Import call("cudaImportExternalMemory");
  static constexpr Conversion convert = to_other("cudaExternalMemoryHandleDesc");
  return call(memory, Buffer().holding(convert, description));
}

status import_external_semaphore(ptr semaphore, ptr description) {
  static Import call("cudaImportExternalSemaphore");
  static constexpr Conversion convert = to_other("cudaExternalSemaphoreHandleDesc");
  return call(semaphore, Buffer().holding(convert, description));
}

status get_mapped_buffer(ptr buffer, ptr memory, ptr description) {
  static Import call("cudaExternalMemoryGetMappedBuffer");
  static constexpr Conversion convert = to_other("cudaExternalMemoryBufferDesc");
  return call(buffer, memory, Buffer().holding(convert, description));
}

status get_mapped_mipmap(ptr mipmap, ptr memory, ptr description) {
  static Import call("cudaExternalMemoryGetMappedMipmappedArray");
  static constexpr Conversion convert = to_other("cudaExternalMemoryMipmappedArrayDesc");
  return call(mipmap, memory, Buffer().holding(convert, description));
}

}  // namespace softcu::link::adapters
