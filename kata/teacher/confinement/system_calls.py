"""What confined code may ask the kernel: to compute, to use the files that it sees, and to start threads and programs.

All else fails as if the kernel lacked it. So there are no sockets or signals, nothing reaches another process, and
none leaves its process group, by which they are counted and ended.
"""

import ctypes
import errno
import os
from collections.abc import Iterator

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek sendfile close close_range dup dup2 dup3 pipe pipe2 socketpair
    getsockname recvfrom eventfd2 fsync fdatasync ftruncate fadvise64 stat fstat lstat newfstatat statx statfs fstatfs
    access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fchdir rename renameat renameat2 unlink
    unlinkat rmdir symlink symlinkat poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    brk mmap mremap munmap mprotect madvise membarrier mbind get_mempolicy futex set_robust_list set_tid_address rseq
    fork vfork execve wait4 waitid exit exit_group arch_prctl sched_yield sched_getaffinity getcpu getpriority
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall pause alarm setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit getrandom sysinfo
    uname getpid getppid gettid getpgrp getpgid getuid geteuid getgid getegid getresuid getresgid getgroups
"""
# Landlock does not guard a file's mode, dates or attributes, and copying a file sets them.
# These succeed and do nothing.
_IGNORED = "chmod fchmod fchmodat utimensat listxattr llistxattr umask"

_ALLOW, _FAIL_WITH, _MASKED_EQUALS = 0x7FFF0000, 0x00050000, 7
_WHOLE, _NEW_NAMESPACES = 2**64 - 1, 0x7E020000


class _Condition(ctypes.Structure):
    _fields_ = [("argument", ctypes.c_uint), ("way", ctypes.c_int), ("mask", ctypes.c_uint64), ("is_", ctypes.c_uint64)]


def _allowed_if() -> Iterator[tuple[str, int, int, int]]:
    """A call, the position of an argument, a mask, and the value that the masked argument must have."""
    import fcntl
    import termios

    yield "clone", 0, _NEW_NAMESPACES, 0
    yield "prlimit64", 2, _WHOLE, 0  # reads a limit, and sets none
    yield "sendto", 4, _WHOLE, 0  # to the other end of a pair, and to no address
    for name, flags in (("open", 1), ("openat", 2)):  # before Linux 6.2, Landlock let a reader empty a file
        yield name, flags, os.O_TRUNC, 0
        yield name, flags, os.O_ACCMODE, os.O_WRONLY
        yield name, flags, os.O_ACCMODE, os.O_RDWR
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):  # so that every folder can be measured and emptied
        yield name, mode, 0o700, 0o700
    for command in (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL):
        yield "fcntl", 1, _WHOLE, command  # not F_SETOWN, which sends signals
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        yield "ioctl", 1, _WHOLE, request


class Filter:
    """Raises OSError without libseccomp."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL("libseccomp.so.2")
        self._library.seccomp_init.restype = ctypes.c_void_p
        self._rules = ctypes.c_void_p(self._library.seccomp_init(_FAIL_WITH | errno.ENOSYS))
        for name in _ALLOWED.split():
            self._add(_ALLOW, name)
        for name in _IGNORED.split():
            self._add(_FAIL_WITH | 0, name)
        for name, argument, mask, value in _allowed_if():
            self._add(_ALLOW, name, _Condition(argument, _MASKED_EQUALS, mask, value))

    def load(self) -> None:
        _check(self._library.seccomp_load(self._rules))

    def _add(self, action: int, name: str, *conditions: _Condition) -> None:
        number = self._library.seccomp_syscall_resolve_name(name.encode())
        if number >= 0:  # not every processor has every call
            listed = (_Condition * len(conditions))(*conditions)
            _check(self._library.seccomp_rule_add_array(self._rules, action, number, len(conditions), listed))


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, f"seccomp: {os.strerror(-result)}")


def prctl(option: int, value: int) -> None:
    ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))
