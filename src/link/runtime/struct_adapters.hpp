// Adapters for the functions whose structs differ between majors. The conversions are derived from
// the table's layouts, so each adapter serves any major `found` that has the same prototype.
#pragma once

#include "link/runtime/rules.hpp"

namespace softcu::link::adapters {

constexpr int own_major = SOFTCU_BUILT_FOR;
constexpr std::size_t largest_struct = 1536;

constexpr Layout layout_of(std::string_view type, int major) {
  Layout layout = cudart::layout_of(type, major);
  // The table has Linux's sizes. This struct alone holds `long`s, which are shorter on Windows.
  if (type == "cudaPointerAttributes" && major >= 13)
    layout.size -= 8 * (sizeof(i64) - sizeof(long));
  if (layout.size > largest_struct) throw "a struct has outgrown the buffer";
  return layout;
}

constexpr Conversion conversion(std::string_view type, int from, int to) {
  return {layout_of(type, from), layout_of(type, to)};
}

struct alignas(8) Buffer {
  std::array<char, largest_struct> bytes;

  /// Converts `source` into this buffer, and returns the buffer. A null `source` stays null, for
  /// the runtime to accept or reject.
  ptr holding(const Conversion& convert, ptr source) {
    if (source == nullptr) return nullptr;
    convert(source, bytes.data());
    return bytes.data();
  }
};

/// Calls a function that fills the struct in its first argument, and converts the result into
/// `target`.
template <class Call, class Argument>
status filling(const Conversion& convert, Call& call, ptr target, Argument argument) {
  if (target == nullptr) return call(target, argument);
  Buffer other{};
  const status result = call(other.bytes.data(), argument);
  if (result == status::success) convert(other.bytes.data(), target);
  return result;
}

/// A field of the program's cudaDeviceProp that the other major offers only through
/// cudaDeviceGetAttribute.
struct Attribute {
  std::size_t offset;
  i32 attribute;
  i32 if_unknown;
};

constexpr Attribute attribute(std::string_view field, std::string_view name, i32 if_unknown = 0) {
  return {layout_of("cudaDeviceProp", own_major).field(field).offset, value_of(name), if_unknown};
}

template <class Call, class Attributes>
status get_properties(Call& call, const Conversion& convert, const Attributes& attributes,
                      ptr properties, i32 device) {
  static Import get_attribute(cudart::cudaDeviceGetAttribute());
  static Import peek_at_error(cudart::cudaPeekAtLastError());
  static Import take_error(cudart::cudaGetLastError());
  const status result = filling(convert, call, properties, device);
  if (result != status::success || properties == nullptr) return result;
  const status pending = peek_at_error();
  for (const Attribute& property : attributes) {
    i32 value = 0;
    if (get_attribute(&value, property.attribute, device) != status::success) {
      // An old driver does not know the attribute. Use the default, and keep this failure from
      // replacing the program's last error.
      value = property.if_unknown;
      take_error();
      if (pending != status::success) note_runtime_error(pending);
    }
    std::memcpy(static_cast<char*>(properties) + property.offset, &value, sizeof value);
  }
  return result;
}

template <int from, int to>
constexpr Conversion resource_conversion = conversion("cudaResourceDesc", from, to);

template <int found>
status choose_device(ptr device, ptr properties) {
  static Import call(cudart::cudaChooseDevice(Major<found>()));
  static constexpr Conversion convert = conversion("cudaDeviceProp", own_major, found);
  return call(device, Buffer().holding(convert, properties));
}

template <int found>
status pointer_get_attributes(ptr attributes, ptr pointer) {
  static Import call(cudart::cudaPointerGetAttributes(Major<found>()));
  static constexpr Conversion convert = conversion("cudaPointerAttributes", found, own_major);
  return filling(convert, call, attributes, pointer);
}

template <int found>
status create_surface_object(ptr object, ptr resource) {
  static Import call(cudart::cudaCreateSurfaceObject(Major<found>()));
  return call(object, Buffer().holding(resource_conversion<own_major, found>, resource));
}

template <int found>
status create_texture_object(ptr object, ptr resource, ptr texture, ptr view) {
  static Import call(cudart::cudaCreateTextureObject(Major<found>()));
  static constexpr Conversion view_in = conversion("cudaResourceViewDesc", own_major, found);
  return call(object, Buffer().holding(resource_conversion<own_major, found>, resource), texture,
              Buffer().holding(view_in, view));
}

template <int found>
status get_surface_resource(ptr resource, u64 object) {
  static Import call(cudart::cudaGetSurfaceObjectResourceDesc(Major<found>()));
  return filling(resource_conversion<found, own_major>, call, resource, object);
}

template <int found>
status get_texture_resource(ptr resource, u64 object) {
  static Import call(cudart::cudaGetTextureObjectResourceDesc(Major<found>()));
  return filling(resource_conversion<found, own_major>, call, resource, object);
}

template <int found>
status get_texture_view(ptr view, u64 object) {
  static Import call(cudart::cudaGetTextureObjectResourceViewDesc(Major<found>()));
  static constexpr Conversion convert = conversion("cudaResourceViewDesc", found, own_major);
  return filling(convert, call, view, object);
}

template <int found>
status import_external_memory(ptr memory, ptr description) {
  static Import call(cudart::cudaImportExternalMemory(Major<found>()));
  static constexpr Conversion convert =
      conversion("cudaExternalMemoryHandleDesc", own_major, found);
  return call(memory, Buffer().holding(convert, description));
}

template <int found>
status import_external_semaphore(ptr semaphore, ptr description) {
  static Import call(cudart::cudaImportExternalSemaphore(Major<found>()));
  static constexpr Conversion convert =
      conversion("cudaExternalSemaphoreHandleDesc", own_major, found);
  return call(semaphore, Buffer().holding(convert, description));
}

template <int found>
status get_mapped_buffer(ptr buffer, ptr memory, ptr description) {
  static Import call(cudart::cudaExternalMemoryGetMappedBuffer(Major<found>()));
  static constexpr Conversion convert =
      conversion("cudaExternalMemoryBufferDesc", own_major, found);
  return call(buffer, memory, Buffer().holding(convert, description));
}

template <int found>
status get_mapped_mipmap(ptr mipmap, ptr memory, ptr description) {
  static Import call(cudart::cudaExternalMemoryGetMappedMipmappedArray(Major<found>()));
  static constexpr Conversion convert =
      conversion("cudaExternalMemoryMipmappedArrayDesc", own_major, found);
  return call(mipmap, memory, Buffer().holding(convert, description));
}

}  // namespace softcu::link::adapters
