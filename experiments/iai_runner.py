"""Installs iai-callgrind's runner under `target/`, in the version that `Cargo.lock` names."""

import os
import re
from pathlib import Path

from common import ROOT, TARGET, call

VERSION: str = re.findall(r'name = "iai-callgrind"\nversion = "(.*)"', (ROOT / "Cargo.lock").read_text())[0]


def install_runner() -> Path:
    """At low priority, so that it can share the machine with another build."""
    home: Path = TARGET / "iai-runner"
    # It does little work, so it is built for a short wait. CI needs only its counts, and not its time.
    level = 0 if "CI" in os.environ else 1
    settings = [f"opt-level={level}", "lto=false", "codegen-units=16"]
    options = [f"--config=profile.release.{setting}" for setting in settings]
    install = ["cargo", "install", "iai-callgrind-runner", "--version", VERSION, "--locked"]
    call("nice", "-n", "19", *install, "--root", home, *options)
    return home / "bin" / "iai-callgrind-runner"
