// The likeliest distrust that nobody stated.
// needs: trust
// $dataset: the data set
// $limit = 50: the most rows
// least_trust is a user's lowest inferred probability, so few users' links need be read.
MATCH (u:User {dataset: $dataset}) WHERE u.name IS NOT NULL AND u.least_trust < 0.5
WITH u ORDER BY u.least_trust, u.name LIMIT toInteger($limit)
MATCH (u)-[link:INFERRED_TRUST]->(other {dataset: $dataset}) WHERE link.probability < 0.5
RETURN u.name AS truster, other.name AS trustee, link.probability AS probability, link.sd AS sd
ORDER BY probability, truster, trustee LIMIT toInteger($limit)
