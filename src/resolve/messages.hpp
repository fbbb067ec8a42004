// The one place where codes become sentences and fixes.
#pragma once

#include "resolve/resolver.hpp"

namespace softcu::resolve {

struct Message {
  std::string text;  ///< Completes "the candidate ..."
  std::string fix;
};

Message message_of(const Candidate& candidate, const Rejection& rejection);

/// What is wrong with the file itself.
inline Message message_of(const Candidate& file) { return message_of(file, file.rejection); }

/// A whole sentence for each.
base::Strings texts_of(const discover::Warnings& warnings);

/// Without `subject` it completes "the candidate ...".
std::string text_of(const Warning& warning, bool subject = true);

/// Such as "cusparse 12.5.8 (wheel nvidia-cusparse-cu12)".
std::string describe(const Candidate& candidate);

/// Such as "/opt/cuda-12.1/lib64 (LD_LIBRARY_PATH)".
std::string whereabouts(const Candidate& candidate);

/// How to get a component for a CUDA major, or for any if that is 0. `versions` is in pip's words,
/// such as "==9.*".
std::string install_advice(const catalog::Entry& entry, int major, std::string_view versions = "");

/// Starts the part of that advice which helps only a program that asks softcu for the component.
constexpr std::string_view or_set_a_variable = ", or set ";

/// The same where a wheel of that component is `installed` already, which may be "".
std::string advice_beside(std::string_view installed, const catalog::Entry& entry, int major,
                          std::string_view versions = "");

/// For driver_too_old: a newer driver, or an older CUDA.
std::string driver_update_advice(const Rejection& rejection);

/// `requirement` has the form name==version.
std::string reinstall_wheel(const std::string& requirement);
std::string reinstall_wheel(const std::string& name, std::string_view version);
std::string reinstall_advice(const Candidate& candidate);

/// How to keep a candidate from being found.
std::string removal_advice(const Candidate& candidate);

/// Fills in the cause and the fix of a resolution without a choice, from its worst rejection.
void state_failure(discover::CandidateIndex& index, DriverRules& driver, const Request& request,
                   Resolution& resolution);

/// Such as "taken" or "passed over: it is a stub".
std::string outcome_text(const Resolution& resolution, const Considered& each);

/// Every candidate with its outcome, and what the choice brings along.
std::string explanation(const Resolution& resolution, const Request& request,
                        const discover::Warnings& ignored);

}  // namespace softcu::resolve
