"""Bit arrays, counts and their marginals."""

from __future__ import annotations

from typing import Any

from qfuzz.targets.laws.inputs import FLAG, Choice, Form, Indices, Integer, Letters, ListOf, OneOf, Sized
from qfuzz.targets.laws.table import Law
from qfuzz.targets.qiskit.laws.common import BASIS_STATE, SOME_QUBITS, at_least

# An array has `n` bits and `shots` shots. Its meaning has a row of zeros and ones for each shot.
_SAMPLES = ListOf(BASIS_STATE, "shots")
_ORDER = Choice("big", "little")
_A = OneOf(
    from_samples=Form("BitArray.from_samples($x, $n)", "bit_rows($x, $n)", x=_SAMPLES),
    from_strings=Form("BitArray.from_samples(bit_strings(bit_rows($x, $n)), $n)", "bit_rows($x, $n)", x=_SAMPLES),
    from_hex=Form("BitArray.from_samples(map(hex, $x), $n)", "bit_rows($x, $n)", x=_SAMPLES),
    from_counts=Form("BitArray.from_counts(tally(sorted($x)), $n)", "bit_rows(sorted($x), $n)", x=_SAMPLES),
    from_bool_array=Form(
        "BitArray.from_bool_array(bit_rows($x, $n) == 1, $order)",
        "bit_rows($x, $n)[:, :: -1 if $order == 'big' else 1]",
        x=_SAMPLES,
        order=_ORDER,
    ),
)
_A.grow(
    invert=Form("~$a", "1 - $a", weight=3, a=_A),  # it alone can set the unused bits of a byte
    both=Form("$a & $b", a=_A, b=_A),
    either=Form("$a | $b", a=_A, b=_A),
    xor=Form("$a ^ $b", a=_A, b=_A),
    slice_bits=Form(
        "$a.slice_bits($at)",
        "$a[:, $at]",
        m=Integer("n", lambda known: known["n"] + 9),
        at=Indices("n", "m"),
        a=Sized(_A, n="m"),
    ),
    slice_shots=Form(
        "$a.slice_shots($at)", "$a[$at]", m=Integer("shots", 6), at=Indices("shots", "m"), a=Sized(_A, shots="m")
    ),
    concatenate_bits=Form(
        "BitArray.concatenate_bits([$a, $b])",
        "np.hstack([$a, $b])",
        when=at_least(2),
        k=Integer(1, lambda known: known["n"] - 1),
        a=Sized(_A, n="k"),
        b=Sized(_A, n=lambda known: known["n"] - known["k"]),
    ),
    concatenate_shots=Form(
        "BitArray.concatenate_shots([$a, $b])",
        "np.vstack([$a, $b])",
        when=lambda known: known["shots"] > 1,
        a=Sized(_A, shots=1),
        b=Sized(_A, shots=lambda known: known["shots"] - 1),
    ),
)
_SIZES: dict[str, Any] = {"n": Integer(1, 20), "shots": Integer(1, 5)}
_STACK = "BitArray.concatenate([one.reshape(1, $shots) for one in $arrays]).reshape(2, 3)"
_STACKED = "np.reshape($arrays, (2, 3, $shots, $n))"


def _array(method: str, actual: str, expected: str, **more: Any) -> Law:
    return Law(f"BitArray.{method}", actual, expected, **{**_SIZES, "a": _A, **more})


def _counts(name: str, actual: str, expected: str, **more: Any) -> Law:
    return Law(name, actual, expected, weight=0.5, **_SIZES, x=_SAMPLES, **more)


_STRINGS = "bit_strings(bit_rows($x, $n))"
_KEPT = "bit_strings(bit_rows($x, $n)[:, $on])"
_RESULT = (
    "Result.from_dict(dict(backend_name='', backend_version='', qobj_id='', job_id='', success=True, results=[dict("
    "shots=$shots, success=True, data=dict(counts=tally(map(hex, $x)), memory=list(map(hex, $x))),"
    " header=dict(memory_slots=$n, creg_sizes=[['c', $n]]))]))"
)
_DIAGONAL = "np.mean([np.prod([letters_matrix(z)[bit, bit] for z, bit in zip($label[::-1], row)]) for row in ROWS])"

BITS = (
    _array("bitcount", "$a.bitcount()", "$a.sum(-1)", weight=1.5),
    _array("get_counts", "$a.get_counts()", "tally(bit_strings($a))"),
    _array("get_bitstrings", "$a.get_bitstrings()", "bit_strings($a)", n=Integer(1, 70)),
    _array("get_int_counts", "$a.get_int_counts()", "tally(int(one, 2) for one in bit_strings($a))"),
    _array(
        "to_bool_array",
        "$a.to_bool_array($order)",
        "$a[:, :: -1 if $order == 'big' else 1] == 1",
        since="2.0",
        order=_ORDER,
    ),
    _array(
        "__eq__",
        "[$a == BitArray.from_samples($a.get_bitstrings(), $n), $a == $b]",
        "[True, np.array_equal($a, $b)]",
        b=_A,
    ),
    _array(
        "postselect",
        "$a.postselect([at - $n * $from_end for at in $on], $wanted).get_bitstrings()",
        "bit_strings($a[np.all($a[:, $on] == $wanted, axis=1)])",
        k=Integer(1, lambda known: min(3, known["n"])),
        on=Indices("k", "n"),
        wanted=ListOf(FLAG, "k"),
        from_end=FLAG,
    ),
    _array(
        "expectation_values",
        "$a.expectation_values($label)",
        _DIAGONAL.replace("ROWS", "$a"),
        label=Letters("IZ01", "n"),
    ),
    Law(
        "BitArray.transpose",
        f"{_STACK}.transpose()[$at].get_bitstrings()",
        f"bit_strings({_STACKED}.swapaxes(0, 1)[$at])",
        depth=1,
        **_SIZES,
        arrays=ListOf(_A, 6),
        at=Integer(-3, 2),
    ),
    _counts(
        "Counts",
        "counts = Counts(tally(map($key, $x)), creg_sizes=[['a', $k], ['b', $n - $k]][: 1 + ($k < $n)],"
        " memory_slots=$n)\n"
        "[dict(counts), counts.int_outcomes(), counts.hex_outcomes(), counts.shots()]",
        f"[tally(spaced(one, $k) for one in {_STRINGS}), tally($x), tally(map(hex, $x)), $shots]",
        key=Choice("int", "hex", write=str),
        k=Integer(1, "n"),
    ),
    _counts(
        "marginal_counts",
        f"marginal_counts(tally(spaced(one, $low) for one in {_STRINGS}), $on)",
        f"tally({_KEPT.replace('$on', 'sorted($on)')})",
        **SOME_QUBITS,
        low=Integer(1, "n"),
    ),
    _counts(
        "marginal_counts of a Result",
        f"result = marginal_counts({_RESULT}, sorted($on), inplace=$inplace)\n"
        "[result.get_counts(), result.get_memory()]",
        f"[tally({_KEPT}), {_KEPT}]".replace("$on", "sorted($on)"),
        **SOME_QUBITS,
        inplace=FLAG,
    ),
    _counts(
        "marginal_distribution", f"marginal_distribution(tally({_STRINGS}), $on)", f"tally({_KEPT})", **SOME_QUBITS
    ),
    _counts(
        "marginal_memory",
        "[marginal_memory(list(map(hex, $x)), $on, **how) for how in ({}, {'int_return': True})]",
        f"[{_KEPT}, [int(one, 2) for one in {_KEPT}]]",
        **SOME_QUBITS,
    ),
    _counts(
        "sampled_expectation_value",
        f"sampled_expectation_value(Counts(tally({_STRINGS})), $label)",
        _DIAGONAL.replace("ROWS", "bit_rows($x, $n)"),
        label=Letters("IZ01", "n"),
    ),
    _counts(
        "QuasiDistribution",
        "QuasiDistribution(tally(map($key, $x))).binary_probabilities($n)",
        f"tally({_STRINGS})",
        key=Choice("int", "hex", "bin", write=str),
    ),
)
