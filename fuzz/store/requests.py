"""How a campaign folder records what it names outside itself: the target of each finding, and its baseline.

Each is signed by itself, so a row stays this user's own through a merge, and a stranger's row stays a stranger's.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable

from qfuzz.crashes.baseline import Baseline, choose_baseline
from qfuzz.program import codec
from qfuzz.program.annotations import check_annotations
from qfuzz.program.stored import reading
from qfuzz.store.database import Store
from qfuzz.targets.request import TargetRequest
from qfuzz.targets.signing import is_signed, signature


def encode_request(request: TargetRequest) -> str:
    fields = {name: codec.encode(value) for name, value in vars(request).items() if name != "trusted"}
    if request.trusted and request.names_code:
        fields["signature"] = signature("request", json.dumps(fields))
    return json.dumps(fields)


def decode_request(text: str, named: Iterable[TargetRequest] = ()) -> TargetRequest:
    """It is trusted if this user stored it, or if it is among those that the user has `named` again."""
    with reading("a stored target"):
        fields = json.loads(text)
        claimed = fields.pop("signature", None)
        trusted = is_signed("request", json.dumps(fields), claimed)
        request = TargetRequest(**{name: codec.decode(value) for name, value in fields.items()}, trusted=trusted)
        check_annotations(request, TargetRequest, {})
    return next((again for again in named if again == request), request)


def remember_baseline(store: Store, option: str | None) -> None:
    """`option` is that of `choose_baseline`."""
    name = option if option is None or option == "none" else os.path.abspath(option)
    with store.transaction():
        store.put("baseline", name)
        store.put("baseline signature", name and signature("baseline", name))


def remembered_baseline(store: Store) -> Baseline | None:
    """None where it is a file that is gone, or one that somebody else named."""
    name = store.get("baseline", "none")
    if name is None or name == "none":
        return choose_baseline(name)
    is_own = is_signed("baseline", str(name), store.get("baseline signature"))
    return choose_baseline(name) if is_own and os.path.isfile(name) else None
