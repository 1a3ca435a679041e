"""The format of the tables: an `Operator` says what is right, and a `Case` is one call of it."""

import inspect
from typing import Any, Callable, Dict, Iterable, List, Mapping, NamedTuple, Optional, Sequence

from mxnet_issues.sweep.inside.inputs import Array, Input

Function = Callable[..., Any]
#: Filled as tables are loaded.
OPERATORS: Dict[str, "Operator"] = {}


class Case(NamedTuple):
    """Plain data, so that a call seen in a program can be checked like one from a table."""

    name: str
    inputs: Sequence[Input] = ()
    arguments: Mapping[str, Any] = {}
    dtype: str = "float32"
    #: For each argument that should matter, another value. None leaves the argument out.
    alternatives: Mapping[str, Any] = {}
    #: A clean error is as good as the right answer.
    is_edge: bool = False
    #: The result is random in training mode, as with dropout.
    is_random: bool = False
    #: It gets only the checks that an argument or a shape is likely to sway, which are cheap.
    is_brief: bool = False

    def matters(self, **alternatives: Any) -> "Case":
        return self._replace(alternatives={**self.alternatives, **alternatives})

    def edge(self) -> "Case":
        """Checked only by edges/given."""
        return self._replace(is_edge=True)

    def random(self) -> "Case":
        return self._replace(is_random=True)

    def brief(self) -> "Case":
        """Checked only for value, gradient, arguments, samplers, accumulation/add,
        edges/negative-axis, and the paths onednn-off, float64 and gpu."""
        return self._replace(is_brief=True)

    def thorough(self) -> "Case":
        return self._replace(is_brief=False)

    def typed(self, dtype: str) -> "Case":
        return self._replace(dtype=dtype)

    def having(self, **arguments: Any) -> "Case":
        """With other arguments. None leaves one out."""
        merged = {**self.arguments, **arguments}
        return self._replace(arguments={k: v for k, v in merged.items() if v is not None})


def case(_name: str, *inputs: Input, **arguments: Any) -> Case:
    """A case that gets every check that suits it. The name is one word."""
    return Case(_name, inputs, arguments)


def vary(base: Case, **choices: Sequence[Any]) -> List[Case]:
    """`base`, and a brief case such as `2d,stride=2x1` for each other value of each argument.

    Each value must change the result.
    """
    cases = [base]
    for argument, values in choices.items():
        for value in values:
            label = "x".join(map(str, value)) if isinstance(value, (tuple, list)) else value
            varied = base.having(**{argument: value})._replace(
                name=f"{base.name},{argument}={label}",
                alternatives={argument: base.arguments.get(argument)},
                is_brief=True,
            )
            cases.append(varied)
    return cases


def case_from(document: Mapping[str, Any]) -> Case:
    """From JSON, which has lists where MXNet expects tuples."""
    fields = dict(document)
    fields["inputs"] = [
        Input(**{**each, "shape": tuple(each["shape"])}) for each in document.get("inputs", ())
    ]
    fields["arguments"] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in document.get("arguments", {}).items()
    }
    return Case(**fields)


class Distribution(NamedTuple):
    """What each element of a sampler's output follows, independently of the others."""

    #: P(X <= x), for an array of x.
    cdf: Callable[[Array], Array]
    mean: Optional[float] = None
    variance: Optional[float] = None


class Operator:
    """One entry of a table.

    name: The path below `mx.nd`, or else below `mx`: `Pooling`, `np.prod`, `gluon.nn.Dense`. A
        scenario of several calls is named after what drives it, such as `gluon.Trainer`, and its
        `call` returns what must hold, as in tables/reused_models.py.
    reference: Gets the inputs in float64, the case's arguments and, if it has that parameter,
        `training`. It returns an array or a list, which is empty where only an error is right, as
        in tables/_invalid.py. Without one, values are unchecked, and gradients are compared with
        MXNet's own float64.
    call: Makes the call, as `call(target, *arrays, **arguments)`. Use a `def`, which `--script`
        can copy. For an operator, it also gets symbols.
    found_at: Its names on other builds.
    parameters: Makes it a Gluon block, built from the arguments. The last inputs become these.
    distribution: Makes it a sampler, whose cases must draw 2,000 values.
    objective: Makes it a loss operator, whose gradient is that of this number.
    differentiable, heads: Whether it has a gradient, and for how many of its first outputs.
    mutates: The inputs that it updates. The reference returns their new values after the outputs.
    batched: The inputs that share a first axis, for the edges. Default: those shaped as the first.
    integers, sparse, in_place: Add those paths.
    looser: Multiplies the tolerances: 3e-2, 1e-4 and 2e-6 for float16, float32 and float64.
    skip: Why some checks make no sense here, by a pattern such as `edges/nan`. They are unchecked.
    layers, covers: The Gluon layers that use it, and other operators that its cases run.
    """

    def __init__(
        self,
        name: str,
        reference: Optional[Function],
        cases: Iterable[Case],
        *,
        call: Optional[Function] = None,
        found_at: Sequence[str] = (),
        parameters: Optional[Sequence[str]] = None,
        distribution: Optional[Callable[..., Distribution]] = None,
        objective: Optional[Function] = None,
        differentiable: bool = True,
        heads: Optional[int] = None,
        mutates: Sequence[int] = (),
        batched: Optional[Sequence[int]] = None,
        integers: bool = False,
        sparse: bool = False,
        in_place: bool = False,
        looser: float = 1.0,
        skip: Optional[Mapping[str, str]] = None,
        layers: Sequence[str] = (),
        covers: Sequence[str] = (),
    ) -> None:
        self.name = name
        self.reference = reference
        self.call = call
        self.places = (name, *found_at)
        self.parameters = parameters
        self.distribution = distribution
        self.objective = objective
        self.differentiable = differentiable and distribution is None
        self.heads = heads
        self.mutates = mutates
        self.batched = batched
        self.integers = integers
        self.sparse = sparse
        self.in_place = in_place
        self.looser = looser
        self.skip = skip or {}
        self.layers = layers
        self.covers = covers
        self.has_modes = reference is not None and _takes_training(reference)
        self.cases: Dict[str, Case] = {}
        for each in cases:
            if len(each.name.split()) != 1:
                raise ValueError(f"{name}: the name of a case is one word, not {each.name!r}")
            if each.name in self.cases:
                raise ValueError(f"{name} has two cases named {each.name}")
            self.cases[each.name] = each
        OPERATORS[name] = self


def _takes_training(function: Function) -> bool:
    try:
        return "training" in inspect.signature(function).parameters
    except (TypeError, ValueError):  # A ufunc has no signature.
        return False
