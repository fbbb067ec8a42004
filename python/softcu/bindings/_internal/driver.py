from softcu.bindings._capsules import FunctionPointers

_pointers = FunctionPointers("cydriver")
_inspect_function_pointers = _pointers.all
_inspect_function_pointer = _pointers.one
