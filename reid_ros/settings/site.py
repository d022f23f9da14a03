"""Reads the YAML list of cameras from which network.launch.py starts a camera network."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from reid_ros.errors import InputError, suggestion
from reid_ros.settings import GALLERY_NODES_OWN, Settings
from reid_ros.settings.file import flattened, read_yaml

GALLERY_NODE = "/reid_gallery"
SHORT_KEYS = {
    key: f"camera.{key}" for key in ("name", "driver", "color_topic", "depth_topic", "transport")
}
SECTIONS = ("settings", "gallery", "cameras")


@dataclass
class Member:
    """One node of a network, and where it runs."""

    settings: Settings
    namespace: str = ""
    machine: str = ""


def read_site(path: Path) -> tuple[Member, list[Member]]:
    """The gallery node and the cameras."""
    root = read_yaml(path)
    sections = (
        {str(key.value): value for key, value in root.value}
        if isinstance(root, yaml.MappingNode)
        else {}
    )
    for key in sections.keys() - SECTIONS:
        raise InputError(f"{path}: unknown section '{key}'{suggestion(key, SECTIONS)}")
    if not isinstance(sections.get("cameras"), yaml.SequenceNode):
        raise InputError(f"{path} needs a list under 'cameras'")
    shared = flattened(sections.get("settings"), path)
    own = flattened(sections.get("gallery"), path)
    machine = own.pop("machine", "")
    gallery = Member(
        Settings.load(
            overrides=shared | {k if "." in k else f"gallery.{k}": v for k, v in own.items()}
        ),
        "",
        machine,
    )
    for_cameras = {key: value for key, value in shared.items() if key not in GALLERY_NODES_OWN}
    cameras: list[Member] = []
    for node in sections["cameras"].value:
        given = {SHORT_KEYS.get(key, key): value for key, value in flattened(node, path).items()}
        name = given.get("camera.name")
        if not name or name in [camera.settings.camera.name for camera in cameras]:
            raise InputError(
                f"{path}, line {node.start_mark.line + 1}: each camera needs a name of its own"
            )
        namespace = given.pop("namespace", name)
        machine = given.pop("machine", "")
        if not re.fullmatch(r"/?([A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", namespace, re.ASCII):
            raise InputError(
                f"{path}: '{namespace[:80]}' cannot be a ROS namespace; "
                "give the camera a 'namespace' that can"
            )
        settings = Settings.load(
            overrides=for_cameras | given | {"gallery.node": GALLERY_NODE, "gallery.path": ""}
        )
        settings.check_camera()
        cameras.append(Member(settings, namespace, machine))
    return gallery, cameras
