# TKET 2.18.5: Circuit.symbol_substitution raises RuntimeError on [symbolic rz], with the name 'nan' (Failed to substitute values { nan --> 1 + nan, } in operation Rz(nan))
# Exits 1 while the bug is there, 0 once it is fixed, and 2 on anything else.
import traceback
import sys
sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))
import sympy
from pytket.circuit import Circuit

symbol1 = sympy.Symbol('nan')
circuit = Circuit()
q = circuit.add_q_register('q', 1)
circuit.Rz(symbol1, q[0])

try:
    compiled = circuit.copy()
    symbols = sorted(compiled.free_symbols(), key=str)
    compiled.symbol_substitution({symbol: symbol + 1 for symbol in symbols})
    compiled.symbol_substitution({symbol: symbol - 1 for symbol in symbols})
except Exception as error:
    traceback.print_exc()
    if type(error).__name__ == 'RuntimeError' and 'Failed to substitute values' in str(error):
        sys.exit(1)
    refused_cleanly = any(cls.__name__ in ['DecomposeClassicalError', 'NonConstError', 'QASMParseError', 'QASMUnsupportedError'] for cls in type(error).__mro__)
    sys.exit(0 if refused_cleanly else 2)
print("no error")
