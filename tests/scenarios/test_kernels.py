"""The doctor reads real kernels, and holds them against fake GPUs. test_gpu.py has real ones."""

import json
import re

import nvidia_wheels
import pytest
from harness import SOFTCU, fake_driver, run
from real_packages import installed

KERNEL = "__global__ void kernel(int* at) { *at = 1; }\nvoid launch() { kernel<<<1, 1>>>(0); }\n"


@pytest.fixture(scope="module")
def cuobjdump():
    return next(installed("nvidia-cuda-cuobjdump==13.4.92").rglob("bin/cuobjdump"))


@pytest.fixture
def build(cuda_root, tmp_path):
    def nvcc(*codes, flags=(), source=KERNEL + "int main() {}", output="app"):
        (tmp_path / "app.cu").write_text(source)
        for code in codes:
            flags += ("-gencode", f"arch=compute_{code.partition('_')[2]},code={code}")
        run(cuda_root / "bin/nvcc", *flags, "app.cu", "-o", output, cwd=tmp_path)
        return tmp_path / output

    return nvcc


@pytest.fixture
def doctor(tmp_path):
    def report(subject, *gpus, cuda=13000, **variables):
        variables["LD_LIBRARY_PATH"] = fake_driver(tmp_path / "driver", cuda, gpus)
        # With no compiler for this major, no probe asks the fake to run a kernel.
        command = SOFTCU, "doctor", "--json", subject
        return json.loads(run(*command, code=None, SOFTCU_CUDA_MAJOR=11, **variables).stdout)

    return report


def listed_by(cuobjdump, binary):
    listing = run(cuobjdump, "-lelf", "-lptx", binary).stdout
    found = re.findall(r"sm_(\d+[af]?)\.(cubin|ptx)$", listing, re.MULTILINE)
    return {("sm_" if kind == "cubin" else "compute_") + number for number, kind in found}


def as_cuobjdump_names_them(report):
    """It leaves the suffix f off machine code."""
    return {re.sub(r"(sm_\d+)f", r"\1", each) for each in report["subject"]["kernels"]}


@pytest.mark.parametrize(
    "flags", [(), ("-Xfatbin", "-compress-all"), ("-shared", "-Xcompiler", "-fPIC")]
)
def test_the_architectures_are_those_that_cuobjdump_lists(flags, build, doctor, cuobjdump):
    codes = ["sm_75", "sm_90a", "sm_100f", "compute_80", "compute_90a", "compute_100f"]
    program = build(*codes, flags=flags)
    report = doctor(program, 90)
    assert report["subject"]["kernels"] == codes
    assert as_cuobjdump_names_them(report) == listed_by(cuobjdump, program)


@pytest.mark.large
@pytest.mark.parametrize("release", ["12.4", "12.9", "13.0"])
def test_so_are_those_of_nvidias_own_kernels(release, doctor, cuobjdump, tmp_path):
    wheels = nvidia_wheels.site_packages(f"curand-{release}", release, ["curand"])
    library = tmp_path / "generators.so"
    library.write_bytes(next(wheels.rglob("libcurand.so.10")).read_bytes())
    report = doctor(library, 80, cuda=12000)
    assert as_cuobjdump_names_them(report) == listed_by(cuobjdump, library)
    assert ("has kernels from CUDA 13" in report["verdict"]["text"]) == (release == "13.0")


def test_the_verdict_follows_the_gpu(build, doctor):
    program = build("sm_80")
    assert doctor(program, 86)["verdict"]["text"] == f"{program} will run here"
    finding = doctor(program, 90)["findings"][0]
    assert (finding["id"], finding["severity"]) == ("no-kernel-image", "error")
    assert finding["message"].endswith("which is sm_90: it was built for sm_80")
    advised = finding["fix"].removeprefix("build it with ").split()
    assert doctor(build(flags=tuple(advised)), 90)["verdict"]["outcome"] == "runs"


def test_another_gpu_is_advised_where_there_is_one(build, doctor):
    program = build("sm_80")
    assert doctor(program, 80, 90)["verdict"]["outcome"] == "runs"
    assert doctor(program, 90, 80)["verdict"]["command"] == "export CUDA_VISIBLE_DEVICES=1"
    assert doctor(program, 90, 80, CUDA_VISIBLE_DEVICES=1)["verdict"]["outcome"] == "runs"


@pytest.mark.parametrize("code", ["sm_80", "compute_80"])
def test_a_static_runtime_that_is_too_new_shows_in_the_kernels(code, build, doctor):
    finding = doctor(build(code), 80, cuda=12040)["findings"][0]
    assert (finding["id"], finding["severity"]) == ("driver-too-old", "error")


def test_no_bridge_is_promised_for_kernels_that_the_driver_cannot_run(build, wheels, tmp_path):
    runtime = next(wheels("13.0").rglob("libcudart.so.13"))
    program = build("sm_80", flags=("-cudart", "none", f"-L{runtime.parent}", f"-l:{runtime.name}"))
    driver = fake_driver(tmp_path / "driver", 12040, [80]) / "libcuda.so.1"
    driver.symlink_to(driver.rename(driver.with_name("libcuda.so.550.90.07")))
    variables = {
        "LD_LIBRARY_PATH": f"{driver.parent}:{runtime.parent}",
        "PYTHONPATH": wheels("12.9"),
    }
    screen = run(SOFTCU, "doctor", "--no-probes", program, code=1, **variables).stdout
    assert "cannot run here" in screen and "has kernels from CUDA 13" in screen
    assert "softcu run" not in screen


def test_what_nvcc_adds_without_a_kernel_does_not_count(build, doctor, cuda_root, tmp_path):
    assert doctor(build("sm_120", source="int main() {}"), 75)["subject"]["kernels"] == []
    # The link adds an empty image for nvcc's default architecture.
    run(
        cuda_root / "bin/nvcc",
        build("sm_90", flags=("-c",), output="app.o"),
        "-o",
        tmp_path / "app",
    )
    assert doctor(tmp_path / "app", 75)["verdict"]["outcome"] == "cannot-run"
