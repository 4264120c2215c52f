"""Bit arrays and counts."""

from qfuzz.targets.laws.inputs import Form, Integer, ListOf, OneOf
from qfuzz.targets.laws.table import Law

_SAMPLES = ListOf(Integer(0, lambda known: 2 ** known["n"] - 1), "shots")
ARRAY = OneOf(from_samples=Form("BitArray.from_samples($x, $n)", "bit_rows($x, $n)", x=_SAMPLES))
ARRAY.grow(invert=Form("~$a", "1 - $a", a=ARRAY), xor=Form("$a ^ $b", "$a ^ $b", a=ARRAY, b=ARRAY))
_SIZES = {"n": Integer(1, 18), "shots": Integer(1, 4)}

BITS = (
    Law("BitArray.bitcount", "$a.bitcount()", "$a.sum(-1)", **_SIZES, a=ARRAY),
    Law("BitArray.get_counts", "$a.get_counts()", "tally(bit_strings($a))", **_SIZES, a=ARRAY),
)
