# Everyone in the gallery, as of the last time that someone came, went, was named or was kept.

std_msgs/Header header
KnownPerson[] people  # most recently seen first
