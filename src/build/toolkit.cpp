#include "build/toolkit.hpp"

#include "launch/cache.hpp"
#include "load/search.hpp"
#include "os/path.hpp"
#include "subject/bridges.hpp"

namespace softcu::build {
namespace {

using base::cat;
using catalog::Entry;
using discover::Candidate;

constexpr std::string_view toolkit_folder = "/softcu/toolkits/";

bool is_conda_prefix(const std::string& folder) { return os::is_folder(folder + "/conda-meta"); }

bool is_packaged(const Candidate& candidate) {
  return !candidate.wheel.empty() || is_conda_prefix(candidate.dir->root);
}

/// The folder above the bin, include, lib or nvvm that holds a component, such as nvidia/cu13.
std::string package_root_of(const Candidate& candidate) {
  std::string folder =
      candidate.entry->kind == catalog::Kind::headers ? candidate.path : os::parent(candidate.path);
  const auto is_top = [](const std::string& each) {
    return base::contains(base::split("bin include lib nvvm", ' '), os::file_name(each)) &&
           os::file_name(os::parent(each)) != "nvvm";
  };
  while (!os::is_root(folder) && !is_top(folder)) folder = os::parent(folder);
  return os::parent(folder);
}

class Layout {
 public:
  void add(const Candidate& candidate) {
    const std::string root = package_root_of(candidate);
    if (os::is_root(root)) return;
    if (!is_conda_prefix(root)) return add_root(root, {""});
    // A conda prefix holds all its other software too, so CUDA's files are picked out by name.
    add_root(cat(root, "/targets/", base::split(os::toolkit_targets, ' ')[0]), {""});
    const std::string_view name = catalog::family_of(*candidate.entry);
    add_root(root, {std::string(name), cat("lib", name), "nvcc", "__nvcc", "cudafe", "crt"});
  }

  launch::Links finished(const discover::Machine& machine) {
    for (const char* library : {"cuda", "nvidia-ml"}) {
      const std::string stub = subject::own_file(machine, cat("stubs/", library, ".so"));
      if (!stub.empty()) links_.emplace(cat("lib64/stubs/lib", library, ".so"), stub);
    }
    links_.emplace("lib", "lib64");
    return links_;
  }

 private:
  /// Takes the files whose names start with one of `starts`. The first package to have a name wins.
  void add_root(const std::string& root, const base::Strings& starts) {
    const std::string key = cat(root, "\n", starts[0]);
    if (base::contains(seen_, key)) return;
    seen_.push_back(key);
    if (os::is_folder(root + "/nvvm")) links_.emplace("nvvm", os::real_path(root + "/nvvm"));
    for (const auto& [from, to] : {std::pair{"/bin", "bin/"},
                                   {"/include", "include/"},
                                   {"/lib", "lib64/"},
                                   {"/lib/stubs", "lib64/stubs/"}}) {
      base::Strings names = os::list_folder(root + from);
      std::sort(names.begin(), names.end());
      for (const std::string& name : names) {
        const auto starts_it = [&](const std::string& start) {
          return base::starts_with(name, start);
        };
        if (name == "stubs" || name == "__init__.py" || name == "__pycache__" ||
            std::none_of(starts.begin(), starts.end(), starts_it))
          continue;
        const std::string path = cat(root, from, "/", name);
        links_.emplace(to + name, path);
        if (const std::size_t end = name.find(".so."); end != std::string::npos)
          links_.emplace(cat(to, name.substr(0, end), ".so"), path);
      }
    }
  }

  launch::Links links_;
  base::Strings seen_;
};

/// Returns the toolkit's folder. nvcc is chosen first, since everything else must match it. If
/// there is no nvcc, the runtime's headers take that role.
Result<std::string> find_or_make(int cuda_major) {
  Query query;
  query.cuda_major = cuda_major;
  const Result<resolve::Request> made = loading::make_request("nvcc", query);
  if (!made) return made.error();
  resolve::Request request = *made;
  loading::Search search;
  const resolve::Resolution compiler = search.resolve(request);
  request.entry = catalog::lookup("cudart", true);
  const Candidate* leader =
      compiler.choice != nullptr ? compiler.choice : search.resolve(request).choice;
  if (leader == nullptr) return Error{compiler.cause, compiler.fix};
  if (!is_packaged(*leader)) return leader->dir->root;

  Layout layout;
  layout.add(*leader);
  request.pinned_major = leader->cuda_major;
  request.pinned_by = "the toolkit's compiler";
  for (const Entry& entry : catalog::entries()) {
    if (entry.is(Entry::in_driver) || entry.is(Entry::in_rocm)) continue;
    request.entry = &entry;
    const Candidate* choice = search.resolve(request).choice;
    if (choice != nullptr && is_packaged(*choice)) layout.add(*choice);
  }
  return launch::cached_links(toolkit_folder, layout.finished(search.index().machine()));
}

}  // namespace

Result<os::Environment::Variables> toolkit_variables(int cuda_major) {
  if (os::is_windows) return Error{"--toolkit works only on Linux", ""};
  const Result<std::string> root = find_or_make(cuda_major);
  if (!root) return root.error();
  base::Strings path = {*root + "/bin"};
  for (const std::string_view folder : os::path_list(os::variable("PATH"))) {
    if (folder != path[0] && !base::has_text(folder, toolkit_folder)) path.emplace_back(folder);
  }
  return os::Environment::Variables{
      {"CUDA_HOME", *root}, {"CUDA_PATH", *root}, {"PATH", base::join(path, ":")}};
}

}  // namespace softcu::build
