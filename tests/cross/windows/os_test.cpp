// The os layer against Windows itself.
#include "binary/pe.hpp"
#include "os/child.hpp"
#include "os/command.hpp"
#include "os/loader.hpp"
#include "os/path.hpp"
#include "os/shell.hpp"
#include "os/windows/win32.hpp"
#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

using End = os::ChildResult::End;
using Kind = os::FileStatus::Kind;
using WindowsSystem = OnMachine;

os::ChildResult run_puppet(base::Strings arguments, int seconds = 60) {
  arguments.insert(arguments.begin(), os::child(os::parent(os::executable_path()), "puppet.exe"));
  return os::run_child(arguments, seconds);
}

TEST(WindowsPaths, HaveOneSpelling) {
  for (const auto& [given, tidy] : {std::pair{R"(c:\a\.\b/\c\)", "C:/a/b/c"},
                                    {R"(C:\)", "C:/"},
                                    {R"(\\?\d:\a)", "D:/a"},
                                    {R"(\\server\share\a\)", "//server/share/a"},
                                    {R"(\\?\UNC\server\share)", "//server/share"},
                                    {R"(a\..\b)", "a/../b"}}) {
    EXPECT_EQ(os::tidy(given), tidy);
  }
  for (const char* path : {"C:/", R"(c:\a)", R"(\\server\share)"})
    EXPECT_TRUE(os::is_absolute(path));
  for (const char* path : {"", "C:", "C:a", "/a", R"(\a)", R"(\\server)", "1:/a"}) {
    EXPECT_FALSE(os::is_absolute(path)) << path;
  }
  EXPECT_EQ(os::parent("C:/a"), "C:/");
  EXPECT_EQ(os::parent("C:/"), "C:/");
  EXPECT_EQ(os::parent("//server/share/a"), "//server/share");
  EXPECT_EQ(os::parent("//server/share"), "//server/share");
  EXPECT_EQ(os::file_name(R"(C:\a\b.dll)"), "b.dll");
  EXPECT_TRUE(os::is_within("C:/Cuda/bin", "C:/CUDA"));
  EXPECT_TRUE(os::is_within("C:/a", "C:/"));
  EXPECT_FALSE(os::is_within("//server/shared", "//server/share"));
  EXPECT_THAT(os::path_list(R"(a;;"b;c";"d)"), ElementsAre("a", "b;c", "\"d"));
}

TEST(WindowsPaths, GetThePrefixOnlyWhenTheyAreLong) {
  const std::string name(250, 'a');
  EXPECT_EQ(os::narrow(os::native_path("C:/a/../b")), R"(C:\b)");
  EXPECT_EQ(os::narrow(os::native_path("C:/x/../" + name)), R"(\\?\C:\)" + name);
  EXPECT_EQ(os::narrow(os::native_path("//server/share/" + name)),
            R"(\\?\UNC\server\share\)" + name);
}

TEST(WindowsText, SurvivesTheWayThereAndBack) {
  EXPECT_EQ(os::widen("aé日😀"), L"aé日😀");
  const std::wstring broken = {L'a', 0xd83d, L'b', 0xdc00};
  EXPECT_EQ(os::widen(os::narrow(broken)), broken);
  EXPECT_EQ(os::widen("\xff\xe0\x80\xaf\xe2"), std::wstring(5, 0xfffd));
  EXPECT_EQ(os::set_command("X", "C:/é $`"), R"($env:X = "C:\$([char]233) `$``")");
}

TEST(WindowsEnvironment, IsWideAndIgnoresCase) {
  ::SetEnvironmentVariableW(L"Softcu_Test", L"é日😀=");
  EXPECT_EQ(os::variable("SOFTCU_TEST"), "é日😀=");
  EXPECT_EQ(os::Environment::current().starting_with("SOFTCU_TEST").at(0).second, "é日😀=");
  ::SetEnvironmentVariableW(L"Softcu_Test", std::wstring(5000, L'x').c_str());
  EXPECT_EQ(os::variable("SOFTCU_TEST").size(), 5000U);
  ::SetEnvironmentVariableW(L"Softcu_Test", nullptr);
  EXPECT_EQ(os::variable("SOFTCU_TEST"), "");
}

TEST_F(WindowsSystem, FilesMayHaveLongAndForeignNames) {
  std::string folder = machine.root;
  while (folder.size() < 400) {
    folder += "/größe 日本語 😀 and a long name";
    ASSERT_NE(::CreateDirectoryW(os::native_path(folder).c_str(), nullptr), 0);
  }
  const std::string file = folder + "/é.txt";
  EXPECT_EQ(os::write_whole(file, "old"), "");
  EXPECT_EQ(os::write_whole(file, "a\r\n\x1a-z"), "");
  EXPECT_THAT(os::list_folder(folder), ElementsAre("é.txt"));
  EXPECT_EQ(os::File(file).read(1, 99), "\r\n\x1a-z");
  EXPECT_EQ(os::real_path(folder + "/./é.txt"), file);
  EXPECT_TRUE(os::status(file).id == os::status(folder + "\\É.TXT").id);
  EXPECT_FALSE(os::status(file).id == os::status(folder).id);
  ::DeleteFileW(os::native_path(file).c_str());
  EXPECT_THAT(os::File(file).problem(), HasSubstr("(error 2)"));
  for (; folder != machine.root; folder = os::parent(folder)) {
    ::RemoveDirectoryW(os::native_path(folder).c_str());
  }
}

TEST_F(WindowsSystem, DevicesAreNeverOpened) {
  for (const char* device : {"NUL", "CON", R"(\\.\pipe\softcu)"}) {
    EXPECT_EQ(os::status(device).kind, Kind::special) << device;
    EXPECT_EQ(os::File(device).problem(), "it is not a regular file");
  }
  EXPECT_EQ(os::status("").kind, Kind::missing);
  EXPECT_TRUE(os::status("C:/").is_public);
  EXPECT_FALSE(os::status(machine.root).is_public);
}

TEST_F(WindowsSystem, TheReaderAgreesWithTheLoader) {
  const std::string path = os::child(os::system_folder(), "kernel32.dll");
  binary::Pe kernel(path);
  ASSERT_EQ(kernel.problem(), "");
  EXPECT_GE(kernel.version().file_version[0], 6);
  void* handle = os::open_library(path).handle;
  int count = 0;
  for (const auto& [name, library] : binary::Pe(os::executable_path()).imports()) {
    EXPECT_EQ(kernel.exports(name), os::find_symbol(handle, name.c_str()) != nullptr) << name;
    count += library == kernel.soname() ? 1 : 0;
  }
  EXPECT_GT(count, 20);
  EXPECT_EQ(os::open_library("kernel32.dll").handle, nullptr)
      << "a bare name would be searched for";
  EXPECT_EQ(os::own_library_path(), "");
}

TEST(WindowsChildren, GetTheirArgumentsUnchanged) {
  const base::Strings words = {"", "a b", "é日😀", R"(C:\a b\)", R"(say "hi\")", "%PATH%&^*"};
  base::Strings arguments = words;
  arguments.insert(arguments.begin(), "echo");
  const os::ChildResult result = run_puppet(arguments);
  EXPECT_EQ(result.end, End::exited);
  EXPECT_EQ(result.output, base::join(words, "\n"));
}

TEST(WindowsChildren, MayCrashFloodOrBeAbsent) {
  const os::ChildResult crash = run_puppet({"crash"});
  EXPECT_EQ(crash.end, End::crashed);
  EXPECT_EQ(crash.detail, "Access violation");
  const os::ChildResult flood = run_puppet({"flood"}, 1);
  EXPECT_EQ(flood.end, End::timed_out);
  EXPECT_LT(flood.output.size(), 100'000U);
  EXPECT_EQ(os::run_child({"C:/no/such.exe"}, 1).end, End::not_started);
}

}  // namespace
}  // namespace softcu::testing
