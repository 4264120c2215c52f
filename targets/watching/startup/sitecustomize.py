"""Starts the watching in a new Python process, and then makes way for the `sitecustomize` that this one hides."""

import contextlib
import importlib
import importlib.util
import os
import sys

if __name__ == "sitecustomize":
    sys.path.remove(os.path.dirname(__file__))
    with contextlib.suppress(ImportError):  # the script may start a Python that has no qfuzz
        importlib.import_module("qfuzz.targets.watching.start").start()
    _this = sys.modules.pop(__name__)
    if importlib.util.find_spec(__name__):
        importlib.import_module(__name__)
    sys.modules.setdefault(__name__, _this)
