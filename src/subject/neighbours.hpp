// The files beside one of NVIDIA's libraries that belong with it. Windows needs none of this, since
// there a library's whole folder goes on the search path.
#pragma once

#include "discover/candidate.hpp"
#include "subject/process.hpp"

namespace softcu::subject {

struct Neighbour {
  std::string name;  ///< What the loader will be asked for
  std::string path;
};

/// Those that a library opens by bare name and cannot work without: its companions in the catalog,
/// and resources whose soname is not their file's name, which the loader's cache never lists.
std::vector<Neighbour> opened_neighbours(Loader& loader, const catalog::Entry& entry,
                                         const std::string& library);

/// Those that it may open, or that programs expect wherever it is: a wheel's plug-ins, cuDNN's
/// parts by their full version, and the rest of a driver, such as the video encoder.
std::vector<Neighbour> optional_neighbours(const discover::Candidate& library);

/// Through a link, a library's $ORIGIN is the link's folder. These are the libraries outside the
/// catalog that it would then lose. `process` is the one that would load it.
std::vector<Neighbour> origin_neighbours(Loader& loader, Process process,
                                         const std::string& library);

}  // namespace softcu::subject
