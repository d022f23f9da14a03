# A camera network, for network.launch.py.
settings:  # for every node
  detector.interval: 0.12
gallery:
  expiry: 3600
  machine: server
cameras:
  - name: entrance  # also its namespace: it reads /entrance/kinect/… and writes /entrance/reid/…
    driver: kinect_ros2
    machine: server
  - name: kitchen
    driver: realsense
    machine: kitchen_pc
