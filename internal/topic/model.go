package topic

import (
	"fmt"
	"math"
)

// Model turns a text into a vector that stands for its meaning. It must be safe for concurrent use.
type Model interface {
	Encode(text string) ([]float32, error)
}

// space places texts among the topics.
type space struct {
	model   Model
	centres [][]float32
}

// UseModel makes the matcher go by the model as well as by terms from now on.
func (m *Matcher) UseModel(model Model) error {
	s := &space{model: model}
	for _, t := range m.set.topics {
		centre, err := model.Encode(t.NameEN)
		if err != nil {
			return fmt.Errorf("topic %s: %w", t.ID, err)
		}
		s.centres = append(s.centres, centre)
	}
	m.space.Store(s)
	return nil
}

// UsesModel reports whether UseModel has succeeded.
func (m *Matcher) UsesModel() bool { return m.space.Load() != nil }

// cosines returns a text's closeness to each topic, or nil without a working model.
func (s *space) cosines(text string) []float64 {
	if s == nil {
		return nil
	}
	vector, err := s.model.Encode(text)
	if err != nil {
		return nil
	}
	cosines := make([]float64, len(s.centres))
	for n, centre := range s.centres {
		cosines[n] = dot(centre, vector) / math.Sqrt(dot(centre, centre)*dot(vector, vector))
	}
	return cosines
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}
