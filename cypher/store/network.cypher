// Each statement starts from the users in $ids and returns columns; `at` is a position in $ids.
// collect() drops nulls, so a column that may hold one is read from the collected elements.

// name: items_of_contributors
UNWIND range(0, size($ids) - 1) AS at
MATCH (c)-[:CONTRIBUTED]->(item:Item {dataset: $dataset}) WHERE elementId(c) = $ids[at]
WITH collect(at) AS at, collect(item) AS items
RETURN at, [i IN items | elementId(i)], [i IN items | i.name]

// name: ratings_of_items
UNWIND range(0, size($ids) - 1) AS at
MATCH (item)<-[rated:RATED]-(rater:User {dataset: $dataset}) WHERE elementId(item) = $ids[at]
WITH collect(at) AS at, collect(rater.name) AS raters, collect(rated) AS ratings
RETURN at, raters, [r IN ratings | elementId(r)], [r IN ratings | r.rating],
       [r IN ratings | r.time.epochMillis]

// name: ratings_of_contributors
UNWIND range(0, size($ids) - 1) AS at
MATCH (c)-[:CONTRIBUTED]->(:Item {dataset: $dataset})<-[rated:RATED]-(rater)
WHERE elementId(c) = $ids[at]
WITH collect(at) AS at, collect(elementId(rater)) AS raters, collect(rated) AS ratings
RETURN at, raters, [r IN ratings | toFloatOrNull(r.rating)],
       [r IN ratings | CASE WHEN $timed THEN r.time.epochMillis END]

// name: links_from
UNWIND range(0, size($ids) - 1) AS at
MATCH (u)-[link:TRUSTS|DISTRUSTS]->(other:User {dataset: $dataset}) WHERE elementId(u) = $ids[at]
WITH collect(at) AS at, collect(other.name) AS others, collect(link) AS links
RETURN at, others, [l IN links | elementId(l)], [l IN links | l.weight],
       [l IN links | l.time.epochMillis]

// name: links_to
UNWIND range(0, size($ids) - 1) AS at
MATCH (u)<-[link:TRUSTS|DISTRUSTS]-(other:User {dataset: $dataset}) WHERE elementId(u) = $ids[at]
WITH collect(at) AS at, collect(other.name) AS others, collect(link) AS links
RETURN at, others, [l IN links | elementId(l)], [l IN links | l.weight],
       [l IN links | l.time.epochMillis]

// name: roles
UNWIND range(0, size($ids) - 1) AS at
MATCH (u) WHERE elementId(u) = $ids[at]
RETURN collect(at), collect(EXISTS { (u)-[:RATED]->() }),
       collect(EXISTS { (u)-[:CONTRIBUTED]->() }),
       collect(EXISTS { (u)-[:TRUSTS|DISTRUSTS]-(:User {dataset: $dataset}) })

// name: ratings_of_pair
MATCH (:User {dataset: $dataset, name: $contributor})-[:CONTRIBUTED]->(item)
      <-[rated:RATED]-(:User {dataset: $dataset, name: $rater})
RETURN $rater, $contributor, item.name, rated.rating, rated.time.epochMillis
