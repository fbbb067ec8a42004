"""The fake library. Each function hands its arguments to `Recorder`, which notes and answers them."""

import ctypes
import random
import re
import subprocess

import memory
from forms import MARKS
from tables import bare, is_count

C_TYPES = {"status_pair": "struct { int own, driver; }", "f32": "float", "f64": "double"}
HOOK = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.POINTER(ctypes.c_void_p), ctypes.c_void_p)
OPAQUE = ("userData", "payload", "vdpGetProcAddress")  # Pointers that no library writes through


def source_for(table):
    def c_type(abi):
        if record := re.fullmatch(r"record<u(\d+)\[(\d+)\]>", abi):
            return f"struct {{ __UINT{record[1]}_TYPE__ words[{record[2]}]; }}"
        return C_TYPES.get(abi, "long")

    lines = ["void (*hook)(const char*, void**, void*);"]
    for symbol, ((abi, _), parameters) in table.functions.items():
        declared = ", ".join(f"{c_type(each[0])} a{n}" for n, each in enumerate(parameters))
        pointers = "".join(f"&a{n}, " for n in range(len(parameters)))
        lines += [
            f"typedef {c_type(abi)} of_{symbol};",
            f"of_{symbol} {symbol}({declared or 'void'}) {{",
            f"  of_{symbol} result = {{0}}; void* arguments[] = {{{pointers}0}};",
            f'  if (hook) hook("{symbol}", arguments, &result); return result; }}',
        ]
    return "\n".join(lines)


def _compile(source, path):
    command = ["cc", "-w", "-shared", "-fPIC", f"-Wl,-soname,{path.name}", "-xc", "-", "-o", path]
    subprocess.run(command, input=source, text=True, check=True, timeout=100)


def build(table, path):
    _compile(source_for(table), path)


def load_empty(path):
    """Loads an empty library with this soname, so that no real one of that name is reached."""
    _compile("", path)
    ctypes.CDLL(str(path))


def family(symbol):
    return re.sub(r"_v\d+$", "", symbol)


class Recorder:
    def __init__(self, table, path):
        self.table = table
        self.status_of_all = 0
        self.families = {}
        for symbol in table.functions:
            self.families.setdefault(family(symbol), []).append(symbol)
        self.library = ctypes.CDLL(str(path))
        self.hook = HOOK(self._called)
        ctypes.c_void_p.in_dll(self.library, "hook").value = ctypes.cast(
            self.hook, ctypes.c_void_p
        ).value
        self.expect(None, {}, 0, 0)

    def expect(self, symbol, given, status, seed):
        """`given` has the form of each argument that came from Python, by its name in C."""
        self.symbol, self.given, self.status, self.seed = symbol, given, status, seed
        self.seen = None

    def _called(self, symbol, arguments, result):
        symbol = symbol.decode()
        (abi, _), parameters = self.table.functions[symbol]
        is_expected = self.symbol is not None and family(symbol) == family(self.symbol)
        words = [ctypes.c_uint64.from_address(arguments[n]).value for n in range(len(parameters))]
        if family(symbol) == "cuGetProcAddress" and not is_expected:
            return self._look_up(*words[:3])
        if is_expected:
            # Either package may ask for a length first, so only the last call counts.
            self.seen = {"symbol": symbol} | {
                name: self._note(name, c_type, arguments[index], words[index])
                for index, (_, name, c_type) in enumerate(parameters)
            }
        status = self.status_of_all or (self.status if is_expected else 0)
        has_room = not any(
            form.name == "zero" and is_count(name) for name, form in self.given.items()
        )
        for (_, name, c_type), word in zip(parameters, words, strict=True):
            is_writable = self.table.kind(c_type) == "pointer" and (has_room or c_type != "char*")
            if is_writable and status == 0:
                self._answer(name, c_type, word, self.given.get(name) if is_expected else None)
        if abi == "text":
            ctypes.c_void_p.from_address(result).value = memory.ARENA
        elif abi != "void":
            ctypes.c_int.from_address(result).value = status
        return None

    def _look_up(self, name, output, release):
        """As the driver does: the newest version of a function that the caller's release has."""
        release = max(release % 2**32, min(self.table.first_release.values()))
        known = self.families.get(ctypes.string_at(name).decode(), [])
        versions = [symbol for symbol in known if self.table.first_release[symbol] <= release]
        function = getattr(self.library, max(versions or known[:1])) if known else None
        ctypes.c_void_p.from_address(output).value = ctypes.cast(function, ctypes.c_void_p).value

    def _note(self, name, c_type, start, word):
        table, form = self.table, self.given.get(name)
        if table.kind(c_type) != "pointer":
            return memory.value_at(table, c_type, start) if form else "chosen by the package"
        element = bare(c_type)[:-1].strip()
        if word == 0:
            return "null"
        if form is None:
            # What is not an argument is an output. NVML's structs also carry their version and
            # some arguments, and cuda.bindings leaves the rest of them uninitialised.
            if table.kind(element) != "struct" or table.leaves(element)[0].path != "version":
                return "output"
            fields = memory.value_at(table, element, word).items()
            return {path: value for path, value in fields if path == "version" or value in MARKS}
        if form.sizes is not None:
            pointers = (ctypes.c_uint64 * len(form.sizes)).from_address(word)
            return list(map(memory.read, pointers, form.sizes))
        if memory.place(word) != "elsewhere":
            return memory.place(word)
        if element in ("void", "char"):
            size = 1 if name == "value" else 4  # An attribute's value may be a bool.
            return memory.read(word, size) if element == "void" else memory.text_at(word)
        size = table.size(element)
        return [memory.value_at(table, element, word + n * size) for n in range(form.items)]

    def _answer(self, name, c_type, word, form):
        """Writes an output. It cannot tell a list from one value, so it writes only one item."""
        if name in OPAQUE or (form and (name == "value" or form.sizes is not None)):
            return
        element = bare(c_type)[:-1].strip()
        is_const = re.fullmatch(r"const [^*]*\*|.*const\*", c_type) is not None
        if is_const or memory.place(word) != "elsewhere":
            return
        if name == "version" and element == "int":  # Callers adapt to old releases.
            ctypes.c_int.from_address(word).value = max(self.table.first_release.values())
        elif element == "char":
            ctypes.memmove(word, b"a\0", 2)
        elif element == "void":
            ctypes.memmove(word, b"\1\0\0\0", 4)
        elif self.table.resolve(element) != "char*" or form is None:
            memory.fill(self.table, element, word, random.Random(f"{self.seed} {name}"), name)
            self._answer_lists(element, word)

    def _answer_lists(self, struct, start):
        """The lists of numbers that a struct points to."""
        for leaf in self.table.leaves(struct):
            element = bare(leaf.c_type)[:-1]
            if leaf.path and leaf.kind == "pointer" and self.table.kind(element) == "integer":
                items = ctypes.c_uint64.from_address(start + leaf.offset).value
                if memory.place(items) == "elsewhere" and element != "char":
                    memory.fill(self.table, element, items, random.Random(self.seed))
