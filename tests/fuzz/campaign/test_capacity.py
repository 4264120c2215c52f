import os

import pytest

from qfuzz.campaign.capacity import default_jobs

V2 = {"proc/self/cgroup": "0::/ci/job\n"}
V1 = {"proc/self/cgroup": "5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc\n3:cpuset:/\n"}
GB = 10**9


@pytest.mark.parametrize(
    ("groups", "files", "jobs"),
    [
        ({}, {}, 64),
        (V2, {"ci/job/cpu.max": "max 100000", "ci/job/memory.max": "max"}, 64),
        (V2, {"ci/job/cpu.max": "200000 100000"}, 2),
        (V2, {"ci/job/cpu.max": "250000 100000"}, 3),
        (V2, {"ci/job/cpu.max": "10000 100000"}, 1),
        (V2, {"ci/job/cpu.max": "800000 100000", "ci/cpu.max": "400000 100000"}, 4),
        (V2, {"other/cpu.max": "100000 100000"}, 64),
        (V2, {"memory.max": 2 * GB, "memory.current": 0}, 3),
        (V2, {"memory.max": 2 * GB, "memory.current": 2 * GB}, 1),
        (V2, {"memory.max": 2 * GB, "memory.current": 2 * GB, "memory.stat": f"anon 1\ninactive_file {2 * GB}"}, 3),
        (V1, {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, 64),
        (V1, {"cpu/cpu.cfs_quota_us": 300000, "cpu/cpu.cfs_period_us": 100000}, 3),
        (V1, {"memory/memory.limit_in_bytes": 2**63 - 4096, "memory/memory.usage_in_bytes": GB}, 64),
        (V1, {"memory/docker/abc/memory.limit_in_bytes": 4 * GB, "memory/docker/abc/memory.usage_in_bytes": GB}, 5),
        ({"proc/meminfo": "MemTotal: 99999999 kB\nMemAvailable:    1500000 kB\n"}, {}, 2),
    ],
)
def test_jobs_follow_the_tightest_limit(tmp_path, monkeypatch, groups, files, jobs):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    limits = {f"sys/fs/cgroup/{name}": value for name, value in files.items()}
    for name, value in {"proc/meminfo": "MemAvailable: 99999999 kB", **groups, **limits}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(value))
    assert default_jobs(tmp_path) == jobs


def test_this_machine_has_room_for_a_job():
    assert 1 <= default_jobs() <= os.cpu_count()
