// The answers most likely to be wrong.
// needs: facts
// $dataset: the data set
// $limit = 50: the most rows
MATCH (o:Object {dataset: $dataset}) WHERE o.name IS NOT NULL AND o.confidence IS NOT NULL
RETURN o.name AS object, o.attribute AS attribute, o.value AS answer, o.confidence AS confidence,
       o.tied AS tied
ORDER BY confidence, object, attribute LIMIT toInteger($limit)
