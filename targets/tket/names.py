"""TKET's operation type for each gate that it has. Rendering and readback share this, so it imports nothing."""

# Where two gates share a type, readback uses the later one.
OP_TYPES = {
    **{name: name.upper() for name in ("x", "y", "z", "h", "s", "t", "v", "sx", "cx", "cy", "cz", "ch", "cv", "cs")},
    **{name: name.upper() for name in ("csx", "swap", "ccx", "cswap", "ecr", "tk1", "tk2", "gpi", "gpi2", "aams")},
    **{f"{name}dg": f"{name.upper()}dg" for name in ("s", "t", "v", "sx", "cs", "cv", "csx")},
    **{f"{prefix}r{axis}": f"{prefix.upper()}R{axis}" for prefix in ("", "c") for axis in "xyz"},
    **{f"r{axes}": f"{axes.upper()}Phase" for axes in ("xx", "yy", "zz")},
    **{"p": "U1", "u": "U3", "cp": "CU1"},
    **{name: name.upper() for name in ("u1", "u2", "u3", "cu1", "cu3", "eswap", "bridge")},
    "gphase": "Phase",
    "id": "noop",
    "r": "PhasedX",
    "iswap": "ISWAPMax",
    "iswappow": "ISWAP",
    "phased_iswap": "PhasedISWAP",
    "zzmax": "ZZMax",
    "fsim": "FSim",
    "sycamore": "Sycamore",
    "xxphase3": "XXPhase3",
}
MULTI_CONTROLLED_TYPES = {"mcx": "CnX", "mcy": "CnY", "mcz": "CnZ", "mcrx": "CnRx", "mcry": "CnRy", "mcrz": "CnRz"}
