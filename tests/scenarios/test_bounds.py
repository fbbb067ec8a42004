"""No caller gets a library whose ABI its table does not describe, and none pays for more than it calls."""

import pytest
from harness import BUILD, FAKES, SOFTCU, fake_library, link_program, run

NO_DRIVER = {"SOFTCU_CUDA_PATH": "/no/driver"}


@pytest.mark.parametrize(
    ("api", "own", "function"), [("cudnn", 9, "cudnnGetVersion"), ("nccl", 2, "ncclGroupStart")]
)
def test_a_program_keeps_its_soname_beside_other_ones(api, own, function, tmp_path):
    source = f'int main() {{ printf("%d ", {function}()); puts(softcu_last_error()); }}'
    program = link_program(source, tmp_path / "program", f"link13_{api}")
    folder = tmp_path / "lib"
    variables = {f"SOFTCU_{api.upper()}_PATH": folder, **NO_DRIVER}
    for number in own - 1, own + 1:
        fake_library(folder / f"lib{api}.so.{number}", f"long {function}() {{ return 7{number}; }}")
    refused = run(program, **variables).stdout
    assert not refused.startswith("7")
    assert f"the ABI number must be {own}" in refused
    fake_library(folder / f"lib{api}.so.{own}", f"long {function}() {{ return 7{own}; }}")
    assert run(program, **variables).stdout.startswith(f"7{own} ")


def test_the_jit_helper_leaves_a_compiler_that_is_newer_than_its_table_alone(tmp_path):
    for name in "libnvrtc.so.97", "libnvrtc-builtins.so.97.0":
        fake_library(tmp_path / name, "int nvrtcCreateProgram() { abort(); }")
    variables = {"SOFTCU_NVRTC_PATH": tmp_path, **NO_DRIVER}
    assert run(SOFTCU, "find", "nvrtc", **variables).stdout.endswith("libnvrtc.so.97\n")
    assert "97" in run(SOFTCU, "compile", "-", stdin="", code=1, **variables).stderr


def test_the_jit_helper_stays_with_the_major_that_find_settles_on(wheels):
    variables = {"SOFTCU_PATH": FAKES / "12.9", "PYTHONPATH": wheels("13.0"), **NO_DRIVER}
    refusal = run(SOFTCU, "find", "nvrtc", code=1, **variables).stderr
    assert run(SOFTCU, "compile", "-", stdin="", code=1, **variables).stderr == refusal


def test_only_the_functions_that_are_called_are_linked(tmp_path):
    source = "int main(int count) { return count > 1 && cudaChooseDevice(0, 0); }"
    program = link_program(source, tmp_path / "program", "link12_cudart", "-Wl,--gc-sections")
    symbols = run("nm", "--demangle", program).stdout
    assert "adapters::choose_device" in symbols
    assert "cudaMalloc" not in symbols
    assert "adapters::mem_advise" not in symbols
    assert "cudaMalloc" in run("nm", BUILD / "lib/libsoftcu_link12_cudart.a").stdout
