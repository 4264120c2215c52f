"""The SDKs' simulators, as subjects that may follow a compiler's own steps."""
