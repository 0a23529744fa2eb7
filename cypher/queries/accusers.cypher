// Who states distrust of one user, the best regarded first.
// shows: trust
// $dataset: the data set
// $user: the user's name
// $limit = 50: the most rows
MATCH (u:User {dataset: $dataset, name: $user})
CALL (u) {
  MATCH (u)<-[link:DISTRUSTS]-(other {dataset: $dataset})
  RETURN link, other
}
RETURN other.name AS accuser, other.standing AS standing, link.weight AS weight, link.time AS time
ORDER BY coalesce(standing, -1) DESC, accuser LIMIT toInteger($limit)
