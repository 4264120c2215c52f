"""How a campaign folder records the target of each finding."""

from __future__ import annotations

import json

from qfuzz.program import codec
from qfuzz.targets.request import TargetRequest


def encode_request(request: TargetRequest) -> str:
    return json.dumps({name: codec.encode(value) for name, value in vars(request).items()})


def decode_request(text: str) -> TargetRequest:
    return TargetRequest(**{name: codec.decode(value) for name, value in json.loads(text).items()})
