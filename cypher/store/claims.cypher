// Each statement starts from the nodes in $ids and returns columns; `at` is a position in $ids.
// collect() drops nulls, so a column that may hold one is read from the collected elements.

// name: facts_of_objects
UNWIND range(0, size($ids) - 1) AS at
MATCH (o)<-[:ABOUT]-(f:Fact {dataset: $dataset}) WHERE elementId(o) = $ids[at]
RETURN collect(at), collect(elementId(f)), collect(f.value), collect(f:Best)

// name: providers_of_facts
UNWIND range(0, size($ids) - 1) AS at
MATCH (f)<-[:CLAIMS]-(p) WHERE elementId(f) = $ids[at]
RETURN collect(at), collect(elementId(p))

// name: history_of_facts
UNWIND range(0, size($ids) - 1) AS at
MATCH (f)<-[claim:CLAIMS|SUPERSEDED]-(p:Provider {dataset: $dataset}) WHERE elementId(f) = $ids[at]
WITH collect(at) AS at, collect(p.name) AS providers, collect(claim) AS claims
RETURN at, providers, [c IN claims | elementId(c)], [c IN claims | type(c) = 'CLAIMS'],
       [c IN claims | c.text], [c IN claims | c.time.epochMillis]

// name: objects_of_providers
UNWIND range(0, size($ids) - 1) AS at
MATCH (p)-[:CLAIMS|SUPERSEDED]->()-[:ABOUT]->(o:Object {dataset: $dataset})
WHERE elementId(p) = $ids[at]
RETURN collect(at), collect(elementId(o))

// name: idle_providers
UNWIND range(0, size($ids) - 1) AS at
MATCH (p) WHERE elementId(p) = $ids[at] AND NOT (p)-[:CLAIMS|SUPERSEDED]->()
RETURN collect(at)
