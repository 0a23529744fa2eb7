// A picture of the twelve largest clusters and each one's best providers.
// needs: facts
// $dataset: the data set
// $limit = 3: the most providers for each cluster
MATCH (c:Cluster {dataset: $dataset}) WHERE c.name IS NOT NULL
WITH c ORDER BY c.size DESC, c.name LIMIT 12
CALL (c) {
  MATCH path = (c)<-[t:TRUSTED_IN]-({dataset: $dataset})
  RETURN path ORDER BY t.rank LIMIT toInteger($limit)
}
RETURN path
