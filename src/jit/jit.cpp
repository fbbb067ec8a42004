#include <softcu/jit.hpp>

#include "base/decoding.hpp"
#include "jit/nvrtc.hpp"
#include "load/loader.hpp"

namespace softcu::jit {
namespace {

using base::cat;

struct Target {
  Format format;
  std::string number;  ///< Such as "90a"; "" for NVRTC's default
};

/// What a compilation takes from this machine: the headers' folders, and what the driver can read.
struct Setting {
  base::Strings include_flags;
  base::Strings warnings;
  std::string missing_headers_fix;
  bool driver_reads_ptx = true;
};

Setting setting_for(const Library& nvrtc) {
  Setting setting;
  loading::Search search;
  for (const char* name : {"cudart", "crt", "cccl"}) {
    resolve::Request request;
    request.entry = catalog::lookup(name, true);
    request.pinned_major = nvrtc.cuda_major;
    request.pinned_by = "the compiler";
    const resolve::Resolution headers = search.resolve(request);
    if (headers.choice != nullptr) {
      base::add_once(setting.include_flags, cat("-I", headers.choice->path));
      for (const std::string& warning : resolve::texts_of(headers.warnings))
        setting.warnings.push_back(warning);
    } else if (setting.missing_headers_fix.empty()) {
      setting.missing_headers_fix = cat(headers.cause, "; ", headers.fix);
    }
  }
  const base::Version& runs = search.resolver().driver().cuda_version();
  setting.driver_reads_ptx = !resolve::is_ptx_too_new(base::Version(nvrtc.version), runs);
  return setting;
}

Result<Target> choose_target(const Options& options, const Library& nvrtc, bool driver_reads_ptx) {
  const bool is_real = base::starts_with(options.arch, "sm_");
  Target target{options.format, std::string(base::after(options.arch, "_"))};
  if (!options.arch.empty()) {
    const base::Strings known = supported_architectures(bind::attach(nvrtc_descriptor, nvrtc));
    const bool is_known =
        known.empty() || base::contains(known, base::Version(target.number).text());
    if (!is_known || !(is_real || base::starts_with(options.arch, "compute_"))) {
      return Error{cat("nvrtc ", nvrtc.version, " has no architecture \"", options.arch, "\""),
                   cat("give sm_N or compute_N, where N is one of ", base::join(known, ", "))};
    }
  }
  if (target.format == Format::automatic) {
    target.format = is_real || !driver_reads_ptx ? Format::cubin : Format::ptx;
    // The caller asked for PTX, which would run on any later GPU, but the driver cannot read it.
    // The cubin that replaces it must be for this machine's GPU. An architecture with a suffix,
    // such as compute_90a, is kept, since its PTX would not have run on later GPUs either.
    const base::Version wanted(target.number);
    if (target.format == Format::cubin && !is_real && wanted.text() == target.number) {
      const std::string gpu = first_gpu_architecture();
      target.number = gpu.empty() || base::Version(gpu) < wanted ? target.number : gpu;
      if (gpu.empty()) target.format = Format::ptx;
    }
  }
  if (target.format == Format::cubin && target.number.empty())
    target.number = first_gpu_architecture();
  if (target.format == Format::cubin && target.number.empty()) {
    if (options.format == Format::cubin) {
      return Error{"a cubin is for one architecture, and there is no GPU to ask for it",
                   "name the architecture, such as sm_90"};
    }
    target.format = Format::ptx;
  }
  return target;
}

Result<Output> compile_text(const std::string& source, const Options& options) {
  Query query;
  query.cuda_major = options.cuda_major;
  const Result<Library> nvrtc = nvrtc_descriptor.open(nvrtc_descriptor, query);
  if (!nvrtc) return nvrtc.error();
  const Setting setting = setting_for(*nvrtc);
  const Result<Target> target = choose_target(options, *nvrtc, setting.driver_reads_ptx);
  if (!target) return target.error();
  const bool is_cubin = target->format == Format::cubin;

  // The caller's folders come first, as they would for any compiler.
  base::Strings flags = options.flags;
  flags.insert(flags.end(), setting.include_flags.begin(), setting.include_flags.end());
  if (!target->number.empty())
    flags.push_back(cat(is_cubin ? "-arch=sm_" : "-arch=compute_", target->number));

  Program program(bind::attach(nvrtc_descriptor, *nvrtc), source, options.name);
  const std::string failure = program.compile(flags);
  Output output{"", target->format, std::string(base::trim(program.log())), *nvrtc,
                setting.warnings};
  if (!failure.empty()) {
    base::Strings lines = {
        cat("nvrtc ", nvrtc->version, " could not compile ", options.name, " (", failure, ")")};
    if (!output.log.empty()) lines.push_back(output.log);
    for (const std::string& warning : setting.warnings) lines.push_back(cat("note: ", warning));
    // NVRTC has one status for every compile error, so only the log shows that a header is missing.
    const bool lacks_header = base::has_text(output.log, "open source file");
    return Error{base::join(lines, "\n"), lacks_header ? setting.missing_headers_fix : ""};
  }
  output.code = is_cubin ? program.cubin() : program.ptx();
  if (output.code.empty()) {
    return Error{cat("nvrtc gave no ", is_cubin ? "cubin" : "PTX", " for ", options.name),
                 "leave out flags that ask for another output, such as -dlto"};
  }
  if (!is_cubin && !setting.driver_reads_ptx) {
    output.warnings.push_back(cat("this machine's driver is too old for the PTX of nvrtc ",
                                  nvrtc->version, "; a cubin would work"));
  }
  return output;
}

}  // namespace

Result<Output> compile(std::string_view source, const Options& options) {
  const std::optional<std::string> text = base::decode_text(source);
  Result<Output> result =
      text ? compile_text(*text, options)
           : Error{cat(options.name, " is not text: it holds zero bytes or broken UTF-16"),
                   "save it as UTF-8"};
  if (!result) loading::remember(result.error());
  return result;
}

}  // namespace softcu::jit
