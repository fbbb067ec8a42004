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

/// The files that a library opens by bare name and cannot work without. These are its companions in
/// the catalog, and resource libraries such as TensorRT's, which ld.so.cache never lists because
/// their soname is not their file name.
std::vector<Neighbour> opened_neighbours(Loader& loader, const catalog::Entry& entry,
                                         const std::string& library);

/// The files that a library may open, or that programs expect to find wherever it is: a wheel's
/// plug-ins, cuDNN's parts under their full version, and the driver's other libraries, such as the
/// video encoder.
std::vector<Neighbour> optional_neighbours(const discover::Candidate& library);

/// The libraries outside the catalog that `library` finds through $ORIGIN. When it is loaded
/// through a symbolic link, $ORIGIN is the link's folder, so these need links in that folder too.
/// `process` is the process that would load the library.
std::vector<Neighbour> origin_neighbours(Loader& loader, Process process,
                                         const std::string& library);

}  // namespace softcu::subject
