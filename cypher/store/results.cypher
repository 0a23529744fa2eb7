// Edges that runs write. Each statement starts from the nodes in $ids; `at` is a position there.

// name: IN_CLUSTER
UNWIND range(0, size($ids) - 1) AS at
MATCH (c)<-[edge:IN_CLUSTER]-(o:Object {dataset: $dataset}) WHERE elementId(c) = $ids[at]
RETURN collect(at), collect(elementId(edge)), collect(elementId(o))

// name: TRUSTED_IN
UNWIND range(0, size($ids) - 1) AS at
MATCH (c)<-[edge:TRUSTED_IN]-(p:Provider {dataset: $dataset}) WHERE elementId(c) = $ids[at]
RETURN collect(at), collect(elementId(edge)), collect(elementId(p))

// name: COPIES
UNWIND range(0, size($ids) - 1) AS at
MATCH (original)<-[edge:COPIES]-(p:Provider {dataset: $dataset})
WHERE elementId(original) = $ids[at]
RETURN collect(at), collect(elementId(edge)), collect(elementId(p))

// name: INFERRED_TRUST
UNWIND range(0, size($ids) - 1) AS at
MATCH (u)<-[edge:INFERRED_TRUST]-(truster:User {dataset: $dataset}) WHERE elementId(u) = $ids[at]
RETURN collect(at), collect(elementId(edge)), collect(elementId(truster))

// name: cluster_of_objects
UNWIND range(0, size($ids) - 1) AS at
MATCH (o)-[:IN_CLUSTER]->(c:Cluster {dataset: $dataset}) WHERE elementId(o) = $ids[at]
RETURN collect(at), collect(c.name)

// name: trust_in_clusters
UNWIND range(0, size($ids) - 1) AS at
MATCH (c)<-[edge:TRUSTED_IN]-(p:Provider {dataset: $dataset}) WHERE elementId(c) = $ids[at]
WITH collect(at) AS at, collect(p.name) AS providers, collect(edge) AS edges
RETURN at, providers, [e IN edges | e.trust], [e IN edges | e.rank], [e IN edges | e.claims]

// name: copies_by_providers
UNWIND range(0, size($ids) - 1) AS at
MATCH (p)-[edge:COPIES]->(original:Provider {dataset: $dataset}) WHERE elementId(p) = $ids[at]
RETURN collect(at), collect(original.name), collect(edge.probability)

// name: inferred_from
UNWIND range(0, size($ids) - 1) AS at
MATCH (u)-[edge:INFERRED_TRUST]->(other:User {dataset: $dataset})
WHERE elementId(u) = $ids[at] AND $low <= edge.probability <= $high
RETURN collect(at), collect(other.name), collect(edge.probability), collect(edge.sd)

// name: inferred_to
UNWIND range(0, size($ids) - 1) AS at
MATCH (u)<-[edge:INFERRED_TRUST]-(other:User {dataset: $dataset})
WHERE elementId(u) = $ids[at] AND $low <= edge.probability <= $high
RETURN collect(at), collect(other.name), collect(edge.probability), collect(edge.sd)
