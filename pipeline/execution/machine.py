"""How much of this machine a process may use."""

import math
import os
import resource
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

# What a thread needs to score or audit one partition, on the generous side.
TASK_BYTES = 200 * 2**20
OWN_GROUPS = Path("/proc/self/cgroup")
GROUPS = Path("/sys/fs/cgroup")


def default_workers(bytes_each: int = TASK_BYTES, shared_bytes: int = 0) -> int:
    """One for each core that this process may use, or as many as there is memory for."""
    return max(1, min(cores(), (free_memory() - shared_bytes) // bytes_each))


def free_memory() -> int:
    limits = [psutil.virtual_memory().available]
    limits += [limit for [limit] in _limits("memory", ["memory.max"], ["memory.limit_in_bytes"])]
    address_space, _ = resource.getrlimit(resource.RLIMIT_AS)
    if address_space != resource.RLIM_INFINITY:
        limits.append(address_space)
    return int(min(limits))


def cores() -> int:
    """Those that this process may run on, and has the quota to keep busy."""
    is_linux = hasattr(os, "sched_getaffinity")
    counts = [len(os.sched_getaffinity(0)) if is_linux else os.cpu_count() or 1]
    for quota, period in _limits("cpu", ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        if quota > 0:
            counts.append(math.ceil(quota / period))
    return min(counts)


def _limits(controller: str, files: list[str], old_files: list[str]) -> Iterator[list[int]]:
    """The numbers in some files of this process's control group, and of each group above it.

    That is how Linux limits a container or a service. `old_files` are those of version 1.
    """
    try:
        memberships = OWN_GROUPS.read_text().splitlines()
    except OSError:
        return
    for membership in memberships:
        _, controllers, path = membership.split(":", 2)
        if not controllers:
            root, names = GROUPS, files
        elif controller in controllers.split(","):
            root, names = GROUPS / controller, old_files
        else:
            continue
        own = PurePosixPath(path.lstrip("/"))
        for group in (own, *own.parents):
            # A container hides the groups above its own, and one with no limit says `max`.
            with suppress(OSError, ValueError):
                text = " ".join((root / group / name).read_text() for name in names)
                yield [int(number) for number in text.split()]
