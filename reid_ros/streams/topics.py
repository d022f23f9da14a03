"""ROS's conventions for camera topics, and finding the cameras among many topics.

An image's encoding says whether it is colour or depth, and its name says whose it is.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile

from reid_ros.errors import InputError
from reid_ros.settings import CameraSettings
from reid_ros.streams.drivers import DRIVERS, UNKNOWN_DRIVER, Driver

IMAGE = "sensor_msgs/msg/Image"
COMPRESSED = "sensor_msgs/msg/CompressedImage"
INFO = "sensor_msgs/msg/CameraInfo"

# The roles that topics have.
COLOR = "colour"
DEPTH = "depth"
COLOR_INFO = "colour camera_info"
DEPTH_INFO = "depth camera_info"
IMAGE_OF = {COLOR_INFO: COLOR, DEPTH_INFO: DEPTH}
TRANSPORTS = {COLOR: "/compressed", DEPTH: "/compressedDepth"}

# Words that name a camera's streams, and so do not tell one camera from another.
STREAM_WORDS = re.compile(
    "color|colour|rgb|bgr|depth|stereo|image|raw|rect|rectified|undistorted|aligned|registered|to"
    "|preview|mono|gray|qhd|hd|sd|data"
)
OTHER_IMAGES = re.compile(r"ir|infra\d?|infrared|disparity|debug|confidence|cropped|theora|zstd")
VIEWER_STREAM = re.compile(r"/sensor_\d+/[A-Za-z]+_\d+")  # as RealSense Viewer records them


@dataclass(frozen=True)
class Camera:
    """One camera's topics by role, and the preset that has them."""

    name: str
    topics: dict[str, str]
    driver: Driver

    def with_infos(self) -> "Camera":
        """With the camera_info topics that have not appeared yet, too."""
        images = {info: role for info, role in IMAGE_OF.items() if role in self.topics}
        infos = {info: info_topic(self.topics[role]) for info, role in images.items()}
        return replace(self, topics=self.topics | infos)

    def __str__(self) -> str:
        return " with ".join(self.topics[role] for role in (COLOR, DEPTH) if role in self.topics)


def base_topic(topic: str) -> str:
    """Without a transport's suffix."""
    return topic.removesuffix("/compressedDepth").removesuffix("/compressed")


def info_topic(image_topic: str) -> str:
    """Where an image's camera_info is by convention."""
    base = base_topic(image_topic)
    if VIEWER_STREAM.search(base):
        return base.removesuffix("image/data") + "info/camera_info"
    parent, slash, _ = base.rpartition("/")
    return f"{parent}{slash}camera_info"


def _words(topic: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", base_topic(topic).lower())


def is_rectified(topic: str) -> bool:
    """Whether its images have had their distortion removed."""
    return not {"rect", "rectified", "undistorted"}.isdisjoint(_words(topic))


def role_of(topic: str, encoding: str = "") -> str | None:
    """Colour, depth or neither. The name decides only where the encoding is unknown, or mono16."""
    words = _words(topic)
    if any(map(OTHER_IMAGES.fullmatch, words)) or "rgb_to_depth" in topic:
        return None
    if encoding and encoding != "mono16":
        return DEPTH if encoding in ("16UC1", "32FC1") else COLOR
    # A camera can be called depth_camera, so the last word that names a stream counts.
    streams = [word for word in words if word in ("depth", "rgb", "color", "colour")]
    between = re.search("depth_(to|registered)|depth/", topic.lower())
    stereo = words[-3:] == ["stereo", "image", "raw"]
    return DEPTH if between or stereo or streams[-1:] == ["depth"] else COLOR


def likely(role: str, topics: Mapping[str, str]) -> list[str]:
    """Those that could serve in `role`, going by their names and types."""
    if role in IMAGE_OF:
        return sorted(name for name, kind in topics.items() if kind == INFO)
    return [name for name in image_topics(topics) if role_of(name) == role]


def image_topics(topics: Mapping[str, str]) -> list[str]:
    """From names and types."""
    return sorted(name for name, kind in topics.items() if kind in (IMAGE, COMPRESSED))


def matching_preset(color: str, depth: str | None, preferred: str = "") -> str | None:
    """The preset with these topics, under any namespace."""
    for name in sorted(DRIVERS, key=lambda name: name != preferred):
        pairs = ((color, DRIVERS[name].color_topic), (depth, DRIVERS[name].depth_topic))
        if all(not own or f"/{base_topic(own)}".endswith(f"/{usual}") for own, usual in pairs):
            return name
    return None


def _owner(topic: str) -> tuple[str, ...]:
    """The words of a topic that say whose it is."""
    words = _words(VIEWER_STREAM.sub("", topic))
    return tuple(word for word in words if not STREAM_WORDS.fullmatch(word))


def _by_owner(topics: Iterable[str]) -> dict[tuple[str, ...], list[str]]:
    owned = defaultdict(list)
    for topic in topics:
        owned[_owner(topic)].append(topic)
    return dict(owned)


def _words_in_common(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    """At their starts."""
    return len(list(takewhile(bool, map(str.__eq__, one, other))))


def _pairs(colors: list[str], depths: list[str]) -> list[tuple[list[str], list[str]]]:
    """Each camera's colour topics and depth topics. Those with depth come first."""
    color_of = _by_owner(colors)
    depth_of = _by_owner(depths)
    partners = {owner: owner for owner in color_of if owner in depth_of}
    if not partners:  # unusual names: each depth goes to the colour whose name begins most like it
        for owner in depth_of if color_of else ():
            nearest = max(color_of, key=lambda other: _words_in_common(owner, other))
            partners.setdefault(nearest, owner)
    pairs = [(color_of[owner], depth_of[partner]) for owner, partner in partners.items()]
    return pairs + [(topics, []) for owner, topics in color_of.items() if owner not in partners]


def _named(wanted: str, images: list[str]) -> list[str]:
    name = wanted.strip("/")
    found = [topic for topic in images if name in (topic.strip("/"), base_topic(topic).strip("/"))]
    if not found:
        raise InputError(
            f"there are no images on {wanted}; image topics: {', '.join(images) or 'none'}"
        )
    return found


def _camera(
    colors: list[str], depths: list[str], topics: Mapping[str, str], settings: CameraSettings
) -> Camera:
    """The best pair of one camera's topics."""

    def merit(pair: tuple[str, str]) -> tuple[bool, ...]:
        color, depth = pair
        preset = matching_preset(color, depth, settings.driver)
        return (
            preset == settings.driver,
            not {"color", "colour", "rgb"}.isdisjoint(_words(color)),
            not {"mono", "gray"} & set(_words(color)),
            any(word in depth for word in ("aligned", "registered", "to_rgb")),
            preset is not None,
            # With image_transport's plugins, every image has every transport, and half fail.
            not (color.endswith(TRANSPORTS[DEPTH]) or depth.endswith(TRANSPORTS[COLOR])),
            *(
                (topics.get(each) == COMPRESSED) == (settings.transport == "compressed")
                for each in pair
            ),
        )

    color, depth = max(((c, d) for c in colors for d in depths or [""]), key=merit)
    chosen = {
        COLOR: color,
        DEPTH: depth,
        COLOR_INFO: info_topic(color),
        DEPTH_INFO: depth and info_topic(depth),
    }
    driver = DRIVERS.get(matching_preset(color, depth, settings.driver) or "", UNKNOWN_DRIVER)
    existing = {role: topic for role, topic in chosen.items() if topic in topics}
    return Camera("_".join(dict.fromkeys(_owner(color))) or settings.name, existing, driver)


def find_cameras(
    topics: Mapping[str, str], encodings: Mapping[str, str], settings: CameraSettings
) -> list[Camera]:
    """Every RGB-D camera that the settings allow; failing that, every colour camera.

    `topics` has every name and type, and `encodings` those of the images that have been heard.
    """
    images = image_topics(topics)
    heard = {base_topic(topic): encodings[topic] for topic in images[::-1] if encodings.get(topic)}
    roles = {topic: role_of(topic, heard.get(base_topic(topic), "")) for topic in images}
    colors = [topic for topic in images if roles[topic] == COLOR]
    depths = [topic for topic in images if roles[topic] == DEPTH]
    wanted_colors = _named(settings.color_topic, images) if settings.color_topic else []
    wanted_depths = []
    if settings.depth_topic not in ("", "none"):
        wanted_depths = _named(settings.depth_topic, images)
    pairs = _pairs(sorted({*colors, *wanted_colors}), wanted_depths or depths)
    if not pairs:
        raise InputError(
            f"there are no colour images; topics: {', '.join(list(topics)[:12]) or 'none'}"
        )
    if wanted_colors:
        own = next(depths for colors, depths in pairs if wanted_colors[0] in colors)
        pairs = [(wanted_colors, wanted_depths or own)]
    pairs = [pair for pair in pairs if pair[1]] or pairs
    if settings.depth_topic == "none":
        pairs = [(colors, []) for colors, _ in pairs]
    cameras = [_camera(colors, depths, topics, settings) for colors, depths in pairs]
    return sorted(cameras, key=lambda camera: camera.driver is not DRIVERS.get(settings.driver))
