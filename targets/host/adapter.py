"""What a host needs from the code that knows its SDK."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Protocol


class Unreadable(Exception):
    """The neutral form cannot hold this circuit, so the verdict is `undecided`."""


class Toolkit(Protocol):
    """The module of functions that rendered source may call.

    A reproducer gets a copy of each top-level function or constant that it needs, with their imports, so they are
    short, plain and free of qfuzz. They may import by name from other toolkits, such as `host.branches`.

    A compiler that sets `wide_proofs` also needs `matrix_steps(circuit)`. It yields each operation as its
    matrix, "measure" or "reset", with its wires; the first wire is the most significant.
    """

    def wires_of(self, circuit: Any) -> list[Any]:
        """The qubit objects that some operation acts on, in a fixed order. Barriers and delays do not count."""

    def bind(self, circuit: Any, values: Mapping[str, float]) -> Any:
        """A copy with its symbols bound by name. Names that it no longer has are ignored."""

    def unitary(self, circuit: Any, wires: Sequence[Any]) -> Any:
        """The matrix of a unitary circuit by the SDK's own simulator, with `wires[0]` the most significant.

        `wires` covers `wires_of(circuit)`, and may leave out idle qubits or add some.
        """

    def simulate(self, circuit: Any, wires: Sequence[Any], state: Any) -> list[tuple[dict[Any, int], Any]]:
        """Every branch of any circuit, as its bits' values and its unnormalised state.

        Axis `i` of `state` is `wires[i]`; further axes come along. A bit that is not in the result is 0.
        """


class Adapter(Protocol):
    """The module that `Compiler.adapter` names. Importing it loads the SDK, and must not compile anything.

    Two further functions are optional, and only save time. `is_untouched(compiled, circuit)` may say that an output
    need not be read; it must not rest on the SDK's own equality. `further_wires(circuit, known)` gives at least those
    of `toolkit.wires_of(circuit)` that are not known.

    An optional `census()` gives the passes as `host.census.walk` finds them. Source then sees each by its name, and the
    step engine gets their signatures.
    """

    MODULES: Sequence[str]  # rendered source sees their public names, and their own top-level ones; the first wins
    PACKAGES: Sequence[str]  # distributions whose versions matter, the compiler's own first
    toolkit: Toolkit

    def passes(self) -> list[str]:
        """Every pass of the installed release, found by looking."""

    def copy(self, circuit: Any) -> Any: ...

    def draw(self, circuit: Any) -> str: ...

    def read(self, circuit: Any, wires: Sequence[Any], bits: Sequence[Any]) -> tuple[list[Any], int]:
        """A bound circuit's operations, in the JSON of `program.codec`, and its number of bits.

        Qubit `i` is `wires[i]`, and bit `i` is `bits[i]`. Further bits, and variables, are numbered from `len(bits)`.
        An operation outside the gate table becomes what the SDK says it is: its matrix or its definition.
        """

    def running_pass(self, frame: Any) -> str | None:
        """The name of the pass that this Python frame is running, if it is one's."""
