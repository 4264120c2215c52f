"""Any program that compiles OpenQASM to OpenQASM, named as `cmd:mycc {in} {out}`."""
