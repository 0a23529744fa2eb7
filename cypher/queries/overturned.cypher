// Where the result overturns the majority.
// needs: facts
// $dataset: the data set
// $limit = 50: the most rows
MATCH (o:Object {dataset: $dataset}) WHERE o.name IS NOT NULL AND NOT o.tied
MATCH (o)<-[:ABOUT]-(best:Best), (o)<-[:ABOUT]-(rival:Fact)
WITH o, rival, COUNT { (best)<-[:CLAIMS]-() } AS votes, COUNT { (rival)<-[:CLAIMS]-() } AS most
WHERE most > votes
WITH o, votes, most, rival.value AS value ORDER BY most DESC, value
WITH o, votes, collect(value)[0] AS majority, max(most) AS most
RETURN o.name AS object, o.attribute AS attribute, majority, most AS majority_votes,
       o.value AS answer, votes AS answer_votes, o.confidence AS confidence
ORDER BY majority_votes - answer_votes DESC, confidence DESC, object, attribute LIMIT $limit
