"""What the scripts in this folder share. They need Python 3.9 and nothing else."""

import contextlib
import csv
import math
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
PROGRAM = TARGET / "release" / "patternbench"


def call(*command, allowed=(0,), cwd=ROOT, env=None):
    """Runs a command to its end, and stops the script if it fails."""
    ended = subprocess.run([str(word) for word in command], cwd=cwd, text=True,
                           capture_output=True, env={**os.environ, **(env or {})})
    if ended.returncode not in allowed:
        sys.exit(f"{ended.args} ended with {ended.returncode}:\n{ended.stdout}\n{ended.stderr}")
    return ended


def build(*what):
    call("cargo", "build", "--release", "--locked", *what)


def timed(action):
    """The seconds that `action` takes, and its result."""
    start = time.monotonic()
    result = action()
    return time.monotonic() - start, result


def measure(*arguments, program=PROGRAM):
    """The rows of one `run`, by case id."""
    with tempfile.TemporaryDirectory() as folder:
        call(program, "run", "--out", folder, *arguments)
        with open(Path(folder) / "results.csv", newline="", encoding="utf-8") as file:
            return {"/".join(list(row.values())[:4]): row for row in csv.DictReader(file)}


def median_interval(values):
    """The low end, the median and the high end of a 95% interval from order statistics."""
    values, count = sorted(values), len(values)
    skipped = 0
    while sum(math.comb(count, below) for below in range(skipped + 2)) / 2**count <= 0.025:
        skipped += 1
    return values[skipped], (values[(count - 1) // 2] + values[count // 2]) / 2, values[-1 - skipped]


def _burst(seed):
    chance = random.Random(seed)
    while True:
        time.sleep(chance.uniform(0.02, 0.6))
        end = time.monotonic() + chance.uniform(0.02, 0.6)
        while time.monotonic() < end:
            bytearray(4_000_000)


@contextlib.contextmanager
def load(is_on=True):
    """Keeps a process per core busy half of the time, in random bursts that also flush caches."""
    forking = multiprocessing.get_context("fork")
    processes = [forking.Process(target=_burst, args=(random.random(),), daemon=True)
                 for _ in range(os.cpu_count() if is_on else 0)]
    for process in processes:
        process.start()
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.join()
