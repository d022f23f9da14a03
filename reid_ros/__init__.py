# The generated reid_ros.msg and reid_ros.srv live in the install space, apart from a source
# checkout.
# colcon may replace this file with an empty one, so nothing else belongs here.
__path__ = __import__("pkgutil").extend_path(__path__, __name__)
