"""A user's Qiskit passes, some with planted faults."""

from qiskit.transpiler import CouplingMap, PassManager, TransformationPass, generate_preset_pass_manager
from qiskit.transpiler.passes import RemoveBarriers, TrivialLayout


class CancelPairs(TransformationPass):
    names = ("h", "x", "cx")

    def run(self, dag):
        for run in [run for name in self.names for run in dag.collect_runs([name])]:
            for first, second in zip(run[::2], run[1::2], strict=False):
                if first.qargs == second.qargs:
                    dag.remove_op_node(first)
                    dag.remove_op_node(second)
        return dag


class CancelTooMuch(CancelPairs):
    names = ("h", "x", "cx", "s")


class NeedsArguments(CancelPairs):
    def __init__(self, names):
        super().__init__()


instance = CancelPairs()
analysis = TrivialLayout(CouplingMap.from_line(12))
faulty_manager = PassManager([RemoveBarriers(), CancelTooMuch(), CancelPairs()])
number = 3


def routing_manager():
    return generate_preset_pass_manager(
        1, coupling_map=CouplingMap.from_line(4), basis_gates=["rz", "sx", "cx"], seed_transpiler=1
    )


routing_manager.qfuzz_contract = "qubits=4"


def shift_phase(circuit):
    circuit.global_phase += 1
    return circuit


def no_measurements(circuit):
    if "measure" in circuit.count_ops():
        raise ValueError("only gates, please")
    return circuit


def returns_nothing(circuit):
    circuit.barrier()
