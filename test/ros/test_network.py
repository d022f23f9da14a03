"""A camera network on three hosts, which are network namespaces with no way out."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace

import pytest

pytest.importorskip("rclpy", reason="ROS is not at hand: run ./dev test")

from test.bags import kinect_messages, write_bag
from test.scenes import ROOT, clip


class Hosts(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.prefix = folder, f"reid{os.getpid()}"

    def ip(self, host, line):
        subprocess.run(["ip", "-n", self.prefix + host, *line.split()], check=True)

    def add(self, host):
        subprocess.run(["ip", "netns", "add", self.prefix + host], check=True, capture_output=True)
        self.callback(subprocess.run, ["ip", "netns", "delete", self.prefix + host])
        self.ip(host, "link set lo up")

    def plug(self, host, number):
        self.add(host)
        self.ip(
            "switch", f"link add name to_{host} type veth peer name eth0 netns {self.prefix}{host}"
        )
        self.ip("switch", f"link set to_{host} master lan up")
        for line in (
            f"address add 10.77.0.{number}/24 dev eth0",
            "link set eth0 up",
            "route add 224.0.0.0/4 dev eth0",
        ):
            self.ip(host, line)

    def run(self, host, log, *command):
        environment = {
            k: v
            for k, v in os.environ.items()
            if k not in ("ROS_AUTOMATIC_DISCOVERY_RANGE", "ROS_LOCALHOST_ONLY")
        }
        # The large-image profile must not cut a host off from the others.
        environment["FASTRTPS_DEFAULT_PROFILES_FILE"] = str(
            ROOT / "config/fastdds_large_images.xml"
        )
        out = self.enter_context((self.folder / log).open("a"))
        process = subprocess.Popen(
            ["ip", "netns", "exec", self.prefix + host, *command],
            env=environment,
            stdout=out,
            stderr=out,
        )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def until_each_says(self, expected):
        starts, deadline = (
            {log: (self.folder / log).stat().st_size for log in expected},
            time.monotonic() + 60,
        )
        while not all(
            line in (self.folder / log).read_text()[starts[log] :] for log, line in expected.items()
        ):
            assert time.monotonic() < deadline, [
                (path.name, path.read_text()[-300:]) for path in self.folder.glob("*.log")
            ]
            time.sleep(0.2)


def test_one_id_across_hosts_through_a_partition_and_a_restart(tmp_path):
    with Hosts(tmp_path) as hosts:
        try:
            hosts.add("switch")
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("making network namespaces needs root and iproute2")
        hosts.ip("switch", "link add name lan up type bridge mcast_snooping 0")
        for number, host in enumerate(("hub", "a", "b"), 1):
            hosts.plug(host, number)
        gallery = ["gallery_node", "--ros-args", "-p", f"gallery.path:={tmp_path}/people.db"]
        hub = hosts.run("hub", "hub.log", *gallery)
        for host, frame, clock in (("a", clip("red")[14], 1e3), ("b", clip("red")[20], 1e9)):
            bag = write_bag(
                tmp_path / host,
                kinect_messages(replace(frame, stamp=clock + k / 4) for k in range(40)),
            )
            own = ["--ros-args", "-r", f"__ns:=/{host}"]
            hosts.run(
                host,
                "nodes.log",
                "reid_node",
                *own,
                "-p",
                "gallery.node:=/reid_gallery",
                "-p",
                f"camera.name:={host}",
            )
            hosts.run(host, "players.log", "reid-ros", "play", bag, "--loop", "--namespace", host)
            hosts.run(host, f"{host}.log", sys.executable, ROOT / "test/ros/probe.py", *own)
        hosts.until_each_says({"a.log": "[1]", "b.log": "[1]"})

        hosts.ip("switch", "link set to_b nomaster")
        hosts.until_each_says({"a.log": "[1]", "b.log": "[0]\n" * 8, "nodes.log": "unreachable"})
        hosts.ip("switch", "link set to_b master lan")
        hosts.until_each_says({"b.log": "[1]"})

        hub.kill()
        hosts.until_each_says({"a.log": "[0]\n" * 8, "b.log": "[0]\n" * 8})
        hosts.run("hub", "hub.log", *gallery)
        hosts.until_each_says({"a.log": "[1]", "b.log": "[1]"})
