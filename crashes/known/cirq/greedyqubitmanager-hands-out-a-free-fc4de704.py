# Cirq 1.7.0: QubitManager gives a wrong value for manager=GreedyQubitManager, requests=[(count=1, free=True), (count=1, levels=3)]
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import cirq

expected = [1, [3]]
manager, held = (cirq.GreedyQubitManager('a', size=0, maximize_reuse=False), [])
for count, levels, borrow, free in [(1, 2, False, True), (1, 3, False, False)]:
    held += (manager.qborrow if borrow else manager.qalloc)(count, levels)
    if free:
        manager.qfree(held)
        held = []
actual = [len(set(held)), [wire.dimension for wire in held]]

print("expected:", expected, "actual:", actual, sep="\n")
sys.exit(0 if actual == expected else 1)
