// Pairs who each state distrust of the other, the bitterest first.
// $dataset: the data set
// $limit = 50: the most rows
MATCH (u:User {dataset: $dataset})
WHERE u.name IS NOT NULL AND EXISTS { (u)-[:DISTRUSTS]->() } AND EXISTS { (u)<-[:DISTRUSTS]-() }
CALL (u) {
  MATCH (u)-[link:DISTRUSTS]-(other {dataset: $dataset}) WHERE u.name < other.name
  WITH other, count(link) AS links, sum(link.weight) AS weight WHERE links = 2
  RETURN other, weight
}
RETURN u.name AS user, other.name AS other, weight
ORDER BY weight, user, other LIMIT toInteger($limit)
