// Data sets, their runs and their lock.

// name: indexes
SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'graphtrust_' RETURN name, state

// name: await_index
CALL db.awaitIndex($name, 3600)

// name: lock
// Never committed: the constraint makes a second writer wait, and no node is left behind.
MERGE (lock:GraphtrustLock {dataset: $dataset}) SET lock.held = true

// name: ping
RETURN true

// name: writers
SHOW TRANSACTIONS YIELD metaData WHERE metaData.graphtrust_lock IS NOT NULL
RETURN metaData.graphtrust_lock AS dataset

// name: edits
SHOW TRANSACTIONS YIELD transactionId, metaData WHERE metaData.graphtrust_edit = $dataset
RETURN transactionId

// name: is_empty
RETURN NOT EXISTS { MATCH () } AS empty

// name: names
MATCH (d:Dataset) WHERE d.dataset = d.name AND d.format_version IS NOT NULL
RETURN d.name AS name ORDER BY name

// name: state
MATCH (d:Dataset {dataset: $dataset, name: $dataset}) WHERE d.format_version IS NOT NULL
RETURN properties(d) AS dataset,
       [(run:Run {dataset: $dataset})-[:ON]->(d) | properties(run)] AS runs

// name: name_is_taken
RETURN EXISTS { (n:Dataset {dataset: $dataset}) WHERE n.name IS NOT NULL }
    OR EXISTS { (n:Attribute {dataset: $dataset}) WHERE n.name IS NOT NULL }
    OR EXISTS { (n:Provider {dataset: $dataset}) WHERE n.name IS NOT NULL }
    OR EXISTS { (n:Object {dataset: $dataset}) WHERE n.name IS NOT NULL }
    OR EXISTS { (n:Cluster {dataset: $dataset}) WHERE n.name IS NOT NULL }
    OR EXISTS { (n:User {dataset: $dataset}) WHERE n.name IS NOT NULL } AS taken

// name: begin_change
// A run of a kind that the change leaves alone stays up to date.
MERGE (d:Dataset {dataset: $dataset, name: $dataset})
ON CREATE SET d.format_version = $format_version, d.created = datetime(), d.revision = 0
SET d.status = $status, d.unfinished = $unfinished, d.revision = d.revision + 1
WITH d
MATCH (run:Run {dataset: $dataset})-[:ON]->(d)
WHERE run.revision = d.revision - 1 AND NOT run.kind IN $kinds
SET run.revision = d.revision

// name: end_change
MATCH (d:Dataset {dataset: $dataset, name: $dataset})
SET d.status = 'ready', d.unfinished = $unfinished

// name: begin_run
MATCH (d:Dataset {dataset: $dataset, name: $dataset})
MERGE (run:Run {dataset: $dataset, kind: $kind})-[:ON]->(d)
SET run = $properties
SET run.dataset = $dataset, run.kind = $kind, run.revision = d.revision, run.status = 'writing'

// name: end_run
MATCH (run:Run {dataset: $dataset, kind: $kind})-[:ON]->(:Dataset {dataset: $dataset, name: $dataset})
SET run.status = 'finished', run.finished = datetime()

// name: delete
MATCH (d:Dataset {dataset: $dataset, name: $dataset})
OPTIONAL MATCH (run:Run {dataset: $dataset})-[:ON]->(d)
DETACH DELETE run, d

// name: size
CALL () {
  MATCH (p:Provider {dataset: $dataset}) WHERE p.name IS NOT NULL
  RETURN count(p) AS providers, sum(COUNT { (p)-[:CLAIMS]->() }) AS claims
}
CALL () {
  MATCH (o:Object {dataset: $dataset}) WHERE o.name IS NOT NULL
  RETURN count(o) AS objects
}
CALL () {
  MATCH (u:User {dataset: $dataset}) WHERE u.name IS NOT NULL
  RETURN count(u) AS users, sum(COUNT { (u)-[:RATED]->() }) AS ratings,
         sum(COUNT { (u)-[:TRUSTS]->() } + COUNT { (u)-[:DISTRUSTS]->() }) AS links
}
RETURN providers, objects, claims, users, ratings, links

// name: strangers
MATCH (n:Provider {dataset: $dataset}) WHERE n.name IS NOT NULL AND NOT n.name IN $names
RETURN n.name AS name LIMIT 1
UNION
MATCH (n:User {dataset: $dataset}) WHERE n.name IS NOT NULL AND NOT n.name IN $names
RETURN n.name AS name LIMIT 1
