// A machine laid out in a temporary folder. Paths are written as they would be on that machine.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <softcu/softcu.hpp>

#include "base/range.hpp"
#include "discover/machine.hpp"
#include "support/elf_writer.hpp"
#include "support/rounds.hpp"

namespace softcu::resolve {
struct Request;
}

namespace softcu::testing {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// A resolution as text, without the temporary folder.
struct Outcome {
  std::string path;  ///< "" if nothing was chosen
  std::string version;
  int cuda_major = 0;
  std::string source;
  std::vector<std::string> libraries;  ///< In load order
  std::string warnings;
  std::string failure;  ///< The cause and the fix
  std::string explanation;
};

class FakeMachine {
 public:
  FakeMachine();
  ~FakeMachine();
  FakeMachine(const FakeMachine&) = delete;
  FakeMachine& operator=(const FakeMachine&) = delete;

  std::string on_disk(const std::string& path) const { return machine.root + path; }
  std::string without_root(const std::string& text) const;

  void write(const std::string& path, const std::string& bytes) const;
  void link(const std::string& path, const std::string& target) const;
  void remove(const std::string& path) const;
  void truncate(const std::string& path) const;

  /// Sets a variable. Each absolute path in `value` gets the temporary folder put before it.
  void set(const std::string& variable, const std::string& value);
  void load(const std::string& path) { machine.loaded.push_back(on_disk(path)); }
  void run_from(const std::string& path);

  /// With a version, the soname is a link to the file with the whole version in its name.
  void library(const std::string& folder, const ElfSpec& spec,
               const std::string& version = "") const;
  void program(const std::string& path) const;
  void headers(const std::string& folder, const std::string& release) const;

  /// One of the libraries that `toolkit` has, such as "cusparse", as it is in a release such as
  /// "12.4".
  void part(const std::string& folder, const std::string& name, const std::string& release,
            bool with_links = true) const;

  /// The runtime, the compilers, cuBLAS, cuSPARSE and cuSOLVER, laid out as NVIDIA's installer
  /// does.
  void toolkit(const std::string& root, const std::string& release) const;

  /// A part as pip would install it; "headers" come with "cudart".
  void wheel(const std::string& site_packages, const std::string& name,
             const std::string& release) const;
  void record(const std::string& site_packages, const std::string& distribution,
              const std::vector<std::string>& files) const;

  void conda(const std::string& prefix, const std::string& release) const;
  void driver(const std::string& folder, const std::string& version) const;
  void kernel_module(const std::string& version, const std::string& gpu = "NVIDIA H100 PCIe") const;
  void linker_cache(const std::vector<std::string>& paths) const;

  Outcome find(const std::string& name, const Query& query = {}, int built_for = 0) const;
  Outcome find_within(const std::string& name, base::Range soname_numbers,
                      base::Range majors = {}) const;
  Outcome outcome_of(const resolve::Request& request) const;
  Outcome find_headers(const std::string& name) const { return find(name, {0, "", true}); }
  std::string path_of(const std::string& name) const { return find(name).path; }

  discover::Machine machine;
};

/// The version that `part` gives a library in a release.
std::string part_version(const std::string& name, const std::string& release);

/// Where a distribution of Debian's kind keeps libraries.
extern const char* const system_lib;

/// The fixture of the tests that lay out a machine.
class OnMachine : public ::testing::Test, public FakeMachine {};

}  // namespace softcu::testing
