#!/usr/bin/env python3
"""Prints a table of every command's time and memory, at a usual size and at ten times that.

Linux only. Run nothing else meanwhile. Name commands to time only those:

    experiments/command_costs.py [COMMAND...]
"""

from __future__ import annotations

import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from common import PROGRAM, build
from criterion_project import MANIFEST, Project

USUAL_BENCHMARKS = 20
USUAL_COMMITS = 3
USUAL_TRACE_ROWS = 10_000
BENCHMARKS_PER_FUNCTION = 5

LIBRARY_FUNCTION = """
#[inline(never)]
pub fn sort_{number}(count: u64) -> Vec<u64> {{
    let mut keys: Vec<u64> = (0..count).map(|key| key * {factor} % 1009).collect();
    keys.sort();
    keys
}}
"""

GROUP_FUNCTION = """
fn group_{number}(c: &mut Criterion) {{
    let mut group = c.benchmark_group("sort_{number}");
    for count in [10_u64, 30, 100, 300, 1000] {{
        let id = BenchmarkId::from_parameter(count);
        group.bench_with_input(id, &count, |b, &count| b.iter(|| game::sort_{number}(count)));
    }}
}}
"""


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        digits = 0 if self.seconds >= 10 else 1 if self.seconds >= 1 else 2
        return f"{self.seconds:.{digits}f} s, {self.megabytes:.0f} MB"


def cost_of(arguments: str, folder: Path, exit_code: int = 0) -> Cost:
    """Runs patternbench in `folder`. The memory is the peak of the largest of its processes."""
    environment = {**os.environ, "CARGO_TARGET_DIR": str(folder / "target")}
    with tempfile.TemporaryFile("w+") as output:
        start = time.monotonic()
        process = subprocess.Popen(
            [PROGRAM, *shlex.split(arguments)], cwd=folder, env=environment, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
        # A ratio that moves, or a time that differs, is an answer too.
        may_differ = arguments.startswith(("audit", "reproduce"))
        if os.waitstatus_to_exitcode(status) not in (exit_code, 1 if may_differ else exit_code):
            output.seek(0)
            sys.exit(f"`{arguments}` ended unexpectedly:\n{output.read()[-2000:]}")
    return Cost(seconds, usage.ru_maxrss / 1000)


class Inputs:
    """The inputs of every command, at `scale` times the usual size. Each is made when first needed."""

    def __init__(self, folder: Path, scale: int) -> None:
        self.folder = folder
        self.scale = scale
        self.functions = scale * USUAL_BENCHMARKS // BENCHMARKS_PER_FUNCTION
        self.project: Project | None = None
        folder.mkdir()

    def run(self, arguments: str) -> Cost:
        return cost_of(arguments, self.folder)

    def on_objects(self, command: str) -> Cost:
        return self.run(f"{command} --sizes {1000 * self.scale}")

    def run_games(self) -> Cost:
        return self.on_objects("run pool state event --out games --force")

    def on_results(self, arguments: str) -> Cost:
        if not (self.folder / "games").exists():
            self.run_games()
        return self.run(arguments)

    def on_imported(self, arguments: str) -> Cost:
        """Runs a command on a table of another tool's results."""
        chance = random.Random(1)
        rows = ["name,size,value,unit"]
        for group in range(10 * self.functions):
            for size in (10, 30, 100, 300, 1000):
                rows += [f"sort_{group}/quick,{size},{size * chance.uniform(9, 11):.1f},ns" for _ in range(20)]
        (self.folder / "imported.csv").write_text("\n".join(rows) + "\n")
        return self.run(arguments)

    def trace(self) -> Cost:
        chance = random.Random(1)
        rows = ["spawn_frame,despawn_frame"]
        for row in range(USUAL_TRACE_ROWS * self.scale):
            spawn = row // 3
            rows.append(f"{spawn},{spawn + chance.randint(30, 90)}")
        (self.folder / "trace.csv").write_text("\n".join(rows) + "\n")
        return self.run("trace trace.csv --out trace")

    def library(self, edits: int = 0) -> str:
        """The library, with an allocation added to each of its first `edits` functions."""
        text = ""
        for number in range(self.functions):
            function = LIBRARY_FUNCTION.format(number=number, factor=7 + 2 * number)
            if number < edits:
                function = function.replace("keys.sort();", "keys = std::hint::black_box(keys.clone());\nkeys.sort();")
            text += function
        return text

    def criterion_project(self) -> Project:
        if self.project is None:
            numbers = range(self.functions)
            bench = "use criterion::{criterion_group, criterion_main, BenchmarkId, Criterion};\n"
            bench += "".join(GROUP_FUNCTION.format(number=number) for number in numbers)
            groups = ", ".join(f"group_{number}" for number in numbers)
            bench += f"criterion_group!(benches, {groups});\ncriterion_main!(benches);\n"
            manifest = MANIFEST + 'criterion = { version = "0.8", default-features = false }\n'
            files = {"Cargo.toml": manifest, "src/lib.rs": self.library(), "benches/frame.rs": bench}
            self.project = Project(self.folder / "project", files)
        return self.project

    def on_benchmarks(self, arguments: str, library: str | None = None, exit_code: int = 0) -> Cost:
        """Runs a command on the criterion project. Both sides are built beforehand."""
        project = self.criterion_project()
        project.write("src/lib.rs", library or self.library())
        project.gate("sort_0/10", "--metrics", "allocations")
        return cost_of(f"{arguments} --criterion", project.folder, exit_code)

    def history(self) -> Cost:
        """Each commit changes one function. Its build is part of the cost."""
        project = self.criterion_project()
        commits = USUAL_COMMITS * self.scale
        for edits in range(1, commits + 1):
            project.write("src/lib.rs", self.library(edits))
            project.call("git", "-c", "user.name=trial", "-c", "user.email=", "commit", "-am", "clone")
        return cost_of(f"history HEAD~{commits}..HEAD --criterion --out target/history", project.folder)


@dataclass
class Row:
    command: str
    usual_input: str
    measure: Callable[[Inputs], Cost]


OBJECTS = "1,000 objects"
BENCHMARKS = f"{USUAL_BENCHMARKS} benchmarks"
IMPORTED = f"{10 * USUAL_BENCHMARKS} imported benchmarks"
GATE = "gate --against HEAD"

ROWS = [
    Row("run", f"The games at {OBJECTS}", Inputs.run_games),
    Row("verify", "The same", lambda inputs: inputs.on_objects("verify pool state event")),
    Row("heap", "The same", lambda inputs: inputs.on_objects("heap pool state event")),
    Row("reproduce", "Their results", lambda inputs: inputs.on_results("reproduce games/results.json")),
    Row("audit", f"`pool/steady` at {OBJECTS}", lambda inputs: inputs.on_objects("audit pool/steady")),
    Row("paper", "300 bullets", lambda inputs: inputs.run(f"paper --bullets {300 * inputs.scale} --out paper")),
    Row("trace", f"{USUAL_TRACE_ROWS:,} rows", Inputs.trace),
    Row("report", IMPORTED, lambda inputs: inputs.on_imported("report imported.csv --out imported")),
    Row("chart", "One group of those", lambda inputs: inputs.on_imported("chart imported.csv sort_1 --out a.png")),
    Row("export", "All of those", lambda inputs: inputs.on_imported("export imported.csv --format bencher")),
    Row("list --criterion", BENCHMARKS, lambda inputs: inputs.on_benchmarks("list")),
    Row("run --criterion", "The same", lambda inputs: inputs.on_benchmarks("run --out target/run")),
    Row(
        "profile --criterion",
        "One of those",
        lambda inputs: inputs.on_benchmarks("profile sort_0/100 --out target/profile"),
    ),
    Row(
        "gate --criterion",
        "Those, after a comment",
        lambda inputs: inputs.on_benchmarks(GATE, "// A comment.\n" + inputs.library()),
    ),
    Row(
        "gate --criterion",
        "Those, after an edit that fails five",
        lambda inputs: inputs.on_benchmarks(GATE, inputs.library(edits=1), exit_code=1),
    ),
    Row("gate --every-bench", "Those, with no edit", lambda inputs: inputs.on_benchmarks(f"{GATE} --every-bench")),
    Row("history --criterion", f"Those, over {USUAL_COMMITS} commits, with the builds", Inputs.history),
]


def main() -> None:
    build()
    wanted = sys.argv[1:]
    print("| Command | Usual input | Usual | Ten times that |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        usual = Inputs(Path(folder) / "usual", scale=1)
        large = Inputs(Path(folder) / "large", scale=10)
        for row in ROWS:
            if not wanted or row.command.split()[0] in wanted:
                print(
                    f"| `{row.command}` | {row.usual_input} | {row.measure(usual)} | {row.measure(large)} |", flush=True
                )


if __name__ == "__main__":
    main()
