# Internal to a camera network: from the gallery node to one camera.

string session
string epoch
uint64 number
TrackVerdict[] verdicts
IdentityEvent[] events
uint32 gallery_size
string refusal
