"""Picks the part that the settings name for each of the pipeline's seams."""

from pathlib import Path

from reid_ros.appearance.embedding import PartEmbedding, WholeEmbedding
from reid_ros.appearance.views import Descriptor
from reid_ros.gallery.file import descriptor_of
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
from reid_ros.people.detection import Detector
from reid_ros.people.detectors import ColorDepthDetector, YoloDetector
from reid_ros.people.segmentation import Segmenter, depth_slab
from reid_ros.settings import Settings
from reid_ros.settings.spec import numbers

DETECTORS = {"bundled": "detector.onnx"}
EMBEDDERS = {"bundled": "embedder.onnx", "bundled-1": "embedder-1.onnx"}
# Stored people can be compared only by the network that described them.
EARLIER_EMBEDDERS = {"onnx:fa68ebff87ef7f88": "bundled-1"}


def _network(model: str, bundled: dict[str, str], settings: Settings) -> Model:
    return Model(str(MODELS / bundled[model]) if model in bundled else model, settings.runtime)


def make_detector(settings: Settings) -> Detector:
    if settings.detector.model in ("hog", "background"):
        return HogDetector() if settings.detector.model == "hog" else BackgroundDetector()
    network = _network(settings.detector.model, DETECTORS, settings)
    return ColorDepthDetector(network) if network.input_names == ["color", "depth"] else YoloDetector(network)


def make_segmenter(settings: Settings) -> Segmenter:
    chosen = settings.segmenter
    if chosen.method == "flood":
        return FloodFill(numbers("segmenter.floor_points", chosen.floor_points), chosen.floor_tolerance)
    return depth_slab


def make_descriptor(settings: Settings) -> Descriptor:
    if settings.appearance.model == "histogram":
        return BodyHistograms(settings.appearance.color_space)
    if settings.appearance.model == "cascade":
        return Cascade(members_of(settings.cascade))
    model = settings.appearance.model
    if model == "bundled" and settings.gallery.path:
        model = EARLIER_EMBEDDERS.get(descriptor_of(Path(settings.gallery.path).expanduser()), model)
    network = _network(model, EMBEDDERS, settings)
    return PartEmbedding(network) if network.input_names == ["color", "mask"] else WholeEmbedding(network)


def make_identifier(settings: Settings, descriptor: Descriptor) -> Identifier:
    gallery = StoredGallery(Path(settings.gallery.path), descriptor.name) if settings.gallery.path else Gallery()
    return (
        OnlineIdentifier(settings, gallery, descriptor.gain)
        if settings.match.rule == "online"
        else EndOfPassIdentifier(settings, gallery, descriptor)
    )
