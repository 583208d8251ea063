"""The shape of the code, as docs/architecture.md draws it."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MACHINE = {"hardware", "camera", "machine"}
MAY_IMPORT = {
    "hardware": set(),
    "plots": set(),
    "accelerator": {"hardware"},
    "camera": {"hardware"},
    "machine": MACHINE,
    "stimuli": MACHINE,
    "textbook": MACHINE,
    "operating": {*MACHINE, "stimuli"},
    "lab": {*MACHINE, "stimuli"},
    "panel": {*MACHINE, "stimuli", "operating"},
    "cli": {*MACHINE, "stimuli", "operating", "textbook", "lab", "panel"},
}


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


TREES = {
    module_name(path): ast.parse(path.read_text(encoding="utf-8"))
    for path in (ROOT / "mark1").rglob("*.py")
}


def imported(tree):
    """Every module that this one names: at the top, inside functions, or only for types."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in TREES else node.module for name in inner)


IMPORTS = {module: set(imported(tree)) for module, tree in TREES.items()}


def package(module):
    return module.removeprefix("mark1.").partition(".")[0]


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_run_one_way(part):
    modules = [module for module in IMPORTS if package(module) == part]
    forbidden = {*MAY_IMPORT, "estimator"} - MAY_IMPORT[part] - {part, "plots"}
    assert modules
    uses = [(module, name) for module in modules for name in IMPORTS[module]]
    assert [(module, name) for module, name in uses if package(name) in forbidden] == []


def test_no_modules_import_each_other_in_a_circle():
    assert "mark1.machine.machine" in [*TopologicalSorter(IMPORTS).static_order()]


def test_only_the_accelerator_imports_numba():
    users = {package(m) for m, names in IMPORTS.items() if "numba" in map(package, names)}
    assert users == {"accelerator"}


def test_only_the_panel_imports_pygame():
    users = {package(m) for m, names in IMPORTS.items() if "pygame" in map(package, names)}
    assert users == {"panel"}


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for tree in TREES.values()
        for node in tree.body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []
