"""Picks the part that the settings name for each of the pipeline's seams."""

from functools import partial
from pathlib import Path

from reid_ros.appearance.embedding import PartEmbedding, WholeEmbedding
from reid_ros.appearance.translation import translator
from reid_ros.appearance.views import Descriptor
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


def _model(address: str, bundled: str, settings: Settings) -> Model:
    return Model(str(MODELS / bundled) if address == "bundled" else address, settings.runtime)


def make_detector(settings: Settings) -> Detector:
    if settings.detector.model in ("hog", "background"):
        return HogDetector() if settings.detector.model == "hog" else BackgroundDetector()
    model = _model(settings.detector.model, "detector.onnx", settings)
    return ColorDepthDetector(model) if model.input_names == ["color", "depth"] else YoloDetector(model)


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
    model = _model(settings.appearance.model, "embedder.onnx", settings)
    return PartEmbedding(model) if model.input_names == ["color", "mask"] else WholeEmbedding(model)


def make_identifier(settings: Settings, descriptor: Descriptor, background: bool = False) -> Identifier:
    """With `background`, a stored gallery is written without waiting for the disk."""
    gallery = Gallery()
    if settings.gallery.path:
        gallery = StoredGallery(
            Path(settings.gallery.path), descriptor.name, partial(translator, descriptor), background
        )
    if settings.match.rule == "online":
        return OnlineIdentifier(settings, gallery)
    return EndOfPassIdentifier(settings, gallery, descriptor)
