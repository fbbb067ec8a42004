"""Every query of NVML that takes a device alone, and some others. It changes no setting."""

import inspect

from common import bindings, show
from cuda.bindings import nvml as peer
from softcu.bindings import nvml as ours

(nvml,) = bindings("nvml")


def outcome(function, *arguments):
    """Returns only the form of a result, since the readings themselves change."""
    try:
        return form(function(*arguments))
    except (
        Exception
    ) as error:  # For a function that the driver lacks, cuda.bindings raises no NvmlError.
        return type(error).__name__


def form(value):
    if isinstance(value, tuple):
        return tuple(map(form, value))
    if hasattr(value, "from_ptr"):
        return "struct"
    if isinstance(value, int | str):
        return "text" if isinstance(value, str) else "number"
    return "list"


show("early", outcome(nvml.device_get_count_v2))
nvml.init_v2()
device = nvml.device_get_handle_by_index_v2(0)
uuid = nvml.device_get_uuid(device)
show("system", nvml.system_get_driver_version(), nvml.system_get_cuda_driver_version())
show("device", nvml.device_get_name(device), uuid, nvml.device_get_handle_by_uuid(uuid) == device)
show("by UUID", nvml.device_get_handle_by_uuidv(1, uuid.encode()) == device)
show("memory", nvml.device_get_memory_info_v2(device).total)
pci = nvml.device_get_pci_info_v3(device)
show("pci", pci.bus_id, pci.device_, nvml.device_get_cuda_compute_capability(device))
show("clocks", list(nvml.device_get_supported_memory_clocks(device)))
show("affinity", list(nvml.device_get_cpu_affinity(device, 2)))
assert 0 < nvml.device_get_temperature_v(device, nvml.TemperatureSensors.TEMPERATURE_GPU) < 120
fields = nvml.device_get_field_values(device, [nvml.FieldId.DEV_ECC_CURRENT, (1, 0)])
show("fields", fields.field_id.tolist(), fields[0].nvml_return, fields[0].value.ui_val[0])
try:
    nvml.device_get_handle_by_index_v2(999)
except nvml.InvalidArgumentError as error:
    show("error", error.status, str(error))

for name in sorted(set(dir(peer)) & set(dir(ours))):
    if name == "device_get_gsp_firmware_version":  # It crashes cuda.bindings.
        continue
    function = getattr(ours, name)
    if name.startswith("device_get_") and list(inspect.signature(function).parameters) == [
        "device"
    ]:
        show(name, outcome(getattr(nvml, name), device))
nvml.shutdown()
