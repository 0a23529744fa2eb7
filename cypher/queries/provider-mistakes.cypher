// Where one provider's claim lost, to the surest answers first.
// needs: facts
// $dataset: the data set
// $provider: the provider's name
// $limit = 50: the most rows
MATCH (p:Provider {dataset: $dataset, name: $provider})
CALL (p) {
  MATCH (p)-[:CLAIMS]->(f:!Best)-[:ABOUT]->(o {dataset: $dataset}) WHERE o.value IS NOT NULL
  RETURN f, o
}
RETURN o.name AS object, o.attribute AS attribute, f.value AS claimed, o.value AS answer,
       o.confidence AS confidence
ORDER BY confidence DESC, object, attribute LIMIT toInteger($limit)
