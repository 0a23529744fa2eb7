"""Find which conflicting claims are true, and who trusts whom, on Neo4j."""
