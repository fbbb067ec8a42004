"""What help() shows."""

import importlib
import inspect
import pydoc
import re

import pytest
from softcu.bindings import driver, nvjitlink, nvml, runtime
from support import MODULES

NOT_IN_C = re.compile(r"sizeof|make_cuda\w+|getLocalRuntimeVersion|op_status_error|check_status\w*")


def test_a_whole_text():
    assert driver.cuMemAlloc.__doc__ == (
        "Arguments:\n    bytesize: int\n\n"
        "Returns a tuple:\n    status: CUresult\n    dptr: CUdeviceptr\n\n"
        "In C, since CUDA 12.0 or earlier:\n"
        "    CUresult cuMemAlloc_v2(CUdeviceptr* dptr, size_t bytesize)\n\n"
        "https://nvidia.github.io/cuda-python/cuda-bindings/latest/module/driver.html"
        "#cuda.bindings.driver.cuMemAlloc"
    )


@pytest.mark.parametrize(
    ("function", "shown"),
    [
        (driver.cuGreenCtxCreate, "since CUDA 12.4:"),
        (driver.cuGraphAddEmptyNode, "dependencies: list[CUgraphNode]"),
        (driver.cuMemcpyDtoH, "dstHost: an address, a buffer or None"),
        (driver.cuCtxCreate, "ctxCreateParams: CUctxCreateParams or None"),
        (driver.cuLinkCreate, "CUresult cuLinkCreate_v2(unsigned int numOptions, "),
        (runtime.cudaStreamCreate, "pStream: cudaStream_t"),
        (nvjitlink.create, "since CUDA 12.0 or earlier"),
        (nvml.device_get_name, "name: str"),
        (nvml.device_get_name, "Raises NvmlError"),
        (nvml.device_get_fan_speed_rpm, "fan: int"),
    ],
)
def test_what_is_shown(function, shown):
    assert shown in pydoc.render_doc(function, renderer=pydoc.plaintext)


@pytest.mark.parametrize("module", MODULES)
def test_every_function_has_its_prototype_types_and_link(module):
    module = importlib.import_module(f"softcu.bindings.{module}")
    names = [name for name in dir(module) if inspect.isroutine(getattr(module, name))]
    assert len(names) > 10
    for function in (getattr(module, name) for name in names if not NOT_IN_C.fullmatch(name)):
        text = pydoc.render_doc(function, renderer=pydoc.plaintext)
        assert re.search(r"In C, since CUDA \d+\.\d.*\n.*\w+\(.*\)\n\s*https://", text), text
        assert re.search("Returns|->", text), text
        for argument in inspect.signature(function).parameters:
            assert f"{argument}: " in text, text
