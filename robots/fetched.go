package robots

import "time"

// Limits that RFC 9309 (2.3, 2.4) sets for whoever fetches the file.
const (
	// MaxRedirects is how many redirects to follow, to any host.
	MaxRedirects = 5
	// MaxAge is how long an answer may be used before the file is fetched again.
	MaxAge = 24 * time.Hour
	// MaxStale is how long the last usable answer stands in while the site fails.
	MaxStale = 30 * 24 * time.Hour
)

// Fetched is the outcome of one request for /robots.txt, after redirects.
type Fetched struct {
	// Status is the HTTP status, or 0 if no whole answer came: a timeout, a DNS
	// or TLS failure, a body that broke off.
	Status int
	// Body is the answer's body. Only that of a 2xx is read.
	Body []byte
	// At is when the request was made.
	At time.Time
}

// Usable reports whether the answer settles what may be crawled: a 2xx gives
// the file, and a 4xx says that there is none. 429 is not usable, since it asks
// for fewer requests, and nor is a redirect that was not followed to its end.
func (f Fetched) Usable() bool {
	const tooManyRequests = 429
	return f.Status/100 == 2 || (f.Status/100 == 4 && f.Status != tooManyRequests)
}

// Resolve returns the rules in force, given the latest answer and the last one
// that was [Fetched.Usable] (the zero value if there was none):
//
//   - 2xx: the body, in the [RFC] dialect.
//   - 4xx but 429: no rules, so everything is allowed.
//   - Anything else: what lastUsable said, if it is at most [MaxStale] old.
//     Otherwise ok is false, and the file refuses every URL.
//
// The file is never nil, so a caller that ignores ok still does right.
func Resolve(latest, lastUsable Fetched, now time.Time) (f *File, ok bool) {
	switch {
	case latest.Usable():
		return latest.file(), true
	case lastUsable.Usable() && now.Sub(lastUsable.At) <= MaxStale:
		return lastUsable.file(), true
	}
	return &File{closed: true}, false
}

func (f Fetched) file() *File {
	switch {
	case f.Status/100 != 2:
		return &File{}
	case len(f.Body) == MaxSize: // cut by the caller, most likely in mid-line
		return Parse(wholeLines(f.Body))
	}
	return Parse(f.Body)
}
