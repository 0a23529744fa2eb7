// The objects on which most claims depart from the commonest value.
// shows: facts
// $dataset: the data set
// $limit = 50: the most rows
MATCH (o:Object {dataset: $dataset}) WHERE o.name IS NOT NULL AND COUNT { (o)<-[:ABOUT]-() } > 1
CALL (o) {
  MATCH (o)<-[:ABOUT]-(f:Fact)<-[:CLAIMS]-({dataset: $dataset})
  WITH f, count(*) AS votes
  RETURN count(f) AS values, sum(votes) AS claims, sum(votes) - max(votes) AS dissent
}
WITH * WHERE dissent > 0
RETURN o.name AS object, o.attribute AS attribute, values, claims, dissent,
       o.value AS answer, o.confidence AS confidence
ORDER BY dissent DESC, values DESC, object, attribute LIMIT toInteger($limit)
