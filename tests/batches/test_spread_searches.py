"""A search gives the serial result on processes, on a cluster, and after being killed."""

import os
import signal

import pytest

import exactcd as cd
from tests.support import run_cli

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="processes are killed with SIGKILL")

CLAIM = """
import os
import signal
from pathlib import Path

FOLDER = Path(__file__).parent


def claim(net):
    edges = sum(len(layer.edges) for layer in net.layers)
    with open(FOLDER / "calls", "a") as log:
        log.write(f"{os.getpid()}\\n")
    if len(net.nodes) == 5 and edges == 4:
        try:
            (FOLDER / "kill-once").unlink()
        except FileNotFoundError:
            pass
        else:
            os.kill(os.getpid(), signal.SIGKILL)
    return len(net.nodes) < 5 or edges < 7 or net.ef.value == net.sf.value
"""


class Bench:
    def __init__(self, folder):
        (folder / "claims.py").write_text(CLAIM)
        self.folder, self.claim = folder, f"{folder / 'claims.py'}:claim"
        self.serial = cd.search(self.claim, workers=1, shrink=False)
        assert self.serial.verdict == "counterexample" and self.serial.checked > 1000
        self.take_calls()

    def take_calls(self):
        """The process that made each call since the last time."""
        calls = (self.folder / "calls").read_text().split()
        (self.folder / "calls").unlink()
        return calls


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def test_worker_processes(bench):
    assert cd.search(bench.claim, workers=2, shrink=False) == bench.serial
    assert set(bench.take_calls()) - {str(os.getpid())}


def test_samples_on_a_cluster(cluster):
    def claim(net, gamma):
        net.guide(-net.ef.value)
        return net.ef.value < 1 / 2 or max(max(layer.edges.values()) for layer in net.layers) < 4

    options = {"nodes": 3, "sample_nodes": 6, "samples": 2000, "seed": 5}
    serial = cd.search(claim, workers=1, **options)
    assert (
        serial.samples.checked and cd.search(claim, scheduler=cluster.scheduler_address, **options) == serial
    )


def test_a_cluster_that_loses_a_worker(bench, cluster):
    assert cd.search(bench.claim, scheduler=cluster.scheduler_address, shrink=False) == bench.serial
    assert len(set(bench.take_calls()) - {str(os.getpid())}) == 2
    (bench.folder / "kill-once").touch()
    assert cd.search(bench.claim, scheduler=cluster.scheduler_address, shrink=False) == bench.serial
    assert not (bench.folder / "kill-once").exists()


def test_a_run_that_is_killed_and_resumed(bench):
    checkpoint = bench.folder / "search.db"
    (bench.folder / "kill-once").touch()
    killed = run_cli("search", bench.claim, "--workers", 1, "--checkpoint", checkpoint, cwd=bench.folder)
    assert killed.returncode == -signal.SIGKILL
    before = len(bench.take_calls())
    assert cd.search(bench.claim, workers=1, shrink=False, checkpoint=checkpoint) == bench.serial
    # Only the job that was under way is done again, and a job here has at most 276 networks.
    assert before > 301 and 0 <= before + len(bench.take_calls()) - bench.serial.checked <= 276
