//! What a debugger needs: seeking, repro, the timeline and the geometry of a picture.
