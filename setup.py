"""Lists the packages, since pyproject.toml cannot both map folders to packages and leave some out."""

import tomllib
from pathlib import Path

from setuptools import find_namespace_packages, setup

FOLDERS = tomllib.loads(Path("pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
LEFT_OUT = ["known.*", "*__pycache__"]  # the known bugs' scripts are for people to read
PACKAGES = [
    f"{name}.{inner}" for name, folder in FOLDERS.items() for inner in find_namespace_packages(folder, LEFT_OUT)
]

setup(packages=[*FOLDERS, *PACKAGES])
