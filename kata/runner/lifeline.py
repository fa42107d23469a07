"""Ties a child, and all that it starts, to our own life. The system does the killing, which no busy child ignores."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE
    _EXTENDED_LIMITS, _KILL_ON_CLOSE, _SET_QUOTA_AND_TERMINATE = 9, 0x2000, 0x0101

    class _BasicLimits(ctypes.Structure):
        _fields_ = [
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
        ]

    class _ExtendedLimits(ctypes.Structure):
        _fields_ = [("basic", _BasicLimits), ("io", ctypes.c_uint64 * 6), ("memory", ctypes.c_size_t * 4)]

    class Lifeline:
        """A job object. Windows ends its processes when its last handle closes, as it does if we die."""

        def __init__(self, pid: int) -> None:
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = _ExtendedLimits(_BasicLimits(flags=_KILL_ON_CLOSE))
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))
            process = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
            _kernel.AssignProcessToJobObject(self._job, process)
            _kernel.CloseHandle(process)

        def cut(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)
            _kernel.CloseHandle(self._job)

else:

    class Lifeline:
        """A shell that reads from a pipe of ours. If we die, the pipe closes and the shell kills the child's group."""

        def __init__(self, pid: int) -> None:
            self._group = pid
            guard = ["/bin/sh", "-c", f"read line; kill -s KILL -- -{pid}"]
            quiet = subprocess.DEVNULL
            self._guard = subprocess.Popen(
                guard, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
            )

        def cut(self) -> None:
            with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group that holds only a zombie
                os.killpg(self._group, signal.SIGKILL)
            with self._guard:
                self._guard.kill()
