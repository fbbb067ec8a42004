// The dynamic symbol table. Lookups go through the hash table, so that they read only a few blocks
// of a library that may be half a gigabyte in size.
#include "binary/elf.hpp"

namespace softcu::binary {
namespace {

class GnuHashTable {
 public:
  GnuHashTable(Reader& reader, std::uint64_t offset)
      : reader_(reader),
        header_(reader.read<elf::GnuHash>(offset)),
        buckets_(offset + sizeof header_ + std::uint64_t{8} * header_.filter_words) {}

  std::uint32_t bucket_count() const { return header_.bucket_count; }
  std::uint32_t first_symbol() const { return header_.first_symbol; }

  /// The first symbol in a bucket; 0 if it is empty.
  std::uint32_t bucket(std::uint64_t index) {
    return reader_.read<std::uint32_t>(buckets_ + 4 * index);
  }

  /// A symbol's hash, with the low bit set on the last one of its bucket.
  std::uint32_t chain(std::uint32_t symbol) {
    const std::uint32_t word = bucket(std::uint64_t{bucket_count()} + symbol - first_symbol());
    return reader_.failed() || symbol >= Elf::most_symbols ? 1 : word;
  }

 private:
  Reader& reader_;
  elf::GnuHash header_;
  std::uint64_t buckets_;
};

std::uint32_t gnu_hash(std::string_view name) {
  std::uint32_t hash = 5381;
  for (const char letter : name) hash = hash * 33 + static_cast<unsigned char>(letter);
  return hash;
}

std::uint32_t system_v_hash(std::string_view name) {
  std::uint32_t hash = 0;
  for (const char letter : name) {
    hash = (hash << 4U) + static_cast<unsigned char>(letter);
    hash = (hash ^ ((hash >> 24U) & 0xf0U)) & 0x0fffffffU;
  }
  return hash;
}

}  // namespace

elf::Symbol Elf::symbol(std::uint32_t index) {
  return reader_.read<elf::Symbol>(symbols_ + std::uint64_t{index} * sizeof(elf::Symbol));
}

std::uint32_t Elf::symbol_count() {
  if (hash_ != 0) return std::min(reader_.read<std::uint32_t>(hash_ + 4), most_symbols);
  if (gnu_hash_ == 0) return 0;
  GnuHashTable table(reader_, gnu_hash_);
  // Symbols are sorted by bucket, so the last chain ends the table.
  for (std::uint32_t index = std::min(table.bucket_count(), most_symbols); index-- > 0;) {
    std::uint32_t last = table.bucket(index);
    if (last == 0 && !reader_.failed()) continue;
    while ((table.chain(last) & 1U) == 0) ++last;
    return std::min(last, most_symbols) + 1;
  }
  return std::min(table.first_symbol(), most_symbols);
}

bool Elf::exports(std::string_view name) {
  const auto is_it = [&](std::uint32_t index) {
    const elf::Symbol found = symbol(index);
    return found.section != 0 && reader_.text(strings_ + found.name) == name;
  };
  if (gnu_hash_ != 0) {
    GnuHashTable table(reader_, gnu_hash_);
    const std::uint32_t hash = gnu_hash(name);
    if (table.bucket_count() == 0) return false;
    for (std::uint32_t index = table.bucket(hash % table.bucket_count()); index != 0; ++index) {
      const std::uint32_t word = table.chain(index);
      if ((word | 1U) == (hash | 1U) && is_it(index)) return true;
      if ((word & 1U) != 0) break;
    }
    return false;
  }
  const auto word = [&](std::uint64_t at) { return reader_.read<std::uint32_t>(hash_ + 4 * at); };
  const std::uint64_t bucket_count = hash_ != 0 ? word(0) : 0;
  if (bucket_count == 0) return false;
  // In a damaged file the chain may be circular. The loop then ends when the reader's budget runs
  // out.
  for (std::uint32_t index = word(2 + system_v_hash(name) % bucket_count); index != 0;
       index = word(2 + bucket_count + index)) {
    if (is_it(index)) return true;
  }
  return false;
}

base::Strings Elf::names_of_symbols(std::uint32_t count, bool (*is_wanted)(const elf::Symbol&)) {
  // Read all the symbols first, and then their names in file order, so that the reader passes
  // through each table only once.
  std::vector<std::uint32_t> offsets;
  for (std::uint32_t index = 1; index < count && !reader_.failed(); ++index) {
    if (const elf::Symbol found = symbol(index); is_wanted(found)) offsets.push_back(found.name);
  }
  std::sort(offsets.begin(), offsets.end());
  base::Strings names;
  for (const std::uint32_t offset : offsets) names.push_back(reader_.text(strings_ + offset));
  return reader_.failed() ? base::Strings() : names;
}

base::Strings Elf::exported_functions() {
  return names_of_symbols(symbol_count(), [](const elf::Symbol& each) {
    return each.section != 0 && !each.is_local() && each.is_callable();
  });
}

base::Strings Elf::exported_variables() {
  return names_of_symbols(symbol_count(), [](const elf::Symbol& each) {
    // Each symbol version also appears as an absolute symbol, which is not a real variable.
    constexpr std::uint16_t absolute = 0xfff1;
    return each.section != 0 && each.section != absolute && !each.is_local() && each.is_variable();
  });
}

base::Strings Elf::dynamic_symbols() {
  return names_of_symbols(std::max(symbol_count(), end_of_imports()),
                          [](const elf::Symbol& each) { return each.is_global(); });
}

std::uint32_t Elf::end_of_imports() {
  if (gnu_hash_ == 0) return symbol_count();
  // In a library, the imports come first in the symbol table, and the GNU hash table starts after
  // them.
  const std::uint32_t first_hashed = GnuHashTable(reader_, gnu_hash_).first_symbol();
  if (is_shared_library() && first_hashed > 1) return first_hashed;
  // That is not so in a program, which also hashes the imported functions whose address it takes,
  // so there the whole symbol table counts.
  std::uint32_t end = std::max(first_hashed, symbol_count());
  if (end > 1) return end;
  // A file that exports nothing has an empty hash table, which gives no symbol count. Every import
  // has a relocation, so take the highest symbol index among the relocations.
  for (const Extent& table : {relocations_, call_relocations_}) {
    const std::uint64_t start = table.size != 0 ? offset_of(table.offset) : 0;
    for (std::uint64_t at = 0; at < table.size && !reader_.failed();
         at += sizeof(elf::Relocation)) {
      const std::uint32_t index = reader_.read<elf::Relocation>(start + at).symbol;
      end = std::max(end, std::min(index, most_symbols) + 1);
    }
  }
  return end;
}

std::vector<Import> Elf::imports() {
  const base::Strings libraries = libraries_by_version_index();
  const std::uint32_t end = end_of_imports();
  std::vector<Import> found;
  for (std::uint32_t index = 1; index < std::min(end, most_symbols) && !reader_.failed(); ++index) {
    const elf::Symbol import = symbol(index);
    if (import.section != 0 || !import.is_global()) continue;
    const std::size_t version =
        symbol_versions_ != 0 ? reader_.read<std::uint16_t>(symbol_versions_ + 2ULL * index) : 0;
    found.push_back({reader_.text(strings_ + import.name),
                     version < libraries.size() ? libraries[version] : ""});
  }
  return found;
}

std::uint64_t Elf::code_size() {
  std::uint64_t size = 0;
  // Prefer sections to segments, since older linkers put the symbol table into the executable
  // segment too.
  for (const elf::Section& section : sections()) {
    if ((section.flags & elf::section_executable) != 0) size += section.size;
  }
  if (size != 0) return size;
  for (const elf::Segment& segment : segments_) {
    if ((segment.flags & elf::segment_executable) != 0) size += segment.file_size;
  }
  return size;
}

bool Elf::is_stub() {
  // NVIDIA's stubs have 11 to 34 bytes of code for each function, and real libraries 50 or more.
  constexpr std::uint64_t least_bytes_each = 40;
  constexpr std::uint64_t largest_stub = std::uint64_t{4} << 20U;
  if (reader_.size() > largest_stub) return false;
  const std::uint64_t code = code_size();
  const std::uint32_t count = symbol_count();
  if (code >= least_bytes_each * count) return false;
  std::uint64_t functions = 0;
  for (std::uint32_t index = 1; index < count && !reader_.failed(); ++index) {
    const elf::Symbol found = symbol(index);
    if (found.section != 0 && found.is_function()) ++functions;
  }
  return code < least_bytes_each * functions;
}

}  // namespace softcu::binary
