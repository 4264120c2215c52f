from bqskit import MachineModel
from bqskit.compiler import BasePass, Workflow
from bqskit.ir.gates import TGate
from bqskit.passes import (
    ApplyPlacement,
    GeneralizedSabreLayoutPass,
    GeneralizedSabreRoutingPass,
    GreedyPlacementPass,
    QuickPartitioner,
    SetModelPass,
    UnfoldPass,
)


class DropT(BasePass):
    async def run(self, circuit, data):
        if TGate() in circuit.gate_set:
            circuit.remove_all(TGate())


class Raises(BasePass):
    async def run(self, circuit, data):
        return 1 / 0


class Spins(BasePass):
    async def run(self, circuit, data):
        while True:
            pass


def routes():
    model = SetModelPass(MachineModel(4, [(0, 1), (1, 2), (2, 3)]))
    mapping = [GreedyPlacementPass(), GeneralizedSabreLayoutPass(), GeneralizedSabreRoutingPass()]
    return Workflow([model, *mapping, ApplyPlacement()])


def drops_t():
    return Workflow([QuickPartitioner(2), UnfoldPass(), DropT()])
