"""Reads settings from YAML: nested or dotted keys, with or without ROS's ros__parameters wrapper."""

from collections.abc import Iterator
from itertools import islice
from os import PathLike
from pathlib import Path

import yaml

from reid_ros.errors import InputError

LARGEST_FILE = 64 * 1024
MOST_KEYS, DEEPEST = 2000, 8
WRAPPER = "ros__parameters."


def read_yaml(path: str | PathLike[str]) -> yaml.Node | None:
    """The file's syntax tree, so that values stay as they were typed."""
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise InputError(f"{path} is larger than {LARGEST_FILE // 1024} KiB")
        return yaml.compose(content, yaml.SafeLoader)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from error


def flattened(node: yaml.Node | None, path: str | PathLike[str]) -> dict[str, str]:
    """Dotted keys and their text. A list becomes its items, joined by commas."""
    values: dict[str, str] = {}
    for count, (key, value) in enumerate(islice(_leaves(node, (), path), MOST_KEYS + 1) if node else ()):
        if count == MOST_KEYS:
            raise InputError(f"{path} has more than {MOST_KEYS} keys")
        if value is not None and values.setdefault(key, value) != value:
            raise InputError(f"{path} gives {key} twice, as '{values[key]}' and '{value}'")
    return values


def _leaves(node: yaml.Node, keys: tuple[str, ...], path: str | PathLike[str]) -> Iterator[tuple[str, str | None]]:
    if isinstance(node, yaml.MappingNode) and len(keys) < DEEPEST:
        yield "", None  # counts towards the limit, which aliases could otherwise dodge
        for key, value in node.value:
            yield from _leaves(value, (*keys, key.value if isinstance(key, yaml.ScalarNode) else "?"), path)
    elif node.tag.endswith(":null"):
        yield "", None
    elif keys and isinstance(node, yaml.ScalarNode):
        yield ".".join(keys), node.value
    elif keys and isinstance(node, yaml.SequenceNode) and all(isinstance(n, yaml.ScalarNode) for n in node.value):
        yield ".".join(keys), ",".join(item.value for item in node.value)
    else:
        raise InputError(f"{path}, line {node.start_mark.line + 1}: expected 'key: value'")


def read_settings_file(path: str | PathLike[str]) -> dict[str, str]:
    sections: dict[str, dict[str, str]] = {}
    for key, value in flattened(read_yaml(path), path).items():
        node, _, name = key.rpartition(WRAPPER)
        sections.setdefault(node.strip("./").replace(".", "/").rpartition("/")[2], {})[name] = value
    # A robot's parameter file may hold other nodes too.
    ours = [name for name in ("", "**", "*", "reid") if name in sections]
    if not ours and len(sections) > 1:
        raise InputError(f"{path} has parameters for {', '.join(sections)}, and none for 'reid' or '/**'")
    values = {key: value for name in ours or sections for key, value in sections[name].items()}
    return {key: value for key, value in values.items() if not key.startswith(("use_sim_time", "qos_overrides"))}
