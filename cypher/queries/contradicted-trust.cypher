// Stated trust that the truster's own ratings contradict: their mean is in the scale's lower half.
// needs: trust
// $dataset: the data set
// $contributors = 2000: how many trusted contributors to search, worst standing first
// $limit = 50: the most rows
MATCH (c:User {dataset: $dataset})
WHERE c.name IS NOT NULL AND c.trusts_received > 0 AND EXISTS { (c)-[:CONTRIBUTED]->() }
WITH c ORDER BY c.standing, c.name LIMIT toInteger($contributors)
WITH collect(c) AS contributors
CALL (contributors) {
  UNWIND contributors AS c
  MATCH (c)-[:CONTRIBUTED]->()<-[rated:RATED]-({dataset: $dataset})
  RETURN (min(rated.rating) + max(rated.rating)) / 2.0 AS middle
}
UNWIND contributors AS c
CALL (c, middle) {
  MATCH (c)-[:CONTRIBUTED]->()<-[rated:RATED]-(rater {dataset: $dataset})
  WITH rater, count(rated) AS ratings, avg(rated.rating) AS mean_rating
  WHERE mean_rating < middle AND EXISTS { (rater)-[:TRUSTS]->(c) }
  RETURN rater, ratings, mean_rating
}
RETURN rater.name AS truster, c.name AS trustee, ratings, mean_rating
ORDER BY mean_rating, ratings DESC, truster, trustee LIMIT toInteger($limit)
