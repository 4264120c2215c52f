"""Records what of a compiler the judged calls run, and lists what there is to run."""
