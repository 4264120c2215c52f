"""An ignored operation in a moment that does not exist yet raises an IndexError."""

import sys

import cirq

circuit = cirq.Circuit(cirq.X(cirq.LineQubit(0)).with_tags("keep"))
try:
    cirq.align_left(circuit, context=cirq.TransformerContext(tags_to_ignore=("keep",)))
except IndexError:
    sys.exit(1)
