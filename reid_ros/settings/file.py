"""Reads settings from YAML.

Nested or dotted keys, with or without ROS's ros__parameters wrapper.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from os import PathLike
from pathlib import Path

import yaml

from reid_ros.errors import InputError

LARGEST_FILE = 64 * 1024
MOST_KEYS = 2000
DEEPEST = 8
WRAPPER = "ros__parameters"
# What ROS gives every node, and `ros2 param dump` writes out.
ROS_OWN = (
    "use_sim_time",
    "qos_overrides",
    "start_type_description_service",
    "enable_logger_service",
)


def read_text(path: str | PathLike[str]) -> str:
    """In whichever Unicode encoding it was saved."""
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise InputError(f"{path} is larger than {LARGEST_FILE // 1024} KiB")
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from error


def read_yaml(path: str | PathLike[str]) -> yaml.Node | None:
    """The file's syntax tree, so that values stay as they were typed."""
    try:
        return yaml.compose(read_text(path), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from error


def flattened(node: yaml.Node | None, path: str | PathLike[str]) -> dict[str, str]:
    """Dotted keys and their text. A list becomes its items, joined by commas."""
    values: dict[str, str] = {}
    for count, (key, value) in enumerate(
        islice(_leaves(node, (), path), MOST_KEYS + 1) if node else ()
    ):
        if count == MOST_KEYS:
            raise InputError(f"{path} has more than {MOST_KEYS} keys")
        if value is not None and values.setdefault(key, value) != value:
            raise InputError(f"{path} gives {key} twice, as '{values[key]}' and '{value}'")
    return values


def _leaves(
    node: yaml.Node, keys: tuple[str, ...], path: str | PathLike[str]
) -> Iterator[tuple[str, str | None]]:
    if isinstance(node, yaml.MappingNode) and len(keys) < DEEPEST:
        yield "", None  # counts towards the limit, which aliases could otherwise dodge
        for key, value in node.value:
            yield from _leaves(
                value, (*keys, key.value if isinstance(key, yaml.ScalarNode) else "?"), path
            )
    elif node.tag.endswith(":null"):
        yield "", None
    elif keys and isinstance(node, yaml.ScalarNode):
        yield ".".join(keys), node.value
    elif (
        keys
        and isinstance(node, yaml.SequenceNode)
        and all(isinstance(n, yaml.ScalarNode) for n in node.value)
    ):
        yield ".".join(keys), ",".join(item.value for item in node.value)
    else:
        raise InputError(f"{path}, line {node.start_mark.line + 1}: expected 'key: value'")


def _node_name(prefix: str) -> str:
    return "/" + prefix.replace(".", "/").strip("/").replace("//", "/")


def _matches(prefix: str, node: str) -> bool:
    """As ROS matches names: * is one part of a name, and ** any number of them."""
    parts = _node_name(prefix).split("/")[1:]
    pattern = "".join(
        {"**": "(/[^/]+)*", "*": "/[^/]+"}.get(part, "/" + re.escape(part)) for part in parts
    )
    return not prefix or bool(re.fullmatch(pattern, node))


def sections_for(path: str | PathLike[str], node: str | None) -> dict[str, dict[str, str]]:
    """A node's sections of a file, by the keys that lead to them; the most particular last."""
    sections: dict[str, dict[str, str]] = {}
    for key, value in flattened(read_yaml(path), path).items():
        prefix, _, name = key.rpartition(f"{WRAPPER}.")
        sections.setdefault(prefix, {})[name] = value
    # A robot's parameter file may hold other nodes too, and several of ours.
    ours = sorted(
        {
            _node_name(prefix)
            for prefix in sections
            if re.fullmatch(r"[^*]*/reid", _node_name(prefix))
        }
    )
    node = node and _node_name(node)
    if len(ours) > 1 and not (
        node and any(_matches(prefix, node) for prefix in sections if prefix.endswith("reid."))
    ):
        raise InputError(
            f"{path} has parameters for {', '.join(ours)}: say which, with --node or namespace:="
        )
    names = {node or "/reid"} | (set(ours) if len(ours) == 1 and node not in ours else set())
    chosen = [prefix for prefix in sections if any(_matches(prefix, name) for name in names)]
    if not chosen and len(sections) > 1:
        raise InputError(
            f"{path} has parameters for {', '.join(map(_node_name, sections))}, "
            "and none for 'reid' or '/**'"
        )
    order = sorted(
        chosen or sections, key=lambda prefix: (bool(prefix), "*" not in prefix, len(prefix))
    )
    return {prefix: sections[prefix] for prefix in order}


def read_settings_file(path: str | PathLike[str], node: str | None = None) -> dict[str, str]:
    """One node's values as text, by dotted key."""
    values = {
        key: value
        for section in sections_for(path, node).values()
        for key, value in section.items()
    }
    return {key: value for key, value in values.items() if not key.startswith(ROS_OWN)}
