"""One TOML description per built-in input format."""
