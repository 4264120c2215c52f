"""Laws: subjects whose input or result is no circuit. docs/laws.md says how to write one."""
