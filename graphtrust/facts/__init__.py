"""Fact finders: claims in, a frozen result out. No I/O."""
