name: CI
on: [push, pull_request]

jobs:
  stock-ros:
    strategy:
      fail-fast: false
      matrix:
        distro: [humble, jazzy]
    runs-on: ubuntu-latest
    container: ros:${{ matrix.distro }}-ros-base
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install what package.xml declares
        run: |
          apt-get update
          apt-get install -y python3-venv ros-${{ matrix.distro }}-cv-bridge
          rosdep update --rosdistro ${{ matrix.distro }}
          rosdep install -y --from-paths . --ignore-src --rosdistro ${{ matrix.distro }}
      - name: Test
        env:
          REID_ROS_REQUIRE_CV_BRIDGE: 1
        run: |
          source /opt/ros/${{ matrix.distro }}/setup.bash
          ./dev test

  wheels:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
