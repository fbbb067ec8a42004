// The four steps of a plan, and the rule that it changes nothing which works.
#include "subject/subject_machine.hpp"

namespace softcu::testing {
namespace {

using base::cat;
using base::Strings;

class Planning : public SubjectMachine {
 protected:
  Planning() {
    library(system_lib, {"libc.so.6"});
    driver(system_lib, "580.65.06");
    kernel_module("580.65.06");
  }

  /// With no name, for the whole environment.
  void plan_for(const Strings& names) {
    std::vector<subject::Needs> subjects;
    for (const std::string& name : names)
      subjects.push_back(*subject::needs_from_json(to_json(read(name)).text()));
    if (names.empty()) subjects = subject::read_environment(machine).packages;
    plan = subject::make_plan(machine, subjects, options);
  }

  std::string shortened(const std::string& text) const {
    return base::replace_all(without_root(text), site_packages, "");
  }

  /// Such as "libcudart.so.12 real /opt/libcudart.so.12". The driver is left out where it is found.
  Strings decisions() const {
    constexpr const char* outcomes[] = {" alone ", " real ", " bridge ", " nothing"};
    Strings lines;
    for (const subject::Decision& each : plan.decisions) {
      if (each.soname == "libcuda.so.1" && each.outcome == subject::Outcome::left_alone) continue;
      lines.push_back(
          shortened(cat(each.soname, outcomes[static_cast<int>(each.outcome)], each.path)));
    }
    return lines;
  }

  Strings required() const {
    Strings names;
    for (const subject::ProvidedFile& file : plan.files) {
      if (file.role == subject::ProvidedFile::Role::required) names.push_back(file.name);
    }
    return names;
  }

  std::string provided(const std::string& name) const {
    for (const subject::ProvidedFile& file : plan.files) {
      if (file.name == name) return shortened(file.path);
    }
    return "";
  }

  std::string failure() const {
    for (const subject::Decision& each : plan.decisions) {
      if (each.failure) return shortened(explain(each).message());
    }
    return "";
  }

  subject::PlanOptions options;
  subject::Plan plan;
};

TEST_F(Planning, ABundledCopyIsLeftAloneEvenByTheWholeSet) {
  options.adds_whole_set = true;
  toolkit("/usr/local/cuda-12.4", "12.4");
  part("/app/lib", "cudart", "12.1");
  write("/app/main", elf_bytes({"", {"libcudart.so.12"}, {}, {}, "$ORIGIN/lib"}));
  plan_for({"/app/main"});
  EXPECT_THAT(decisions(), ElementsAre("libcudart.so.12 alone /app/lib/libcudart.so.12"));
  EXPECT_EQ(provided("libcudart.so.12"), "");
  EXPECT_THAT(provided("libcublas.so.12"), HasSubstr("cuda-12.4"));
}

TEST_F(Planning, ARealCopyComesAfterAllThatItNeeds) {
  remove(system_lib);
  driver("/usr/local/nvidia/lib64", "580.65.06");
  library("/usr/local/nvidia/lib64", {"libnvidia-encode.so.1"}, "580.65.06");
  library("/usr/local/nvidia/lib64", {"libnvidia-other.so.1"}, "1.2");
  for (const char* name : {"cusparse", "nvJitLink"}) wheel(site_packages, name, "12.4");
  package("sparse", {"", {"libcusparse.so.12"}});
  plan_for({"sparse"});
  EXPECT_THAT(decisions(),
              ElementsAre("libcusparse.so.12 real /nvidia/cusparse/lib/libcusparse.so.12"));
  EXPECT_THAT(required(), ElementsAre("libcuda.so.1", "libnvJitLink.so.12", "libcusparse.so.12"));
  EXPECT_NE(provided("libnvidia-encode.so.1"), "");
  EXPECT_EQ(provided("libnvidia-other.so.1"), "");
}

TEST_F(Planning, TheOnlyCopyIsReplacedAndNotJustRemoved) {
  const std::string install = "fix: pip install nvidia-cuda-runtime-cu12";
  package("new", {"", {"libcudart.so.12"}, {"cudaNewer"}});
  library("/old/lib64", {"libcudart.so.12"}, "12.1.55");
  set("CUDA_HOME", "/old");
  plan_for({"new"});
  EXPECT_THAT(failure(), AllOf(HasSubstr("/old/lib64/libcudart.so.12"), HasSubstr(install)));
  set("LD_LIBRARY_PATH", "/old/lib64");
  plan_for({"new"});
  EXPECT_THAT(failure(), AllOf(HasSubstr("too old to have cudaNewer"), HasSubstr(install)));

  library("/cuda/lib64/stubs", {"libcudart.so.12"});
  set("LD_LIBRARY_PATH", "/cuda/lib64/stubs");
  plan_for({"new"});
  EXPECT_THAT(failure(), AllOf(HasSubstr("is a stub"), HasSubstr(install)));

  wheel(site_packages, "cudart", "12.4");
  set("LD_LIBRARY_PATH", "/old/lib64");
  plan_for({"new"});
  EXPECT_THAT(failure(), HasSubstr("fix: pip install --upgrade nvidia-cuda-runtime-cu12"));
}

TEST_F(Planning, AnOverrideThatIsTooOldHidesTheOtherCopies) {
  package("new", {"", {"libcudart.so.12"}, {"cudaNewer"}});
  library("/old", {"libcudart.so.12"}, "12.1.55");
  set("SOFTCU_CUDART_PATH", "/old/libcudart.so.12");
  plan_for({"new"});
  EXPECT_THAT(failure(), HasSubstr("fix: change or unset SOFTCU_CUDART_PATH"));
}

TEST_F(Planning, ACopyMustHaveEveryImport) {
  library(system_lib, {"libcudart.so.12"}, "12.1.55");
  wheel(site_packages, "cudart", "12.4");
  package("new", {"", {"libcudart.so.12"}, {"cudaNewer"}});
  plan_for({"new"});
  EXPECT_THAT(failure(), HasSubstr("is too old to have cudaNewer"));
  EXPECT_FALSE(plan.is_complete());
  EXPECT_THAT(plan.files, IsEmpty());
  library("/usr/local/cuda-12.8/lib64", {"libcudart.so.12", {}, {}, {"cudaNewer"}}, "12.8.90");
  plan_for({"new"});
  EXPECT_THAT(decisions(),
              ElementsAre("libcudart.so.12 real /usr/local/cuda-12.8/lib64/libcudart.so.12"));
}

TEST_F(Planning, ACopyThatWouldNotLoadIsPassedOver) {
  library(site_packages + "/nvidia/cuda_runtime/lib", {"libcudart.so.12", {"libgone.so.1"}});
  package("speech", {"", {"libcudart.so.12"}});
  plan_for({"speech"});
  EXPECT_THAT(failure(), HasSubstr("needs libgone.so.1"));
  toolkit("/usr/local/cuda-12.4", "12.4");
  plan_for({"speech"});
  EXPECT_THAT(provided("libcudart.so.12"), HasSubstr("cuda-12.4"));
}

TEST_F(Planning, BothMajorsAndBothCudnnsAreServedAtOnce) {
  for (const char* release : {"12.4", "13.0"}) wheel(site_packages, "cublas", release);
  for (const char* name : {"libcudnn.so.9", "libcudnn_ops.so.9"})
    library(site_packages + "/nvidia/cudnn/lib", {name});
  record(site_packages, "nvidia_cudnn_cu13-9.1.0.70", {"nvidia/cudnn/lib/libcudnn.so.9"});
  for (const char* name : {"libcudnn.so.8", "libcudnn_ops_infer.so.8"})
    library("/usr/local/cuda-12.4/lib64", {name}, "8.9.7");
  package("old", {"", {"libcublas.so.12", "libcudnn.so.8"}});
  package("young", {"", {"libcublas.so.13", "libcudnn.so.9"}});
  plan_for({});
  EXPECT_THAT(required(),
              UnorderedElementsAre("libcublasLt.so.12", "libcublas.so.12",
                                   "libcudnn_ops_infer.so.8", "libcudnn.so.8", "libcublasLt.so.13",
                                   "libcublas.so.13", "libcudnn_ops.so.9", "libcudnn.so.9"));
  EXPECT_EQ(provided("libcudnn_ops.so.9.1.0"), "/nvidia/cudnn/lib/libcudnn_ops.so.9");
  remove("/usr/local");
  plan_for({"old"});
  EXPECT_THAT(failure(), HasSubstr("nvidia-cudnn-cu12==8.* in another environment"));
}

TEST_F(Planning, ASonameOfBothMajorsGetsTheCopyThatIsThere) {
  for (const char* name : {"cusparse", "nvJitLink"}) wheel(site_packages, name, "13.0");
  wheel(site_packages, "cudart", "12.4");
  package("sparse", {"", {"libcudart.so.12", "libcusparse.so.12"}});
  plan_for({"sparse"});
  EXPECT_EQ(provided("libcusparse.so.12"), "/nvidia/cu13/lib/libcusparse.so.12");
}

TEST_F(Planning, OneOfSeveralSonamesOrBuildsIsEnough) {
  wheel(site_packages, "cudart", "12.4");
  package("frontend", opening({"libcudart.so.11.0", "libcudart.so.12", "libcudart.so.13"}));
  package("quant", {"", {"libcudart.so.11.0"}}, "libquant_cuda118.so");
  package("quant", {"", {"libcudart.so.12"}}, "libquant_cuda124.so");
  package("quant", {"", {"libcudart.so.12"}, {"cudaNewer"}}, "libquant_cuda128.so");
  package("quant", {"", {"libcudart.so.13"}}, "libquant_cuda130.so");
  for (const char* name : {"frontend", "quant"}) {
    plan_for({name});
    EXPECT_THAT(decisions(),
                ElementsAre("libcudart.so.12 real /nvidia/cuda_runtime/lib/libcudart.so.12"));
  }
}

TEST_F(Planning, NoPackageIsHelpedAtAnothersCost) {
  wheel(site_packages, "cudart", "12.4");
  part(system_lib, "cudart", "13.0");
  package("frontend", opening({"libcudart.so.12", "libcudart.so.13"}));
  package("old", {"", {"libcudart.so.12"}});
  plan_for({});
  EXPECT_THAT(failure(),
              AllOf(HasSubstr("would change what frontend loads"), HasSubstr("--for old")));
  EXPECT_THAT(plan.files, IsEmpty());
  std::vector<subject::Needs> subjects = {read("frontend"), read("old")};
  subjects[0].is_incidental = true;
  EXPECT_TRUE(subject::make_plan(machine, subjects).is_complete());
}

TEST_F(Planning, APackageGetsTheCopyThatAnotherBundles) {
  wheel(site_packages, "cudart", "12.8");
  part(site_packages + "/framework/lib", "cudart", "12.1");
  package("framework", {"", {"libcudart.so.12"}, {}, {}, "$ORIGIN/lib"});
  package("extension", {"", {"libcudart.so.12"}});
  plan_for({});
  EXPECT_EQ(provided("libcudart.so.12"), "/framework/lib/libcudart.so.12");
}

TEST_F(Planning, APackageThatSearchesItselfTakesAWheelBeforeTheSystemsCopy) {
  wheel(site_packages, "cudart", "13.0");
  part(system_lib, "cudart", "13.0");
  package("arrays", {"", {"libcudart.so.13"}});
  record(site_packages, "arrays-1.0", {"arrays/ops.so"});
  write(site_packages + "/arrays-1.0.dist-info/METADATA", "Requires-Dist: cuda-pathfinder\n");
  plan_for({"arrays"});
  EXPECT_THAT(decisions(), ElementsAre("libcudart.so.13 alone /nvidia/cu13/lib/libcudart.so.13"));
}

TEST_F(Planning, ABridgeIsGivenWhereItsLibraryHasTwoCopiesInUse) {
  machine.binary = on_disk("/softcu/bin/softcu");
  write("/softcu/lib/softcu/bridges/cudart-12.so", elf_bytes({"libcudart.so.12"}));
  wheel(site_packages, "cudart", "13.0");
  part(system_lib, "cudart", "13.0");
  package("framework", {"", {"libcudart.so.13"}, {}, {}, "$ORIGIN/../nvidia/cu13/lib"});
  package("plain", {"", {"libcudart.so.13"}});
  package("old", {"", {"libcudart.so.12"}});
  plan_for({});
  EXPECT_TRUE(plan.is_complete()) << failure();
  EXPECT_THAT(required(), ElementsAre("libcudart.so.12"));
  EXPECT_EQ(provided("libcudart.so.13"), "");
}

TEST_F(Planning, ALoadedLibraryCannotBeReplaced) {
  part("/old", "cudart", "12.1");
  library("/usr/local/cuda-12.8/lib64", {"libcudart.so.12", {}, {}, {"cudaNewer"}}, "12.8.90");
  load("/old/libcudart.so.12");
  package("new", {"", {"libcudart.so.12"}, {"cudaNewer"}});
  plan_for({"new"});
  EXPECT_THAT(failure(), HasSubstr("/old/libcudart.so.12 is too old"));
}

TEST_F(Planning, ALibraryKeepsWhatLiesBesideIt) {
  set("SOFTCU_PATH", "/env/lib");
  library("/env/lib",
          {"libnccl.so.2", {"libhelper.so.1", "libc.so.6"}, {}, {"anything"}, "$ORIGIN"});
  library("/env/lib", {"libhelper.so.1", {"libdeep.so.1"}, {}, {"anything"}, "$ORIGIN"});
  for (const char* name : {"libdeep.so.1", "libc.so.6", "libunrelated.so.1"})
    library("/env/lib", {name});
  library("/opt/trt", {"libnvinfer.so.8"}, "8.6.1");
  write("/opt/trt/libnvinfer_builder_resource.so.8.6.1", elf_bytes({"not_for_linking"}));
  linker_cache({"/opt/trt/libnvinfer.so.8"});
  write("/app/main", elf_bytes({"", {"libnccl.so.2", "libnvinfer.so.8"}}));
  plan_for({"/app/main"});
  Strings names;
  for (const subject::ProvidedFile& file : plan.files) names.push_back(file.name);
  EXPECT_THAT(names,
              UnorderedElementsAre("libhelper.so.1", "libdeep.so.1", "libnccl.so.2", "libnccl.so",
                                   "libcuda.so", "libnvinfer_builder_resource.so.8.6.1"));
}

TEST_F(Planning, APackageCanDoWithoutItsExtras) {
  wheel(site_packages, "cublas", "12.4");
  ElfSpec main = opening({"libcublas.so.12", "libnccl.so.2"});
  main.code_per_export = 10'000;
  package("speech", main);
  package("speech", {"", {"libcutensor.so.2"}}, "extra.so");
  plan_for({"speech"});
  EXPECT_THAT(decisions(), Contains("libnccl.so.2 nothing"));
  EXPECT_TRUE(plan.is_complete());
  remove(site_packages + "/nvidia");
  plan_for({"speech"});
  EXPECT_FALSE(plan.is_complete());
}

}  // namespace
}  // namespace softcu::testing
