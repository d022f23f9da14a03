# Something that happened to a known person.

uint8 LEFT=0       # no longer in this camera's view; still remembered
uint8 MERGED=1     # proved to be merged_into, whose id they have from now on
uint8 EXPIRED=2    # unseen for gallery.expiry, or dropped from a full gallery
uint8 FORGOTTEN=3  # removed on request

std_msgs/Header header
uint8 type
uint64 person_id
string uuid
string name
string camera       # for LEFT
uint64 merged_into  # for MERGED; otherwise 0
