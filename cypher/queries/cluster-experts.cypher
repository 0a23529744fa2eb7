// Each cluster's best providers, the largest cluster first.
// needs: facts
// $dataset: the data set
// $claims = 5: the fewest claims in the cluster
// $limit = 3: the most providers for each cluster
MATCH (c:Cluster {dataset: $dataset}) WHERE c.name IS NOT NULL
CALL (c) {
  MATCH (c)<-[t:TRUSTED_IN]-(p {dataset: $dataset}) WHERE t.claims >= $claims
  RETURN p, t ORDER BY t.rank LIMIT toInteger($limit)
}
RETURN c.name AS cluster, c.size AS size, t.rank AS rank, p.name AS provider, t.trust AS trust,
       t.claims AS claims
ORDER BY size DESC, cluster, rank
