# One person in view. What is not measured is NaN, never 0.

uint8 PENDING=0       # not decided yet
uint8 NEW=1           # enrolled during this track
uint8 REIDENTIFIED=2  # known from an earlier track
uint8 AMBIGUOUS=3     # seen well, yet neither clearly known nor clearly new; may still be decided

std_msgs/Header header              # the images' stamp, and the frame of position and velocity
uint8 status
uint64 person_id                    # 0 while undecided; never reused within a gallery
string uuid                         # empty while undecided; never reused anywhere
uint64 track_id                     # lasts while this camera keeps the person in sight
string name                         # empty until the person is given one
string camera
float32 confidence                  # probability that person_id is right; NaN while undecided
sensor_msgs/RegionOfInterest roi    # in the colour image
geometry_msgs/Point position        # the torso's centre, metres
geometry_msgs/Vector3 velocity      # metres a second
float32 height                      # standing height, metres
builtin_interfaces/Time first_seen  # when the person, or the undecided track, first appeared
builtin_interfaces/Time last_seen   # on ~/identity: when a returning person was seen before; otherwise now
