"""The outputs whose message packages are optional: TF, vision_msgs and REP-155."""

from contextlib import ExitStack, closing

from rclpy.node import Node
from std_msgs.msg import Header

from reid_ros.outputs.placement import Placement, body_placement, target_placement
from reid_ros.ros.detections import Detections
from reid_ros.ros.messages import transform_message
from reid_ros.ros.packages import missing, optional, required
from reid_ros.ros.ros4hri import Ros4Hri
from reid_ros.session import Result
from reid_ros.settings import Settings


class StandardOutputs:
    """One that was asked for and cannot be had is an error. For the others there are `notices`."""

    def __init__(self, node: Node, settings: Settings) -> None:
        wanted = settings.outputs
        for key in ("outputs.tf", "outputs.ros4hri"):
            if settings[key]:
                required("tf2_msgs", by=key)
        hri = required("hri_msgs", by="outputs.ros4hri") if wanted.ros4hri else None
        vision = optional("vision_msgs")
        self.notices = []
        self._person_frames = wanted.tf
        # In a camera network each camera has frames of its own, since a frame has only one parent.
        self._prefix = ""
        if settings.gallery.node and (namespace := node.get_namespace().strip("/")):
            self._prefix = f"{namespace}/"
        self._stack = ExitStack()
        self.close = self._stack.close
        self._hri = self._stack.enter_context(closing(Ros4Hri(node, hri))) if hri else None
        self._detections = None
        if vision:
            self._detections = self._stack.enter_context(closing(Detections(node, vision)))
        else:
            self.notices.append(f"the detections topics need {missing('vision_msgs')}")
        self._tf_messages = optional("tf2_msgs")
        if self._tf_messages:
            self._tf = node.create_publisher(self._tf_messages.TFMessage, "/tf", 100)
            self._stack.callback(node.destroy_publisher, self._tf)
        else:
            self.notices.append(f"the reid_target frame and reading TF need {missing('tf2_msgs')}")

    def publish(self, result: Result, header: Header) -> None:
        """Does nothing that nobody has asked for."""
        frames = self._hri.publish(result, header) if self._hri else {}
        if not result.capture:
            return
        if self._detections:
            self._detections.publish(result, header)
        frames |= self._own_frames(result)
        if frames and self._tf_messages:
            transforms = [transform_message(header, *frame) for frame in frames.items()]
            self._tf.publish(self._tf_messages.TFMessage(transforms=transforms))

    def _own_frames(self, result: Result) -> dict[str, Placement]:
        frames = {}
        if target := target_placement(result):
            frames[f"{self._prefix}reid_target"] = target
        for person in result.people if self._person_frames else ():
            if person.person_id and person.located:
                frames[f"{self._prefix}person_{person.person_id}"] = body_placement(result, person)
        return frames
