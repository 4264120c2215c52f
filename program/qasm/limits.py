"""The reader's limits; docs/openqasm.md lists them for users."""

MAX_BYTES = 32 << 20  # of a file together with those that it includes
MAX_TOKENS = 10_000_000  # in one file
MAX_STATEMENT_TOKENS = 3_000_000  # in one top-level statement, with its body
MAX_INCLUDES = 1_000
MAX_WIRES = 100_000  # qubits, and likewise bits
MAX_NESTING = 100  # of blocks, brackets, gate definitions, subroutine calls and included files
MAX_OPERATIONS = 1_000_000  # held in memory, after broadcasting and unrolling
MAX_EXPANDED = 10_000_000  # operations run, with every gate definition and `for` loop expanded
MAX_UNROLLED_TOKENS = 3_000_000  # read again to unroll loops and to inline subroutines
MAX_EXPRESSION_DEPTH = 200  # of an expression that holds symbols or bits
MAX_EXPRESSION_TERMS = 10_000
MAX_INTEGER_BITS = 8_192
MAX_ANGLE_BITS = 256
MAX_CHECKED_TERMS = 500_000  # evaluated to see that angles are finite in every call and every round of a loop
MAX_ANGLE = 1e150  # so that the product of two is finite
MAX_POWER = 1 << 30  # of one gate, with nested exponents multiplied; rounding errors grow by as much, to about 1e-7
MAX_MATRIX_QUBITS = 8
MAX_INPUT_BITS = 16  # of all integer inputs together, so that each value weighs more than the default tolerance
