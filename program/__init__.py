"""The neutral program form, the gate table, and OpenQASM."""
