"""Installs the library and the reid-ros command without ROS.

colcon builds with CMakeLists.txt instead.
"""

from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup

HERE = Path(__file__).parent
PACKAGE = ElementTree.parse(HERE / "package.xml")

setup(
    name="reid_ros",
    version=PACKAGE.findtext("version"),
    description=PACKAGE.findtext("description"),
    long_description=(HERE / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=["reid_ros*"]),
    package_data={"reid_ros": ["models/*.*", "definitions/*.msg", "outputs/*.html"]},
    install_requires=[
        "click>=8.0",
        "huggingface_hub>=0.20",
        "jinja2>=3.0",
        "lz4>=3.1",
        "matplotlib>=3.5",
        "numpy>=1.21",
        "onnxruntime>=1.16",
        "opencv-python-headless>=4.5.4,<5",
        "pillow>=9.0",
        "pyyaml>=5.4",
        "rosbags>=0.11",
        "ruamel.yaml>=0.17",
        "scikit-image>=0.19",
        "scipy>=1.8",
        "tabulate>=0.8.9",
        "tqdm>=4.57",
        "zstandard>=0.17",
    ],
    entry_points={"console_scripts": ["reid-ros = reid_ros.cli.main:main"]},
)
