"""Picks the part that the settings name for each of the pipeline's seams."""

from reid_ros.appearance.embedding import PartEmbedding, WholeEmbedding
from reid_ros.appearance.views import Descriptor
from reid_ros.identity.gallery import Gallery
from reid_ros.identity.identifier import Identifier
from reid_ros.identity.online import OnlineIdentifier
from reid_ros.network import MODELS, Network
from reid_ros.people.detection import Detector
from reid_ros.people.neural_detectors import ColorDepthDetector, YoloDetector
from reid_ros.people.segmentation import Segmenter, depth_slab
from reid_ros.settings import Settings


def _network(model: str, bundled: str, settings: Settings) -> Network:
    return Network(str(MODELS / bundled) if model == "bundled" else model, settings.runtime)


def make_detector(settings: Settings) -> Detector:
    network = _network(settings.detector.model, "detector.onnx", settings)
    return ColorDepthDetector(network) if network.input_names == ["color", "depth"] else YoloDetector(network)


def make_segmenter(settings: Settings) -> Segmenter:
    return depth_slab


def make_descriptor(settings: Settings) -> Descriptor:
    network = _network(settings.appearance.model, "embedder.onnx", settings)
    return PartEmbedding(network) if network.input_names == ["color", "mask"] else WholeEmbedding(network)


def make_identifier(settings: Settings, descriptor: Descriptor) -> Identifier:
    return OnlineIdentifier(settings, Gallery())
