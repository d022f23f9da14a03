"""A scene simulator: dressed bodies in furnished rooms, seen by a Kinect. Metres; z is up."""
