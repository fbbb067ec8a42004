// The fixture of the tests that show the doctor a machine.
#pragma once

#include "doctor/render.hpp"
#include "support/fake_machine.hpp"

namespace softcu::testing {

class ExaminedMachine : public OnMachine {
 protected:
  doctor::Report report(bool redact = false) const {
    discover::CandidateIndex index(machine);
    resolve::Resolver resolver(index);
    doctor::Examination exam(index, resolver, {});
    if (!gpus.empty()) exam.gpus = gpus;
    doctor::Options options;
    options.probes = false;
    options.subject = subject[0] == '/' ? on_disk(subject) : subject;
    const std::optional<Error> error = doctor::run_checks(exam, options);
    EXPECT_FALSE(error) << error->cause;
    return doctor::render(exam, "node7.example.org", redact);
  }

  std::string text() const { return without_root(report().text); }

  /// Such as "error damaged-file". Notes are left out.
  std::vector<std::string> troubles() const {
    std::vector<std::string> found;
    for (const doctor::Finding& finding : report().findings) {
      if (finding.severity != doctor::Severity::note)
        found.push_back(base::cat(doctor::severity_name(finding.severity), " ", finding.id));
    }
    return found;
  }

  void expect_healthy() const { EXPECT_THAT(troubles(), IsEmpty()) << text(); }

  void expect(const std::string& trouble, const std::vector<std::string>& words) const {
    EXPECT_THAT(troubles(), ElementsAre(trouble)) << text();
    for (const std::string& word : words) EXPECT_THAT(text(), HasSubstr(word));
  }

  std::string subject;
  std::vector<doctor::Gpu> gpus;
};

}  // namespace softcu::testing
