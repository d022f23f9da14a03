"""Typed settings: the one source of ROS parameters, YAML files, --set and the parameter table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any

from reid_ros.errors import InputError, suggestion
from reid_ros.settings.file import read_settings_file
from reid_ros.settings.spec import Spec, setting, specs
from reid_ros.streams.drivers import AUTO, DRIVERS


@dataclass(frozen=True)
class CameraSettings:
    driver: str = setting(
        "kinect_ros2",
        "Driver preset: its topics and nominal calibration. auto takes the only RGB-D camera.",
        choices=(*DRIVERS, AUTO),
    )
    name: str = setting(
        "camera", "Name of this camera in messages; unique within a camera network."
    )
    color_topic: str = setting(
        "", "Colour topic, instead of the preset's. In a bag, picks one of several."
    )
    depth_topic: str = setting(
        "", "Depth topic, instead of the preset's; 'none' for a camera without depth."
    )
    transport: str = setting(
        "auto", "Image transport; auto prefers raw.", choices=("auto", "raw", "compressed")
    )
    rotation: str = setting(
        "auto",
        "Degrees by which the image must be turned clockwise to stand upright.",
        choices=("auto", "0", "90", "180", "270"),
    )
    depth_scale: float = setting(
        0.0,
        "Metres in one unit of 16-bit depth, such as 0.00025 for an L515. 0 is the format's own.",
        (0.0, 0.1),
    )


@dataclass(frozen=True)
class DetectorSettings:
    model: str = setting(
        "bundled",
        "bundled, hog, background, or a YOLO model in ONNX: a path or hf://owner/repo/file.",
    )
    threshold: float = setting(
        0.45,
        "Score that starts a track. Lower finds more people, and more false ones.",
        (0.05, 1.0),
        live=True,
    )
    interval: float = setting(
        0.12,
        "Seconds between detections; depth follows people in between. Lower costs CPU.",
        (0.0, 2.0),
        live=True,
    )
    size: int = setting(
        0,
        "Rows of the working image. More costs CPU, and loses people who are near. 0 is about 192.",
        (0, 1088),
    )


@dataclass(frozen=True)
class SegmenterSettings:
    method: str = setting(
        "slab", "An upright slab of depth, or a flood fill.", choices=("slab", "flood")
    )
    floor_points: str = setting(
        "", "For flood: x, y of six or more colour pixels on the floor; empty finds the floor."
    )
    floor_tolerance: float = setting(
        0.15, "For flood: metres of depth within which a pixel is floor.", (0.0, 2.0)
    )


@dataclass(frozen=True)
class TrackerSettings:
    timeout: float = setting(
        3.0,
        "Seconds that a hidden person keeps their track; at least two frames.",
        (0.1, 30.0),
        live=True,
    )


@dataclass(frozen=True)
class AppearanceSettings:
    model: str = setting(
        "bundled",
        "bundled, histogram, cascade, or an OSNet-style ONNX file: a path or hf://owner/repo/file.",
    )
    color_space: str = setting("hs", "For the histogram descriptor.", choices=("rgb", "hs", "xz"))


@dataclass(frozen=True)
class CascadeSettings:
    members: str = setting(
        "", "The cascade's descriptors. reid-ros calibrate writes this and the next three."
    )
    weights: str = setting("", "Each member's AdaBoost weight.")
    same: str = setting("", "Each member's mean distance between images of one person.")
    different: str = setting("", "Each member's mean distance between different people.")
    texture: bool = setting(
        False, "Whether training may add texture descriptors to the colour ones."
    )


@dataclass(frozen=True)
class MatchSettings:
    rule: str = setting(
        "online",
        "online decides while someone is in view; the others when they have left.",
        choices=("online", "mean", "series"),
    )
    height_measure: str = setting(
        "stature",
        "Height above the floor, or above the image's lower border.",
        choices=("stature", "border"),
    )
    accept: float = setting(
        0.75,
        "Probability that names someone as a known person; a similarity in the papers' rules. "
        "Higher gives fewer wrong names.",
        (0.0, 1.0),
        live=True,
    )
    reject: float = setting(
        0.05,
        "Probability of being known below which someone is new at once; "
        "a similarity in the papers' rules. "
        "Lower gives fewer duplicates, later.",
        (0.0, 1.0),
        live=True,
    )
    height_tolerance: float = setting(
        0.1,
        "Metres of difference in height that all but rule a person out; 0 ignores height.",
        (0.0, 3.0),
        live=True,
    )
    patience: float = setting(
        2.0,
        "Seconds of good views after which someone between the two thresholds is new.",
        (0.0, 3600.0),
        live=True,
    )


@dataclass(frozen=True)
class GallerySettings:
    expiry: float = setting(
        600.0,
        "Seconds since last seen after which a person is forgotten. "
        "Unless set, a gallery file keeps its own.",
        (0.1, 1e9),
        live=True,
    )
    path: str = setting(
        "", "SQLite file that keeps the gallery across restarts; empty keeps it in memory only."
    )
    node: str = setting(
        "",
        "Node only: the gallery node of a camera network, such as /reid_gallery; "
        "empty for its own.",
    )
    max_people: int = setting(
        10_000,
        "When full, the longest unseen person who is neither kept nor in view goes. "
        "A file keeps this too.",
        (1, 100_000),
        live=True,
    )
    enrol: bool = setting(
        True, "Whether strangers are enrolled; if not, only known people get an id.", live=True
    )


@dataclass(frozen=True)
class VisitsSettings:
    path: str = setting("", "CSV file to which each visit is appended; empty writes none.")


@dataclass(frozen=True)
class OutputsSettings:
    tf: bool = setting(False, "Node only: publish a TF frame, person_ID, for each person.")
    ros4hri: bool = setting(False, "Node only: publish REP-155 bodies, matches and frames.")


@dataclass(frozen=True)
class RuntimeSettings:
    threads: int = setting(1, "Threads for each model.", (1, 64))
    provider: str = setting(
        "CPUExecutionProvider",
        "ONNX Runtime provider, for your own models. The bundled ones are made for the CPU.",
    )


@dataclass(frozen=True)
class Settings:
    """Immutable, and always valid. Index it by a dotted key, or use its sections."""

    camera: CameraSettings = field(default_factory=CameraSettings)
    detector: DetectorSettings = field(default_factory=DetectorSettings)
    segmenter: SegmenterSettings = field(default_factory=SegmenterSettings)
    tracker: TrackerSettings = field(default_factory=TrackerSettings)
    appearance: AppearanceSettings = field(default_factory=AppearanceSettings)
    cascade: CascadeSettings = field(default_factory=CascadeSettings)
    match: MatchSettings = field(default_factory=MatchSettings)
    gallery: GallerySettings = field(default_factory=GallerySettings)
    visits: VisitsSettings = field(default_factory=VisitsSettings)
    outputs: OutputsSettings = field(default_factory=OutputsSettings)
    runtime: RuntimeSettings = field(default_factory=RuntimeSettings)
    target_frame: str = setting(
        "", "TF frame to track and report in; empty is the colour optical frame."
    )
    autostart: bool = setting(
        True, "Node only: configure and activate without waiting for a lifecycle manager."
    )
    # Keys that someone has set.
    given: frozenset[str] = field(default=frozenset(), compare=False, repr=False)

    def __post_init__(self) -> None:
        for spec in SPECS.values():
            spec.parse(self[spec.key])

    def __getitem__(self, key: str) -> Any:
        section, _, name = key.rpartition(".")
        return getattr(getattr(self, section) if section else self, name)

    @classmethod
    def load(
        cls,
        path: str | PathLike[str] | None = None,
        overrides: Mapping[str, object] | None = None,
        node: str | None = None,
    ) -> "Settings":
        """The defaults, then a YAML file, then `overrides` by dotted key.

        `node` picks among a file's sections.
        """
        return cls().updated(
            {**(read_settings_file(path, node) if path else {}), **(overrides or {})}
        )

    def chosen(self, key: str) -> bool:
        """Whether someone has set this value, even if to the default."""
        return key in self.given or self[key] != SPECS[key].default

    def updated(self, values: Mapping[str, object]) -> "Settings":
        """A copy with these dotted keys changed. Values may be text."""
        changes: dict[str, Any] = {}
        for key, value in values.items():
            if key not in SPECS:
                raise InputError(f"unknown setting '{key[:80]}'{suggestion(key[:80], SPECS)}")
            section, _, name = key.rpartition(".")
            parsed = SPECS[key].parse(value)
            if section:
                changes[section] = replace(
                    changes.get(section, getattr(self, section)), **{name: parsed}
                )
            else:
                changes[name] = parsed
        result = replace(self, given=self.given | set(values), **changes)
        if result.match.reject > result.match.accept:
            raise InputError(
                f"match.reject ({result.match.reject}) must not exceed match.accept "
                f"({result.match.accept})"
            )
        if result.gallery.node and result.gallery.path:
            raise InputError("with gallery.node, gallery.path belongs to the gallery node")
        if not 0 < len(result.camera.name) <= 64:
            raise InputError("camera.name must have 1 to 64 characters")
        return result

    def check_camera(self) -> None:
        """Refuses what a camera in a network would have to ignore."""
        for key in GALLERY_NODES_OWN if self.gallery.node else ():
            if self[key] != SPECS[key].default:
                raise InputError(
                    f"{key} has no effect on a camera in a network: set it on {self.gallery.node}"
                )

    def check_live(self, changed: "Settings") -> None:
        """Refuses a change that a running pipeline cannot take."""
        for key, spec in SPECS.items():
            if not spec.live and changed[key] != self[key]:
                raise InputError(f"{key} cannot change while running")


SPECS: dict[str, Spec] = specs(Settings)
GALLERY_NODES_OWN = (
    *(key for key, spec in SPECS.items() if spec.live and key.startswith(("gallery.", "match."))),
    "visits.path",
)
