#include "launch/launch.hpp"

#include "binary/image.hpp"
#include "launch/link_folder.hpp"
#include "launch/path_folders.hpp"
#include "load/search.hpp"
#include "os/path.hpp"
#include "os/platform.hpp"
#include "resolve/whole_set.hpp"

namespace softcu::launch {
namespace {

using base::cat;
using resolve::Candidate;

void warn_of_rpath(const binary::Image& program, const resolve::Candidates& libraries,
                   base::Strings& warnings) {
  if (!program.search_path_is_rpath()) return;
  for (const Candidate* library : libraries) {
    for (const std::string& folder : program.search_path()) {
      const std::string rival = os::child(folder, library->soname);
      if (!os::is_file(rival)) continue;
      if (!(os::status(rival).id == library->id)) {
        warnings.push_back(cat("the program's ", os::is_windows ? "own folder" : "RPATH",
                               " gives it ", rival, " in place of ", library->path));
      }
      break;
    }
  }
}

}  // namespace

Result<Environment> prepare(const std::string& program, int cuda_major) {
  Query query;
  query.cuda_major = cuda_major;
  const Result<resolve::Request> basis = loading::make_request("cuda", query);
  if (!basis) return basis.error();
  if (const std::optional<Error> disabled = loading::why_disabled())
    return Environment{"", {disabled->cause}};

  const binary::Image image(os::real_path(program));
  loading::Search search;
  base::Strings needed = image.needed();
  for (const std::string& name : image.delay_loaded()) needed.push_back(name);
  resolve::WholeSet set = resolve::choose_whole_set(search.resolver(), *basis, needed);
  if (set.libraries.empty()) {
    set.warnings.emplace_back("found no usable CUDA library to hand over");
    return Environment{"", set.warnings};
  }
  if (!program.empty()) warn_of_rpath(image, set.libraries, set.warnings);
  if constexpr (os::is_windows) {
    std::string path = path_with_folders(set.libraries, set.warnings);
    return Environment{std::move(path), set.warnings};
  } else {
    const Result<std::string> path = path_with_links(set.libraries);
    if (!path) return path.error();
    return Environment{*path, set.warnings};
  }
}

}  // namespace softcu::launch
