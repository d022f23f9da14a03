"""Assembles a driver's four topics, and TF, into frames. The node and bag replay share it."""

from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from reid_ros.camera.frame import Frame, beside
from reid_ros.camera.lens import Intrinsics
from reid_ros.errors import InputError
from reid_ros.settings import Settings
from reid_ros.streams.calibration import is_cropped, lens_of
from reid_ros.streams.decode import decode_color, decode_depth, seconds
from reid_ros.streams.drivers import BASELINES, REGISTRATION_SWITCHES
from reid_ros.streams.pairing import Arrival, Pair, Pairing
from reid_ros.streams.topics import COLOR, DEPTH, IMAGE_OF, Camera, is_rectified
from reid_ros.streams.transforms import Transforms

SKYWARD = 0.7  # the sine of a pitch so steep that no camera for people has it
# From optical axes to those of a body: x forward, y left and z up.
OPTICAL_TO_BODY = np.array([[0.0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


@dataclass(frozen=True)
class Capture:
    """A frame, and where it stands in its stream."""

    frame: Frame
    number: int  # of the colour image, from 1
    arrival: float
    frame_id: str = "camera_optical_frame"
    stamp: Any = None  # the message's own, which a float cannot hold exactly
    target_frame: str = ""  # that of the frame's pose
    faults: tuple[str, ...] = ()  # what had to be assumed

    @property
    def reported_in(self) -> str:
        """The frame of the positions."""
        return self.target_frame or self.frame_id


class CameraStream:
    """`patience` is the seconds for which decoding waits for TF that is as new as an image."""

    def __init__(self, camera: Camera, settings: Settings, patience: float = 0.0) -> None:
        self.pairing = Pairing(expect_depth=DEPTH in camera.topics)
        self.transforms = Transforms()
        self.lacks_extrinsics = False
        self._camera = camera
        self._settings = settings
        self._patience = patience
        self._infos: dict[str, Any] = {}
        self._extrinsics: dict[tuple[str, str], np.ndarray] = {}
        self._delay = 0.0  # from arrival to stamp, for a colour image with neither stamp nor depth

    def add(self, role: str, message: Any, arrival: float, sent: float = 0.0) -> list[Pair]:
        """Nothing is decoded here, so a pair that is never used costs nothing."""
        if role in IMAGE_OF:
            self._infos[IMAGE_OF[role]] = message
            return []
        image = Arrival(seconds(message.header.stamp), arrival, message, sent)
        return self.pairing.add_color(image) if role == COLOR else self.pairing.add_depth(image)

    def decode(self, pair: Pair) -> Capture:
        """Raises InputError for an image that cannot be used, or that has no pose."""
        color, depth = pair
        stamped = next((image for image in pair if image and image.stamp), None)
        if stamped:
            self._delay = stamped.stamp - color.time
        rgb = decode_color(color.payload)
        lens, fault = self._lens(COLOR, rgb)
        capture = Capture(
            Frame(stamped.stamp if stamped else color.time + self._delay, rgb, intrinsics=lens),
            color.number,
            color.time,
            frame_id=self._frame_id(COLOR, color) or self._camera.driver.color_frame,
            stamp=stamped.payload.header.stamp if stamped else None,
            faults=fault,
        )
        if depth:
            capture = self._with_depth(capture, color, depth)
        return self._with_pose(capture) if self._settings.target_frame else capture

    def _with_depth(self, capture: Capture, color: Arrival, depth: Arrival) -> Capture:
        millimetres = decode_depth(depth.payload, self._settings.camera.depth_scale)
        frame = replace(capture.frame, depth=millimetres)
        depth_frame = self._frame_id(DEPTH, depth)
        one_frame = bool(depth_frame) and depth_frame == self._frame_id(COLOR, color)
        # Some drivers give registered depth the depth camera's K, so one frame wins over that.
        if not frame.intrinsics or (one_frame and self._cover_the_same(frame.color, millimetres)):
            return replace(capture, frame=frame)
        lens, faults = self._lens(DEPTH, millimetres)
        as_color = frame.intrinsics.scaled(*np.divide(millimetres.shape[::-1], frame.size))
        if lens and not np.allclose(astuple(lens)[:4], astuple(as_color)[:4], atol=0.01):
            pose, unknown = self._depth_pose(capture.frame_id, depth_frame)
            frame = replace(frame, depth_intrinsics=lens, depth_pose=pose)
            faults += unknown
        return replace(capture, frame=frame, faults=capture.faults + faults)

    def _cover_the_same(self, color: np.ndarray, depth: np.ndarray) -> bool:
        shapes = [image.shape[1] / image.shape[0] for image in (color, depth)]
        cropped = any(map(is_cropped, list(self._infos.values())))
        return abs(shapes[0] / shapes[1] - 1) < 0.02 and not cropped

    def _depth_pose(self, color_frame: str, depth_frame: str) -> tuple[np.ndarray, tuple[str, ...]]:
        """The two cameras are rigidly joined, so what TF has once said of them holds."""
        depth_frame = depth_frame or self._camera.driver.depth_frame
        key = (color_frame, depth_frame)
        try:
            if key not in self._extrinsics:
                self._extrinsics[key] = self.transforms.lookup(*key)
            self.lacks_extrinsics = False
            return self._extrinsics[key], ()
        except InputError as error:
            self.lacks_extrinsics = True
            if baseline := BASELINES.get(depth_frame.rpartition("/")[2]):
                return beside(baseline), ()
            advice = f"publish it, or let the driver register depth ({REGISTRATION_SWITCHES})"
            return np.eye(4), (
                f"depth is not registered to colour, and there is {error}; {advice}",
            )

    def _with_pose(self, capture: Capture) -> Capture:
        target = self._settings.target_frame
        pose = self.transforms.lookup(target, capture.frame_id, capture.frame.stamp, self._patience)
        faults = capture.faults
        known_optical = "optical" in capture.frame_id or "optical" in target or "camera" in target
        if pose[2, 2] > SKYWARD and not known_optical and target != capture.frame_id:
            pose = pose @ OPTICAL_TO_BODY
            faults += (
                f"{capture.frame_id} has z up, so it is taken to have x forward; "
                "in Gazebo, give the camera an <optical_frame_id>",
            )
        frame = replace(capture.frame, pose=pose)
        return replace(capture, frame=frame, target_frame=target, faults=faults)

    def _frame_id(self, role: str, image: Arrival) -> str:
        info = self._infos.get(role)
        return image.payload.header.frame_id or (info.header.frame_id if info else "")

    def _lens(self, role: str, image: np.ndarray) -> tuple[Intrinsics | None, tuple[str, ...]]:
        """An image's intrinsics, and what is wrong with its camera_info."""
        height, width = image.shape[:2]
        fault = f"no {role} camera_info has arrived"
        if (info := self._infos.get(role)) is not None:
            try:
                return lens_of(info, (width, height), is_rectified(self._camera.topics[role])), ()
            except InputError as error:
                fault = f"the {role} camera_info {error}"
        driver = self._camera.driver
        nominal = driver.color_lens if role == COLOR else driver.depth_lens
        if nominal and abs(nominal[0] / nominal[1] - width / height) < 0.01:
            lens = Intrinsics(*nominal[2:]).scaled(width / nominal[0], height / nominal[1])
            return lens, (f"{fault}; using the preset's nominal intrinsics",)
        cost = "position and height are NaN" if role == COLOR else "assuming registered depth"
        return None, (f"{fault}; {cost}",)
