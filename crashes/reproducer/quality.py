"""The proofs of a missed optimisation, and of time that explodes."""

from __future__ import annotations

from collections.abc import Iterator

from qfuzz.crashes.reproducer.claims import Broken, proofs_of
from qfuzz.crashes.reproducer.short import Proof
from qfuzz.targets.quality.claims import NearTheBest, Scales


@proofs_of.register
def _near_the_best(claim: NearTheBest, broken: Broken) -> Iterator[Proof]:
    closing = (
        f'print(f"{claim.unit}: {{actual:.3g}}, where {{achievable:.3g}} would do")\n'
        f"sys.exit(1 if actual >= {claim.FACTOR} * achievable + {claim.slack:g} else 0)"
    )
    yield Proof([broken.evidence.recipe.source, closing])


@proofs_of.register
def _scales(claim: Scales, broken: Broken) -> Iterator[Proof]:
    closing = (
        "size, seconds, factor = timing\n"
        'print(f"{seconds:.2f} s at size {size}" + f", {factor:.0f} times that at half the size" * bool(factor))\n'
        f"sys.exit(1 if factor > {claim.SHOWN} else 0)  # cubic growth gives 8"
    )
    yield Proof([broken.evidence.recipe.source.removesuffix("compiled = circuit\n"), closing])
