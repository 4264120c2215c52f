"""Where the compiler that a host has imported came from."""

from __future__ import annotations

import os
import sys
from importlib import metadata
from typing import Any


def locate(distribution: str, name: str) -> dict[str, Any]:
    """The compiler's package, its folders, and those of its modules that an import hook took from elsewhere."""
    package = next((guess for guess in (distribution.replace("-", "_"), name) if guess in sys.modules), None)
    if package is None:
        owners = metadata.packages_distributions()
        package = min(top for top in owners if distribution in owners[top] and top in sys.modules)
    folders = list(getattr(sys.modules[package], "__path__", ()))
    inside = tuple(os.path.join(folder, "") for folder in folders)
    files = {
        module_name: getattr(module, "__dict__", {}).get("__file__")
        for module_name, module in list(sys.modules.items())
        if module_name.partition(".")[0] == package and getattr(module, "__name__", "") == module_name
    }
    strays = {module_name: file for module_name, file in files.items() if file and not file.startswith(inside)}
    return {"package": package, "folders": folders, "strays": strays}
