#include "bind/tables.hpp"

#include "os/path.hpp"

namespace softcu::bind {
namespace {

struct Listing {
  Summary summary;
  const Symbol* symbols;     ///< Ends with a symbol whose name is null
  const BridgeRow* bridges;  ///< Ends with a row whose name is null
};

// link/archives.cmake generates listings.inc, which includes listing.inc once for each table and
// then defines `listings`.
#define MAJORS(first, last) 1
#include "listings.inc"

}  // namespace

const Summary* summary_of(std::string_view component) {
  for (const Listing& listing : listings) {
    if (listing.summary.table.component == component) return &listing.summary;
  }
  return nullptr;
}

const Table* table_of(std::string_view component) {
  const Summary* summary = summary_of(component);
  return summary != nullptr ? &summary->table : nullptr;
}

const Symbol* symbol_in(const Table& table, std::string_view name, int major) {
  for (const Listing& listing : listings) {
    if (&listing.summary.table != &table) continue;
    for (const Symbol* symbol = listing.symbols; symbol->name != nullptr; ++symbol) {
      if (symbol->name == name && (major == 0 || symbol->majors.contains(major))) return symbol;
    }
  }
  return nullptr;
}

const BridgeRow* bridge_named(std::string_view name) {
  for (const Listing& listing : listings) {
    for (const BridgeRow* row = listing.bridges; row->padded_name != nullptr; ++row) {
      if (os::same_name(row->name(), name)) return row;
    }
  }
  return nullptr;
}

}  // namespace softcu::bind
