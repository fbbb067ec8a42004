#include <gtest/gtest.h>

#include "base/decoding.hpp"
#include "base/json.hpp"
#include "base/quoting.hpp"
#include "base/version.hpp"
#include "os/environment.hpp"
#include "os/path.hpp"

namespace softcu::base {
namespace {

using namespace std::string_literals;

TEST(Version, ReadsTheLeadingNumbers) {
  for (const auto& [text, expected] : {std::pair{"12.4.127", "12.4.127"},
                                       {"550.90.07\n", "550.90.07"},
                                       {"11.4.0.6.post1", "11.4.0.6"},
                                       {"12.", "12"},
                                       {".5", ""},
                                       {"v12", ""},
                                       {"", ""},
                                       {"12.99999999999", "12"},
                                       {"1.2.3.4.5.6", "1.2.3.4.5"}}) {
    EXPECT_EQ(Version(text).text(), expected);
  }
  EXPECT_EQ(Version::from_cuda_number(12040).text(), "12.4");
  EXPECT_EQ(Version("550.90.07").first(2).text(), "550.90");
}

TEST(Version, ComparesByNumber) {
  EXPECT_LT(Version("9.2"), Version("9.10"));
  EXPECT_EQ(Version("12"), Version("12.0"));
  EXPECT_TRUE(Version("12").agrees_with(Version("12.4")));
  EXPECT_FALSE(Version("12.1").agrees_with(Version("12.10")));
}

TEST(Quoting, KeepsControlCodesFromTheTerminal) {
  EXPECT_EQ(printable("a\x1b[2Jb\r\n\tü"), "a\\x1b[2Jb\\x0d\n\tü");
  EXPECT_EQ(printable("\xc2\x9b \xff \xc0\x80 \xed\xa0\x80 \xe2\x82"),
            R"(\x9b \xff \xc0\x80 \xed\xa0\x80 \xe2\x82)");
}

TEST(Quoting, MakesOneShellWord) {
  EXPECT_EQ(shell_word("/usr/lib:/a-b"), "/usr/lib:/a-b");
  EXPECT_EQ(shell_word(""), "''");
  EXPECT_EQ(shell_word("it's $(x)"), R"x('it'\''s $(x)')x");
}

TEST(Json, HoldsAnyBytes) {
  EXPECT_EQ(json_string("\"\\\n\x01\xffü😀"), R"("\"\\\n\u0001\udcffü😀")");
  EXPECT_EQ(
      Json::object(
          {{"a", Json::strings({"x\ny"})}, {"b", Json::array({})}, {"c", Json::number_or_null(0)}})
          .text(),
      "{\n  \"a\": [\n    \"x\\ny\"\n  ],\n  \"b\": [],\n  \"c\": null\n}");
}

TEST(Decoding, GivesTheSameTextForEveryWayOfSavingIt) {
  for (const std::string& bytes :
       {"é\n😀"s, "\xef\xbb\xbfé\r\n😀"s, "é\r😀"s, "é\r\r\n😀"s,
        "\xff\xfe\xe9\0\r\0\n\0\x3d\xd8\0\xde"s, "\xfe\xff\0\xe9\0\n\xd8\x3d\xde\0"s}) {
    EXPECT_EQ(decode_text(bytes), "é\n😀");
  }
  for (const std::string& bytes :
       {"a\0b"s, "\xff\xfe\x41"s, "\xff\xfe\x3d\xd8"s, "\xff\xfe\0\xde\x41\0"s}) {
    EXPECT_EQ(decode_text(bytes), std::nullopt);
  }
}

TEST(Switches, HaveOneRule) {
  for (const char* off : {"", "0", "false", "No", "OFF", " 0 "})
    EXPECT_FALSE(os::is_on(off)) << off;
  for (const char* on : {"1", "true", "yes", "2", "anything"}) EXPECT_TRUE(os::is_on(on)) << on;
}

TEST(Paths, AreHandledAsText) {
  EXPECT_EQ(os::tidy("///a/./b/../c/"), "/a/b/../c");
  EXPECT_EQ(os::parent("/a"), "/");
  EXPECT_EQ(os::parent("/"), "/");
  EXPECT_TRUE(os::is_within("/a/b", "/a"));
  EXPECT_FALSE(os::is_within("/ab", "/a"));
}

}  // namespace
}  // namespace softcu::base
