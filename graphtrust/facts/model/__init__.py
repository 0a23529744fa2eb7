"""The default finder: one probability model for labels, open values and measurements."""
