// Whom one user probably distrusts, without having said so.
// needs: trust
// $dataset: the data set
// $user: the user's name
// $below = 0.5: the probability of trust under which a link is listed
// $limit = 50: the most rows
MATCH (u:User {dataset: $dataset, name: $user})
CALL (u) {
  MATCH (u)-[link:INFERRED_TRUST]->(other {dataset: $dataset}) WHERE link.probability < $below
  RETURN link, other
}
RETURN other.name AS trustee, link.probability AS probability, link.sd AS sd,
       other.standing AS standing
ORDER BY probability, trustee LIMIT toInteger($limit)
