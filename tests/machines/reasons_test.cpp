// A result carries its reasons as codes with fields, so that nobody has to read the sentences.
#include "resolve/messages.hpp"
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

using base::Version;
using resolve::Rejection;
using resolve::Warning;
using Reasons = OnMachine;

TEST_F(Reasons, ARejectionHoldsThatOfItsDependency) {
  for (const char* name : {"cusparse", "nvJitLink"}) part(system_lib, name, "12.4");
  truncate(std::string(system_lib) + "/libnvJitLink.so.12");
  discover::CandidateIndex index(machine);
  resolve::Request request;
  request.entry = catalog::named("cusparse");
  const Rejection rejection = resolve::Resolver(index).resolve(request).considered.at(0).rejection;
  EXPECT_EQ(rejection.code, Rejection::dependency_rejected);
  ASSERT_NE(rejection.other, nullptr);
  EXPECT_EQ(rejection.other->soname, "libnvJitLink.so.12");
  EXPECT_EQ(rejection.inner.at(0).code, Rejection::truncated);
}

TEST_F(Reasons, AWarningNamesItsVariableIfItHasOne) {
  machine.program_paths = {on_disk("/gone")};
  set("CUDA_HOME", "relative");
  const discover::Warnings warnings = discover::CandidateIndex(machine).warnings();
  ASSERT_EQ(warnings.size(), 2U);
  EXPECT_EQ(warnings[0].code, Warning::not_a_folder);
  EXPECT_EQ(warnings[0].variable, "");
  EXPECT_EQ(without_root(resolve::text_of(warnings[0])),
            "the program's paths names /gone, which is no folder");
  EXPECT_EQ(warnings[1].code, Warning::not_absolute);
  EXPECT_EQ(warnings[1].variable, "CUDA_HOME");
}

TEST_F(Reasons, PtxIsTooNewOnlyForAnOlderKnownDriver) {
  EXPECT_TRUE(resolve::is_ptx_too_new(Version("12.5.40"), Version("12.4")));
  EXPECT_FALSE(resolve::is_ptx_too_new(Version("12.4.127"), Version("12.4")));
  EXPECT_FALSE(resolve::is_ptx_too_new(Version("12.5.40"), Version()));
}

}  // namespace
}  // namespace softcu::testing
