"""ROS's naming conventions for camera topics, and finding a camera among many."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace

from reid_ros.errors import InputError
from reid_ros.settings import CameraSettings
from reid_ros.streams.drivers import DRIVERS, Driver

IMAGE, COMPRESSED, INFO = (f"sensor_msgs/msg/{name}" for name in ("Image", "CompressedImage", "CameraInfo"))
COLOR, DEPTH, COLOR_INFO, DEPTH_INFO = "colour", "depth", "colour camera_info", "depth camera_info"
IMAGE_OF = {COLOR_INFO: COLOR, DEPTH_INFO: DEPTH}
TRANSPORTS = {COLOR: "/compressed", DEPTH: "/compressedDepth"}


def base_topic(topic: str) -> str:
    """Without a transport's suffix."""
    return topic.removesuffix("/compressedDepth").removesuffix("/compressed")


def info_topic(image_topic: str) -> str:
    parent, slash, _ = base_topic(image_topic).rpartition("/")
    return f"{parent}{slash}camera_info"


def role_by_name(topic: str) -> str | None:
    """Whether an image topic sounds like a camera's colour or its depth."""
    words = set(topic.lower().replace("_", "/").split("/"))
    if words & {"ir", "infra", "infra1", "infra2", "disparity", "debug", "confidence"}:
        return None
    return DEPTH if words & {"depth", "compresseddepth"} and "rgb_to_depth" not in topic else COLOR


def likely(role: str, topics: Iterable[tuple[str, str]]) -> list[str]:
    """Those of (name, type) that could serve in `role`."""
    if role in IMAGE_OF:
        return sorted(name for name, kind in topics if kind == INFO)
    return sorted(name for name, kind in topics if kind in (IMAGE, COMPRESSED) and role_by_name(name) == role)


def matching_preset(color: str, depth: str | None, preferred: str) -> str | None:
    """The preset with these topics, under any namespace."""
    for name in (preferred, *DRIVERS):
        pairs = (color, DRIVERS[name].color_topic), (depth, DRIVERS[name].depth_topic)
        if all(found is None or f"/{base_topic(found)}".endswith(f"/{wanted}") for found, wanted in pairs):
            return name
    return None


def choose_topics(
    topics: Mapping[str, str], camera: CameraSettings, depths: Container[str] = ()
) -> tuple[dict[str, str], Driver]:
    """A topic for each role that can be filled, from names and types. `depths` are known to hold depth."""
    images = {name: role_by_name(name) for name, kind in topics.items() if kind in (IMAGE, COMPRESSED)}
    images = {name: DEPTH if role and name in depths else role for name, role in images.items()}
    preset = DRIVERS[camera.driver]

    def pick(role: str, wanted: str, usual: str, beside: str) -> str | None:
        names = [name for name in sorted(images) if images[name] == role]
        if wanted:
            names = [
                name for name in sorted(images) if wanted.strip("/") in (name.strip("/"), base_topic(name).strip("/"))
            ]
            if not names:
                raise InputError(f"there are no images on {wanted}; image topics: {', '.join(images) or 'none'}")

        def merit(name: str) -> tuple[object, ...]:
            return (
                base_topic(name).endswith(usual),
                name.strip("/").partition("/")[0] == beside.strip("/").partition("/")[0],
                any(
                    word in name
                    for word in (("color", "rgb") if role == COLOR else ("aligned", "registered", "to_rgb"))
                ),
                matching_preset(beside or name, name if beside else None, camera.driver) is not None,
                not name.endswith("/compressed") or role == COLOR,
                (topics[name] == COMPRESSED) == (camera.transport == "compressed"),
            )

        return max(names, key=merit, default=None)

    color = pick(COLOR, camera.color_topic, preset.color_topic, "")
    if not color:
        raise InputError(f"there are no colour images; topics: {', '.join(list(topics)[:12]) or 'none'}")
    depth = None if camera.depth_topic == "none" else pick(DEPTH, camera.depth_topic, preset.depth_topic, color)
    chosen = {COLOR: color, DEPTH: depth, COLOR_INFO: info_topic(color), DEPTH_INFO: depth and info_topic(depth)}
    name = matching_preset(color, depth, camera.driver)
    driver = DRIVERS[name] if name else replace(preset, color_lens=None, depth_lens=None)
    return {role: topic for role, topic in chosen.items() if topic and topic in topics}, driver
