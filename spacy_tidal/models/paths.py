"""What is saved in place of an absolute path, which would tell of its owner and not travel."""

from pathlib import PurePath
from typing import Any

from thinc.api import Model

SAVED = "saved:"


def portable(source: Any) -> Any:
    """A setting with each absolute path as "saved:NAME", which stands for the pipeline's copy."""
    if isinstance(source, list | tuple):
        return [portable(part) for part in source]
    if isinstance(source, str | PurePath) and PurePath(source).is_absolute():
        return SAVED + PurePath(source).name
    return source


def forget_folders(model: Model) -> None:
    """thinc saves a layer's attributes, and a loaded transformer's `name` may be its folder."""
    for node in model.walk():
        if "name" in node.attrs and getattr(node, "transformer", True) is not None:
            node.attrs["name"] = portable(node.attrs["name"])
