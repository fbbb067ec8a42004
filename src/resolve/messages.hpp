// Turns the codes of rejections and warnings into sentences and suggested fixes.
#pragma once

#include "resolve/resolver.hpp"

namespace softcu::resolve {

struct Message {
  std::string text;  ///< Completes "the candidate ..."
  std::string fix;
};

Message message_of(const Candidate& candidate, const Rejection& rejection);

/// The message for a fault in the file itself, whatever was asked for.
inline Message message_of(const Candidate& file) { return message_of(file, file.rejection); }

/// A whole sentence for each warning.
base::Strings texts_of(const discover::Warnings& warnings);

/// With `subject` false, the text leaves out the candidate's name and completes "the candidate
/// ...".
std::string text_of(const Warning& warning, bool subject = true);

/// Such as "cusparse 12.5.8 (wheel nvidia-cusparse-cu12)".
std::string describe(const Candidate& candidate);

/// Such as "/opt/cuda-12.1/lib64 (LD_LIBRARY_PATH)".
std::string whereabouts(const Candidate& candidate);

/// Advice on how to install a component for a CUDA major, or for any major if `major` is 0.
/// `versions` is a pip version specifier, such as "==9.*".
std::string install_advice(const catalog::Entry& entry, int major, std::string_view versions = "");

/// The words that start the last part of that advice, ", or set SOFTCU_<NAME>_PATH to a copy". That
/// part helps only a program that finds the component through softcu.
constexpr std::string_view or_set_a_variable = ", or set ";

/// Like install_advice, for an environment that already has the wheel `installed` ("" if none). If
/// the new wheel would overwrite that one's files, the advice is to use another environment.
std::string advice_beside(std::string_view installed, const catalog::Entry& entry, int major,
                          std::string_view versions = "");

/// For Rejection::driver_too_old: advises a newer driver, or else an older CUDA.
std::string driver_update_advice(const Rejection& rejection);

/// The pip command that reinstalls a wheel. `requirement` has the form name==version.
std::string reinstall_wheel(const std::string& requirement);
std::string reinstall_wheel(const std::string& name, std::string_view version);
std::string reinstall_advice(const Candidate& candidate);

/// Advice on how to get a candidate out of the way, such as "remove /x from LD_LIBRARY_PATH".
std::string removal_advice(const Candidate& candidate);

/// Fills in `cause` and `fix` for a resolution that chose nothing, from the most informative of its
/// rejections.
void state_failure(discover::CandidateIndex& index, DriverRules& driver, const Request& request,
                   Resolution& resolution);

/// Such as "taken" or "passed over: it is a stub".
std::string outcome_text(const Resolution& resolution, const Considered& each);

/// The text of `softcu explain`: each candidate with its outcome, the libraries that are loaded
/// with the choice, and the warnings.
std::string explanation(const Resolution& resolution, const Request& request,
                        const discover::Warnings& ignored);

}  // namespace softcu::resolve
