"""The meanings that laws share. This code runs beside the compiler."""
