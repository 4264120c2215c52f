"""Running strangers' and model-written Python where it can do no harm."""
