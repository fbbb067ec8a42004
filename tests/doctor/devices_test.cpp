// One error of cuInit has many causes, and the evidence picks among them.
#include "doctor/devices.hpp"

#include "doctor/doctor_machine.hpp"

namespace softcu::testing {
namespace {

class Devices : public Doctor {
 protected:
  Devices() {
    for (const char* path : {"/dev/nvidiactl", "/dev/nvidia0", "/dev/nvidia-uvm"}) write(path, "");
  }

  std::string explained(int code) const {
    discover::CandidateIndex index(machine);
    resolve::Resolver resolver(index);
    doctor::Examination exam(index, resolver, {});
    doctor::explain_init(exam, code);
    return base::cat(exam.findings.at(0).message, " -> ", exam.findings[0].fix);
  }
};

TEST_F(Devices, TheCodeAloneTellsSomeCauses) {
  EXPECT_THAT(explained(999), HasSubstr("modprobe nvidia_uvm"));
  EXPECT_THAT(explained(802), HasSubstr("fabricmanager"));
  machine.environment.set("CUDA_MPS_PIPE_DIRECTORY", "/run/mps");
  EXPECT_THAT(explained(805),
              AllOf(HasSubstr("MPS server at /run/mps"), HasSubstr("unset CUDA_MPS")));
}

TEST_F(Devices, TheVariableIsBlamedOnlyWhereAllElseIsThere) {
  EXPECT_THAT(explained(100), AllOf(HasSubstr("sees no GPU"), Not(HasSubstr("docker"))));
  machine.environment.set("CUDA_VISIBLE_DEVICES", "7");
  EXPECT_THAT(explained(100), HasSubstr("-> unset CUDA_VISIBLE_DEVICES"));
  remove("/dev/nvidia-uvm");
  EXPECT_THAT(explained(999),
              HasSubstr("no /dev/nvidia-uvm (cuInit gives error 999) -> sudo nvidia-modprobe"));
  remove("/dev");
  write("/.dockerenv", "");
  EXPECT_THAT(explained(100), HasSubstr("--gpus all"));
  remove("/.dockerenv");
  remove("/proc");
  EXPECT_THAT(explained(100), HasSubstr("shows no NVIDIA GPU"));
  write("/sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n");
  write("/sys/bus/pci/devices/0000:01:00.0/class", "0x030200\n");
  EXPECT_THAT(explained(100), HasSubstr("-> sudo modprobe nvidia;"));
  write("/sys/module/nouveau/refcnt", "1");
  EXPECT_THAT(explained(100), HasSubstr("blacklist nouveau"));
  write("/dev/dxg", "");
  EXPECT_THAT(explained(100), HasSubstr("-> unset CUDA_VISIBLE_DEVICES"));
}

TEST_F(Devices, ADeviceFileIsNoProofOfTheModule) {
  // A sandbox such as gVisor shows only the device files, and its GPUs work.
  remove("/proc");
  machine.environment.set("CUDA_VISIBLE_DEVICES", "7");
  EXPECT_THAT(explained(100), HasSubstr("-> unset CUDA_VISIBLE_DEVICES"));
  remove("/dev/nvidia-uvm");
  EXPECT_THAT(explained(100),
              HasSubstr("module is not loaded, and the kernel shows no NVIDIA GPU"));

  // Device files stay when the module is unloaded.
  write("/dev/nvidia-uvm", "");
  write("/sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n");
  write("/sys/bus/pci/devices/0000:01:00.0/class", "0x030200\n");
  EXPECT_THAT(explained(100), HasSubstr("-> sudo modprobe nvidia;"));
}

TEST_F(Devices, ASlurmJobMustAskForItsGpus) {
  machine.environment.set("SLURM_JOB_ID", "7");
  EXPECT_THAT(explained(100), HasSubstr("--gres=gpu:1"));
  machine.environment.set("CUDA_VISIBLE_DEVICES", "NoDevFiles");
  EXPECT_THAT(explained(100), HasSubstr("--gres=gpu:1"));
  machine.environment.set("SLURM_JOB_GPUS", "0");
  EXPECT_THAT(explained(100), Not(HasSubstr("--gres")));
}

TEST_F(Devices, AContainerNeedsTheComputeCapability) {
  remove(system_lib);
  machine.environment.set("NVIDIA_DRIVER_CAPABILITIES", "utility,video");
  expect("error driver-missing", {"-e NVIDIA_DRIVER_CAPABILITIES=compute,utility,video"});
  machine.environment.set("NVIDIA_DRIVER_CAPABILITIES", "all");
  EXPECT_THAT(text(), Not(HasSubstr("CAPABILITIES")));
}

TEST_F(Devices, TheDriversLinksAreChecked) {
  const std::string folder = system_lib;
  remove(folder + "/libcuda.so");
  expect_healthy();
  EXPECT_THAT(text(), HasSubstr("no link named libcuda.so,"));
  remove(folder + "/libnvidia-ptxjitcompiler.so.1");
  expect("warning companion-missing", {"sudo ln -sf libnvidia-ptxjitcompiler.so.580.65.06"});
  install_driver("580.65.06");
  remove(folder + "/libcuda.so");
  remove(host_driver);
  expect("warning not-on-linker-path", {"sudo ldconfig"});
}

TEST_F(Devices, AGpusArchitectureIsKnownWithoutAProbe) {
  wheel(site, "cudart", "12.4");
  write("/sys/bus/pci/devices/0000:01:00.0/device", "0x2330\n");
  expect_healthy();
  EXPECT_THAT(text(), HasSubstr("sm_90"));
  write("/sys/bus/pci/devices/0000:01:00.0/device", "0x2b85\n");
  expect("warning gpu-unsupported", {"sm_120", "CUDA 12.8 or newer"});
  write("/sys/bus/pci/devices/0000:01:00.0/device", "0x3182\n");
  expect("warning gpu-unsupported", {"sm_103"});
  write("/sys/bus/pci/devices/0000:01:00.0/device", "0x2e12\n");
  expect("warning gpu-unsupported", {"sm_121"});
}

TEST_F(Devices, TheResolverPrefersAMajorThatEveryGpuCanRun) {
  toolkit("/usr/local/cuda-12.4", "12.4");
  toolkit("/usr/local/cuda-13.0", "13.0");
  const auto add_gpu = [&](const std::string& address, const std::string& device) {
    write("/proc/driver/nvidia/gpus/" + address + "/information", "");
    write("/sys/bus/pci/devices/" + address + "/device", device);
  };
  add_gpu("0000:01:00.0", "0x20b0");
  EXPECT_EQ(find("cudart").cuda_major, 13);
  add_gpu("0000:02:00.0", "0x1db4");
  EXPECT_EQ(find("cudart").cuda_major, 12);
  EXPECT_THAT(find("cudart").explanation, HasSubstr("on every GPU"));
  EXPECT_EQ(find("cudart", {13, ""}).cuda_major, 13);
  machine.environment.set("CUDA_VISIBLE_DEVICES", "0");
  EXPECT_EQ(find("cudart").cuda_major, 13);
  machine.environment.set("CUDA_VISIBLE_DEVICES", "");
  add_gpu("0000:03:00.0", "0x2b85");
  EXPECT_EQ(find("cudart").cuda_major, 13);
}

TEST_F(Devices, AdviceNamesOnlyWhatPipHas) {
  install_driver("565.57.01");
  wheel(site, "nvrtc", "12.9");
  expect("warning ptx-too-new", {"runs CUDA 12.7", "'nvidia-cuda-nvrtc-cu12==12.6.*'"});
  for (const char* name : {"nvcc", "nvlink", "cuobjdump", "cudla"})
    EXPECT_THAT(find(name, {12, ""}).failure, Not(HasSubstr("pip"))) << name;
  for (const char* name : {"cufile", "nvJitLink", "cusparseLt", "cudadevrt"})
    EXPECT_THAT(find(name, {11, ""}).failure, Not(HasSubstr("pip"))) << name;
  EXPECT_THAT(find("ptxas", {12, ""}).failure, HasSubstr("pip install nvidia-cuda-nvcc-cu12"));
}

}  // namespace
}  // namespace softcu::testing
