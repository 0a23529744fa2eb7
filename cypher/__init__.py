"""Every Cypher statement: the schema, the store's own, and the users' cookbook."""
