"""This folder is put on PYTHONPATH, so that Python loads its `sitecustomize` before the watched script."""
