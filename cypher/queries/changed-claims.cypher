// Where one provider changed its mind: what it said before, and what it says now.
// shows: facts
// $dataset: the data set
// $provider: the provider's name
// $limit = 50: the most rows
MATCH (p:Provider {dataset: $dataset, name: $provider})
CALL (p) {
  MATCH (p)-[:SUPERSEDED]->(old)-[:ABOUT]->(o {dataset: $dataset})
  RETURN DISTINCT old, o
}
CALL (p, o) {
  MATCH (o)<-[:ABOUT]-(current) WHERE EXISTS { (current)<-[:CLAIMS]-(p) }
  RETURN current
}
WITH * WHERE old <> current
RETURN o.name AS object, o.attribute AS attribute, old.value AS before, current.value AS now,
       o.value AS answer
ORDER BY object, attribute, before LIMIT toInteger($limit)
