"""Imports go down only, and the heavy ones stay where they belong."""

import ast
import re
import sys
from graphlib import TopologicalSorter
from importlib.metadata import distribution
from pathlib import Path

import pytest

import spacy_tidal

PACKAGE = Path(spacy_tidal.__file__).parent
# From the top. A layer may import those after it.
LAYERS = [
    "cli",
    "annotating",
    "debiasing",
    "auditing",
    "probing",
    "portraying",
    "labelling",
    "training",
    "swaps",
    "corpus",
    "pipeline",
    "models",
    "lang",
    "lexicon",
    "report",
    "tables",
    "stats",
]
TORCH = {"torch", "transformers", "spacy_transformers"}


def imports(path):
    package = ["spacy_tidal", *path.relative_to(PACKAGE).parts[:-1]]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else []
            module = node.module.split(".") if node.module else []
            yield from ([*base, *module, alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_go_down(layer):
    above = LAYERS[: LAYERS.index(layer)]
    banned = (set() if layer == "models" else TORCH) | ({"spacy"} if layer == "lexicon" else set())
    for path in (PACKAGE / layer).rglob("*.py"):
        for name in imports(path):
            assert name[0] not in banned, path
            assert not (name[0] == "spacy_tidal" and set(name[1:2]) & set(above)), (path, name)


def test_no_import_is_circular():
    def dotted(path):
        return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)

    paths = {dotted(path).removesuffix(".__init__"): path for path in PACKAGE.rglob("*.py")}
    del paths["spacy_tidal"]  # whose public names load on first use
    graph = {
        module: {
            next((name for name in (".".join(parts), ".".join(parts[:-1])) if name in paths), "")
            for parts in imports(path)
        }
        for module, path in paths.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) > 100


def test_the_package_declares_what_it_imports_and_imports_its_core():
    lines = distribution("spacy_tidal").requires
    names = {line: re.match(r"[\w-]+", line)[0].replace("-", "_") for line in lines}
    modules = {"vl_convert_python": "vl_convert", "universal_pathlib": "upath"}
    names = {line: modules.get(name, name) for line, name in names.items()}
    used = {name[0] for path in PACKAGE.rglob("*.py") for name in imports(path)}
    used -= {*sys.stdlib_module_names, "spacy_tidal", "distributed"}  # the last is part of dask
    assert used <= {name for line, name in names.items() if not re.search('"(dev|train)"', line)}
    assert {name for line, name in names.items() if "extra" not in line} <= used


def test_no_package_shadows_a_public_function():
    assert {path.stem for path in PACKAGE.iterdir()}.isdisjoint(spacy_tidal.__all__)


def test_every_folder_of_code_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize(
    "point", distribution("spacy_tidal").entry_points, ids=lambda point: point.name
)
def test_entry_points_resolve_under_their_registered_names(point):
    import spacy

    loaded = point.load()
    if point.group == "spacy_factories":
        assert spacy.blank("en").has_factory(point.name)
    elif point.name.endswith(".v1"):
        assert spacy.registry.get(point.group.removeprefix("spacy_"), point.name) is loaded
    else:
        assert loaded
