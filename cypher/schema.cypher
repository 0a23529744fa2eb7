// Plain indexes, so that a shared server's own nodes with these labels are never constrained.
// Facts and items need none: they are reached through their object and their contributor.

// name: graphtrust_lock
CREATE CONSTRAINT graphtrust_lock IF NOT EXISTS FOR (n:GraphtrustLock) REQUIRE n.dataset IS UNIQUE

// name: graphtrust_dataset
CREATE INDEX graphtrust_dataset IF NOT EXISTS FOR (n:Dataset) ON (n.dataset, n.name)

// name: graphtrust_attribute
CREATE INDEX graphtrust_attribute IF NOT EXISTS FOR (n:Attribute) ON (n.dataset, n.name)

// name: graphtrust_provider
CREATE INDEX graphtrust_provider IF NOT EXISTS FOR (n:Provider) ON (n.dataset, n.name)

// name: graphtrust_object
CREATE INDEX graphtrust_object IF NOT EXISTS FOR (n:Object) ON (n.dataset, n.name)

// name: graphtrust_cluster
CREATE INDEX graphtrust_cluster IF NOT EXISTS FOR (n:Cluster) ON (n.dataset, n.name)

// name: graphtrust_user
CREATE INDEX graphtrust_user IF NOT EXISTS FOR (n:User) ON (n.dataset, n.name)
