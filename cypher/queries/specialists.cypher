// The providers whose rank differs most between clusters.
// needs: facts
// $dataset: the data set
// $claims = 5: the fewest claims for a cluster to count
// $limit = 50: the most rows
MATCH (c:Cluster {dataset: $dataset}) WHERE c.name IS NOT NULL
CALL (c) {
  MATCH (c)<-[t:TRUSTED_IN]-(p {dataset: $dataset}) WHERE t.claims >= $claims
  RETURN p, t
}
WITH p, t ORDER BY t.rank, c.name
WITH p, head(collect(t)) AS best, last(collect(t)) AS worst WHERE best.rank < worst.rank
RETURN p.name AS provider,
       endNode(best).name AS best_in, best.rank AS best_rank, best.trust AS best_trust,
       endNode(worst).name AS worst_in, worst.rank AS worst_rank, worst.trust AS worst_trust
ORDER BY worst_rank - best_rank DESC, provider LIMIT toInteger($limit)
