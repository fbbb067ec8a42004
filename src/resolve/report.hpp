// Puts a resolution into words.
#pragma once

#include "resolve/resolver.hpp"

namespace softcu::resolve {

/// Fills in the cause and the fix of a resolution without a choice, from its most telling
/// rejection.
void state_failure(discover::CandidateIndex& index, DriverRules& driver, const Request& request,
                   Resolution& resolution);

/// Such as "taken" or "passed over: it is a stub".
std::string outcome_text(const Resolution& resolution, const Considered& each);

/// Every candidate with its outcome, and what the choice brings along.
std::string explanation(const Resolution& resolution, const Request& request,
                        const base::Strings& warnings);

}  // namespace softcu::resolve
