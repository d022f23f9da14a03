"""Picks the part that the settings name for each of the pipeline's seams.

No other code compares the name of a method.
"""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from pathlib import Path

from reid_ros.appearance.embedding import PartEmbedding, WholeEmbedding
from reid_ros.appearance.translation import translator
from reid_ros.appearance.views import Descriptor
from reid_ros.camera.scene import Scene
from reid_ros.errors import InputError
from reid_ros.gallery.memory import Gallery
from reid_ros.gallery.stored import StoredGallery
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.online import OnlineIdentifier
from reid_ros.models.loader import MODELS, Model
from reid_ros.papers.derbel.background import BackgroundDetector
from reid_ros.papers.derbel.cascade import Cascade, members_of
from reid_ros.papers.mogelmose.body_histograms import BodyHistograms
from reid_ros.papers.mogelmose.end_of_pass import EndOfPassIdentifier
from reid_ros.papers.mogelmose.flood_fill import FloodFill
from reid_ros.papers.mogelmose.hog import HogDetector
from reid_ros.people.body import Body
from reid_ros.people.detection import Detector
from reid_ros.people.detectors import ColorDepthDetector, YoloDetector
from reid_ros.people.orientation import Orientation
from reid_ros.people.segmentation import Segmenter, depth_slab
from reid_ros.people.track import Track
from reid_ros.settings import Settings
from reid_ros.settings.spec import numbers


def _model(address: str, bundled: str, settings: Settings) -> Model:
    return Model(str(MODELS / bundled) if address == "bundled" else address, settings.runtime)


def make_detector(settings: Settings) -> Detector:
    if settings.detector.model == "hog":
        return HogDetector()
    if settings.detector.model == "background":
        return BackgroundDetector()
    model = _model(settings.detector.model, "detector.onnx", settings)
    if model.input_names == ["color", "depth"]:
        return ColorDepthDetector(model)
    return YoloDetector(model)


def make_orientation(settings: Settings, detector: Detector | None = None) -> Orientation:
    """Other detectors find people who lie on their side too, so the bundled one is always asked."""
    if settings.camera.rotation != "auto":
        return Orientation(float(settings.camera.rotation))
    if not isinstance(detector, ColorDepthDetector):
        detector = ColorDepthDetector(_model("bundled", "detector.onnx", settings))
    return Orientation(score=detector.best_score)


def make_segmenter(settings: Settings) -> Segmenter:
    chosen = settings.segmenter
    if chosen.method == "flood":
        points = numbers("segmenter.floor_points", chosen.floor_points)
        return FloodFill(points, chosen.floor_tolerance)
    return depth_slab


def accepts(settings: Settings, scene: Scene, body: Body) -> bool:
    """Møgelmose 2015 drops the detections that its flood fill does not find stable."""
    tested = settings.segmenter.method == "flood" and scene.frame.depth is not None
    return not tested or body.silhouette is not None


def height_measure(settings: Settings) -> Callable[[Track], float]:
    """The height that rules people out."""
    return attrgetter("border_height" if settings.match.height_measure == "border" else "height")


def make_descriptor(settings: Settings) -> Descriptor:
    if uses_histograms(settings):
        return BodyHistograms(settings.appearance.color_space)
    if uses_cascade(settings):
        return Cascade(members_of(settings.cascade))
    model = _model(settings.appearance.model, "embedder.onnx", settings)
    if model.input_names == ["color", "mask"]:
        return PartEmbedding(model)
    return WholeEmbedding(model)


def uses_histograms(settings: Settings) -> bool:
    """Whether the descriptor is Møgelmose's, which has variants to compare."""
    return settings.appearance.model == "histogram"


def uses_cascade(settings: Settings) -> bool:
    """Whether the descriptor is Derbel's, which must be trained before it exists."""
    return settings.appearance.model == "cascade"


def decides_online(settings: Settings) -> bool:
    """Whether people are named while in view, by probabilities, and not once they have left."""
    return settings.match.rule == "online"


def decides_by_votes(settings: Settings) -> bool:
    """Whether each view of a pass has a vote, so that there is one threshold and not two."""
    return settings.match.rule == "series"


def check_rule(settings: Settings) -> None:
    """Refuses a rule that cannot decide on the descriptor's views."""
    if decides_online(settings) and _is_from_a_paper(settings):
        raise InputError(
            f"appearance.model '{settings.appearance.model}' needs match.rule 'mean' or 'series'"
        )


def check_shareable(settings: Settings) -> None:
    """Refuses methods that cannot serve a camera network."""
    if not decides_online(settings) or _is_from_a_paper(settings):
        raise InputError("a camera network needs match.rule 'online', and an ONNX embedder")


def _is_from_a_paper(settings: Settings) -> bool:
    return uses_histograms(settings) or uses_cascade(settings)


def make_identifier(
    settings: Settings, descriptor: Descriptor, background: bool = False
) -> Identifier:
    """With `background`, a stored gallery is written without waiting for the disk."""
    check_rule(settings)
    gallery = Gallery()
    if settings.gallery.path:
        path = Path(settings.gallery.path)
        gallery = StoredGallery(path, descriptor.name, partial(translator, descriptor), background)
    if decides_online(settings):
        return OnlineIdentifier(settings, gallery)
    return EndOfPassIdentifier(settings, gallery, descriptor, decides_by_votes(settings))
