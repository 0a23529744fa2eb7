"""Files and frames in, checked evidence out."""
