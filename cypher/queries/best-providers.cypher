// The most trusted providers, leaving out those with few claims.
// needs: facts
// $dataset: the data set
// $claims = 5: the fewest claims
// $limit = 50: the most rows
MATCH (p:Provider {dataset: $dataset}) WHERE p.name IS NOT NULL AND p.claims >= $claims
RETURN p.name AS provider, p.trust AS trust, p.trust_sd AS trust_sd, p.claims AS claims,
       p.copier AS copier
ORDER BY trust DESC, provider LIMIT toInteger($limit)
