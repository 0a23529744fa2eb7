// A picture of one provider: claims that lost and that won, its clusters, and copying.
// shows: facts
// $dataset: the data set
// $provider: the provider's name
// $limit = 3: the most links of each kind
MATCH (p:Provider {dataset: $dataset, name: $provider})
CALL (p) {
  MATCH path = (p)-[:CLAIMS]->(:!Best)-[:ABOUT]->({dataset: p.dataset})
    WITH * LIMIT toInteger($limit)
  WITH path, last(nodes(path)) AS o
  UNWIND [path] + [winner = (o)<-[:ABOUT]-(:Best) | winner][..1] AS shown RETURN shown AS path
  UNION MATCH path = (p)-[:CLAIMS]->(f)-[:ABOUT]->() WHERE f:Best
    RETURN path LIMIT toInteger($limit)
  UNION MATCH path = (p)-[:COPIES]-({dataset: p.dataset}) RETURN path LIMIT toInteger($limit)
  UNION MATCH path = (p)-[t:TRUSTED_IN]->({dataset: p.dataset})
    RETURN path ORDER BY t.claims DESC LIMIT toInteger($limit)
  UNION MATCH path = (p) RETURN path
}
RETURN path
