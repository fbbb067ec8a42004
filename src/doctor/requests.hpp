// What a watched command asked the dynamic loader for, read from the audit module's log.
#pragma once

#include "base/text.hpp"

namespace softcu::doctor {

struct Request {
  std::string process;
  std::string name;  ///< A soname or a path
  std::string user;
  std::string path;  ///< "" if the loader found nothing
};

struct Requests {
  std::vector<Request> all;
  base::Strings opened;  ///< Every program and library, each once
};

/// A record that is cut short ends the log.
Requests read_requests(std::string_view log);

}  // namespace softcu::doctor
