// Where the result overturns the majority, the surest and widest first.
// needs: facts
// $dataset: the data set
// $limit = 50: the most rows
MATCH (o:Object {dataset: $dataset})
WHERE o.name IS NOT NULL AND NOT o.tied AND COUNT { (o)<-[:ABOUT]-() } > 1
CALL (o) {
  MATCH (o)<-[:ABOUT]-(f:Fact)<-[:CLAIMS]-(p {dataset: $dataset}) WHERE p.trust IS NOT NULL
  WITH f, count(*) AS votes ORDER BY votes DESC, f.value
  RETURN head(collect(f)) AS commonest, max(votes) AS majority_votes,
         sum(CASE WHEN f:Best THEN votes ELSE 0 END) AS answer_votes
}
WITH * WHERE majority_votes > answer_votes
RETURN o.name AS object, o.attribute AS attribute, commonest.value AS majority, majority_votes,
       o.value AS answer, answer_votes, o.confidence AS confidence
ORDER BY round(confidence, 1) DESC, majority_votes - answer_votes DESC, confidence DESC,
         object, attribute
LIMIT toInteger($limit)
