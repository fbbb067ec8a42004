"""The intended differences. Each key is the subject of a row in docs/python-compatibility.md.

A difference is the line `module.name(argument) | form | kind | detail`.
"""

import re


def pattern(kind, name=r"[\w.]+", argument="[^|]*", form="[^|]*", detail=".*"):
    text = rf"(\w+\.)?({name})\(({argument})\) \| ({form}) \| ({kind}) \| ({detail})"
    return re.compile(text, re.DOTALL)


def refused(detail, **where):
    return pattern("softcu refuses", detail=detail, **where)


def given_as(detail, **where):
    """What a result or a field holds."""
    return pattern("result|arguments", detail=f"[^:]*: ({detail})", **where)


def any_of(name, argument="[^|]*"):
    return [pattern("(?!softcu crashes)[^|]*", name, argument)]


SNAKE_CASE = r"(nvvm|nvjitlink|nvfatbin|cufile|nvml)\.\w+"
OWN_ERRORS = "(Type|Value|Overflow|TooShort)Error"
PEERS_ERRORS = "(Type|Value|Overflow|Index|Attribute|Memory|Runtime|UnicodeDecode)Error"
TAKE_THEIR_STRUCT = (
    "device_get_(accounting_stats_v2|memory_limits_v1|nv_link_telemetry_samples_v1)"
    "|device_set_nvlink_bw_mode_async_v1|system_get_cper_v1"
)

KNOWN = {
    # What is accepted
    "More forms": [
        pattern("the peer refuses", form="(?!object|too large)[^|]*"),
        pattern("the peer crashes"),
    ],
    "Bad input": [pattern("raises", detail=f"{OWN_ERRORS}, not {PEERS_ERRORS}.*")],
    "Short lists and buffers": [
        refused("TooShortError.*|.* holds one summary, but needs .*"),
        pattern("raises", form="failure", detail="TooShortError, .*"),
        refused(r"ValueError: .* must have \d+ items.*", form="short list"),
        pattern("reached_c", r"nvml\.\w+", form="short list", detail=r"/\w+\.1: 0, not .*"),
    ],
    "Numbers that do not fit": [
        refused("OverflowError.*", name=SNAKE_CASE, form="negative|signed list"),
        refused("OverflowError.*", form=f"kernel parameters: {2**40} as .*"),
        *any_of("device_set_power_management_limit_v2", ""),  # Its scope is one byte.
    ],
    "`None` for a struct": [refused(r"TypeError: .* must be [A-Zc]\w+, not NoneType")],
    "A float for a `void*`": [refused("TypeError: .* not float", form="float")],
    "Truth values": [
        refused(".* must be an integer.*", form="kernel parameters: .* as c_bool"),
        refused(
            ".* must be an integer.*",
            name=r"cuCoredumpSet\w+|cuPointerSetAttribute|driver_set_poll_mode|set_parameter_bool",
        ),
    ],
    "Text for a list": [refused(".* must be a sequence, not (bytes|str)")],
    "An attribute of unknown type": [
        refused("ValueError: .* has no type that softcu knows"),
        refused(r"TypeError: .* 'value' must be [A-Z]\w+, not .*", name=r"\w+SetAttribute"),
    ],
    # What reaches C
    "A handle in `(values, types)` with the type `c_void_p`": [
        pattern("reached_c", form="kernel parameters: handle as c_void_p")
    ],
    "An integer for a pointer to one handle": [
        pattern("reached_c", r"cuEGLStream\w+|nvrtcDestroyProgram", form="address|None"),
        pattern("reached_c", r"cuVDPAU\w+", detail="/vdpGetProcAddress.*"),
    ],
    "C callbacks": [pattern("reached_c", detail="/(callback|callbackFunc|userData)/?: .*")],
    "An empty mask of processors": [pattern("reached_c", r"\w+affinity\w*", form="zero")],
    # What comes back
    "Attributes": [
        given_as("(enum|bool), not int|int, not handle", name="cu(MemPool|Pointer)GetAttribute")
    ],
    "Lists in structs": [
        given_as(
            "(list|Numbers), not int|records, not list", name=r"\w+\.[A-Zc]\w+", argument=r"\w+"
        ),
        pattern("reached_c", "NvlinkTelemetrySample_v1|GetCPER_v1", "samples|buffer"),
        given_as("1, not 3", argument="cigParams|streamCigParams|nextResource"),
    ],
    "Arrays in `nvml` and `cufile`": [
        given_as("(Numbers|records|str), not NumPy's array", name=r"nvml\.\w+"),
        given_as("Numbers, not NumPy's array", name="PerGpuStats|StatsLevel3|get_stats_l3"),
    ],
    "`CUmemDecompressParams.dstActBytes`": any_of("CUmemDecompressParams", "dstActBytes"),
    "`VgpuCreatablePlacementInfo_v1.placement_ids`": any_of(
        "VgpuCreatablePlacementInfo_v1", "placementIds"
    ),
    "`VgpuPgpuCompatibility.compatibility_limit_code`": [given_as(f"{2**31}, not {-(2**31)}")],
    "`cudaKernelNodeParamsV2`": [pattern("reached_c", "cudaKernelNodeParamsV2", form="new")],
    "`cuDeviceGetLuid`": [pattern("result", "cuDeviceGetLuid")],
    "`cuTexRefGetBorderColor`": any_of("cuTexRef[GS]etBorderColor"),
    "`device_clear_field_values`": [given_as("NoneType, not records", form="empty list")],
    "`device_get_accounting_stats_v2`": any_of(TAKE_THEIR_STRUCT),
    "`device_get_gsp_firmware_version`": [
        given_as("str, not int", name=r"\w+gsp_firmware_version")
    ],
    "`use_count`": [given_as("int, not NoneType", name="use_count")],
}


def row_for(line):
    rows = (row for row, patterns in KNOWN.items() if any(p.fullmatch(line) for p in patterns))
    return next(rows, None)
