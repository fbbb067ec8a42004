// Where Windows may look for what a chosen DLL imports.
#include <filesystem>

#include "link/harness.hpp"

namespace {

namespace fs = std::filesystem;

TEST(Dependencies, AreNeverTakenFromTheWorkingDirectoryOrPath) {
  on_runtime("unloadable", [] {
    fs::current_path(fake_folder("elsewhere"));
    set_variable("PATH", fake_folder("elsewhere").c_str());
    const softcu::Result<softcu::Library> runtime = softcu::load("cudart");
    ASSERT_FALSE(runtime);
    EXPECT_THAT(runtime.error().cause, HasSubstr("needs nowhere_to_be_found.dll"));
    EXPECT_NE(open_module(fake_folder("unloadable/cudart64_12")), nullptr)
        << "Windows' usual search would have taken it";
  });
}

}  // namespace
