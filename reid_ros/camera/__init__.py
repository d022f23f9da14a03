"""From a driver's messages to frames with registered depth and a floor."""
