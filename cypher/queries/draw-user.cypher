// A picture of one user: the strongest trust and distrust, and the least inferred trust.
// shows: trust
// $dataset: the data set
// $user: the user's name
// $limit = 5: the most links of each kind
// Until trust is inferred, some ratings stand in for it.
MATCH (u:User {dataset: $dataset, name: $user})
CALL (u) {
  MATCH path = (u)-[l:DISTRUSTS]-({dataset: u.dataset})
    RETURN path ORDER BY l.weight LIMIT toInteger($limit)
  UNION MATCH path = (u)-[l:TRUSTS]-({dataset: u.dataset})
    RETURN path ORDER BY l.weight DESC LIMIT toInteger($limit)
  UNION MATCH path = (u)-[l:INFERRED_TRUST]-({dataset: u.dataset})
    RETURN path ORDER BY l.probability LIMIT toInteger($limit)
  UNION MATCH path = (u)-[a:RATED|CONTRIBUTED]->()<-[b:RATED|CONTRIBUTED]-({dataset: u.dataset})
    WHERE u.standing IS NULL AND type(a) <> type(b) RETURN path LIMIT toInteger($limit)
  UNION MATCH path = (u) RETURN path
}
RETURN path
