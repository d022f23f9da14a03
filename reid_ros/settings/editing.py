"""Writes settings into a YAML file, and leaves the rest of it as it is, comments too."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from reid_ros.settings.file import WRAPPER, read_text, sections_for


def _holder(tree: Any, key: str) -> tuple[Any, str] | None:
    """The mapping that has a dotted key, however that is nested, and its name there."""
    for name, value in tree.items() if isinstance(tree, Mapping) else ():
        if name == key:
            return tree, name
        if key.startswith(f"{name}.") and (found := _holder(value, key.removeprefix(f"{name}."))):
            return found
    return None


def write_settings_file(path: Path, values: Mapping[str, object], node: str | None = None) -> None:
    """Into the section that `node` reads last. The file is replaced in one step."""
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 10_000
    sections = sections_for(path, node) if path.exists() else {}
    tree = (yaml.load(read_text(path)) if path.exists() else None) or {}
    prefix = next(reversed(sections), "/**.")
    if not prefix:
        section = tree
    else:
        holder, name = _holder(tree, prefix + WRAPPER) or (
            tree.setdefault(prefix[:-1], {}),
            WRAPPER,
        )
        section = holder.get(name) or {}
        holder[name] = section
    for key, value in values.items():
        holder, name = _holder(section, key) or (section, key)
        holder[name] = value
    text = io.StringIO()
    yaml.dump(tree, text)
    path = path.resolve()
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_text(text.getvalue(), encoding="utf-8")
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
