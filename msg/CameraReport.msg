# Internal to a camera network: from a camera to the gallery node.

string<=256 camera
string<=32 session
string<=32 epoch
uint64 number
string<=64 descriptor
TrackReport[<=128] tracks
