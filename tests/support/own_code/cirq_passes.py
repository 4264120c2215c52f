"""A user's Cirq transformers, some with planted faults."""

import cirq


@cirq.transformer
def drop_swaps(circuit, *, context=None):
    return cirq.Circuit(op for op in circuit.all_operations() if op.gate != cirq.SWAP)


@cirq.transformer
class Repack:
    def __call__(self, circuit, *, context=None):
        return cirq.Circuit(circuit.all_operations())
