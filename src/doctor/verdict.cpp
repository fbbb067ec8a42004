#include "doctor/verdict.hpp"

namespace softcu::doctor {
namespace {

using base::cat;

template <class Test>
const Trouble* first_that(const Examination& exam, Test test) {
  for (const Trouble& each : exam.findings) {
    if (!each.is_aside && test(each)) return &each;
  }
  return nullptr;
}

bool needs_a_gpu(const Examination& exam) { return !exam.subject || exam.subject->needs_driver; }

base::Strings not_checked(const Examination& exam) {
  base::Strings list;
  const bool has_driver = exam.chosen("cuda") != nullptr;
  if (exam.probes.empty() && has_driver && needs_a_gpu(exam))
    list.emplace_back("whether the driver starts and the libraries load, since no probe ran");
  if (!exam.subject) {
    list.emplace_back("what a program needs; name one, or a Python package");
    return list;
  }
  const Subject& subject = *exam.subject;
  const auto is_known = [](const Gpu& gpu) { return gpu.architecture != 0; };
  if (!subject.kernels.empty() &&
      (exam.gpus.empty() || !std::all_of(exam.gpus.begin(), exam.gpus.end(), is_known)))
    list.emplace_back("whether its kernels suit the GPU, whose architecture is not known");
  if (!subject.was_seen_whole) {
    list.emplace_back(
        "some of what it loaded: it is static or set-uid, or it loads too much to log");
  } else if (subject.exit_code) {
    list.emplace_back("what other inputs would make it load");
  } else {
    if (subject.is_package) list.emplace_back("what its Python code demands");
    list.emplace_back(
        "names that it builds as it runs; softcu doctor --watch -- COMMAND sees those");
  }
  return list;
}

Verdict for_machine(const Examination& exam) {
  if (const Trouble* cause =
          first_that(exam, [](const Trouble& each) { return each.stops_every_program; }))
    return {"cannot-run", cat("CUDA cannot run here: ", cause->message)};
  if (const Trouble* cause =
          first_that(exam, [](const Trouble& each) { return each.severity == Severity::error; }))
    return {"cannot-run", cat("some CUDA programs cannot run here: ", cause->message)};
  const bool has_warning = !exam.findings.empty() && exam.findings[0].severity == Severity::warning;
  return {"runs", cat(exam.has_started_driver ? "CUDA runs here"
                                              : "CUDA will run here, as far as the files show",
                      has_warning ? "; some programs will meet the trouble below"
                                  : "; no problems in what was checked")};
}

Verdict for_subject(const Examination& exam) {
  const Subject& subject = *exam.subject;
  const std::string& name = subject.name;
  const auto matters = [](const Trouble& each) {
    return each.severity == Severity::error || each.hinders;
  };
  const Trouble* lasting =
      first_that(exam, [&](const Trouble& each) { return matters(each) && each.cure.empty(); });
  if (subject.is_known_to_use_cuda() || subject.exit_code != 0) {
    if (lasting != nullptr && lasting->severity == Severity::error) {
      return {"cannot-run",
              cat(name,
                  lasting->stops_every_program ? " cannot use a GPU here: " : " cannot run here: ",
                  lasting->message)};
    }
  }
  base::Strings cures;
  for (const Trouble& each : exam.findings) {
    if (matters(each) && !each.cure.empty()) base::add_once(cures, each.cure);
  }
  // A variable must be set before the command that starts the program.
  std::stable_partition(cures.begin(), cures.end(), [](const std::string& cure) {
    return !base::starts_with(cure, "softcu ");
  });
  if (!cures.empty()) {
    return {"runs-after-command",
            cat(name, " will run here after this command",
                lasting != nullptr ? ", though not all of it" : ""),
            base::join(cures, " && ")};
  }
  if (lasting != nullptr && subject.is_known_to_use_cuda())
    return {"unknown", cat(name,
                           subject.exit_code == 0 ? " ran, but perhaps not as it should: "
                                                  : " may run here, but not all of it: ",
                           lasting->message)};
  if (subject.exit_code.value_or(0) != 0) {
    return {"unknown", cat(name, " ended with code ", base::decimal(*subject.exit_code),
                           ", but not for lack of a CUDA library, as far as could be seen")};
  }
  if (!subject.is_known_to_use_cuda()) {
    return {"unknown", subject.exit_code
                           ? cat(name, " ran, and was not seen to ask for CUDA")
                           : cat("the files of ", name, " do not show whether it uses CUDA")};
  }
  base::Strings lacking;
  for (const subject::Link& link : subject.links) {
    if (link.path.empty()) lacking.push_back(link.soname);
  }
  if (subject.exit_code && !lacking.empty())
    return {"runs", cat(name, " ran, and did without ", base::join(lacking, ", "))};
  if (subject.exit_code)
    return {"runs", cat(name, " ran, and got every CUDA library that it needed")};
  const bool is_tried = exam.has_started_driver || !subject.needs_driver;
  return {"runs", cat(name, " will run here", is_tried ? "" : ", as far as the files show")};
}

}  // namespace

Verdict verdict_of(const Examination& exam) {
  Verdict verdict = exam.subject ? for_subject(exam) : for_machine(exam);
  verdict.text = base::replace_all(verdict.text, "\n", " ");
  verdict.not_checked = not_checked(exam);
  return verdict;
}

}  // namespace softcu::doctor
