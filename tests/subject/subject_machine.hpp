// The fixture of the tests that put a subject on a machine.
#pragma once

#include "subject/plan.hpp"
#include "support/fake_machine.hpp"

namespace softcu::testing {

using ::testing::UnorderedElementsAre;

inline const std::string site_packages = "/venv/lib/python3.12/site-packages";

/// A file that opens libraries by name, and has these strings.
inline ElfSpec opening(std::vector<std::string> constants, std::vector<std::string> needed = {}) {
  ElfSpec spec{"", std::move(needed), {"dlopen"}};
  spec.constants = std::move(constants);
  return spec;
}

class SubjectMachine : public OnMachine {
 protected:
  SubjectMachine() { machine.python_path = {on_disk(site_packages)}; }

  void package(const std::string& name, const ElfSpec& spec,
               const std::string& file = "ops.so") const {
    write(base::cat(site_packages, "/", name, "/__init__.py"), "");
    write(base::cat(site_packages, "/", name, "/", file), elf_bytes(spec));
  }

  Result<subject::Needs> try_to_read(const std::string& name) const {
    return subject::read_subject(machine, name[0] == '/' ? on_disk(name) : name);
  }

  subject::Needs read(const std::string& name) const {
    const Result<subject::Needs> needs = try_to_read(name);
    EXPECT_TRUE(needs) << needs.error().cause;
    return needs ? *needs : subject::Needs();
  }
};

}  // namespace softcu::testing
