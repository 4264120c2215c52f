# Qiskit 2.6.3: damaged_file panics on [x], with damage=64 (called `Result::unwrap()` on an `Err` value: ParseIntError { kind: PosOverflow })
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import random
import re
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
from qiskit import QuantumCircuit, qasm2

def damaged(text, seed):
    """With one token dropped, doubled, or replaced by another of the text's or by an awkward number."""
    rng, tokens = (random.Random(seed), re.findall('\\s*(?:"[^"]*"|[\\w.]+|->|==|\\S)', text))
    at, numbers = (rng.randrange(len(tokens)), ['0', '99', '-1', '1e400', '0.5', str(2 ** 64)])
    tokens[at] = rng.choice(['', tokens[at] * 2, ' ' + rng.choice(tokens), ' ' + rng.choice(numbers)])
    return ''.join(tokens)

circuit = QuantumCircuit(1)
circuit.x(0)

sys.excepthook = sys.__excepthook__  # a panic may be printed through it on its way up
try:
    compiled = circuit
    try:
        qasm2.loads(damaged(qasm2.dumps(compiled), 64), custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)
    except Exception:
        pass
except BaseException as error:  # a Rust panic is not an Exception
    traceback.print_exc()
    if type(error).__name__ == 'PanicException' and '` on an `Err` value' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['QiskitError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
