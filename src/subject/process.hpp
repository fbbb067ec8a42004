// A simulation of one process, as the dynamic loader would build it up. `Loader` does each search;
// this class adds the order of loading, inherited RPATHs and the libraries that are loaded. A
// soname is bound only once: a file that asks for it later gets the copy that is already loaded,
// even if its own search path leads to another.
#pragma once

#include "subject/loader.hpp"

namespace softcu::subject {

/// The `Link::via` of a library that the process had loaded before it loaded the subject.
constexpr std::string_view running_process = "the running process";

class Process {
 public:
  static constexpr std::size_t most_links = 50'000;

  explicit Process(Loader& loader) : loader_(loader) {}

  /// Starts a program: the preloaded libraries, then everything that it links against.
  void start(const std::string& program);

  /// Sets up a program that is already running and has the `loaded` files. Both may be empty.
  void join(const std::string& program, const base::Strings& loaded);

  /// Loads a library and its dependencies, as dlopen does when it is given a path.
  void open(const std::string& path);

  /// Like `open`, but as Python loads an extension module, or as ctypes loads a library by path.
  /// The difference is on Windows, where Python does not search PATH for the DLLs that the file
  /// links.
  void import_module(const std::string& path);

  /// What `user`, a file in the process, would get from dlopen. Nothing is loaded.
  Link find(const std::string& user, const std::string& soname);

  /// Every request so far, in the loader's order.
  const std::vector<Link>& links() const { return links_; }

  /// The files that `start` and `open` brought in, in the loader's order.
  base::Strings files() const;

  /// Whether the program is set-uid or the like, so that the loader ignores LD_LIBRARY_PATH.
  bool is_secure() const { return is_secure_; }

 private:
  struct Object {
    const LoaderFile* file;
    base::Strings rpath;  ///< The RPATH folders that its dependencies inherit
    std::string via;
    bool was_loaded = false;
  };

  std::size_t add(const std::string& path, const base::Strings& inherited, const std::string& via);
  base::Strings trusted_folders(const Linkage& linkage) const;
  Link find(const Object& user, const std::string& soname);
  bool is_hidden_from_python(const Link& link) const;
  void load(std::size_t user, const std::string& soname);
  void add_preloads();
  void load_dependencies();

  Loader& loader_;
  std::string program_;
  base::Strings program_rpath_;
  base::Strings library_path_;
  bool is_secure_ = false;
  bool is_importing_ = false;

  std::vector<Object> objects_;
  std::size_t walked_ = 0;
  std::map<std::string, std::size_t> bound_;
  std::vector<Link> links_;
};

/// Why a library would not load into `process`, considering only its dependencies outside the
/// catalog. The text completes "the library ...", and is "" if the library would load.
std::string load_problem(Loader& loader, Process process, const std::string& library);

/// Why the loader would fail on a link: the file is missing or damaged, or lacks a symbol version.
/// The text follows the name of `link.user`, as in "needs X, which ...", and is "" if all is well.
std::string link_problem(Loader& loader, const Link& link);

}  // namespace softcu::subject
