#include "resolve/driver.hpp"

#include "os/path.hpp"

namespace softcu::resolve {
namespace {

using base::Version;

bool has_note(const Candidate& candidate) { return !candidate.compat_branches.empty(); }

/// Whether a file belongs to a forward-compatibility driver, which runs on an older kernel module.
/// A recent libcuda says so in an ELF note. Older releases and the driver's other libraries have no
/// note, so they are recognised by a folder named "compat".
bool is_compat(const Candidate& candidate) {
  if (has_note(candidate)) return true;
  const auto says_so = [](std::string_view folder) {
    return base::has_text(os::file_name(folder), "compat") || base::has_text(folder, "/compat/");
  };
  return says_so(candidate.real_folder) || says_so(os::parent(candidate.path));
}

/// False if the GPU's brand is one that the compatibility driver does not list. Only GeForce and
/// TITAN can be recognised from a model name; 5 and 6 are NVML's numbers for them.
bool runs_on(const Candidate& compat, std::string_view model) {
  constexpr std::pair<std::string_view, int> brands[] = {{"GeForce", 5}, {"TITAN", 6}};
  return std::none_of(std::begin(brands), std::end(brands), [&](const auto& brand) {
    return base::has_text(model, brand.first) &&
           !base::contains(compat.compat_brands, brand.second);
  });
}

/// Whether the file was forced on softcu: it is loaded already, or an override variable names it.
bool is_imposed(const Candidate& candidate) {
  return candidate.loaded || candidate.dir->tier == discover::Tier::override_variable;
}

}  // namespace

bool is_within(std::string_view soname, base::Range numbers) {
  const std::optional<int> number = catalog::abi_number(catalog::parse_library_name(soname));
  return !number || numbers.contains(*number);
}

bool is_ptx_too_new(const Version& compiler, const Version& runs) {
  return !runs.empty() && runs < compiler.first(2);
}

Warning ptx_warning(const Candidate& candidate, const Version& runs) {
  if (!candidate.entry->is(catalog::Entry::emits_ptx) || !is_ptx_too_new(candidate.version, runs))
    return {};
  return {runs[0] < candidate.cuda_major ? Warning::output_too_new : Warning::ptx_too_new,
          &candidate, nullptr, runs.text()};
}

bool opens_driver(const Candidate& candidate) {
  const catalog::Entry& entry = *candidate.entry;
  if (entry.kind != catalog::Kind::library) return false;
  if (!entry.is(catalog::Entry::needs_no_driver)) return true;
  for (const catalog::Major& row : catalog::cuda.majors) {
    const Version since(row.probes_driver_from);
    if (!entry.is(catalog::Entry::probes_driver) || since.empty()) continue;
    return since < candidate.version || since.agrees_with(candidate.version);
  }
  return false;
}

Rejection DriverRules::module_rejection(const Candidate& candidate) {
  const Version& module = index_.module_version();
  const Version& version = candidate.version;
  if (module.empty() || version.empty() || version.agrees_with(module)) return {};
  const bool is_newer = has_note(candidate) ? module < version : version[0] > module[0];
  const bool may_run_ahead = candidate.entry->is(catalog::Entry::the_driver) && is_newer;
  if (may_run_ahead && is_imposed(candidate)) return {};
  if (!is_compat(candidate)) return {Rejection::module_mismatch, module.text()};
  if (!may_run_ahead) return {Rejection::compat_too_old, module.text()};
  if (has_note(candidate) && !base::contains(candidate.compat_branches, module[0]))
    return {Rejection::compat_wrong_branch, module.text()};
  for (const std::string& model : index_.gpu_models()) {
    if (!runs_on(candidate, model)) return {Rejection::compat_wrong_gpu, model};
  }
  return {};
}

Rejection DriverRules::rejection(const Candidate& candidate) {
  if (candidate.rejection) return candidate.rejection;
  for (const Candidate* other : index_.candidates(*candidate.entry)) {
    if (other->rejection || other == &candidate) continue;
    // A process must not get a second driver. NVIDIA's libraries would use the one that is loaded,
    // while the program's own calls went to the new one.
    if (other->loaded && !candidate.loaded && candidate.entry->is(catalog::Entry::the_driver))
      return {Rejection::clashes, "", other};
    if (other->is_wsls && !candidate.is_wsls && !is_imposed(candidate))
      return Rejection::wsl_shadowed;
  }
  return module_rejection(candidate);
}

const Candidate* DriverRules::choose(const catalog::Entry& entry, base::Range soname_numbers) {
  // A compatibility driver ranks below an ordinary one, unless the kernel module's version and the
  // GPUs are known to suit it.
  const auto is_doubtful = [&](const Candidate& candidate) {
    // On a Jetson, the compatibility driver is the usual way to run a newer CUDA.
    if (!is_compat(candidate) || index_.arm_platform() == discover::ArmPlatform::jetson)
      return false;
    const base::Strings models = index_.gpu_models();
    return index_.module_version().empty() || models.empty() ||
           std::any_of(models.begin(), models.end(), [&](const std::string& model) {
             // Without its ELF note, we cannot tell which workstation cards it supports.
             return !has_note(candidate) &&
                    (base::has_text(model, "RTX") || base::has_text(model, "Quadro"));
           });
  };
  const Candidate* best = nullptr;
  int best_grade = 0;
  for (const Candidate* candidate : index_.candidates(entry)) {
    if (rejection(*candidate) || !is_within(candidate->soname, soname_numbers)) continue;
    const int grade = candidate->loaded ? 3 : is_doubtful(*candidate) ? 1 : 2;
    if (grade > best_grade) best = candidate;
    best_grade = std::max(best_grade, grade);
  }
  return best;
}

const Candidate* DriverRules::driver() {
  if (!driver_) driver_ = choose(*catalog::named("cuda"));
  return *driver_;
}

Version DriverRules::version() {
  const bool is_named = driver() != nullptr && !driver()->version.empty();
  if (is_named) return driver()->version;
  // A compatibility driver may be newer than the kernel module, so the module's version would be a
  // wrong guess for it.
  if (driver() != nullptr) return is_compat(*driver()) ? Version() : index_.module_version();
  Version newest = index_.module_version();
  for (const Candidate* candidate : index_.candidates(*catalog::named("cuda"))) {
    if (rejection(*candidate).code == Rejection::module_mismatch)
      newest = std::max(newest, candidate->version);
  }
  return newest;
}

const Version& DriverRules::cuda_version() {
  if (!cuda_version_) {
    cuda_version_ = catalog::cuda_of_driver(version());
    const auto ask = index_.machine().ask_driver;
    if (cuda_version_->empty() && driver() != nullptr && ask != nullptr)
      cuda_version_ = ask(driver()->path);
  }
  return *cuda_version_;
}

bool DriverRules::runs(int cuda_major) {
  const int minimum = catalog::minimum_driver_for(cuda_major);
  if (cuda_major == 0 || (minimum != 0 && version()[0] >= minimum)) return true;
  return cuda_version().empty() || cuda_version()[0] >= cuda_major;
}

Rejection DriverRules::too_new(int cuda_major) {
  if (runs(cuda_major)) return {};
  Rejection rejection(Rejection::driver_too_old, version().text(), nullptr, cuda_major);
  rejection.cuda = cuda_version();
  return rejection;
}

Candidates DriverRules::helpers() {
  Candidates found;
  if (driver() == nullptr) return found;
  for (const Candidate* candidate : index_.candidates(*driver()->entry)) {
    if (!candidate->dir->on_loader_path) continue;
    if (candidate == driver()) return found;
    break;
  }
  for (const catalog::Entry* entry : catalog::all_named(driver()->entry->helpers)) {
    for (const Candidate* helper : index_.providers(*driver(), *entry)) {
      if (!helper->rejection && helper->real_folder == driver()->real_folder &&
          helper->version.agrees_with(driver()->version)) {
        found.push_back(helper);
        break;
      }
    }
  }
  return found;
}

const Candidate* DriverRules::truncated_driver() {
  if (driver() != nullptr) return nullptr;
  for (const Candidate* candidate : index_.candidates(*catalog::named("cuda"))) {
    // With an override there are no other candidates to look at, and the file that it names may
    // well be the one that the dynamic loader would find.
    if (candidate->rejection.code == Rejection::truncated &&
        (candidate->dir->on_loader_path || is_imposed(*candidate))) {
      return candidate;
    }
  }
  return nullptr;
}

}  // namespace softcu::resolve
