// Groups of providers who are joined by copying, the largest first.
// needs: facts
// $dataset: the data set
// $limit = 50: the most rows
MATCH (first:Provider {dataset: $dataset})
WHERE first.name IS NOT NULL AND EXISTS { (first)-[:COPIES]-({dataset: $dataset}) }
  AND NOT EXISTS { (first)-[:COPIES]-(other {dataset: $dataset}) WHERE other.name < first.name }
CALL (first) {
  MATCH path = (first)-[:COPIES*0..]-(member)
  WHERE all(p IN nodes(path) WHERE p.dataset = $dataset)
  WITH DISTINCT member
  WITH member ORDER BY member.name
  RETURN collect(member) AS ring
}
// A ring may be found from several members. It is kept for the first by name.
WITH ring WHERE ring[0] = first
RETURN size(ring) AS size, [p IN ring | p.name] AS members,
       [p IN ring WHERE NOT EXISTS { (p)-[:COPIES]->({dataset: $dataset}) } | p.name] AS originals
ORDER BY size DESC, members[0] LIMIT toInteger($limit)
