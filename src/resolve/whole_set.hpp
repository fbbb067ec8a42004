// One choice of every library at once, for a program that knows nothing of softcu.
#pragma once

#include "resolve/messages.hpp"

namespace softcu::resolve {

struct WholeSet {
  Candidates libraries;
  base::Strings warnings;  ///< About what the program needs and cannot have
};

/// `needed` are the sonames that the program links against. They come first, and set the major
/// unless `basis` pins one.
WholeSet choose_whole_set(Resolver& resolver, Request basis, const base::Strings& needed);

}  // namespace softcu::resolve
