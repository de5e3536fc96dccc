package serve

import (
	"math"
	"net/http"

	"github.com/trafny/trafny/internal/market"
)

// contextReply holds none of the page's words: anyone may ask, and the page may be for members only.
type contextReply struct {
	Context     market.Context `json:"context"`
	Language    string         `json:"language"`
	Topics      []contextTopic `json:"topics"`
	Sensitive   []string       `json:"sensitive"`
	RetryMillis int            `json:"retry_ms,omitempty"`
}

type contextTopic struct {
	ID    string  `json:"id"`
	Name  string  `json:"name"`
	IAB1  string  `json:"iab1"`
	IAB3  string  `json:"iab3"`
	Score float64 `json:"score"`
}

// context answers GET /v1/context: the page's topics, for a publisher's other ad systems.
func (s *Server) context(w http.ResponseWriter, r *http.Request) {
	_, page, err := s.visit(r)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	reply := contextReply{Context: page.Context, Language: page.Profile.Language, Topics: []contextTopic{}, Sensitive: append([]string{}, page.Profile.Sensitive...)}
	for _, weighted := range page.Profile.Topics {
		if t, ok := s.catalog.Topics().Get(weighted.ID); ok {
			reply.Topics = append(reply.Topics, contextTopic{t.ID, t.Name(reply.Language), t.IAB1, t.IAB3, math.Round(float64(weighted.Weight)*1000) / 1000})
		}
	}
	if page.Reading() {
		reply.RetryMillis = retryMillis
	}
	writeJSON(w, http.StatusOK, reply)
}
