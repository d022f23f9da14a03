"""Running the bundled models, and one's own detector or embedder."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from reid_ros.appearance.views import Crop
from reid_ros.camera.scene import Scene
from reid_ros.errors import InputError
from reid_ros.methods import make_descriptor, make_detector
from reid_ros.models.loader import MODELS, Model, locate, planes
from reid_ros.pipeline import Pipeline
from reid_ros.settings import RuntimeSettings, Settings
from test.scenes import Stage, clip


def save(path, nodes, shape, constants=()):
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, s)]
        for name, s in (("images", shape), ("out", None))
    ]
    graph = helper.make_graph(nodes, "test", *ends, constants)
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), path
    )
    return path


def constant_model(path, output):
    nodes = [helper.make_node("Identity", ["value"], ["out"])]
    return save(
        path, nodes, (1, 3, 320, 320), [numpy_helper.from_array(output.astype(np.float32), "value")]
    )


def test_the_bundled_models_are_small():
    assert sum(path.stat().st_size for path in MODELS.iterdir()) <= 10e6


@pytest.mark.parametrize("layout", ["yolov8", "yolox", "yolo26"])
def test_each_output_layout_gives_boxes_in_the_colour_image(tmp_path, layout):
    rows = np.zeros((2100, 85))
    if layout == "yolov8":
        # A person and a bicycle.
        rows[7, :5], rows[9, :6] = (100, 120, 40, 80, 0.9), (200, 120, 40, 80, 0, 0.9)
        rows = rows[:, :84].T
    elif layout == "yolo26":
        rows = np.zeros((300, 6))
        rows[:2] = (80, 80, 120, 160, 0.9, 0), (180, 80, 220, 160, 0.9, 1)
    else:
        # Row 15, column 12, at stride 8.
        rows[15 * 40 + 12, :6] = 0.5, 0, np.log(5), np.log(10), 1, 0.9
    detect = make_detector(
        Settings.load(None, {"detector.model": constant_model(tmp_path / "m.onnx", rows[None])})
    )
    (found,) = detect(Scene(clip("empty")[0]), 0.3)
    assert [*found.box, found.score] == pytest.approx([160, 160, 240, 320, 0.9], abs=1e-3)


def test_an_embedder_with_a_fixed_batch_from_the_hub_cache(tmp_path, monkeypatch):
    from huggingface_hub import constants

    repository, revision = tmp_path / "models--someone--reid", "0" * 40
    (repository / "snapshots" / revision).mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(revision)
    nodes = [
        helper.make_node(
            "AveragePool", ["images"], ["pooled"], kernel_shape=[16, 32], strides=[16, 32]
        ),
        helper.make_node("Flatten", ["pooled"], ["out"]),
    ]
    save(repository / "snapshots" / revision / "m.onnx", nodes, (4, 3, 64, 32))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    stage = Stage({"appearance.model": "hf://someone/reid/m.onnx"})
    assert stage.play(clip("red")) == [1] and stage.pipeline.observer.descriptor.name.startswith(
        "embedding:"
    )
    assert locate(f"hf://someone/reid@{revision}/m.onnx") == locate("hf://someone/reid@main/m.onnx")
    with pytest.raises(InputError, match="cannot download"):
        Stage({"appearance.model": "hf://someone/reid/other.onnx"})


def test_yolox_and_osnet(shared):
    models = shared / "models"
    stage = Stage(
        {
            "detector.model": models / "yolox_nano.onnx",
            "appearance.model": models / "osnet_x0_25_msmt17.onnx",
        }
    )
    assert stage.play(clip("red")[::2] + clip("yellow")[::2], rate=4) == [1, 2]
    assert sorted(stage.play(clip("both_back")[:30:2], rate=4)) == [1, 2]
    assert np.nanmedian([p.height for p in stage.people if p.person_id == 1]) == pytest.approx(
        1.83, abs=0.04
    )


def test_a_wrong_model_is_refused_with_the_cause(tmp_path):
    (tmp_path / "text.onnx").write_text("not a model")
    for key, value, cause in [
        ("detector.model", tmp_path / "missing.onnx", "no such model file"),
        ("detector.model", tmp_path / "text.onnx", "not an ONNX model"),
        ("detector.model", "hf://only/two", "hf://owner/repo/file"),
        ("detector.model", MODELS / "embedder.onnx", "should take one"),
        ("detector.model", constant_model(tmp_path / "a.onnx", np.zeros((1, 512))), "not a YOLOX"),
        (
            "appearance.model",
            constant_model(tmp_path / "b.onnx", np.zeros((1, 84, 2100))),
            "not an embedder",
        ),
        ("runtime.provider", "Abacus", "is not installed"),
    ]:
        with pytest.raises(InputError, match=cause):
            Pipeline(Settings.load(None, {key: value}))


def test_an_embedder_that_normalises_its_own_input_gives_what_its_twin_does(tmp_path):
    pool = [
        helper.make_node(
            "AveragePool", ["ready"], ["pooled"], kernel_shape=[16, 32], strides=[16, 32]
        ),
        helper.make_node("Flatten", ["pooled"], ["out"]),
    ]
    numbers = {"mean": (123.675, 116.28, 103.53), "deviation": (58.395, 57.12, 57.375)}
    constants = [
        numpy_helper.from_array(np.float32(v).reshape(3, 1, 1), k) for k, v in numbers.items()
    ]
    inside = [
        helper.make_node("Sub", ["images", "mean"], ["x"]),
        helper.make_node("Div", ["x", "deviation"], ["ready"]),
    ]
    outside = [helper.make_node("Identity", ["images"], ["ready"])]
    views = []
    for name, first in (("a.onnx", inside), ("b.onnx", outside)):
        path = save(tmp_path / name, first + pool, (1, 3, 64, 32), constants)
        descriptor = make_descriptor(Settings.load(None, {"appearance.model": path}))
        views.append(descriptor.describe([Crop(clip("red")[16].color)]).flat())
    assert views[0] == pytest.approx(views[1], abs=1e-3)


def test_the_bundled_models_declare_no_operators_that_an_older_runtime_would_refuse():
    for path in MODELS.glob("*.onnx"):
        assert [(each.domain, each.version) for each in onnx.load(path).opset_import] == [("", 13)]


def test_the_detectors_short_cut_without_depth_gives_the_same_scores():
    model = Model(str(MODELS / "detector.onnx"), RuntimeSettings())
    color = planes(Scene(clip("red")[16]).color)
    depth = np.zeros_like(color[:, :1])
    without = model(color, depth)[0][0, :, 4]
    depth[..., 0, 0] = 3.0
    with_a_speck = model(color, depth)[0][0, :, 4]
    assert without.max() > 0.5
    assert with_a_speck == pytest.approx(without, abs=0.05)
