#include "launch/preload.hpp"

#include "base/quoting.hpp"
#include "binary/image.hpp"
#include "catalog/file_names.hpp"
#include "discover/inspect.hpp"
#include "load/search.hpp"
#include "os/exit_guard.hpp"
#include "os/files.hpp"
#include "os/loader.hpp"

namespace softcu::launch {
namespace {

using base::cat;
using subject::Decision;
using subject::Needs;
using subject::Outcome;
using Code = subject::Failure::Code;
using Role = subject::ProvidedFile::Role;

Preload refusal(Error error) { return {{}, {}, {}, std::move(error)}; }

bool answers_to_its_name(const Decision& decision) {
  return discover::soname_of(binary::Image(decision.path), decision.path) == decision.soname;
}

Error needs_search_path(const Decision& decision) {
  return {cat(describe_need(decision), ", which is not the soname of ", decision.path,
              ", so only a search path can lead there"),
          cat("softcu run --for ", base::shell_word(decision.subject), " -- PROGRAM")};
}

}  // namespace

Preload plan_preload(const discover::Machine& machine, const Needs& package) {
  const Result<resolve::Request> basis = loading::make_request("cuda", {});
  if (!basis) return refusal(basis.error());
  if (std::optional<Error> disabled = loading::why_disabled()) return refusal(std::move(*disabled));

  subject::Plan plan = subject::make_plan(machine, {package}, {true, basis->pinned_major});
  Preload result{{}, std::move(plan.files), {}, {}};
  for (const Decision& decision : plan.decisions) {
    if (decision.outcome == Outcome::left_alone) continue;
    const bool is_met = decision.outcome != Outcome::nothing;
    if (is_met && answers_to_its_name(decision)) {
      result.provided.push_back(decision);
    } else if (decision.failure.code == Code::no_driver) {
      // Container images are built where there is no driver, and get one when they run.
      if (decision.soname == catalog::driver_file)
        result.warnings.emplace_back("there is no usable NVIDIA driver here");
    } else if (decision.is_implied && is_met) {
      continue;  // A library that is loaded from its own folder finds its resources there.
    } else if (decision.is_essential) {
      return refusal(is_met ? needs_search_path(decision) : explain(decision));
    } else if (decision.how != subject::Use::How::opened) {
      result.warnings.push_back(cat(describe(decision), "; the rest of it may work without"));
    }
  }
  return result;
}

Preload preload(const Needs& package) {
  const os::Unobtrusive unobtrusive;
  Preload plan = plan_preload(loading::this_machine(), package);
  const os::ExitGuard exit_guard;
  for (const subject::ProvidedFile& file : plan.files) {
    if (file.role == Role::by_name) continue;
    loading::trace(cat("loading ", file.path));
    const os::OpenedLibrary opened = os::open_library(file.path);
    if (opened.handle == nullptr && file.role == Role::required) {
      plan = refusal({cat(package.name, " needs ", file.name, ", but ", opened.problem),
                      cat("softcu doctor ", base::shell_word(package.name))});
      break;
    }
  }
  for (const Decision& decision : plan.provided) loading::trace(describe(decision));
  if (plan.error) loading::trace(plan.error->message());
  return plan;
}

std::string harm_to_others(const discover::Machine& machine, const Needs& package,
                           std::vector<Needs> others) {
  const auto is_it = [&](const Needs& other) { return other.roots == package.roots; };
  others.erase(std::remove_if(others.begin(), others.end(), is_it), others.end());
  // A named package takes precedence over incidental ones, which would hide the conflicts that we
  // are looking for. So the package is planned as an incidental one too.
  others.insert(others.begin(), package)->is_incidental = true;
  const auto harm = [&](const std::string& victim, const std::string& name) {
    return cat("in a process that imports both, ", victim, " would get the ", name,
               " that is meant for ", package.name);
  };
  const std::vector<subject::ProvidedFile> files = plan_preload(machine, package).files;
  for (const Decision& decision : make_plan(machine, others).decisions) {
    const subject::Failure& failure = decision.failure;
    if (decision.subject == package.name) {
      if (failure.code == Code::would_displace && failure.detail != package.name)
        return harm(failure.detail, failure.other);
      continue;
    }
    // The plan assumes a search path, which a package's own RPATH overrides. A preloaded file wins
    // even over an RPATH, so the libraries that the plan leaves alone need a check of their own.
    for (const subject::ProvidedFile& file : files) {
      if (decision.outcome == Outcome::left_alone && file.role != Role::by_name &&
          file.name == decision.soname &&
          !(os::status(file.path).id == os::status(decision.path).id))
        return harm(decision.subject, file.name);
    }
  }
  return "";
}

}  // namespace softcu::launch
