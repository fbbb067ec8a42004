// The error of a search that failed for a passing reason.
#include "os/shortage.hpp"

#include <gmock/gmock.h>

#include <cerrno>

#include "load/search.hpp"

namespace softcu::loading {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::string error_after(int number) {
  os::forget_shortage();
  os::note_if_shortage(number);
  const std::optional<Error> error = shortage_error();
  os::forget_shortage();
  return error ? error->message() : "";
}

TEST(Shortage, SignalsAreNotBlamedOnALimit) {
  EXPECT_EQ(error_after(ENOENT), "");
  EXPECT_THAT(error_after(EMFILE), AllOf(HasSubstr("ran short"), HasSubstr("ulimit")));
  EXPECT_THAT(error_after(EINTR),
              AllOf(HasSubstr("signals"), HasSubstr("tries again"), Not(HasSubstr("ulimit"))));
}

}  // namespace
}  // namespace softcu::loading
