// What browsing and reports need beyond the cookbook.

// name: busiest
MATCH (n:Provider {dataset: $dataset}) WHERE n.name IS NOT NULL
RETURN 'Provider' AS label, n.name AS name ORDER BY COUNT { (n)--() } DESC, name LIMIT 1
UNION ALL
MATCH (n:User {dataset: $dataset}) WHERE n.name IS NOT NULL
RETURN 'User' AS label, n.name AS name ORDER BY COUNT { (n)--() } DESC, name LIMIT 1

// name: likely_distrust
MATCH (u:User {dataset: $dataset}) WHERE u.name IS NOT NULL AND u.least_trust < 0.5
RETURN sum(COUNT {
  (u)-[link:INFERRED_TRUST]->({dataset: $dataset}) WHERE link.probability < 0.5
})
