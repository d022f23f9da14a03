"""The rest of a robot.

Starts real nodes as processes, plays a camera to them, and listens over DDS.
"""

import os
import signal
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.executors import SingleThreadedExecutor

from reid_ros.msg import IdentityEvent, PersonIdentity, PersonIdentityArray
from reid_ros.ros.context import command_node
from reid_ros.ros.imitation import as_published
from reid_ros.streams.drivers import DRIVERS
from test.scenes import RATE, clip

PATIENCE = float(os.environ.get("REID_ROS_PATIENCE", 40))  # seconds


class Robot(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.node, self.executor = (
            self.enter_context(command_node("robot")),
            SingleThreadedExecutor(),
        )
        self.executor.add_node(self.node)
        self.heard, self.publishers, self.log = defaultdict(list), {}, folder / "log"
        self.time, self.driver, self.namespace, self.qos = 1000.0, "kinect_ros2", "", 10
        self.change = lambda messages: messages
        self.listen(DiagnosticArray, "/diagnostics", "diagnostics")

    def listen(self, kind, topic, key):
        self.node.create_subscription(
            kind, topic, lambda message: self.heard[key].append(message), 100
        )

    def run(self, *command):
        process = subprocess.Popen(
            command, stdout=self.enter_context(self.log.open("a")), stderr=subprocess.STDOUT
        )
        self.callback(process.wait)
        self.callback(process.kill)
        self.callback(self.interrupt, process)
        return process

    @staticmethod
    def interrupt(process):
        process.send_signal(signal.SIGINT)
        return process.wait(PATIENCE)

    def start(self, *arguments, **parameters):
        """Parameters are written with __ for the dot."""
        for kind, name in (
            (PersonIdentityArray, "people"),
            (PersonIdentity, "identity"),
            (IdentityEvent, "events"),
        ):
            if not self.node.count_subscribers(f"{self.namespace}/reid/{name}"):
                self.listen(kind, f"{self.namespace}/reid/{name}", name)
        options = [
            word
            for key, value in parameters.items()
            for word in ("-p", f"{key.replace('__', '.')}:={value}")
        ]
        return self.run(
            "reid_node", "--ros-args", "-r", f"__ns:={self.namespace or '/'}", *options, *arguments
        )

    def until(self, condition, meanwhile=None, seconds=PATIENCE):
        deadline, due = time.monotonic() + seconds, 0
        while not (result := condition()):
            assert time.monotonic() < deadline, (
                f"gave up waiting; the nodes said:\n{self.log.read_text()}"
            )
            if meanwhile and time.monotonic() > due:
                meanwhile()
                due = time.monotonic() + 1 / RATE
            self.executor.spin_once(0.02)
        return result

    def wait(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def send(self, frame):
        self.time += 1 / RATE
        for topic, message in self.change(
            as_published(replace(frame, stamp=self.time), DRIVERS[self.driver])
        ):
            if topic not in self.publishers:
                self.publishers[topic] = self.node.create_publisher(
                    type(message), f"{self.namespace}/{topic}", self.qos
                )
            self.publishers[topic].publish(message)

    def stop_driver(self):
        while self.publishers:
            self.node.destroy_publisher(self.publishers.popitem()[1])

    def connect(self):
        """Shows the empty room until the node answers steadily."""
        count = len(self.heard["people"])
        self.until(
            lambda: len(self.heard["people"]) >= count + 5, lambda: self.send(clip("empty")[0])
        )
        self.wait(0.1)

    def play(self, frames):
        """In step with the node, however busy the machine is. Returns the ids that it gave."""
        start = len(self.heard["people"])
        for frame in frames:
            count, patience = len(self.heard["people"]), time.monotonic() + 0.5
            self.send(frame)
            self.wait(0.03)
            self.until(
                lambda count=count, end=patience: (
                    len(self.heard["people"]) > count or time.monotonic() > end
                )
            )
        ids = [
            person.person_id
            for message in self.heard["people"][start:]
            for person in message.people
        ]
        return list(dict.fromkeys(filter(None, ids)))

    def call(self, kind, service, **fields):
        client = self.node.create_client(kind, service)
        self.until(client.service_is_ready)
        self.wait(0.1)  # for the reply's path to be discovered too
        future = client.call_async(kind.Request(**fields))
        self.until(future.done)
        self.node.destroy_client(client)
        return future.result()

    def diagnosis(self, words, meanwhile=None):
        self.heard["diagnostics"].clear()
        return self.until(
            lambda: next(
                (s for m in self.heard["diagnostics"] for s in m.status if words in s.message), None
            ),
            meanwhile,
        )
