#include "doctor/frames.hpp"

#include <gmock/gmock.h>

#include <random>

namespace softcu::doctor {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAreArray;

std::string random_report(std::mt19937& random) {
  std::string report(1 + random() % 9000, '\0');
  for (char& byte : report) byte = static_cast<char>(random());
  return report;
}

TEST(Frames, SurviveBeingCutLabelledAndInterleaved) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    base::Strings reports;
    base::Strings outputs;
    for (unsigned task = 0; task < 16; ++task) {
      reports.push_back(random_report(random));
      outputs.push_back(base::join(frames_of(reports.back(), task), ""));
    }
    std::string mixed;
    while (!outputs.empty()) {
      const auto task = outputs.begin() + static_cast<std::ptrdiff_t>(random() % outputs.size());
      const std::size_t piece = 1024 + random() % (seed % 2 == 0 ? 1 : 3000);
      mixed += base::cat(seed % 3 == 0 ? "\n7: " : "", task->substr(0, piece));
      if (task->erase(0, piece).empty()) outputs.erase(task);
    }
    const FramedReports found = read_frames(mixed);
    EXPECT_THAT(found.whole, UnorderedElementsAreArray(reports)) << seed;
    EXPECT_EQ(found.incomplete, 0U);
  }
}

TEST(Frames, DamageIsRepairedOrCountedButNeverRead) {
  const std::string report(2000, 'x');
  base::Strings lines = frames_of(report, 1);
  lines[1][50] ^= 1;
  EXPECT_THAT(read_frames(base::join(lines, "")).whole, ElementsAre(report));
  lines[2][50] ^= 1;
  const FramedReports found = read_frames(base::join(lines, ""));
  EXPECT_TRUE(found.whole.empty());
  EXPECT_EQ(found.incomplete, 1U);
}

}  // namespace
}  // namespace softcu::doctor
