# One person in the gallery.

uint64 person_id
string uuid
string name
bool kept                 # never expires
bool in_view
float32 height            # metres; NaN if never measured
float64 since_first_seen  # seconds
float64 since_last_seen   # seconds
string[] cameras          # those that have seen them
