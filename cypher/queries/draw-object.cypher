// A picture of one object: its values, and who claims those of its most doubtful attribute.
// shows: facts
// $dataset: the data set
// $object: the object's name
// $attribute = "": one attribute, or "" for all
// $limit = 8: the most providers for each value
MATCH (o:Object {dataset: $dataset, name: $object}) WHERE $attribute IN ["", o.attribute]
WITH o ORDER BY o.confidence, o.attribute LIMIT 6
WITH collect(o) AS objects UNWIND objects AS o
CALL (o) { MATCH about = (o)<-[:ABOUT]-(f:Fact)
  WITH *, COUNT { (f)<-[:CLAIMS]-({dataset: o.dataset}) } AS votes WHERE f:Best OR votes > 0
  RETURN about, f ORDER BY f:Best DESC, votes DESC LIMIT 4 }
OPTIONAL CALL (o, f, objects) { MATCH claim = (f)<-[:CLAIMS]-(p {dataset: o.dataset})
  WHERE o = objects[0] RETURN claim, p ORDER BY p.trust DESC LIMIT toInteger($limit) }
WITH collect(DISTINCT about) + collect(claim) AS paths, collect(p) AS shown
UNWIND paths + COLLECT { UNWIND shown AS p
  CALL (p, shown) { MATCH copy = (p)-[c:COPIES]->(q) WHERE q IN shown
    RETURN copy ORDER BY c.probability DESC LIMIT 1 } RETURN copy } AS path
RETURN path
