# Everyone in view in one frame.

std_msgs/Header header
PersonIdentity[] people
