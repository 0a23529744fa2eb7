// The ids of a data set's named nodes. An index serves only a query that constrains both its keys.

// name: Attribute
MATCH (n:Attribute {dataset: $dataset}) WHERE n.name IS NOT NULL RETURN collect(elementId(n))

// name: Cluster
MATCH (n:Cluster {dataset: $dataset}) WHERE n.name IS NOT NULL RETURN collect(elementId(n))

// name: Provider
MATCH (n:Provider {dataset: $dataset}) WHERE n.name IS NOT NULL RETURN collect(elementId(n))

// name: User
MATCH (n:User {dataset: $dataset}) WHERE n.name IS NOT NULL RETURN collect(elementId(n))

// name: Provider_named
MATCH (n:Provider {dataset: $dataset}) WHERE n.name IN $names RETURN collect(elementId(n))

// name: Object_named
MATCH (n:Object {dataset: $dataset}) WHERE n.name IN $names RETURN collect(elementId(n))

// name: User_named
MATCH (n:User {dataset: $dataset}) WHERE n.name IN $names RETURN collect(elementId(n))

// name: Object_page
// A page ends with every attribute of its last name.
MATCH (n:Object {dataset: $dataset}) WHERE n.name > $after
WITH n ORDER BY n.dataset, n.name LIMIT $limit
WITH last(collect(n.name)) AS last
MATCH (n:Object {dataset: $dataset}) WHERE $after < n.name <= last
RETURN collect(elementId(n)), last

// name: Object_with_gold
MATCH (n:Object {dataset: $dataset}) WHERE n.name IS NOT NULL AND n.gold IS NOT NULL
RETURN collect(elementId(n))

// name: User_least_trusting
MATCH (n:User {dataset: $dataset}) WHERE n.name IS NOT NULL AND n.least_trust IS NOT NULL
WITH n ORDER BY n.least_trust, n.name LIMIT $limit
RETURN collect(elementId(n))
