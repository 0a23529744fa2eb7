// Who claims what about one object, the winning value first.
// shows: facts
// $dataset: the data set
// $object: the object's name
// $limit = 1000: the most rows
MATCH (o:Object {dataset: $dataset, name: $object})
CALL (o) {
  MATCH (o)<-[:ABOUT]-(f:Fact)<-[:CLAIMS]-(p {dataset: $dataset})
  RETURN f, p
}
RETURN o.attribute AS attribute, f.value AS value, f:Best AS best, f.confidence AS confidence,
       p.name AS provider, p.trust AS trust
ORDER BY attribute, best DESC, coalesce(confidence, -1) DESC, value, coalesce(trust, -1) DESC,
         provider
LIMIT toInteger($limit)
