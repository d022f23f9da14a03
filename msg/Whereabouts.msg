# Where and when someone was last seen. Places are kept in memory only.

std_msgs/Header header        # the stamp and the frame of position, if there is one
KnownPerson person            # has since_last_seen and in_view
string camera                 # empty if they have not been seen since the gallery was opened
geometry_msgs/Point position  # NaN unless this node's own camera measured it
