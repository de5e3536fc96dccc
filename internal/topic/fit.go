package topic

import (
	"slices"

	"github.com/trafny/trafny/internal/market"
)

// Floor is the least Fit at which an ad is shown.
const Floor float32 = 0.35

// Relation is how an ad's topic stands to a page's.
type Relation string

// The relations, strongest first.
const (
	Same      Relation = "same"
	GoesWith  Relation = "goes-with"
	Related   Relation = "related"
	SameArea  Relation = "same-area"
	Unrelated Relation = ""
)

var strengths = map[Relation]float32{Same: 1, GoesWith: 0.6, Related: 0.35, SameArea: 0.2}

type link struct {
	topic    int
	strength float32
	relation Relation
}

func (s *Set) buildTable() error {
	s.links = make([][]link, len(s.topics))
	for n, t := range s.topics {
		add := func(to int, relation Relation) {
			if !slices.ContainsFunc(s.links[n], func(l link) bool { return l.topic == to }) {
				s.links[n] = append(s.links[n], link{to, strengths[relation], relation})
			}
		}
		add(n, Same)
		for i, id := range slices.Concat(t.GoesWith, t.Related) {
			to, ok := s.numbers[id]
			switch {
			case !ok:
				continue
			case i < len(t.GoesWith):
				add(to, GoesWith)
			default:
				add(to, Related)
			}
		}
		for _, to := range s.areas[s.areaOf[n]].topics {
			add(to, SameArea)
		}
	}
	return nil
}

// Reach gives, by topic number, how well an ad wholly on that topic fits a page, from 0 to 1.
type Reach []float32

// Reach returns a page's reach, in the room of into if that is large enough.
func (s *Set) Reach(page *market.Profile, into Reach) Reach {
	reach := slices.Grow(into[:0], len(s.topics))[:len(s.topics)]
	clear(reach)
	for _, t := range page.Topics {
		if n, ok := s.numbers[t.ID]; ok {
			for _, l := range s.links[n] {
				reach[l.topic] += t.Weight * l.strength
			}
		}
	}
	return reach
}

// Aim is an ad's topics by number, best first. The weights add up to at most 1; unused places weigh 0.
type Aim struct {
	Topics  [4]uint16
	Weights [4]float32
}

// Aim returns an ad's aim. Weights are squared, since an ad sells one thing however many it mentions.
func (s *Set) Aim(ad *market.Profile) Aim {
	var aim Aim
	var used int
	var sum float32
	for _, t := range ad.Topics {
		if n, ok := s.numbers[t.ID]; ok && used < len(aim.Topics) {
			aim.Topics[used], aim.Weights[used] = uint16(n), t.Weight*t.Weight
			sum += aim.Weights[used]
			used++
		}
	}
	for i := range used {
		aim.Weights[i] /= max(sum, 0.1)
	}
	return aim
}

// Fit returns how well an ad fits the page, from 0 to 1.
func (r Reach) Fit(aim *Aim) float32 {
	return r[aim.Topics[0]]*aim.Weights[0] + r[aim.Topics[1]]*aim.Weights[1] + r[aim.Topics[2]]*aim.Weights[2] + r[aim.Topics[3]]*aim.Weights[3]
}

// MaxBoost is the most that Boost returns.
const MaxBoost float32 = 1.3

// Boost returns the factor by which an ad that names the page's make, product or place outranks one that does not.
func Boost(pageNames, adNames []uint32) float32 {
	for _, name := range adNames {
		if _, found := slices.BinarySearch(pageNames, name); found {
			return MaxBoost
		}
	}
	return 1
}

// Link is a pair of topics that joins a page and an ad.
type Link struct {
	PageTopic, AdTopic string
	Relation           Relation
}

// Explain returns the pair that gives most of an ad's fit on a page.
func (s *Set) Explain(page, ad *market.Profile) Link {
	var best Link
	var most float32
	for _, from := range page.Topics {
		n, ok := s.numbers[from.ID]
		if !ok || from.Weight <= most {
			continue
		}
		for _, to := range ad.Topics {
			target, known := s.numbers[to.ID]
			for _, l := range s.links[n] {
				if part := from.Weight * l.strength * to.Weight * to.Weight; known && l.topic == target && part > most {
					best, most = Link{from.ID, to.ID, l.relation}, part
				}
			}
		}
	}
	return best
}
