# The person who is being followed.

uint8 NONE=0     # nobody is being followed
uint8 VISIBLE=1  # in view
uint8 HIDDEN=2   # out of sight for a moment, and predicted
uint8 LOST=3     # out of sight for longer; they are found again when they come back

std_msgs/Header header
uint8 state
PersonIdentity person  # as seen, as predicted, or as last seen
float32 unseen         # seconds since they were seen; NaN while NONE
