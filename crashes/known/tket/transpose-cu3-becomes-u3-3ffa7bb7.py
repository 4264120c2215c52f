#!/usr/bin/env python3
# Seen with TKET 2.18.5.
# invalid-output: the matrix is not the transpose: entries differ by 1

import sys
import traceback

# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.exit(2))

from pytket.circuit import Circuit


def main():
    circuit = Circuit()
    q = circuit.add_q_register('q', 2)
    circuit.CU3(0, 0, 0, q[1], q[0])

    compiled = circuit.copy()
    original = compiled
    transposed = original.transpose()
    compiled = transposed.transpose()

    problems = [problem for problem in malformed(compiled) or not_transposed(transposed, original) if problem.startswith('the matrix is not the transpose')]
    print(*problems or ["the output conforms"], sep="\n")
    sys.exit(1 if problems else 0)


def malformed(circuit):
    try:
        count = len(circuit.get_commands())
    except (RuntimeError, IndexError, ValueError) as error:
        return [f'the commands cannot be listed: {error}']
    return [f'commands are missing: {count} of {circuit.n_gates} are listed'] if count != circuit.n_gates else []


def not_transposed(transposed, original):
    error = abs(transposed.get_unitary() - original.get_unitary().T).max()
    return [f'the matrix is not the transpose: entries differ by {error:.3g}'] if error > 1e-06 else []


main()
