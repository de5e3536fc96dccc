package topic

import (
	"math"
	"slices"

	"github.com/trafny/trafny/internal/market"
)

// A topic's score is the logarithm of its odds. These say what each kind of evidence adds to it.
var (
	// perTerms multiplies ln(1 + the votes of its terms + areaShare of those of its area).
	perTerms  float32 = 1.2
	areaShare float32 = 0.2
	// perUsage multiplies the cosine between the text's words and the topic's.
	perUsage float32 = 14
	// perTopicCosine and perAreaCosine multiply the model's cosine with the topic and with its area.
	perTopicCosine float32 = 2.5
	perAreaCosine  float32 = 5
	// withoutModel makes up for the model's part, so that one Floor serves with and without it.
	withoutModel float32 = 2
	// inOtherLanguage is the worth of terms in a language that has none: names hold there, but "Gift" is poison.
	inOtherLanguage float32 = 0.3
	// shortText is added to the squared length of a text's vector, so that two words are not a perfect match.
	shortText float32 = 20
	// areaSharpness is the power to which the areas' shares are raised, so that the first topic comes from the likeliest.
	areaSharpness float32 = 5
	// doubt is the power of the best area's share that all the weights add up to.
	doubt          float32 = 0.5
	topicSharpness float32 = 1.2
)

func sqrt(x float32) float32   { return float32(math.Sqrt(float64(x))) }
func log(x float32) float32    { return float32(math.Log(float64(x))) }
func exp(x float32) float32    { return float32(math.Exp(float64(x))) }
func pow(x, y float32) float32 { return float32(math.Pow(float64(x), float64(y))) }

// scored is a reading with the score that its words give each topic.
type scored struct {
	*reading
	hits   []hit
	scores []float32
}

func (s *Set) scoreWords(r *reading) scored {
	hits := r.find(r.lexicon.topical, func(t *token) *entry { return &t.topical })
	votes := sumVotes(hits, len(s.topics))
	areaVotes := s.sumByArea(votes)
	scores := r.usageCosines(len(s.topics))
	for n := range scores {
		scores[n] *= perUsage
		if inArea := areaVotes[s.areaOf[n]]; inArea > 0 {
			scores[n] += perTerms * log(1+votes[n]+areaShare*inArea)
		}
	}
	return scored{r, hits, scores}
}

func sumVotes(hits []hit, classes int) []float32 {
	sums := make([]float32, classes)
	for i := range hits {
		weight := hits[i].weight()
		for _, v := range hits[i].term.votes {
			sums[v.class] += weight * v.weight
		}
	}
	return sums
}

// usageCosines compares the text's TF-IDF vector with each topic's.
func (r *reading) usageCosines(topics int) []float32 {
	counts := make(map[*usage]float32, len(r.tokens)/2)
	var stems []*usage
	for i, t := range r.tokens {
		if t.usage != nil {
			if counts[t.usage] += r.weightAt(i); counts[t.usage] == r.weightAt(i) {
				stems = append(stems, t.usage)
			}
		}
	}
	cosines, squares := make([]float32, topics), shortText
	for _, u := range stems {
		weight := (1 + log(counts[u])) * u.rarity
		squares += weight * weight
		for _, v := range u.votes {
			cosines[v.class] += weight * v.weight
		}
	}
	scale(cosines, 1/sqrt(squares))
	return cosines
}

// addMeaning adds the model's evidence to scores.
func (s *Set) addMeaning(scores []float32, m *meaning) {
	areas := m.whole.cosines(m.space.areas)
	for n, area := range s.areaOf {
		scores[n] += perTopicCosine*m.topicCosines[n] + perAreaCosine*areas[area]
	}
}

// weigh turns scores into a profile's topics. It shares the weight out among
// the areas first, and gives out the less the more they are in doubt.
func (s *Set) weigh(scores []float32) []market.TopicWeight {
	best := slices.Max(scores)
	if best == slices.Min(scores) {
		return nil
	}
	odds, sharp := make([]float32, len(scores)), make([]float32, len(scores))
	for n, score := range scores {
		odds[n], sharp[n] = exp(score-best), exp((score-best)*topicSharpness)
	}
	areaOdds, areaSharp := s.sumByArea(odds), s.sumByArea(sharp)
	bestArea := slices.Max(areaOdds)
	shares := make([]float32, len(areaOdds))
	for area := range shares {
		shares[area] = pow(areaOdds[area]/bestArea, areaSharpness)
	}
	scale(shares, 1/sum(shares))

	var topics []market.TopicWeight
	for n, area := range s.areaOf {
		if shares[area] >= leastWeight {
			topics = append(topics, market.TopicWeight{ID: s.topics[n].ID, Weight: shares[area] * sharp[n] / areaSharp[area]})
		}
	}
	topics = strongest(topics)
	var kept float32
	for _, t := range topics {
		kept += t.Weight
	}
	// Doubt is measured from an even share, which is what a text that says nothing gives the largest area.
	sureness := pow(max(0, bestArea/sum(areaOdds)-evenShare)/(1-evenShare), doubt)
	for i := range topics {
		topics[i].Weight *= sureness / kept
	}
	return strongest(topics)
}

var evenShare float32 = 0.05

func sum(values []float32) (total float32) {
	for _, value := range values {
		total += value
	}
	return total
}

func scale(values []float32, factor float32) {
	for i := range values {
		values[i] *= factor
	}
}
