// The driver, and the GPUs.
#include "base/quoting.hpp"
#include "catalog/file_names.hpp"
#include "doctor/examination.hpp"
#include "os/path.hpp"
#include "os/shell.hpp"

namespace softcu::doctor {
namespace {

using base::cat;

bool has_nvidia_hardware(const Examination& exam) {
  if constexpr (os::is_windows) return false;  // Only the registry would tell.
  if (!exam.index().module_version().empty() ||
      exam.index().arm_platform() == discover::ArmPlatform::jetson)
    return true;
  const std::string devices = exam.machine().root + "/sys/bus/pci/devices/";
  const base::Strings names = os::list_folder(devices);
  return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
    constexpr std::size_t enough = 16;
    return base::starts_with(os::read_start(cat(devices, name, "/vendor"), enough), "0x10de") &&
           base::starts_with(os::read_start(cat(devices, name, "/class"), enough), "0x03");
  });
}

/// A rejected driver matters where it is all there is, or where other programs would get it.
void check_rejected(Examination& exam, const Candidate* loaders_choice) {
  const Resolution& resolution = exam.resolution_of("cuda");
  for (const auto& [candidate, rejection, warning] : resolution.considered) {
    if (!rejection || candidate->rejection ||
        (resolution.choice != nullptr && candidate != loaders_choice))
      continue;
    const auto [text, fix] = message_of(*candidate, rejection);
    exam.add(finding_id(rejection),
             resolution.choice != nullptr ? Severity::warning : Severity::error,
             cat("the driver ", candidate->version.text(), " in ", resolve::whereabouts(*candidate),
                 " ", text),
             fix);
  }
}

void check_missing(Examination& exam) {
  const auto& considered = exam.resolution_of("cuda").considered;
  const bool is_explained = std::any_of(
      considered.begin(), considered.end(),
      [](const resolve::Considered& each) { return each.rejection.worst() > Rejection::stub; });
  if (exam.chosen("cuda") != nullptr || is_explained || exam.has("driver-missing")) return;
  const bool has_gpu = has_nvidia_hardware(exam);
  exam.add("driver-missing", has_gpu ? Severity::error : Severity::note,
           has_gpu ? "there is an NVIDIA GPU, but no driver (libcuda.so.1)"
                   : "there is no NVIDIA driver, so nothing can run on a GPU; compilers still work",
           resolve::install_advice(*catalog::named("cuda"), 0));
}

void check_ptx(Examination& exam) {
  const Candidate* nvrtc = exam.chosen("nvrtc");
  const base::Version& runs = exam.driver_cuda;
  const resolve::Warning warning =
      nvrtc != nullptr ? resolve::ptx_warning(*nvrtc, runs) : resolve::Warning();
  if (!warning) return;
  const std::string wheel = catalog::wheel_name(*nvrtc->entry, runs[0]);
  exam.add("ptx-too-new", Severity::warning, resolve::text_of(warning),
           cat("pip install ", base::shell_word(cat(wheel, "==", runs.text(), ".*")),
               ", or update the driver, or compile with -arch=sm_NN"));
}

void check_amd_driver(Examination& exam) {
  const Candidate* hip = exam.chosen("hip");
  const auto exists = [&](const char* path) {
    return os::status(exam.machine().root + path).kind != os::FileStatus::Kind::missing;
  };
  // WSL has the second in place of the first.
  if (os::is_windows || hip == nullptr || exists("/dev/kfd") || exists("/dev/dxg")) return;
  exam.add("amd-driver-missing", Severity::note,
           cat(resolve::describe(*hip), " can reach no GPU, since there is no /dev/kfd"),
           "load the amdgpu module; start a container with --device /dev/kfd --device /dev/dri");
}

}  // namespace

std::string library_path_advice(const std::string& library) {
  if constexpr (os::is_windows) return os::prepend_to_path_command(os::parent(library));
  return cat("export LD_LIBRARY_PATH=", base::shell_word(os::parent(library)),
             "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}");
}

void check_driver(Examination& exam) {
  const subject::Link link = exam.loader().find(catalog::driver_file);
  check_rejected(exam, exam.candidate_at(*catalog::named("cuda"), link.path));
  check_missing(exam);
  if (const Candidate* driver = exam.chosen("cuda");
      driver != nullptr && link.path.empty() && !os::is_windows) {
    exam.add("not-on-linker-path", Severity::warning,
             cat("the driver lies in ", os::parent(driver->path),
                 ", where the dynamic loader does not look"),
             library_path_advice(driver->path));
  }
  check_amd_driver(exam);
}

void check_gpus(Examination& exam) {
  check_ptx(exam);  // A probe may have learnt the driver's version.

  const Candidate* library =
      exam.chosen("cudart") != nullptr ? exam.chosen("cudart") : exam.chosen("nvrtc");
  if (library == nullptr) return;
  const int major = std::min(library->cuda_major, catalog::newest_major());
  for (const Gpu& gpu : exam.gpus) {
    int newest = major;
    while (newest >= catalog::oldest_major() &&
           gpu.architecture < base::Version(catalog::cuda.row(newest).oldest_gpu)[0])
      --newest;
    if (gpu.architecture == 0 || newest == major) continue;
    exam.add("gpu-unsupported", Severity::error,
             cat("CUDA ", base::decimal(library->cuda_major), " cannot serve the ", gpu.name,
                 ", which is sm_", base::decimal(gpu.architecture)),
             newest < catalog::oldest_major()
                 ? "use a newer GPU"
                 : cat(os::set_command("SOFTCU_CUDA_MAJOR", base::decimal(newest)),
                       ", and use packages for CUDA ", base::decimal(newest)));
  }
}

}  // namespace softcu::doctor
