// Nodes and edges of any kind, by element id. Properties travel as one list per key, which costs
// far less than a map per row. Each write checks `dataset`, since the id of an element that someone
// deletes meanwhile can pass to one that is not ours.

// name: read_nodes
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id
WITH collect(n) AS nodes
RETURN [n IN nodes | elementId(n)] AS ids, [key IN $keys | [n IN nodes | n[key]]] AS columns

// name: create_nodes
UNWIND range(0, $rows - 1) AS row
CREATE (n:$($label) {dataset: $dataset})
FOREACH (k IN range(0, size($keys) - 1) | SET n[$keys[k]] = $columns[k][row])
WITH row, elementId(n) AS id ORDER BY row
RETURN collect(id) AS ids

// name: set_nodes
UNWIND range(0, size($ids) - 1) AS row
MATCH (n) WHERE elementId(n) = $ids[row] AND n.dataset = $dataset
FOREACH (k IN range(0, size($keys) - 1) | SET n[$keys[k]] = $columns[k][row])

// name: add_label
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id AND n.dataset = $dataset
SET n:$($label)

// name: remove_label
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id AND n.dataset = $dataset
REMOVE n:$($label)

// name: delete_nodes
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id AND n.dataset = $dataset
DETACH DELETE n

// name: shed_edges
// A fact's and an item's edge to its owner stays, so that a drop that dies can still find them.
UNWIND $ids AS id
MATCH (n)-[edge]-()
WHERE elementId(n) = id AND n.dataset = $dataset AND NOT type(edge) IN ['ABOUT', 'CONTRIBUTED']
WITH edge LIMIT $limit
DELETE edge
RETURN count(*) AS deleted

// name: create_edges
// Each end is sought once, then found by its position.
CALL () {
  UNWIND $ids AS id
  MATCH (n) WHERE elementId(n) = id AND n.dataset = $dataset
  RETURN collect(n) AS ends
}
UNWIND range(0, CASE size(ends) WHEN size($ids) THEN size($sources) ELSE 0 END - 1) AS row
WITH row, ends[$sources[row]] AS source, ends[$targets[row]] AS target
CREATE (source)-[edge:$($type) {
  time: CASE WHEN $times[row] IS NOT NULL THEN datetime({epochMillis: $times[row]}) END
}]->(target)
FOREACH (k IN range(0, size($keys) - 1) | SET edge[$keys[k]] = $columns[k][row])
RETURN count(*) AS created

// name: set_edges
UNWIND range(0, size($ids) - 1) AS row
MATCH ()-[edge]->(n) WHERE elementId(edge) = $ids[row] AND n.dataset = $dataset
FOREACH (k IN range(0, size($keys) - 1) | SET edge[$keys[k]] = $columns[k][row])

// name: delete_edges
UNWIND $ids AS id
MATCH ()-[edge]->(n) WHERE elementId(edge) = id AND n.dataset = $dataset
DELETE edge

// name: read_whole
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id
RETURN collect([id, labels(n), properties(n),
                [(n)-[edge]->(other) | [type(edge), elementId(other), properties(edge)]]])
