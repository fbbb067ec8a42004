#include "doctor/devices.hpp"

#include "base/quoting.hpp"
#include "os/devices.hpp"
#include "os/platform.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using State = os::DeviceAccess::State;

enum InitError {
  no_device = 100,
  invalid_device = 101,
  system_not_ready = 802,
  module_mismatch = 803,
  compat_unsupported = 804,
  first_of_mps = 805,
  last_of_mps = 809,
  unknown = 999,
};

constexpr const char* gpu_flags = "start the container with its GPU flags (docker run --gpus all)";

/// A variable's value, or nothing if it is unset. For some variables, empty differs from unset.
std::optional<std::string> setting(const Examination& exam, std::string_view name) {
  for (auto& [key, value] : exam.machine().environment.starting_with(name)) {
    if (key == name) return std::move(value);
  }
  return std::nullopt;
}

bool is_in_container(const Examination& exam) {
  return exists(exam, "/.dockerenv") || exists(exam, "/run/.containerenv") ||
         setting(exam, "KUBERNETES_SERVICE_HOST") || setting(exam, "NVIDIA_VISIBLE_DEVICES");
}

/// Windows, WSL and a Jetson reach the GPU in other ways.
bool uses_device_files(const Examination& exam) {
  return !os::is_windows && !exists(exam, "/dev/dxg") &&
         exam.index().arm_platform() != discover::ArmPlatform::jetson;
}

std::optional<Error> job_without_gpus(const Examination& exam) {
  const std::optional<std::string> job = setting(exam, "SLURM_JOB_ID");
  const std::string visible = setting(exam, "CUDA_VISIBLE_DEVICES").value_or("NoDevFiles");
  if (!job || visible != "NoDevFiles" || setting(exam, "SLURM_JOB_GPUS") ||
      setting(exam, "SLURM_STEP_GPUS"))
    return std::nullopt;
  return Error{cat("Slurm has given job ", *job, " no GPU"), "submit the job with --gres=gpu:1"};
}

std::optional<Error> module_not_loaded(const Examination& exam) {
  // A sandbox such as gVisor serves GPUs through the device files, and shows neither the module nor
  // the hardware. Elsewhere those files prove nothing, since they stay when the module is unloaded.
  const bool may_be_hidden = exists(exam, "/dev/nvidiactl") && exists(exam, "/dev/nvidia-uvm") &&
                             !has_nvidia_hardware(exam);
  if (!exam.index().module_version().empty() || may_be_hidden) return std::nullopt;
  if (exists(exam, "/sys/module/nouveau")) {
    return Error{"the kernel module nouveau holds the GPU in the place of NVIDIA's",
                 "add \"blacklist nouveau\" to a file in /etc/modprobe.d, rebuild the initramfs, "
                 "and reboot"};
  }
  if (!has_nvidia_hardware(exam)) {
    return Error{"NVIDIA's kernel module is not loaded, and the kernel shows no NVIDIA GPU",
                 is_in_container(exam)
                     ? cat("use a host that has a GPU, and ", gpu_flags)
                     : "use a machine that has a GPU, or pass one through to this one"};
  }
  return Error{"NVIDIA's kernel module is not loaded",
               cat(is_in_container(exam) ? "on the host, " : "",
                   "sudo modprobe nvidia; if that fails, the module was not built for this kernel "
                   "or Secure Boot refuses it, and dmesg says which")};
}

/// Finds a device file that this process may not open. A job scheduler blocks some GPUs on purpose,
/// so the GPUs' own files are a problem only if none of them can be opened.
std::optional<Error> device_withheld(const Examination& exam) {
  const std::string folder = exam.machine().root + "/dev/";
  base::Strings names = {"nvidiactl", "nvidia-uvm"};
  base::Strings gpus;
  for (const std::string& name : os::list_folder(folder)) {
    if (base::starts_with(name, "nvidia") && base::parse_decimal(base::after(name, "nvidia")))
      gpus.push_back(name);
  }
  const auto is_usable = [&](const std::string& name) {
    return os::device_access(folder + name).state == State::usable;
  };
  if (!gpus.empty() && std::none_of(gpus.begin(), gpus.end(), is_usable))
    names.push_back(*std::min_element(gpus.begin(), gpus.end()));
  for (const std::string& name : names) {
    const auto [state, group] = os::device_access(folder + name);
    if (state == State::denied) {
      return Error{
          cat("this user may not open /dev/", name),
          group.empty() ? cat("sudo chmod a+rw /dev/", name)
          : is_in_container(exam)
              ? cat("start the container with --group-add ", base::shell_word(group))
              : cat("sudo usermod -aG ", base::shell_word(group), " \"$USER\", and log in again")};
    }
    if (state != State::blocked) continue;
    if (auto job = job_without_gpus(exam)) return job;
    return Error{cat("the control group of this process forbids /dev/", name),
                 "restart the container or the job, with a GPU; a reload of systemd can take a "
                 "running container's GPUs away"};
  }
  return std::nullopt;
}

std::optional<Error> device_missing(const Examination& exam) {
  for (const char* path : {"/dev/nvidiactl", "/dev/nvidia-uvm"}) {
    if (!exists(exam, path)) {
      return Error{cat("the kernel module is loaded, but there is no ", path),
                   is_in_container(exam) ? gpu_flags : "sudo nvidia-modprobe -u -c 0"};
    }
  }
  return std::nullopt;
}

/// Explains the error codes that have only one cause.
std::optional<Error> told_by_code(const Examination& exam, int code) {
  if (code == system_not_ready)
    return Error{"the NVLink fabric is not up", "sudo systemctl start nvidia-fabricmanager"};
  if (code == module_mismatch || code == compat_unsupported) {
    return Error{
        "the driver does not suit the kernel module",
        "reboot; if that does not help, remove any cuda-compat package and reinstall the driver"};
  }
  if (code < first_of_mps || code > last_of_mps) return std::nullopt;
  const std::optional<std::string> pipes = setting(exam, "CUDA_MPS_PIPE_DIRECTORY");
  return Error{
      cat("the MPS server at ", pipes.value_or("/tmp/nvidia-mps"), " does not take this client"),
      cat("restart it with nvidia-cuda-mps-control -d; or, to do without MPS, ",
          pipes ? "unset CUDA_MPS_PIPE_DIRECTORY" : "remove /tmp/nvidia-mps")};
}

Error why_init_fails(const Examination& exam, int code) {
  if (auto cause = told_by_code(exam, code); cause && !os::is_windows) return *cause;
  if (uses_device_files(exam)) {
    for (const auto evidence : {job_without_gpus, module_not_loaded, device_missing}) {
      if (auto cause = evidence(exam)) return *cause;
    }
  }
  const std::optional<std::string> visible = setting(exam, "CUDA_VISIBLE_DEVICES");
  if (visible && (code == no_device || code == invalid_device)) {
    return {cat("CUDA_VISIBLE_DEVICES is [", *visible, "], which leaves no GPU"),
            "unset CUDA_VISIBLE_DEVICES"};
  }
  const char* cause = code == no_device ? "the driver sees no GPU" : "the driver cannot start";
  if constexpr (os::is_windows)
    return {cause,
            "run nvidia-smi; restart Windows, and if that does not help, reinstall the driver"};
  if (code == unknown) {
    return {"the kernel module is in a bad state, as it often is after a suspend",
            "sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm"};
  }
  return {cause, code == no_device && is_in_container(exam)
                     ? gpu_flags
                     : "run nvidia-smi, and look for NVRM in dmesg"};
}

}  // namespace

bool exists(const Examination& exam, std::string_view path) {
  return os::status(cat(exam.machine().root, path)).kind != os::FileStatus::Kind::missing;
}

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

Error why_no_driver(const Examination& exam) {
  const std::string advice = resolve::install_advice(*catalog::named("cuda"), 0);
  if (!has_nvidia_hardware(exam)) {
    return {cat("there is no NVIDIA driver",
                exam.subject ? "" : ", so nothing can run on a GPU; compilers still work"),
            job_without_gpus(exam).value_or(Error{"", advice}).fix};
  }
  const std::string cause = "there is an NVIDIA GPU, but no driver (libcuda.so.1)";
  const std::string granted = setting(exam, "NVIDIA_DRIVER_CAPABILITIES").value_or("");
  const std::vector<std::string_view> capabilities = base::split(granted, ',');
  // NVIDIA's container toolkit mounts the driver only if the capabilities include "compute".
  if (!capabilities.empty() && !base::contains(capabilities, "compute") &&
      !base::contains(capabilities, "all")) {
    return {cat(cause, ", since NVIDIA_DRIVER_CAPABILITIES is [", granted, "]"),
            cat("start the container with -e ",
                base::shell_word(cat("NVIDIA_DRIVER_CAPABILITIES=compute,", granted)))};
  }
  const bool host_has_one = is_in_container(exam) && !exam.index().module_version().empty();
  return {cause, host_has_one ? gpu_flags : advice};
}

void check_devices(Examination& exam) {
  if (exam.chosen("cuda") == nullptr || !uses_device_files(exam)) return;
  if (const std::optional<Error> why = device_withheld(exam))
    exam.add_about_driver("driver-init-failed", Severity::error, why->cause, why->fix);
}

void explain_init(Examination& exam, int code) {
  if (exam.has("driver-init-failed")) return;
  const Error why = why_init_fails(exam, code);
  exam.add_about_driver(code == module_mismatch      ? "driver-module-mismatch"
                        : code == compat_unsupported ? "compat-driver"
                                                     : "driver-init-failed",
                        Severity::error,
                        cat(why.cause, " (cuInit gives error ", base::decimal(code), ")"), why.fix);
}

}  // namespace softcu::doctor
