"""Real processes: killed, racing, and on a cluster. All servers are on loopback."""

import errno
import multiprocessing
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack, suppress

import psutil
import pytest

import harness
from harness.cli.ui import ui as serve
from harness.io import cache
from harness.pipeline import cluster
from harness.results.store import Store

WS = "similarity/starter-ws"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
    return result


def answers(address):
    with suppress(OSError), urllib.request.urlopen(address, timeout=5) as response:
        return response.read()


@pytest.fixture
def start(tmp_path):
    def stop(process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def start(module, *words, **more):
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *map(str, words)],
            cwd=tmp_path,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
            **more,
        )
        stack.callback(stop, process)
        return process

    with ExitStack() as stack:
        yield start


def stored(folder):
    store = Store(folder)
    return store.records(store.run_ids())


def digests(records):
    return sorted(
        (record.method, record.seed, record.embedding.digest, record.results[0].score("spearman").value)
        for record in records
    )


@pytest.fixture
def grid(write, lee):
    settings = "threads = 1\ncheckpoint_seconds = 0\n[set]\ndim = 16\nepochs = 40\nsample = 1e-3"
    return write(
        "grid.toml",
        f"methods = ['word2vec', 'ppa']\ntasks = ['{WS}']\ncorpus = '{lee}'\nseeds = [1, 2, 3]\n{settings}",
    )


@pytest.fixture
def expected(grid, out, tmp_path, monkeypatch):
    """The grid's results from one undisturbed process. Later runs get a cache of their own."""
    records = harness.run(config=grid, out=out).records
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    assert len(records) == 6
    return digests(records)


def test_twenty_kills_lose_nothing(grid, expected, tmp_path):
    """Each process is forked with its imports done, so that the kills fall on real work."""
    chance, finished, spawner = random.Random(0), set(), multiprocessing.get_context("forkserver")
    heavy = [
        "mlflow.store.tracking.sqlalchemy_store",
        "harness.api",
        "harness.methods.core.skipgram.trainer",
        "scipy.linalg",
    ]
    spawner.set_forkserver_preload(heavy)
    code = f"import os, harness; os.environ['HARNESS_CACHE'] = {os.environ['HARNESS_CACHE']!r}\n"
    code += f"harness.run(config={str(grid)!r}, out={str(tmp_path / 'harness-out')!r})"
    kills = 0
    while kills < 20:
        (process := spawner.Process(target=exec, args=(code,))).start()
        process.join(chance.uniform(0.1, 2.5))
        process.kill()
        process.join()
        kills += process.exitcode == -signal.SIGKILL
        assert process.exitcode in (0, -signal.SIGKILL)
        if (tmp_path / "harness-out/mlflow.db").exists():
            now = {record.run_id for record in Store(tmp_path / "harness-out").summaries()}
            assert finished <= now
            finished = now
        if process.exitcode == 0:  # it got to the end, so the remaining kills get a fresh start
            assert digests(stored(tmp_path / "harness-out")) == expected
            shutil.rmtree(tmp_path / "cache")
            for run_id in finished:
                Store(tmp_path / "harness-out").delete(run_id)
            finished = set()
    harness.run(config=grid, out=tmp_path / "harness-out")
    store = Store(tmp_path / "harness-out")
    assert digests(stored(store.folder)) == expected
    for record in store.summaries():
        with store.embedding_file(record) as path:
            assert cache.checksum(path) == store.record(record.run_id, outcomes=True).embedding.digest


def test_four_processes_share_one_fresh_store(start, grid, expected, tmp_path):
    processes = [start("harness", "run", "--config", grid, "--out", "shared") for _ in range(4)]
    assert [process.wait(300) for process in processes] == [0] * 4
    assert digests(stored(tmp_path / "shared")) == expected


def test_ctrl_c_saves_a_checkpoint_and_no_finished_run(start, out, lee, fresh_cache):
    words = "--corpus", lee, "--set", "epochs=10000", "--set", "dim=16", "--task", "none", "--out", out
    process = start("harness", "run", "--method", "word2vec", *words, stderr=subprocess.DEVNULL)
    until(lambda: list(fresh_cache.glob("embeddings/*.draft")))
    # Only training works on other threads. The main one has the process's id, and need not be listed first.
    threads = psutil.Process(process.pid).threads
    until(lambda: any(thread.user_time > 0.5 for thread in threads() if thread.id != process.pid))
    process.send_signal(signal.SIGINT)
    assert process.wait(120) == 130
    assert list(fresh_cache.glob("embeddings/*.checkpoint")) and not Store(out).summaries()


def test_a_run_resumes_after_a_full_disk(grid, expected, tmp_path, monkeypatch, capsys):
    flush, saved = cache._flush, []

    def fill_up(path):
        if path.suffix == ".checkpoint" and saved:
            raise OSError(errno.ENOSPC, "No space left on device")
        if path.suffix == ".checkpoint":
            saved.append(path)
        flush(path)

    with monkeypatch.context() as patch:
        patch.setattr(cache, "_flush", fill_up)
        report = harness.run("word2vec", config=grid, seed=1, out=tmp_path / "second")
    assert not report.records and "No space left on device" in report.failed[0]["reason"]
    assert digests(harness.run(config=grid, out=tmp_path / "second").records) == expected
    assert "Resuming word2vec" in capsys.readouterr().err


def test_a_cluster_survives_a_killed_worker(start, grid, expected, tmp_path):
    from distributed import Client

    address, loopback = (
        f"tcp://127.0.0.1:{free_port()}",
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    start("dask", "scheduler", "--port", address.rpartition(":")[2], *loopback)
    workers = [start("dask", "worker", address, "--nthreads", 1, "--no-nanny", *loopback) for _ in range(2)]
    with Client(address, timeout=120) as client:
        client.wait_for_workers(2, timeout=120)
    run = start("harness", "run", "--config", grid, "--scheduler", address, "--out", "cluster")

    def busy(worker):
        return any("embeddings" in file.path for file in psutil.Process(worker.pid).open_files())

    until(lambda: busy(workers[0]))
    workers[0].kill()
    assert run.wait(300) == 0
    assert digests(stored(tmp_path / "cluster")) == expected
    study = harness.tune(
        "biimp",
        2,
        "none",
        budget=-99,
        config="starter",
        set={"dim": 8, "epochs": 1},
        scheduler=address,
        out=tmp_path / "cluster",
    )
    assert [trial.error for trial in study.trials] == ["", ""]


def test_a_worker_that_cannot_do_the_work_says_why(quick, pairs, tmp_path, monkeypatch, capsys):
    from distributed import LocalCluster

    monkeypatch.chdir(tmp_path)
    pairs()
    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, threads_per_worker=1, processes=False, **loopback) as workers:

        def run(seed):
            scheduler = workers.scheduler_address
            return harness.run("word2vec", "similarity:pairs.csv", seed=seed, scheduler=scheduler, **quick)

        def start_one(message, style):
            said.append(message)
            workers.scale(1)

        said = []
        monkeypatch.setattr(cluster, "say", start_one)
        assert run(1).results and "has no workers" in said[0]

        checked = cluster._checked_call
        monkeypatch.setattr(cluster, "_checked_call", lambda _, *rest: checked("0.0.1", *rest))
        assert "and this command has 0.0.1" in run(2).failed[0]["reason"]
        elsewhere = str(tmp_path / "not shared" / "token")
        monkeypatch.setattr(
            cluster, "_checked_call", lambda version, _, env: checked(version, elsewhere, env)
        )
        assert "does not see the cache" in run(2).failed[0]["reason"]


def test_runs_go_to_a_real_mlflow_server(start, quick, tmp_path, monkeypatch):
    shown = harness.run("word2vec", WS, **quick).records[0]
    address = f"http://127.0.0.1:{(port := free_port())}"
    monkeypatch.setenv("MLFLOW_HOST", "127.0.0.2")  # `harness ui` keeps to its own address
    ui = start("harness", "ui", "--out", quick["out"], "--port", port, stderr=subprocess.PIPE, text=True)
    said = next(line for line in ui.stderr if line.startswith("Open "))
    assert said.startswith(f"Open {address}/#/experiments/") and "workflowType=machine_learning" in said
    assert shown.run_id.encode() in answers(f"{address}/api/2.0/mlflow/runs/get?run_id={shown.run_id}")
    with pytest.raises(harness.InputError, match=f"Port {port} is in use"):
        serve(quick["out"], port)

    monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
    client = Store(tmp_path / "client")._client
    client.delete_experiment(client.get_experiment_by_name("harness").experiment_id)
    quick["out"] = tmp_path / "client"
    (record,) = harness.run("word2vec", WS, **quick).records
    assert client.get_run(record.run_id).info.artifact_uri.startswith("mlflow-artifacts:")
    assert harness.run("word2vec", WS, **quick).records[0].run_id == record.run_id
    assert record.run_id[:8] in (tmp_path / "client/leaderboard/leaderboard.md").read_text()
    harness.run("word2vec", WS, save=tmp_path / "saved.emb", **quick)
    assert cache.checksum(tmp_path / "saved.emb") == record.embedding.digest
    assert not (tmp_path / "client/mlflow.db").exists()

    # The server keeps the artifacts in a store of its own, and they come back through it.
    (wider,) = harness.run("word2vec", [WS, "similarity"], **quick).records
    assert not (tmp_path / "client/artifacts").exists()
    assert {"embedding.emb", "record.json"} <= {each.path for each in client.list_artifacts(wider.run_id)}
    assert client.get_run(wider.run_id).inputs.dataset_inputs[0].dataset.name == wider.source
    assert client.get_run(record.run_id).info.run_name.startswith("[superseded] ")

    ui.terminate()
    assert ui.wait() == 0 and until(lambda: not answers(f"{address}/health"))
