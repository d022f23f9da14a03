# One stay in one camera's view, sent a few seconds after the person has left it.

std_msgs/Header header
uint64 person_id
string uuid
string camera
builtin_interfaces/Time entered
builtin_interfaces/Time left
float32 duration    # seconds
bool returning      # the gallery knew them before this visit
float32 confidence  # probability that person_id is right
