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

var statuses = map[market.Code]int{
	market.Invalid:     http.StatusBadRequest,
	market.NotFound:    http.StatusNotFound,
	market.Unavailable: http.StatusServiceUnavailable,
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	status, known := statuses[market.CodeOf(err)]
	message := err.Error()
	if !known {
		if r.Context().Err() == nil {
			s.config.Log.Error("a public request failed", "route", r.Pattern, "error", err)
		}
		status, message = http.StatusInternalServerError, "the server failed; its log has the cause"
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
