// Why softcu refuses to call cuFile in a forked child.
#include <gmock/gmock.h>

#include "cufile/state.hpp"
#include "os/lifetime.hpp"
#include "os/process_block.hpp"

namespace softcu::cufile {
namespace {

using ::testing::HasSubstr;

std::string refusal_in_child(bool was_loading, bool was_open) {
  os::process_block().forked_mid_load = was_loading;
  shared_state().opened_by = was_open ? os::process_id() + 1 : 0;
  const std::optional<Error> refusal = fork_refusal();
  os::process_block().forked_mid_load = false;
  shared_state().opened_by = 0;
  return refusal ? refusal->message() : "";
}

TEST(Cufile, AForkedChildIsToldWhatItsParentWasDoing) {
  EXPECT_EQ(refusal_in_child(false, false), "");
  EXPECT_THAT(refusal_in_child(false, true), HasSubstr("had cuFile's driver open"));
  EXPECT_THAT(refusal_in_child(true, true), HasSubstr("had cuFile's driver open"));
  EXPECT_THAT(refusal_in_child(true, false), HasSubstr("its parent was loading CUDA"));
}

}  // namespace
}  // namespace softcu::cufile
