// The shortest chains of stated trust from one user to another, up to six steps.
// $dataset: the data set
// $truster: the user at the start
// $trustee: the user at the end
// $limit = 10: the most rows
MATCH (a:User {dataset: $dataset, name: $truster})
MATCH (b:User {dataset: $dataset, name: $trustee}) WHERE a <> b
CALL (a, b) {
  MATCH path = allShortestPaths((a)-[:TRUSTS*..6]->(b))
  WHERE all(u IN nodes(path) WHERE u.dataset = $dataset)
  UNWIND relationships(path) AS link
  RETURN path, min(link.weight) AS weakest_link
}
RETURN [u IN nodes(path) | u.name] AS users, length(path) AS steps, weakest_link
ORDER BY weakest_link DESC, users LIMIT toInteger($limit)
