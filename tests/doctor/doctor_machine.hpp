// A machine with a sound driver and an empty virtual environment, for the doctor to examine.
#pragma once

#include "support/examined_machine.hpp"

namespace softcu::testing {

inline const std::string site = "/venv/lib/python3.12/site-packages";

class Doctor : public ExaminedMachine {
 protected:
  Doctor() {
    set("VIRTUAL_ENV", "/venv");
    install_driver("580.65.06");
  }

  void whole_driver(const std::string& folder, const std::string& version) {
    driver(folder, version);
    library(folder, {"libnvidia-ptxjitcompiler.so.1"}, version);
    link(folder + "/libcuda.so", "libcuda.so.1");
  }

  void install_driver(const std::string& version) {
    remove(system_lib);
    library(system_lib, {"libc.so.6"});
    whole_driver(system_lib, version);
    kernel_module(version);
  }

  /// Applies the first finding's fix, which must be a change to an environment variable.
  void apply_variable_fix() {
    const std::string fix = report().findings.at(0).fix;
    const std::vector<std::string_view> words = base::split(fix, ' ');
    os::Environment& environment = machine.environment;
    if (words[0] == "unset") return environment.set(words[1], "");
    if (words[0] == "remove")
      return environment.set(words.at(3),
                             base::replace_all(environment.get(words[3]), words[1], ""));
    ASSERT_EQ(words[0], "export") << fix;
    const std::string_view value = base::after(words[1], "=");
    environment.set(words[1].substr(0, words[1].find('=')), value.substr(0, value.find('$')));
  }

  void examine_program(const ElfSpec& spec) {
    write("/app/main", elf_bytes(spec));
    subject = "/app/main";
  }

  const std::string host_driver = std::string(system_lib) + "/libcuda.so.1";
};

}  // namespace softcu::testing
