// Whether the libraries, and the subject's kernels, suit each GPU and the driver.
#include "catalog/gpus.hpp"
#include "doctor/examination.hpp"
#include "os/shell.hpp"

namespace softcu::doctor {
namespace {

using base::cat;
using base::decimal;

std::string name_of(const Gpu& gpu) {
  return cat("the ", gpu.name.empty() ? "GPU" : gpu.name, ", which is sm_",
             decimal(gpu.architecture));
}

void check_ptx(Examination& exam) {
  const Candidate* nvrtc = exam.chosen("nvrtc");
  const base::Version& runs = exam.driver_cuda;
  const resolve::Warning warning =
      nvrtc != nullptr ? resolve::ptx_warning(*nvrtc, runs) : resolve::Warning();
  if (!warning) return;
  const base::Version release = catalog::published_release(runs);
  std::string fix = "update the driver, or compile with -arch=sm_NN";
  // With a subject, do not advise an older NVRTC: one of its packages may require the current one.
  if (!release.empty() && !exam.subject)
    fix = cat(release_advice(*nvrtc->entry, release), ", or ", fix);
  exam.add_about(nvrtc->path, "ptx-too-new", exam.subject ? Severity::note : Severity::warning,
                 resolve::text_of(warning), fix);
}

/// The library whose version stands for the CUDA release in use: the runtime, NVRTC or cuBLAS that
/// the subject gets or, without a subject, the one that softcu chooses.
const Candidate* leading_library(const Examination& exam) {
  for (const char* name : {"cudart", "nvrtc", "cublas"}) {
    if (!exam.subject && exam.chosen(name) != nullptr) return exam.chosen(name);
    for (const Candidate* each : exam.index().candidates(*catalog::named(name))) {
      if (exam.use_of(each->path) != nullptr) return each;
    }
  }
  return nullptr;
}

void check_dropped(Examination& exam, const Candidate& library, const Gpu& gpu) {
  const int major = std::min(library.cuda_major, catalog::newest_major());
  int newest = major;
  while (newest >= catalog::oldest_major() && catalog::has_dropped(newest, gpu.architecture))
    --newest;
  if (newest == major) return;
  std::string fix = cat("use packages for CUDA ", decimal(newest));
  if (!exam.subject || exam.subject->uses_softcu)
    fix = cat(os::set_command("SOFTCU_CUDA_MAJOR", decimal(newest)), ", and ", fix);
  exam.add("gpu-unsupported", Severity::error,
           cat("CUDA ", decimal(library.cuda_major), " cannot serve ", name_of(gpu)),
           newest < catalog::oldest_major() ? "use a newer GPU" : fix);
}

/// A CUDA release that is older than the GPU gets only a warning, since the driver can still
/// compile kernels that come with PTX.
void check_predating(Examination& exam, const Candidate& library, const Gpu& gpu) {
  if (!catalog::predates(library.version, gpu.architecture)) return;
  const std::string first = catalog::first_release_for(gpu.architecture).text();
  exam.add("gpu-unsupported", Severity::warning,
           cat(resolve::describe(library), " is older than ", name_of(gpu),
               ", so only kernels that come with PTX can run"),
           cat("use a toolkit or packages for ",
               first.empty() ? "a newer CUDA" : cat("CUDA ", first, " or newer")))
      .hinders = true;
}

void check_kernels_major(Examination& exam) {
  const Subject& subject = *exam.subject;
  const int major = subject::least_cuda_major(subject.kernels);
  if (exam.driver_cuda.empty() || major <= exam.driver_cuda[0]) return;
  // An earlier finding may have offered a bridge for a driver that is too old. A bridge converts
  // calls but not kernels, so it would not help, and that finding is removed.
  exam.findings.erase(std::remove_if(exam.findings.begin(), exam.findings.end(),
                                     [](const Trouble& each) {
                                       return each.id == "driver-too-old" && !each.is_aside;
                                     }),
                      exam.findings.end());
  Rejection rejection(Rejection::driver_too_old, "", nullptr, major);
  rejection.cuda = exam.driver_cuda;
  exam.add("driver-too-old", Severity::error,
           cat(subject.name, " has kernels from CUDA ", decimal(major),
               ", but the driver runs CUDA up to ", exam.driver_cuda.text()),
           resolve::driver_update_advice(rejection));
}

bool is_served(const subject::Coverage& coverage) {
  return coverage.lacking <= coverage.as_machine_code + coverage.as_ptx;
}

std::string kernel_advice(const Subject& subject, const Gpu& gpu,
                          const subject::Coverage& coverage) {
  const std::string number = decimal(gpu.architecture);
  std::string rebuild =
      subject.is_package ? cat("install a build of ", subject.name, " for sm_", number)
                         : cat("build it with -gencode arch=compute_", number, ",code=sm_", number);
  const base::Version first = catalog::first_release_for(gpu.architecture);
  if (catalog::has_dropped(catalog::newest_major(), gpu.architecture)) {
    rebuild += cat(", which takes a CUDA before ", decimal(catalog::newest_major()));
  } else if (first[0] > catalog::oldest_major()) {
    rebuild += cat(", which takes CUDA ", first.text(), " or newer");
  }
  if (coverage.ptx_needs.empty()) return rebuild;
  const int branch = catalog::minimum_driver_for(coverage.ptx_needs[0], coverage.ptx_needs[1]);
  return cat("update the driver", branch != 0 ? cat(" to ", decimal(branch), " or newer") : "",
             ", or ", rebuild);
}

/// Checks the subject's kernels against one GPU. `other` is the index of a GPU that they do suit.
void check_coverage(Examination& exam, std::size_t index, std::optional<std::size_t> other) {
  const Subject& subject = *exam.subject;
  const Gpu& gpu = exam.gpus[index];
  const subject::Coverage coverage =
      subject::coverage_of(subject.kernels, gpu.architecture, exam.driver_cuda);
  if (const std::optional<Error>& lack = exam.lacks_ptx_compiler;
      lack && coverage.as_ptx > coverage.as_machine_code)
    exam.add("companion-missing", Severity::error, lack->cause, lack->fix);
  if (coverage.lacking == 0) return;
  const std::string why =
      coverage.ptx_needs.empty()
          ? cat("it was built for ", base::join(subject::targets_of(subject.kernels), ", "))
          : cat("its PTX is from CUDA ", coverage.ptx_needs.text(), ", and the driver reads up to ",
                exam.driver_cuda.text());
  const std::string fix = kernel_advice(subject, gpu, coverage);
  if (is_served(coverage)) {
    // A framework leaves some kernels out for older GPUs, and knows not to launch them there.
    const std::size_t all = coverage.lacking + coverage.as_machine_code + coverage.as_ptx;
    exam.add("no-kernel-image", subject.is_package ? Severity::note : Severity::warning,
             cat(decimal(coverage.lacking), " of the ", decimal(all), " sets of kernels in ",
                 subject.name, " have no code for ", name_of(gpu)),
             fix)
        .hinders = !subject.is_package;
    return;
  }
  // A program uses the first GPU unless it is told otherwise. So this is an error if no GPU suits
  // or if this one is the first, unless a watched command has succeeded all the same. The order of
  // the GPUs is known only if a probe has started the driver.
  const bool stops = subject.exit_code != 0 && (!other || (exam.has_started_driver && index == 0));
  const bool can_choose = other && exam.has_started_driver && index == 0 &&
                          exam.machine().environment.get("CUDA_VISIBLE_DEVICES").empty();
  const std::string choose =
      can_choose ? os::set_command("CUDA_VISIBLE_DEVICES", decimal(*other)) : "";
  Trouble& trouble = exam.add("no-kernel-image", stops ? Severity::error : Severity::warning,
                              cat(subject.name, " has no kernels for ", name_of(gpu), ": ", why),
                              can_choose ? cat(choose, ", or ", fix) : fix);
  trouble.hinders = !other || !exam.has_started_driver;
  trouble.cure = choose;
}

}  // namespace

void check_gpus(Examination& exam) {
  check_ptx(exam);  // A probe may have learnt the driver's version.
  const Candidate* library = leading_library(exam);
  if (library == nullptr) return;
  for (const Gpu& gpu : exam.gpus) {
    check_dropped(exam, *library, gpu);
    check_predating(exam, *library, gpu);
  }
}

void check_kernels(Examination& exam) {
  if (!exam.subject || exam.subject->kernels.empty()) return;
  check_kernels_major(exam);
  if (exam.has("driver-too-old")) return;
  std::optional<std::size_t> served;
  for (std::size_t index = exam.gpus.size(); index-- > 0;) {
    const int architecture = exam.gpus[index].architecture;
    if (architecture == 0 ||
        is_served(subject::coverage_of(exam.subject->kernels, architecture, exam.driver_cuda)))
      served = index;
  }
  for (std::size_t index = 0; index < exam.gpus.size(); ++index) {
    if (exam.gpus[index].architecture != 0) check_coverage(exam, index, served);
  }
}

}  // namespace softcu::doctor
