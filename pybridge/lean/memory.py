"""How much memory and how many cores there are to work with."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

PROCESS_BYTES = 2 * 2**30
"""What a Lean process is planned to need. Goals are split into pieces to stay below it."""

_CGROUP = Path("/sys/fs/cgroup")


@cache
def _machine_bytes() -> int:
    """The machine's memory, or its container's if that is less."""
    total: int = psutil.virtual_memory().total
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            return min(total, int((_CGROUP / name).read_text()))
    return total


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, (_CGROUP / "cpu.max").read_text().split())
        return min(cores, -(-quota // period))
    return cores


def memory_ceiling() -> int:
    """The size at which a process is stopped, before the system has to pick one to kill."""
    return max(PROCESS_BYTES, _machine_bytes() * 3 // 4)


def process_count(jobs: int | None) -> int:
    """How many processes may work at once: those asked for, or one a core, if free memory holds them."""
    free: int = min(psutil.virtual_memory().available, _machine_bytes())
    return max(1, min(jobs or _cores(), free // PROCESS_BYTES))


def resident_bytes(pid: int) -> int:
    """The memory that a process holds; 0 once it has ended."""
    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.Error:
        return 0
