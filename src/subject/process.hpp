// One process as the dynamic loader would build it up. A name is bound once: whoever asks for it
// later gets the file that is loaded, wherever their own search would have led.
#pragma once

#include "subject/loader.hpp"

namespace softcu::subject {

/// How a link is served whose file the process held before the subject came.
constexpr std::string_view running_process = "the running process";

class Process {
 public:
  static constexpr std::size_t most_links = 50'000;

  explicit Process(Loader& loader) : loader_(loader) {}

  /// Starts a program: the preloaded libraries, then everything that it links against.
  void start(const std::string& program);

  /// Stands for a program that is already running, and holds the `loaded` files. Both may be empty.
  void join(const std::string& program, const base::Strings& loaded);

  /// As dlopen does for a path.
  void open(const std::string& path);

  /// As Python does for an extension module, or for a library that ctypes is given the path of.
  /// On Windows it then does not look on PATH for the DLLs that the file links.
  void import_module(const std::string& path);

  /// What `user`, a file in the process, would get from dlopen. Nothing is loaded.
  Link find(const std::string& user, const std::string& soname);

  /// Every request so far, in the loader's order.
  const std::vector<Link>& links() const { return links_; }

  /// The files that `start` and `open` brought in, in the loader's order.
  base::Strings files() const;

  /// Whether the program gains rights as it starts, so that the loader ignores its environment.
  bool is_secure() const { return is_secure_; }

 private:
  struct Object {
    const LoaderFile* file;
    base::Strings rpath;  ///< What it passes on to the files that it brings in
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

/// Why a library would not load into `process`, for lack of something outside the catalog. It
/// completes "the library ..."; "" if it would load.
std::string load_problem(Loader& loader, Process process, const std::string& library);

/// Why the loader would refuse what a link leads to, going by files and symbol versions. It
/// completes "the user ..."; "" if nothing is wrong.
std::string link_problem(Loader& loader, const Link& link);

}  // namespace softcu::subject
