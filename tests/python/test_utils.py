"""softcu.bindings.utils, against cuda.bindings.utils."""

import inspect
import itertools

import pytest
from cuda.bindings import driver as peer_driver
from cuda.bindings import utils as peer
from softcu.bindings import driver, runtime, utils
from support import needs_newest_peer, run, wheels


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (TypeError, ValueError) as error:
        return type(error)


@needs_newest_peer
def test_names_and_arguments():
    names = [name for name in dir(peer) if name[0] != "_" and name not in ("Any", "Callable")]
    assert utils.__all__ == names
    for name in names:
        ours, theirs = (inspect.signature(getattr(each, name)) for each in (utils, peer))
        assert list(ours.parameters) == list(theirs.parameters)


@needs_newest_peer
def test_versions_of_ptx():
    name = "get_minimal_required_cuda_ver_from_ptx_ver"
    for version in [8.8, *(f"{a}.{b}" for a, b in itertools.product(range(12), repeat=2))]:
        assert outcome(getattr(utils, name), version) == outcome(getattr(peer, name), version)
    for ptx in "//\n.version\t8.45\n.target", ".version 8", ".version8.4", "", b".version 8.4":
        assert outcome(utils.get_ptx_ver, ptx) == outcome(peer.get_ptx_ver, ptx)


@needs_newest_peer
@pytest.mark.parametrize("text", ["", " ", "0", "-0", "2", " Off ", "NO", "false", "on", "typo"])
def test_envvar_bool(text, monkeypatch):
    monkeypatch.setenv("SWITCH", text)
    for default in False, True:
        assert utils.envvar_bool("SWITCH", default) is peer.envvar_bool("SWITCH", default)


def test_native_handles():
    for handle in driver.CUstream(5), runtime.cudaEvent_t(5), peer_driver.CUcontext(5):
        assert utils.get_cuda_native_handle(handle) == 5
    for other in 5, driver.CUmemLocation(), peer_driver.CUmemLocation():
        with pytest.raises(TypeError, match="Unknown type"):
            utils.get_cuda_native_handle(other)


@pytest.mark.parametrize("major", [12, 13])
def test_nvvm_options(major):
    run(
        f"""
        from softcu.bindings.utils import check_nvvm_compiler_options as check
        assert check([]) and check(["-arch=compute_90", "-g"]) and not check(["-unheard-of"])
        assert check(["-arch=compute_70"]) == {major == 12}
        """,
        path=[wheels(major)],
    )


def test_no_options_are_supported_without_nvvm():
    code = "from softcu.bindings import utils; print(utils.check_nvvm_compiler_options([]))"
    assert run(code, SOFTCU_DISABLE=1).stdout == "False\n"


@pytest.mark.parametrize(
    ("version", "is_off", "warnings"), [(11080, 0, 1), (11080, 1, 0), (12000, 0, 0)]
)
def test_an_old_driver_gets_one_warning(fakes, version, is_off, warnings):
    result = run(
        """
        import warnings
        from softcu.bindings import utils
        warnings.simplefilter("always")
        utils.warn_if_cuda_major_version_mismatch()
        utils.warn_if_cuda_major_version_mismatch()
        """,
        FAKE_DRIVER_VERSION=version,
        CUDA_PYTHON_DISABLE_MAJOR_VERSION_WARNING=is_off,
        **fakes,
    )
    assert result.stderr.count("supports only CUDA 11") == warnings
