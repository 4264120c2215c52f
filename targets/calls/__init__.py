"""Calls of an SDK that a language model wrote, held as data. docs/llm.md says what they may be."""
