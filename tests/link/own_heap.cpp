// For a plug-in that brings its own operator new. Its memory goes when the plug-in is unloaded.
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdlib>

namespace {

std::array<std::max_align_t, std::size_t{1} << 20U> heap;
std::atomic<std::size_t> used;

}  // namespace

void* operator new(std::size_t size) {
  return &heap.at(used.fetch_add(size / sizeof(std::max_align_t) + 1));
}

void operator delete(void* memory) noexcept {
  if (memory != nullptr && (memory < heap.begin() || memory >= heap.end())) std::abort();
}

void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
