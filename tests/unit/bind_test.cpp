// Which route a symbol takes, going by the real tables and by made-up ones.
#include <gtest/gtest.h>

#include "base/text.hpp"
#include "bind/binding.hpp"
#include "bind/driver.hpp"
#include "bind/tables.hpp"
#include "resolve/resolver.hpp"

namespace softcu::bind {
namespace {

constexpr Route routes[] = {
    {"moved", 12, 13, Route::refused, "prototype"},
    {"moved", 12, 13, Route::adapted, ""},
    {"moved", 12, 13, Route::renamed, "moved_v2"},
    {"changed", 12, 13, Route::refused, "layout of thing"},
    {"same", 13, 12, Route::adapted, ""},
    {},
};
constexpr Table table{"cudart", {12, 13}, {12, 13}, routes};
constexpr Symbol same{"same", {12, LATEST / 1000}};

Route::Kind kind_of(const Descriptor& descriptor, const Symbol& symbol, int found,
                    const base::Strings& exports) {
  const auto has = [&](const char* name) { return base::contains(exports, name); };
  return choose_route(descriptor, symbol, found, has).kind;
}

TEST(Routes, AnotherNameComesBeforeAnAdapterWhereTheLibraryHasIt) {
  const Symbol moved{"moved", {12, 12}};
  EXPECT_EQ(kind_of(compiled_for(table, 12), moved, 13, {"moved", "moved_v2"}), Route::renamed);
  EXPECT_EQ(kind_of(compiled_for(table, 12), moved, 13, {"moved"}), Route::adapted);
  EXPECT_EQ(kind_of(compiled_for(table, 12), moved, 12, {"moved", "moved_v2"}), Route::direct);
}

TEST(Routes, AnEqualNameAloneIsNeverEnough) {
  const Descriptor twelve = compiled_for(table, 12);
  EXPECT_EQ(kind_of(twelve, {"changed", {12, 12}}, 13, {"changed"}), Route::refused);
  EXPECT_EQ(kind_of(twelve, {"dropped", {12, 12}}, 13, {"dropped"}), Route::missing);
  EXPECT_EQ(kind_of(twelve, same, 13, {"same"}), Route::direct);
  EXPECT_EQ(kind_of(twelve, same, 13, {}), Route::missing);
  EXPECT_EQ(kind_of(compiled_for(table, 13), same, 12, {"same"}), Route::adapted);
}

TEST(Routes, ARowThatStillHoldsSaysNothingOfLaterMajors) {
  EXPECT_EQ(kind_of(compiled_for(table, 13), same, 14, {"same"}), Route::missing);
  EXPECT_EQ(kind_of(compiled_for(table, 14), same, 15, {"same"}), Route::direct);
  EXPECT_EQ(kind_of(compiled_for(table, 14), same, 13, {"same"}), Route::missing);
}

TEST(Descriptors, CarryTheBoundsOfTheirTables) {
  const auto cudnn = request_for(compiled_for(*table_of("cudnn"), 13));
  EXPECT_EQ(cudnn->built_for, 13);
  EXPECT_TRUE(cudnn->majors.contains(12) && !cudnn->majors.contains(14));
  for (const auto& [component, first, last] : {std::tuple{"cudnn", 9, 9},
                                               {"nccl", 2, 2},
                                               {"cuda", 1, 1},
                                               {"cufile", 0, 0},
                                               {"cufft", 11, 12},
                                               {"cudart", 11, 13}}) {
    const auto request = request_for(for_any_major(*table_of(component)));
    EXPECT_EQ(request->soname_numbers.first, first) << component;
    EXPECT_EQ(request->soname_numbers.last, last) << component;
  }
}

TEST(Tables, GiveEachMajorItsOwnRow) {
  const Table& runtime = *table_of("cudart");
  EXPECT_EQ(symbol_in(runtime, "cudaMemAdvise", 12)->majors.last, 12);
  EXPECT_EQ(symbol_in(runtime, "cudaMemAdvise", 13)->majors.first, 13);
  EXPECT_EQ(symbol_in(runtime, "cudaMemAdvise_v2", 13), nullptr);
  EXPECT_EQ(table_of("nvcc"), nullptr);
  EXPECT_EQ(driver::status_text(status{400}), "CUDA_ERROR_INVALID_HANDLE (400)");
}

}  // namespace
}  // namespace softcu::bind
