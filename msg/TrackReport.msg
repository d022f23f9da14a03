# Internal to a camera network: one living track.

uint64 track_id
bool visible
bool contested
float32 height
TrackView[<=12] views
