# Internal to a camera network: one view of a track.

uint64 number  # of the first report that carried it
float32 quality
float32 seconds
float32[<=8] weights
float32[<=4096] parts
