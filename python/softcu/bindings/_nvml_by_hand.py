"""NVML's functions that no rule describes. `nvml._name` is the bare C function."""

from __future__ import annotations

from softcu.bindings import _errors, nvml

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeAlias

    Fields: TypeAlias = nvml.FieldValue | Sequence[int | tuple[int, int]]

# The metadata structs end in data of any length, which is far less than this.
METADATA_BYTES = 1 << 16


def check_status(status: int) -> int:
    """Raises the exception for a status, unless it is SUCCESS."""
    if status != nvml.Return.SUCCESS:
        raise _errors.error_for(nvml._module, status, 0)
    return 0


def check_status_size(status: int) -> int:
    """As check_status, but ERROR_INSUFFICIENT_SIZE is no error."""
    return 0 if status == nvml.Return.ERROR_INSUFFICIENT_SIZE else check_status(status)


def _field_values(values: Fields) -> nvml.FieldValue:
    if isinstance(values, nvml.FieldValue):
        return values
    if not isinstance(values, list | tuple):
        raise TypeError(f"argument 'values' must be FieldValue or a list, not {values!r}")
    records = nvml.FieldValue(len(values))
    for index, value in enumerate(values):
        record = records[index]
        record.field_id, record.scope_id = value if isinstance(value, tuple) else (value, 0)
    return records


def device_get_field_values(device: int, values: Fields) -> nvml.FieldValue:
    """`values` is a FieldValue array, or a list of field ids or of (field id, scope id)."""
    records = _field_values(values)
    if len(records):
        for index in range(len(records)):  # A field that NVML skips must not look like a success.
            records[index].nvml_return = nvml.Return.ERROR_UNKNOWN
        nvml._device_get_field_values(device, len(records), records)
    return records


def device_clear_field_values(device: int, values: Fields) -> None:
    """`values` is as for device_get_field_values."""
    records = _field_values(values)
    if len(records):
        nvml._device_clear_field_values(device, len(records), records)


def device_get_handle_by_uuidv(type: int, uuid: bytes) -> int:
    """`uuid` is text for UUIDType.ASCII, and 16 bytes for UUIDType.BINARY."""
    request = nvml.UUID()
    request.type = type
    if type == nvml.UUIDType.BINARY:
        request.value.bytes = uuid
    else:
        request.value.str = uuid
    return int(nvml._device_get_handle_by_uuidv(request))


def _metadata(raw: Callable[..., None], handle: int, struct: Any) -> Any:
    data = bytearray(METADATA_BYTES)
    raw(handle, data, len(data))
    return struct.from_buffer(memoryview(data)[: struct._type.size])


def device_get_vgpu_metadata(device: int) -> Any:
    """Returns a VgpuPgpuMetadata."""
    return _metadata(nvml._device_get_vgpu_metadata, device, nvml.VgpuPgpuMetadata)


def vgpu_instance_get_metadata(vgpu_instance: int) -> Any:
    """Returns a VgpuMetadata."""
    return _metadata(nvml._vgpu_instance_get_metadata, vgpu_instance, nvml.VgpuMetadata)


def device_read_prm_counters_v1(device: int, counters: nvml.PRMCounter_v1) -> nvml.PRMCounter_v1:
    """Fills in the counters, and returns them."""
    request = nvml.PRMCounterList_v1()
    request.counters = counters
    request.num_counters = len(counters)
    nvml._device_read_prm_counters_v1(device, request)
    return counters


def device_read_write_prm_v1(device: int, in_data: bytes) -> tuple[int, bytes]:
    """Returns the register's status, and its data."""
    request = nvml.PRMTLV_v1()
    room = len(request.in_data)
    if len(in_data) > room:
        raise ValueError(f"argument 'in_data' must have at most {room} bytes, not {len(in_data)}")
    request.data_size = len(in_data)
    request.in_data = bytes(in_data).ljust(room, b"\0")
    nvml._device_read_write_prm_v1(device, request)
    return request.status, bytes(request.out_data)[: request.data_size]


def device_get_dram_encryption_mode(device: int) -> tuple[int, int]:
    """Returns the current state and the pending one."""
    current, pending = nvml._device_get_dram_encryption_mode(device)
    return current.encryption_state, pending.encryption_state


def event_set_get_context_data_v1(set: int, index: int) -> bytes:
    """Returns the data of one context of the latest event."""
    request = nvml.EventSetGetContextData_v1()
    request.index = index
    request.data_size = nvml.event_set_get_context_info_v1(set, index).data_size
    request.data_ = data = bytearray(request.data_size)
    nvml._event_set_get_context_data_v1(set, request)
    return bytes(data[: request.data_size])
