// Puts a resolution into words.
#pragma once

#include "resolve/resolver.hpp"

namespace softcu::resolve {

/// Fills in the cause and the fix of a resolution without a choice, from its most telling verdict.
void state_failure(discover::Inventory& inventory, DriverRules& driver, const Request& request,
                   Resolution& resolution);

/// Such as "taken" or "passed over: it is a stub".
std::string verdict_text(const Resolution& resolution, const Verdict& verdict);

/// Every candidate with its verdict, and what the choice brings along.
std::string explanation(const Resolution& resolution, const Request& request,
                        const base::Strings& remarks);

}  // namespace softcu::resolve
