// The answers that are not the gold answer, surest first.
// needs: facts
// $dataset: the data set
// $limit = 50: the most rows
MATCH (o:Object {dataset: $dataset})
WHERE o.name IS NOT NULL AND toLower(o.value) <> toLower(o.gold)
RETURN o.name AS object, o.attribute AS attribute, o.value AS answer, o.gold AS gold,
       o.confidence AS confidence
ORDER BY confidence DESC, object, attribute LIMIT toInteger($limit)
