package serve

import (
	"encoding/json"
	"net/http"
	"unicode/utf8"

	"github.com/trafny/trafny/internal/market"
)

// Header values are shared by all replies, to spare an allocation each. net/http only reads them.
var (
	anyOrigin = []string{"*"}
	noStore   = []string{"no-store"}
	jsonType  = []string{"application/json"}
)

func setPublicHeaders(header http.Header) {
	header["Access-Control-Allow-Origin"] = anyOrigin
	header["Cache-Control"] = noStore
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	setPublicHeaders(w.Header())
	w.Header()["Content-Type"] = jsonType
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the reader has gone
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	code := market.CodeOf(err)
	status, message := code.HTTPStatus(), err.Error()
	switch code {
	case market.Invalid:
		status = http.StatusBadRequest // 422 is for a body, and a public request's input is its URL
	case market.Internal:
		if r.Context().Err() == nil {
			s.config.Log.Error("a public request failed", "route", r.Pattern, "error", err)
		}
		message = "the server failed; its log has the cause"
	}
	writeJSON(w, status, map[string]string{"error": message})
}

// plainInJSON marks the bytes that stand for themselves in a JSON string.
var plainInJSON = func() (plain [256]bool) {
	for b := range plain {
		plain[b] = b >= ' ' && b != '"' && b != '\\' && b != '<' && b != '>' && b != '&'
	}
	return plain
}()

// appendField appends ,"name":"value". Text that needs no escaping, which is nearly all, is copied as it is.
func appendField(b []byte, name, value string) []byte {
	b = append(append(append(b, ',', '"'), name...), '"', ':')
	plain := utf8.ValidString(value)
	for i := 0; plain && i < len(value); i++ {
		plain = plainInJSON[value[i]]
	}
	if plain {
		return append(append(append(b, '"'), value...), '"')
	}
	quoted, _ := json.Marshal(value) // a string always marshals
	return append(b, quoted...)
}
