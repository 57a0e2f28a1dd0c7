"""Which package may import which."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OUTER = ("simulator.experiments", "simulator.replay", "simulator.ui", "simulator.cli")
HARDWARE = (*OUTER, "cards.files", "cards.deck_files", "retina.decks", "textual", "rich", "time")
FORBIDDEN = {
    "cards": ("retina", "simulator", "textual", "rich"),
    "retina": ("simulator", "textual", "rich"),
    "simulator/mark1": HARDWARE,
    "simulator/ibm704": HARDWARE,
    "simulator/neuron": HARDWARE,
    "simulator/experiments": (*OUTER[1:], "textual", "rich", "time"),
    "simulator/replay": (*OUTER[2:], "textual", "rich", "time"),
    "simulator/ui": ("simulator.cli",),
    "simulator/cli": ("textual",),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    found = [(path.name, name) for path in (ROOT / package).rglob("*.py") for name in imports(path)]
    banned = tuple(f"{name}." for name in FORBIDDEN[package])
    assert found
    assert [(file, name) for file, name in found if f"{name}.".startswith(banned)] == []


def test_commands_with_no_screen_never_load_textual(tmp_path):
    script = """
import sys
from simulator.cli import main
assert main(["--help"]) == 0 and "numpy" not in sys.modules
for words in [
    "run left-right --record r.jsonl", "replay r.jsonl", "sweep bars --machines 2", "theory",
    "list", "neuron and", "cards punch bars --trials 2 --out d.crd", "cards read d.crd",
    "kiosk --check", "lecture --check",
    "704 deck dice-odd --trials 2 --out p.crd", "704 run p.crd",
]:
    assert main(words.split()) == 0, words
    assert "textual" not in sys.modules, words
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a checkout")
def test_nothing_else_stands_at_the_top_level():
    files = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    names = {file.split("/")[0] for file in files if not file.startswith(".")}
    assert names == {"cards", "retina", "simulator", "tests", "docs", "pyproject.toml", "README.md"}
