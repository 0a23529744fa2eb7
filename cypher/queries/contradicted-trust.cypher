// Stated trust that the truster's own ratings contradict: their mean is in the scale's lower half.
// needs: trust
// $dataset: the data set
// $limit = 50: the most rows
// contradiction_rank is the place here of a trustee's first row, so few users' ratings need be read.
MATCH (c:User {dataset: $dataset}) WHERE c.name IS NOT NULL AND c.contradiction_rank IS NOT NULL
WITH c ORDER BY c.contradiction_rank LIMIT toInteger($limit)
MATCH (run:Run {dataset: $dataset, kind: 'trust'})-[:ON]->(:Dataset {dataset: $dataset, name: $dataset})
CALL (c, run) {
  MATCH (c)-[:CONTRIBUTED]->()<-[rated:RATED]-(rater {dataset: $dataset})
  WITH rater, count(rated) AS ratings, avg(rated.rating) AS mean_rating
  WHERE mean_rating < run.middle_rating AND rater <> c AND EXISTS { (rater)-[:TRUSTS]->(c) }
  RETURN rater, ratings, mean_rating
}
RETURN rater.name AS truster, c.name AS trustee, ratings, mean_rating
ORDER BY round(mean_rating, 9), ratings DESC, truster, trustee LIMIT toInteger($limit)
