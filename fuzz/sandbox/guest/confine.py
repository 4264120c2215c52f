"""The restrictions that a process puts on itself, for good, before it runs a script."""

from __future__ import annotations

import ctypes
import errno
import functools
import os
import resource
import struct
from collections.abc import Sequence

OLDEST_LANDLOCK = 3  # earlier versions let any readable file be truncated

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_NO_NEW_PRIVS = 1, 4, 38
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture but Alpha and MIPS
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_ALL_ACCESS = (1 << 15) - 1
_ON_FILES = _READ_FILE | _WRITE_FILE | _TRUNCATE
_IN_SCRATCH = _ON_FILES | _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER

_ALLOW, _FAIL_WITH, _MASKED_EQUAL = 0x7FFF0000, 0x00050000, 7
_CLONE_THREAD, _WHOLE = 0x10000, (1 << 32) - 1
# All else fails: sockets, new processes, signals to others, ptrace, chmod, mounts, io_uring, and calls yet to be added.
_HARMLESS_CALLS = """
    read readv pread64 write writev pwrite64 lseek open openat close dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fchdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 poll ppoll select pselect6
    brk munmap mremap mprotect madvise mbind membarrier futex rseq set_robust_list set_tid_address
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer exit exit_group
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom getrusage getrlimit times getcpu
    clock_gettime clock_getres gettimeofday time nanosleep clock_nanosleep sched_yield sched_getaffinity
"""


class _Comparison(ctypes.Structure):
    _fields_ = (("arg", ctypes.c_uint), ("op", ctypes.c_int), ("mask", ctypes.c_uint64), ("value", ctypes.c_uint64))


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


@functools.cache
def seccomp_library() -> ctypes.CDLL:
    """Raises `OSError` where it is not installed."""
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    return library


def _call(function: str, *args: int | bytes | None) -> int:
    result = getattr(_libc(), function)(*(ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}({args[0]!r}) failed")
    return result


def has_landlock() -> bool:
    try:
        return _call("syscall", _CREATE_RULESET, None, 0, 1) >= OLDEST_LANDLOCK
    except OSError:
        return False


def set_inspectable(inspectable: bool) -> None:
    """Whether the user's other processes may look into this one through /proc."""
    _call("prctl", _PR_SET_DUMPABLE, int(inspectable), 0, 0, 0)


def drop_privileges() -> None:
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))


def die_with_parent() -> None:
    _call("prctl", _PR_SET_PDEATHSIG, 9, 0, 0, 0)


def limit_resources(memory: int, file_size: int) -> None:
    limits = {
        resource.RLIMIT_AS: memory,
        resource.RLIMIT_FSIZE: file_size,
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_CORE: 0,
    }
    for kind, wanted in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (value, value))


def restrict_files(readable: Sequence[str], scratch: str) -> None:
    ruleset = _call("syscall", _CREATE_RULESET, struct.pack("Q", _ALL_ACCESS), 8, 0)
    grants = dict.fromkeys(readable, _READ_FILE | _READ_DIR)
    for path, access in {**grants, "/dev/urandom": _READ_FILE, os.devnull: _ON_FILES, scratch: _IN_SCRATCH}.items():
        if os.path.exists(path):
            place = os.open(path, os.O_PATH)  # type: ignore[attr-defined,unused-ignore]
            rule = struct.pack("=Qi", access if os.path.isdir(path) else access & _ON_FILES, place)
            _call("syscall", _ADD_RULE, ruleset, 1, rule, 0)
            os.close(place)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def restrict_calls() -> None:
    library = seccomp_library()
    rules = ctypes.c_void_p(library.seccomp_init(_FAIL_WITH | errno.EPERM))

    def add(name: str, *tests: tuple[int, int, int], action: int = _ALLOW) -> None:
        """Each test is an argument's position, a mask, and the value under that mask."""
        number = library.seccomp_syscall_resolve_name(name.encode())
        array = (_Comparison * len(tests))(*(_Comparison(arg, _MASKED_EQUAL, *rest) for arg, *rest in tests))
        if number >= 0 and library.seccomp_rule_add_array(rules, ctypes.c_uint32(action), number, len(tests), array):
            raise OSError(f"seccomp refused the rule for {name}")

    for name in _HARMLESS_CALLS.split():
        add(name)
    add("clone", (0, _CLONE_THREAD, _CLONE_THREAD))
    add("clone3", action=_FAIL_WITH | errno.ENOSYS)  # its flags cannot be inspected; the C library falls back on clone
    add("mmap", (3, 0xF, 2))  # private mappings only: a shared one could fill a file without counted writes
    add("tgkill", (0, _WHOLE, os.getpid()))
    add("prlimit64", (0, _WHOLE, 0))
    for command in (0, 1, 2, 3, 4, 1030):  # duplicating and flags; not F_SETOWN, which sends signals
        add("fcntl", (1, _WHOLE, command))
    for command in (0x5401, 0x5421, 0x5450, 0x5451):  # TCGETS, FIONBIO, FIONCLEX, FIOCLEX
        add("ioctl", (1, _WHOLE, command))
    if library.seccomp_load(rules):
        raise OSError("the kernel refused the seccomp filter")
