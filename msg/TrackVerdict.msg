# Internal to a camera network: who a track is. Times are ages, so clocks need not agree.

uint64 track_id
uint8 status
uint64 person_id
string uuid
string name
float32 confidence
float64 first_age
float64 absence
uint32 splits
