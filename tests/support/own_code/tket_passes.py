"""A user's TKET passes, some with planted faults."""

from pytket import Circuit, OpType
from pytket.architecture import Architecture
from pytket.passes import CustomPass, DefaultMappingPass, RemoveBarriers, RemoveRedundancies, SequencePass


def drop_t(circuit):
    result = Circuit(circuit.n_qubits, circuit.n_bits)
    for command in circuit.get_commands():
        if command.op.type not in (OpType.T, OpType.Barrier):
            result.add_gate(command.op, command.args)
    return result


def routing():
    return DefaultMappingPass(Architecture([(0, 1), (1, 2), (2, 3)]))


routing.qfuzz_contract = "qubits=4 features=-wide-gates,measure"
faulty_sequence = SequencePass([RemoveBarriers(), CustomPass(drop_t, label="drop_t"), RemoveRedundancies()])
