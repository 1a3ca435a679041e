"""The ordinary mistakes, each made by changing one thing in a call that passes.

size        One axis grows, also in a block's second call.
same-shape  The second input has the first's shape.
rank        An axis too few or too many.
type        One input or all have another type.
array       An input is NumPy's array.
axis        An axis that is not there.
value       A fraction for a count, an unknown word, or a tuple that is too long.
missing     An argument or the last input is left out.
misspelt    An argument's name is wrong.

A call that cannot be written out, or fails on arrays of ones, has no mistakes.
"""

from typing import Any, Callable, Dict, Iterator, List, NamedTuple, Sequence, Tuple

from mxnet_issues.sweep.mistakes.inside.forms import Form, Ones

#: Unlike any size or rank in the tables, so that it can be told from them in a message.
WRONG_AXIS = 17
_MOST_INPUTS = 3
_MOST_BASES = 2
Passes = Callable[[Form], bool]


class Slip(NamedTuple):
    kind: str
    what: str
    wrong: Form
    right: Form
    #: For a size: the input and the axis that were changed.
    place: Tuple[int, ...] = ()


def slips_of(forms: Sequence[Form], passes: Passes) -> Iterator[Slip]:
    """Inputs are spoilt in the first calls that pass, and each argument where it first occurs."""
    counts: List[int] = []
    names: List[str] = []
    for form in forms:
        is_base = len(form.arrays) not in counts and len(counts) < _MOST_BASES
        fresh = [name for name in form.keywords if name not in names]
        if not (is_base or fresh) or not passes(form):
            continue
        if is_base:
            counts.append(len(form.arrays))
            for make in (_sizes, _ranks, _types, _missing_input):
                yield from make(form)
            if form.method == "__call__":
                for slip in _sizes(form):
                    yield slip._replace(wrong=slip.wrong._replace(earlier=form.inputs))
        if form.keywords and not names:
            yield _misspelt(form, fresh[0])
        for name in fresh:
            yield from _argument(form, name)
        names += fresh


def explained(slip: Slip, forms: Sequence[Form], passes: Passes) -> str:
    """The slip in words, with whatever else was seen to make the same inputs pass."""
    what = (_disagreement(slip, passes) if slip.place else "") or slip.what
    if slip.wrong.earlier and passes(slip.wrong._replace(earlier=())):
        return f"{slip.what} The block's first call fixed that size."
    if slip.kind not in ("size", "same-shape", "rank"):
        return what
    switches = {
        (name, value)
        for form in forms
        for name, value in form.keywords.items()
        if isinstance(value, bool)
    }
    mending = [
        f"`{name}={value}`"
        for name, value in sorted(switches)
        if passes(slip.wrong.having(name, value))
    ]
    return f"{what} The same inputs pass with {' or '.join(mending)}." if mending else what


def _disagreement(slip: Slip, passes: Passes) -> str:
    """Two sizes must agree if the call passes again once both have grown."""
    (number, axis), arrays = slip.place, slip.right.arrays
    size = arrays[number].shape[axis]
    alike = [
        (other, at)
        for other, array in enumerate(arrays)
        for at, each in enumerate(array.shape)
        if other != number and each == size
    ]
    for group in [*([each] for each in alike), alike] if alike else []:
        changes: Dict[int, Ones] = {}
        for other, at in group:
            changes[other] = _grown(changes.get(other, arrays[other]), at)
        if passes(slip.wrong.with_arrays(changes)):
            others = " and ".join(f"axis {at} of input {other + 1}" for other, at in group)
            return f"Axis {axis} of input {number + 1} must have the same size as {others}."
    return ""


def _grown(array: Ones, axis: int) -> Ones:
    shape = array.shape
    return array._replace(shape=(*shape[:axis], shape[axis] + 1, *shape[axis + 1 :]))


def _named(form: Form, number: int) -> str:
    return "The input" if len(form.arrays) == 1 else f"Input {number + 1}"


def _sizes(form: Form) -> Iterator[Slip]:
    arrays = form.arrays[:_MOST_INPUTS]
    # The first input is the data, so a later one is likelier to be the odd one.
    for number in [*range(1, len(arrays)), *range(len(arrays))[:1]]:
        for axis in range(len(arrays[number].shape)):
            wrong = form.with_arrays({number: _grown(arrays[number], axis)})
            what = f"{_named(form, number)} has the wrong size on axis {axis}."
            yield Slip("size", what, wrong, form, (number, axis))
    if len(arrays) > 1 and arrays[0].shape != arrays[1].shape:
        wrong = form.with_arrays({1: arrays[1]._replace(shape=arrays[0].shape)})
        yield Slip(
            "same-shape", "Input 2 has the shape of input 1, and needs another.", wrong, form
        )


def _ranks(form: Form) -> Iterator[Slip]:
    for number, array in enumerate(form.arrays[:_MOST_INPUTS]):
        shapes = {"an axis too many": (2, *array.shape)}
        if len(array.shape) > 1:
            shapes = {"an axis too few": array.shape[1:], **shapes}
        for fault, shape in shapes.items():
            wrong = form.with_arrays({number: array._replace(shape=shape)})
            yield Slip("rank", f"{_named(form, number)} has {fault}.", wrong, form)


def _types(form: Form) -> Iterator[Slip]:
    arrays = form.arrays
    if not arrays:
        return
    if len(arrays) > 1 and arrays[0].dtype == arrays[1].dtype != "float64":
        wrong = form.with_arrays({0: arrays[0]._replace(dtype="float64")})
        yield Slip("type", "The inputs differ in type. Convert one with `astype`.", wrong, form)
    for dtype in ("int32", "float16", "float64"):
        changes = {
            number: array._replace(dtype=dtype)
            for number, array in enumerate(arrays)
            if array.dtype == arrays[0].dtype
        }
        what = f"The data is {dtype}, which this call does not take. Convert it with `astype`."
        yield Slip("type", what, form.with_arrays(changes), form)
    wrong = form.with_arrays({0: arrays[0]._replace(family="numpy")})
    what = f"{_named(form, 0)} is NumPy's array. Convert it with `{arrays[0].family}.array`."
    yield Slip("array", what, wrong, form)


def _missing_input(form: Form) -> Iterator[Slip]:
    if len(form.positional) > 1 and isinstance(form.positional[-1], Ones):
        wrong = form._replace(positional=form.positional[:-1])
        yield Slip("missing", "The last input is missing.", wrong, form)


def _misspelt(form: Form, name: str) -> Slip:
    wrong = form.without(name).having(name + name[-1], form.keywords[name])
    return Slip("misspelt", f"The argument `{name}` is misspelt.", wrong, form)


def _argument(form: Form, name: str) -> Iterator[Slip]:
    value: Any = form.keywords[name]
    yield Slip("missing", f"The argument `{name}` is missing.", form.without(name), form)
    is_whole = isinstance(value, int) and not isinstance(value, bool)
    if name.startswith(("axis", "axes", "dim")) and (is_whole or isinstance(value, tuple)):
        beyond = WRONG_AXIS if is_whole else (*value[:-1], WRONG_AXIS)
        what = f"`{name}` names an axis that the array does not have."
        yield Slip("axis", what, form.having(name, beyond), form)
    elif is_whole:
        yield Slip("value", f"`{name}` is no whole number.", form.having(name, value + 0.5), form)
    if isinstance(value, str):
        what = f"`{name}` is none of the values that it can have."
        yield Slip("value", what, form.having(name, value + value[-1:]), form)
    if isinstance(value, tuple) and value and not isinstance(value, Ones):
        what = f"`{name}` has more entries than fit the input."
        yield Slip("value", what, form.having(name, (*value, 2)), form)
