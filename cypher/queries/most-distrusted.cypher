// The most distrusted contributors and trustees, worst standing first.
// needs: trust
// $dataset: the data set
// $limit = 50: the most rows
MATCH (u:User {dataset: $dataset}) WHERE u.name IS NOT NULL AND u.inferred_ratio_received < 1
RETURN u.name AS user, u.standing AS standing, u.distrusts_received AS distrusted_by,
       u.trusts_received AS trusted_by, u.inferred_ratio_received AS trust_ratio
ORDER BY standing, user LIMIT toInteger($limit)
