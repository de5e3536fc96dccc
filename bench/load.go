//go:build linux

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"net"
	"net/url"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trafny/trafny/internal/market"
)

const connections = 64

// load is a stream of requests. It speaks HTTP by hand, since it shares the machine with the server.
type load struct {
	// connect returns the source of one connection's requests. Each call of that appends one, or returns nil at the end.
	connect func(random *rand.Rand) func(buffer []byte) []byte
	// good judges a reply. It may be called from any connection at once.
	good func(head, body []byte) bool
}

// result is one round's.
type result struct {
	requests, good int
	perSecond, p99 float64
}

func (l load) run(address string, length time.Duration) (result, error) {
	var clients errgroup.Group
	var latencies [connections][]time.Duration
	var good [connections]int
	began := time.Now()
	for i := range connections {
		clients.Go(func() error {
			conn, err := net.Dial("tcp", address)
			if err != nil {
				return err
			}
			defer conn.Close()
			if err := conn.SetDeadline(began.Add(length + time.Minute)); err != nil {
				return err
			}
			next, replies := l.connect(rand.New(rand.NewPCG(rand.Uint64(), 0))), bufio.NewReaderSize(conn, 16<<10)
			var request []byte
			for sent := time.Now(); sent.Sub(began) < length; {
				if request = next(request[:0]); request == nil {
					break
				}
				if _, err := conn.Write(request); err != nil {
					return err
				}
				head, body, err := readReply(replies)
				if err != nil {
					return err
				}
				if l.good(head, body) {
					good[i]++
				}
				now := time.Now()
				latencies[i], sent = append(latencies[i], now.Sub(sent)), now
			}
			return nil
		})
	}
	if err := clients.Wait(); err != nil {
		return result{}, err
	}
	took, all := time.Since(began), slices.Concat(latencies[:]...)
	slices.Sort(all)
	r := result{requests: len(all), perSecond: float64(len(all)) / took.Seconds(), p99: all[len(all)*99/100].Seconds()}
	for _, n := range good {
		r.good += n
	}
	return r, nil
}

// readReply returns a reply's parts, which stay good until the next read. Replies here are never chunked.
func readReply(r *bufio.Reader) (head, body []byte, err error) {
	for want := 1; ; want = r.Buffered() + 1 {
		if _, err := r.Peek(want); err != nil {
			return nil, nil, err
		}
		all, _ := r.Peek(r.Buffered())
		head, rest, whole := bytes.Cut(all, []byte("\r\n\r\n"))
		size := 0
		if _, after, ok := bytes.Cut(head, []byte("Content-Length: ")); ok {
			digits, _, _ := bytes.Cut(after, []byte("\r"))
			size, _ = strconv.Atoi(string(digits))
		}
		if whole && len(rest) >= size {
			_, err := r.Discard(len(head) + 4 + size)
			return head, rest[:size], err
		}
	}
}

var browsers = [...]string{
	"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
	"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36",
}

// appendHeaders ends a request with what a proxy would send for a reader. One reader in eight is abroad.
func appendHeaders(b []byte, origin string, reader uint32) []byte {
	b = append(append(b, " HTTP/1.1\r\nHost: ads.example.com\r\nAccept: */*\r\nOrigin: "...), origin...)
	b = append(append(b, "\r\nUser-Agent: "...), browsers[reader&1]...)
	b = append(b, "\r\nX-Forwarded-For: 10"...)
	for _, shift := range [...]int{8, 16, 24} {
		b = strconv.AppendUint(append(b, '.'), uint64(reader>>shift&255), 10)
	}
	if reader&14 == 0 {
		return append(b, "\r\nCountry: DE\r\n\r\n"...)
	}
	return append(b, "\r\nCountry: PL\r\n\r\n"...)
}

// target is the start of a page's ad request, with the page's origin.
type target struct{ line, origin string }

func targetOf(site market.ID, origin, address string) target {
	return target{fmt.Sprintf("GET /v1/ads?site=%s&n=1&slots=main&url=%s", site, url.QueryEscape(address)), origin}
}

func targets(pages int) []target {
	all := make([]target, pages)
	for number := range all {
		site, address := pageAt(number)
		all[number] = targetOf(site, siteURL(number%sites), address)
	}
	return all
}

func (t target) request(b []byte, reader uint32) []byte {
	return appendHeaders(append(b, t.line...), t.origin, reader)
}

func holdsAd(_, body []byte) bool {
	return bytes.HasPrefix(body, []byte(`{"context":"page"`)) && bytes.Contains(body, []byte(`"ads":[{`))
}

// evenly asks for each of some pages equally often.
func evenly(pages []target) load {
	return load{good: holdsAd, connect: func(random *rand.Rand) func([]byte) []byte {
		return func(b []byte) []byte { return pages[random.IntN(len(pages))].request(b, random.Uint32()) }
	}}
}

// byZipf asks for pages by Zipf's law, with s = 1.1.
func byZipf(pages []target) load {
	return load{good: holdsAd, connect: func(random *rand.Rand) func([]byte) []byte {
		zipf := rand.NewZipf(random, 1.1, 1, uint64(len(pages)-1))
		return func(b []byte) []byte { return pages[zipf.Uint64()].request(b, random.Uint32()) }
	}}
}

// toBare is a load's same requests, for the server with the fixed reply.
func (l load) toBare() load {
	return load{l.connect, func(_, body []byte) bool { return len(body) == 900 }}
}
