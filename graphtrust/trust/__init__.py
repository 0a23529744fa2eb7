"""Trust models: a network in, a frozen result out. No I/O."""
