"""The local Neo4j: install, configure, start and stop."""
