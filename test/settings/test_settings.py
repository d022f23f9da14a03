import codecs

import pytest

from reid_ros.errors import InputError
from reid_ros.settings import SPECS, Settings
from reid_ros.settings.site import read_site
from test.scenes import ROOT

PLAIN = "gallery:\n  expiry: 300.0\ncamera:\n  name: café\n"
WRAPPED = (
    "  ros__parameters:\n    use_sim_time: true\n    gallery.expiry: 300\n    camera: "
    "{name: café}\n"
)
ALIASES = "a0: &a0 {x: ~}\n" + "".join(
    f"a{k}: &a{k} {{{', '.join(f'k{n}: *a{k - 1}' for n in range(40))}}}\n" for k in range(1, 7)
)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        codecs.BOM_UTF8 + PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.encode("utf-16"),
        "---\n# comment\ngallery.expiry: 3e2\ncamera.name: 'café'\nmatch:\n".encode(),
        f"/**:\n{WRAPPED}".encode(),
        f"reid:\n{WRAPPED}".encode(),
        f"/robot/reid:\n{WRAPPED}planner:\n  ros__parameters:\n    speed: 1\n".encode(),
    ],
)
def test_files_as_people_save_them_give_the_same_settings(tmp_path, content):
    (tmp_path / "s.yaml").write_bytes(content)
    assert Settings.load(tmp_path / "s.yaml") == Settings.load(
        None, {"gallery.expiry": 300.0, "camera.name": "café"}
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("gallery:\n  expiery: 3\n", "did you mean 'gallery.expiry'"),
        ("gallery.expiry: -1", "from 0.1 to"),
        ("gallery.expiry: .nan", "must be a number"),
        ("runtime.threads: 1.5", "whole number"),
        ("gallery.enrol: maybe", "true or false"),
        ("camera.driver: kinect", "one of kinect_ros2"),
        ("match.reject: 0.99", "must not exceed"),
        ("gallery.expiry: 1\ngallery: {expiry: 2}", "twice"),
        ("gallery: [", "not valid YAML"),
        ("just words", "expected 'key: value'"),
        ("&a {b: *a}", "expected 'key: value'"),
        pytest.param("#" * 70_000, "larger than", id="large"),
        pytest.param("[" * 20_000, "not valid YAML", id="deep"),
        pytest.param(
            ALIASES,
            "more than 2000 keys",
            id="aliases",
        ),
    ],
)
def test_a_bad_file_is_refused_in_one_line(tmp_path, content, cause):
    (tmp_path / "s.yaml").write_text(content)
    with pytest.raises(InputError, match=cause) as error:
        Settings.load(tmp_path / "s.yaml")
    assert "\n" not in str(error.value)


def test_text_stays_text_and_overrides_win(tmp_path):
    (tmp_path / "s.yaml").write_text("camera.name: no\ngallery.expiry: 5\ngallery.enrol: off")
    settings = Settings.load(tmp_path / "s.yaml", {"gallery.expiry": "7"})
    assert (settings.camera.name, settings.gallery.expiry, settings.gallery.enrol) == (
        "no",
        7.0,
        False,
    )


def test_the_parameter_table_in_the_docs_is_current():
    rows = []
    for key, spec in SPECS.items():
        value = str(spec.default).lower() if isinstance(spec.default, bool) else spec.default
        default = f"`{value}`" if value != "" else ""
        rows.append(
            f"| `{key}` | {default} | {spec.allowed} | {'yes' if spec.live else ''} | "
            f"{spec.description} |"
        )
    table = "\n".join(
        ["| Setting | Default | Allowed | Live | Meaning |", "|---|---|---|---|---|", *rows, ""]
    )
    page = (ROOT / "docs/parameters.md").read_text()
    assert page.endswith("\n\n" + table), f"end docs/parameters.md with:\n\n{table}"


def test_a_list_of_cameras(tmp_path):
    gallery, cameras = read_site(ROOT / "config/cameras.yaml")
    assert (gallery.settings.gallery.expiry, gallery.machine) == (3600, "server")
    assert [(c.namespace, c.settings.camera.driver, c.settings.gallery.node) for c in cameras] == [
        ("entrance", "kinect_ros2", "/reid_gallery"),
        ("kitchen", "realsense", "/reid_gallery"),
    ]
    (tmp_path / "c.yaml").write_text("cameras:\n- name: a\n- name: a\n")
    with pytest.raises(InputError, match="line 3: each camera needs a name of its own"):
        read_site(tmp_path / "c.yaml")


def test_each_node_reads_its_own_section_and_a_dump_loads(tmp_path):
    sections = {
        "/**": "gallery.expiry: 5",
        "/front/reid": "camera.name: a",
        "/rear/reid": "gallery.expiry: 9",
    }
    dumped = (
        "    start_type_description_service: true\n    qos_overrides: "
        "{/parameter_events: {depth: 1000}}\n"
    )
    text = "".join(
        f"{name}:\n  ros__parameters:\n    {line}\n{dumped}" for name, line in sections.items()
    )
    (tmp_path / "s.yaml").write_text(text)
    front, rear = (
        Settings.load(tmp_path / "s.yaml", node=node) for node in ("front/reid", "/rear/reid")
    )
    assert (front.camera.name, front.gallery.expiry, rear.camera.name, rear.gallery.expiry) == (
        "a",
        5,
        "camera",
        9,
    )
    for node in (None, "/side/reid"):
        with pytest.raises(InputError, match="/front/reid, /rear/reid: say which"):
            Settings.load(tmp_path / "s.yaml", node=node)


def test_a_camera_in_a_list_cannot_have_the_gallerys_settings(tmp_path):
    (tmp_path / "c.yaml").write_text("settings: {gallery.enrol: false}\ncameras:\n- name: a\n")
    assert not read_site(tmp_path / "c.yaml")[0].settings.gallery.enrol
    (tmp_path / "c.yaml").write_text("cameras:\n- {name: a, gallery.expiry: 5}\n")
    with pytest.raises(InputError, match="set it on /reid_gallery"):
        read_site(tmp_path / "c.yaml")
