// Random machines, checked against a brute-force model that knows nothing of the resolver.
#include <map>
#include <random>

#include "support/fake_machine.hpp"

namespace softcu::testing {
namespace {

using base::cat;

struct File {
  std::string name;
  int dir;
  int major;
  int minor;
  bool is_sound;
  bool is_loaded;
  std::string path;
};

const std::map<std::string, std::vector<std::string>> needs = {
    {"cudart", {}},
    {"nvJitLink", {}},
    {"cublasLt", {}},
    {"nvrtc-builtins", {}},
    {"nvrtc", {"nvrtc-builtins"}},
    {"cublas", {"cublasLt"}},
    {"cusparse", {"nvJitLink"}},
    {"cusolver", {"cusparse", "cublas", "nvJitLink"}},
};

using Set = std::map<std::string, const File*>;

class RandomMachine : public FakeMachine {
 public:
  explicit RandomMachine(unsigned seed) : random_(seed) {
    const int dirs = 1 + below(4);
    for (int dir = 0; dir < dirs; ++dir) add_place(dir);
    driver_major = std::array{0, 12, 13}[static_cast<std::size_t>(below(3))];
    if (driver_major != 0) driver(system_lib, driver_major == 12 ? "575.57.08" : "595.45.04");
    File* loaded = files.empty() || below(3) != 0
                       ? nullptr
                       : &files[static_cast<std::size_t>(below(static_cast<int>(files.size())))];
    if (loaded != nullptr && loaded->is_sound && needs.at(loaded->name).empty() &&
        runs(loaded->major)) {
      loaded->is_loaded = true;
      load(loaded->path);
    }
  }

  bool runs(int major) const { return driver_major == 0 || major <= driver_major; }

  /// Whether the members work together, and with what is loaded.
  bool works(const Set& set, int major) const {
    for (const auto& [name, file] : set) {
      if (!file->is_sound || file->major != major) return false;
      for (const std::string& need : needs.at(name)) {
        if (set.count(need) == 0) return false;
      }
      if (name == "cusparse" && set.at("nvJitLink")->minor < file->minor) return false;
      if (name == "cublas") {
        const File& partner = *set.at("cublasLt");
        const bool is_loaded_twin = partner.is_loaded && partner.minor == file->minor;
        if (partner.dir != file->dir && !is_loaded_twin) return false;
      }
      if (name == "nvrtc" && set.at("nvrtc-builtins")->minor != file->minor) return false;
      for (const File& other : files) {
        const bool has_same_soname = other.name == name && other.major == major &&
                                     (name != "nvrtc-builtins" || other.minor == file->minor);
        if (other.is_loaded && &other != file && has_same_soname) return false;
      }
    }
    return true;
  }

  bool can_complete(Set set, std::vector<std::string> wanted, int major) const {
    if (wanted.empty()) return works(set, major);
    const std::string name = wanted.back();
    wanted.pop_back();
    if (set.count(name) != 0) return can_complete(set, wanted, major);
    wanted.insert(wanted.end(), needs.at(name).begin(), needs.at(name).end());
    return std::any_of(files.begin(), files.end(), [&](const File& file) {
      set[name] = &file;
      return file.name == name && file.major == major && can_complete(set, wanted, major);
    });
  }

  /// The major of what is loaded, else of the first dir with a sound library that the driver
  /// runs.
  int settled_major() const {
    for (const File& file : files) {
      if (file.is_loaded) return file.major;
    }
    for (const File& file : files) {
      if (file.is_sound && runs(file.major)) return file.major;
    }
    return 0;
  }

  Set set_of(const Outcome& outcome) const {
    Set set;
    for (const std::string& path : outcome.libraries) {
      for (const File& file : files) {
        if (file.path != path) continue;
        for (const std::string& need : needs.at(file.name))
          EXPECT_EQ(set.count(need), 1U) << need << " must load before " << path;
        EXPECT_TRUE(set.emplace(file.name, &file).second) << "two copies of " << file.name;
      }
    }
    return set;
  }

  std::vector<File> files;
  int driver_major = 0;

 private:
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

  void add_place(int dir) {
    const int major = 12 + below(2);
    const int minor = below(3);
    const std::string release = cat(std::to_string(major), ".", std::to_string(minor));
    const std::string root = std::array{"/given", "/library-path", "/cuda-home",
                                        "/usr/local/cuda"}[static_cast<std::size_t>(dir)];
    const char* variable = std::array{"SOFTCU_PATH", "LD_LIBRARY_PATH", "CUDA_HOME",
                                      "UNUSED"}[static_cast<std::size_t>(dir)];
    set(variable, root + "/lib64");
    for (const auto& [name, ignored] : needs) {
      if (below(4) == 0) continue;
      part(root + "/lib64", name, release);
      const std::string number = name == "nvrtc-builtins"
                                     ? release
                                     : base::Version(part_version(name, release)).first(1).text();
      const File file{name,
                      dir,
                      major,
                      minor,
                      below(7) != 0,
                      false,
                      cat(root, "/lib64/lib", name, ".so.", number)};
      if (!file.is_sound) below(2) == 0 ? truncate(file.path) : write(file.path, "");
      files.push_back(file);
    }
  }

  std::mt19937 random_;
};

TEST(RandomMachines, TheResolverFindsAWorkingSetExactlyWhenThereIsOne) {
  int found = 0;
  int refused = 0;
  for (unsigned seed = 0; seed < rounds(400) && !HasFailure(); ++seed) {
    const RandomMachine machine(seed);
    for (const std::string name : {"cudart", "nvrtc", "cublas", "cusparse", "cusolver"}) {
      for (const int pin : {0, 12, 13}) {
        const Outcome outcome = machine.find(name, {pin, "", false});
        SCOPED_TRACE(cat("seed ", std::to_string(seed), ", pin ", std::to_string(pin), "\n",
                         outcome.explanation, outcome.failure));
        const int major = pin != 0 ? pin : machine.settled_major();
        const bool may_run = machine.runs(major) || name == "nvrtc";
        ASSERT_EQ(!outcome.path.empty(), may_run && machine.can_complete({}, {name}, major));
        ++(outcome.path.empty() ? refused : found);
        const Set set = machine.set_of(outcome);
        EXPECT_EQ(set.count(name), outcome.path.empty() ? 0U : 1U);
        EXPECT_TRUE(machine.works(set, major));
      }
    }
  }
  EXPECT_GT(found, rounds(1500)) << "the machines must exercise both outcomes";
  EXPECT_GT(refused, rounds(1500));
}

}  // namespace
}  // namespace softcu::testing
