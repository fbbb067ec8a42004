"""Gives the same arguments to each function, and the same values to each field, of both packages."""

import functools
import inspect
import itertools
import random
from typing import NamedTuple

import memory
import numpy
from compare import differences
from forms import MARKS, Forms, address_of, constant, typed, zeroed
from tables import comparable

# Where cuda.bindings avoids one of Python's built-in names
C_NAMES = {"numbytes": "bytes", "pformat": "format", "length": "len", "typename": "type"}
ARRAYS = {
    "one struct": lambda dtype: numpy.zeros(1, dtype),
    "two structs": lambda dtype: numpy.zeros(2, dtype),
    "no dimension": lambda dtype: numpy.zeros((), dtype),
    "two dimensions": lambda dtype: numpy.zeros((1, 1), dtype),
    "recarray": lambda dtype: numpy.zeros(1, dtype).view(numpy.recarray),
    "bytes": lambda dtype: numpy.zeros(dtype.itemsize, "u1"),
}


class Outcome(NamedTuple):
    raised: BaseException | None = None
    result: object = None
    reached_c: object = None
    arguments: object = None  # As they are after the call
    owner: object = None  # Keeps alive the memory that the others may point into


class Largest(random.Random):
    """Always chooses the largest value, since that is the one of an enum's that may not fit."""

    def choice(self, values):
        return max(values)


class Crashed(Exception):
    """Raised for a case that has crashed an earlier process."""


def verdicts(ours, theirs, own_module):
    """The kind of each difference, with a description."""
    own, peers = (type(each.raised).__name__ for each in (ours, theirs))
    for outcome, kind in (ours, "softcu crashes"), (theirs, "the peer crashes"):
        if isinstance(outcome.raised, Crashed):
            return [(kind, own)]
    if ours.raised is not None and theirs.raised is None:
        return [("softcu refuses", f"{own}: {ours.raised}")]
    if ours.raised is None and theirs.raised is not None:
        return [("the peer refuses", f"{peers}: {theirs.raised}")]
    if own != peers:
        return [("raises", f"{own}, not {peers}: {theirs.raised}")]
    return [
        (part, found)
        for part in ("reached_c", "result", "arguments")
        for found in differences(
            getattr(ours, part), getattr(theirs, part), own_module, part == "result"
        )
    ]


class Cases:
    """`guard(case, package)` is called before each attempt, and may raise Crashed."""

    def __init__(self, modules, prefix, recorder, seed, guard):
        self.ours, self.theirs = modules
        self.prefix, self.recorder, self.seed, self.guard = prefix, recorder, seed, guard
        self.table = recorder.table

    def of(self, name):
        """Yields (argument or field, form, verdicts) for each case of one of the module's names."""
        theirs = getattr(self.theirs, name)
        self.random = random.Random(f"{self.seed} {name}")
        self.forms = Forms(self.table, self.random)
        if isinstance(theirs, type):
            if struct := self.table.struct_for(name, self.prefix):
                yield from self._fields(name, struct)
        elif callable(theirs) and (symbol := self.table.symbol_for(name, self.prefix)):
            yield from self._calls(name, symbol)

    def _attempt(self, case, module, work):
        memory.clear_arena()
        try:
            self.guard(case, module.__name__)
            return work(module)
        except Exception as error:
            return Outcome(error)

    def _both(self, case, work):
        ours, theirs = (self._attempt(case, module, work) for module in (self.ours, self.theirs))
        try:
            self.guard(case, self.theirs.__name__)  # Reading its results may crash too.
        except Crashed as error:
            theirs = Outcome(error)
        if self.recorder.status_of_all and theirs.result is not None:
            # All that can be compared is how a failure looks.
            is_failure = theirs.result[0] == self.recorder.status_of_all
            ours, theirs = (
                Outcome(each.raised, is_failure and each.result) for each in (ours, theirs)
            )
        return verdicts(ours, theirs, self.ours)

    def _inputs(self, name, symbol):
        """For each argument that cuda.bindings takes: its name in C, and its forms."""
        parameters = {comparable(each[1]): each for each in self.table.functions[symbol][1]}
        has_untyped_value = any("void*" in each[2] for each in parameters.values())
        inputs = []
        for argument in inspect.signature(getattr(self.theirs, name)).parameters:
            found = parameters.get(comparable(argument)) or parameters.get(C_NAMES.get(argument))
            if found is None:
                number = constant("int", MARKS[len(inputs)])
                forms = [number, constant("str", "text"), constant("bytes", b"a" * 32)]
                inputs.append((argument, [*forms, constant("float", 1.5)]))
                continue
            _, c_name, c_type = found
            forms = self.forms.of(c_type, c_name)
            # An attribute decides what type such a value has.
            if has_untyped_value and self.table.kind(c_type) == "enum":
                for value in self.table.enums[self.table.resolve(c_type)]:
                    forms.append(
                        forms[0]._replace(name=f"member {value}", make=typed(c_type, value))
                    )
            inputs.append((c_name, forms))
        return inputs

    def _call(self, name, symbol, given, status, module):
        arguments = tuple(form.make(module) for form in given.values())
        self.recorder.expect(symbol, given, status, self.seed)
        result = getattr(module, name)(*arguments)
        changeable = tuple(None if isinstance(each, int) else each for each in arguments)
        return Outcome(None, result, self.recorder.seen, changeable)

    def _calls(self, name, symbol):
        inputs = dict(self._inputs(name, symbol))

        def work(given, status=0):
            return functools.partial(self._call, name, symbol, given, status)

        # A table does not tell a list from one value, so cuda.bindings is asked which it takes.
        likely = [
            forms[:3] if forms[0].name in ("list", "bytes", "int") else forms[:1]
            for forms in inputs.values()
        ]
        for number, choice in enumerate(itertools.islice(itertools.product(*likely), 300)):
            usual = dict(zip(inputs, choice, strict=True))
            if self._attempt((name, "", number), self.theirs, work(usual)).raised is None:
                break
        else:
            usual = {argument: forms[0] for argument, forms in inputs.items()}
            yield "", "any", [("never accepted", "")]
        found = self._both((name, "", "usual"), work(usual))
        yield "", "usual", found
        failure = self.random.choice(self.table.enums[self.table.status][1:4])
        yield "", "failure", self._both((name, "", "failure"), work(usual, failure))
        for argument, forms in inputs.items():
            for form in forms:
                if form is not usual[argument]:
                    other = self._both((name, argument, form.name), work(usual | {argument: form}))
                    yield argument, form.name, [each for each in other if each not in found]

    def _assign(self, name, struct, path, form, module):
        owner = whole = zeroed(getattr(module, name), self.table.size(struct))
        *outer, last = path
        for step in outer:
            owner = getattr(owner, step)
        value = form.make(module)
        setattr(owner, last, value)
        stored = memory.value_at(self.table, struct, address_of(whole))
        return Outcome(None, None, stored, getattr(owner, last), whole)

    def _python_path(self, name, c_path):
        owner, path = getattr(self.theirs, name)(), []
        for step in c_path.split("."):
            names = {comparable(each): each for each in dir(owner) if each[0] != "_"}
            if comparable(step) not in names:
                return None
            path.append(names[comparable(step)])
            if len(path) <= c_path.count("."):
                owner = getattr(owner, path[-1])
        return path

    def _new(self, name, struct, module):
        value = getattr(module, name)()
        return Outcome(reached_c=memory.value_at(self.table, struct, address_of(value)))

    def _read(self, name, struct, path, generator, module):
        """Every count is 1 and every pointer null, as before a call that fills a list in."""
        value = whole = getattr(module, name)()
        memory.fill(self.table, struct, address_of(whole), generator(self.seed))
        for step in path:
            value = getattr(value, step)
        return Outcome(arguments=value, owner=whole)

    def _wrap(self, name, dtype, method, make, module):
        """The result must lie in the memory that it was given."""
        data = make(getattr(module, dtype))
        arguments = (data.ctypes.data, *method[1:]) if method[0] == "from_ptr" else (data,)
        owner = {"owner": data} if method[0] == "from_ptr" else {}
        value = getattr(getattr(module, name), method[0])(*arguments, **owner)
        count = len(value) if hasattr(value, "__len__") else 1
        return Outcome(arguments=(value.ptr - data.ctypes.data, count), owner=data)

    def _constructors(self, name):
        dtypes = [
            each for each in dir(self.theirs) if comparable(each) == comparable(name) + "dtype"
        ]
        is_array = hasattr(getattr(self.theirs, name), "__len__")
        for dtype in dtypes:
            for method in ("from_data",), ("from_buffer",), ("from_ptr", 1 if is_array else False):
                for form, make in ARRAYS.items():
                    work = functools.partial(self._wrap, name, dtype, method, make)
                    yield method[0], form, self._both((name, method[0], form), work)

    def _fields(self, name, struct):
        yield from self._constructors(name)
        yield "", "new", self._both((name, "", "new"), functools.partial(self._new, name, struct))
        for c_path, _, _, c_type in self.table.fields.get(self.table.resolve(struct), []):
            try:
                path = self._python_path(name, c_path)
            except TypeError:  # cuda.bindings makes some structs only as members of a union.
                return
            if path is None or self.table.kind(c_type) == "unknown":
                continue
            for form, generator in ("read", random.Random), ("read the largest", Largest):
                work = functools.partial(self._read, name, struct, path, generator)
                if generator is random.Random or self.table.kind(c_type) == "enum":
                    yield c_path, form, self._both((name, c_path, form), work)
            for form in self.forms.of(c_type, c_path.rpartition(".")[2]):
                work = functools.partial(self._assign, name, struct, path, form)
                yield c_path, form.name, self._both((name, c_path, form.name), work)
