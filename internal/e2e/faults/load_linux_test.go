package faults

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/trafny/trafny/internal/e2e/testenv"
)

// leastMemory, in MB, allows 450 connections.
const leastMemory = 200

func dial(t *testing.T, node *node, start string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", node.address)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	must(t, conn.SetDeadline(time.Now().Add(deadline)))
	_, _ = io.WriteString(conn, start) // the node may refuse before it has read all
	return conn
}

func TestSlowAndOversizedRequests(t *testing.T) {
	testenv.OnlyLong(t, "it waits out the time that a slow client is given")
	t.Parallel()
	n := newNetwork(t, t.TempDir(), "").seed()
	node := n.start("--memory", fmt.Sprint(leastMemory), "--log-level", "debug")
	readers := n.crowd(node)
	const form = "POST /login HTTP/1.1\r\nHost: a\r\nContent-Type: application/x-www-form-urlencoded\r\n"

	for request, want := range map[string]int{
		"GET /v1/ads?url=" + strings.Repeat("a", 1<<20) + " HTTP/1.1\r\nHost: a\r\n\r\n":           http.StatusRequestHeaderFieldsTooLarge,
		"GET /v1/ads HTTP/1.1\r\nHost: a\r\n" + strings.Repeat("Cookie: a=b\r\n", 10_000) + "\r\n": http.StatusRequestHeaderFieldsTooLarge,
		"POST /v1/view/a HTTP/1.1\r\nHost: a\r\nContent-Length: 10000000000\r\n\r\n":               http.StatusRequestEntityTooLarge,
		"GET /v1/click/" + strings.Repeat("a", 20_000) + " HTTP/1.1\r\nHost: a\r\n\r\n":            http.StatusBadRequest,
	} {
		response, err := http.ReadResponse(bufio.NewReader(dial(t, node, request)), nil)
		must(t, err)
		if response.Body.Close(); response.StatusCode != want {
			t.Errorf("%.30q got %s", request, response.Status)
		}
	}
	tooLarge, _ := io.ReadAll(dial(t, node, form+"Content-Length: 2000000\r\n\r\n"+strings.Repeat("a", 1<<20+10)))
	if !strings.Contains(string(tooLarge), "too large") {
		t.Errorf("a form of 2 MB got %.200q", tooLarge)
	}

	// Far more clients than there is room for, which never finish their headers or their bodies.
	var slow []net.Conn
	for range 50 {
		slow = append(slow, dial(t, node, form+"Content-Length: 1000\r\n\r\na"), dial(t, node, "POST /v1/view/a HTTP/1.1\r\nHost: a\r\nContent-Length: 1000\r\n\r\na"))
	}
	for range 2500 {
		slow = append(slow, dial(t, node, "GET /v1/ads HTTP/1.1\r\nHost: a\r\nCookie: "+strings.Repeat("a", 30_000)))
	}
	newcomer := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: time.Minute}
	eventually(t, "a new reader gets in", func() bool {
		return sendBy(newcomer, http.MethodGet, node.url()+n.adsPath(homePage)).status == http.StatusOK
	})
	if open := node.metric("trafny_connections"); open > 450 {
		t.Errorf("%.0f connections are open", open)
	}
	readers.await(t, 100, 10)
	for _, conn := range slow {
		if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatal("a slow client was never dropped")
		}
	}
	if t.Logf("peak memory: %d MB", node.peakMemoryMB()); node.peakMemoryMB() > leastMemory {
		t.Error("that is more than --memory")
	}
	views, clicks := readers.leave()
	n.settle(views, clicks, node)
}

// throttle leaves a node a tenth of the time, so that one machine can offer it ten times what it sustains.
func throttle(node *node) (release func()) {
	var released atomic.Bool
	var running sync.WaitGroup
	running.Go(func() {
		for !released.Load() {
			node.signal(syscall.SIGSTOP)
			time.Sleep(27 * time.Millisecond)
			node.signal(syscall.SIGCONT)
			time.Sleep(3 * time.Millisecond)
		}
	})
	return func() { released.Store(true); running.Wait() }
}

// Not parallel: it needs the whole machine. Every request is for a page that the node has never seen, which is the dearest kind.
func TestTenTimesTheLoad(t *testing.T) {
	testenv.OnlyLong(t, "it waits out an overload, with the machine to itself")
	n := newNetwork(t, t.TempDir(), "").seed()
	node := n.launch([]string{"GOMAXPROCS=1"}, "--memory", fmt.Sprint(leastMemory), "--crawl-gap", "1s").ready()
	n.offer(node, homePage)
	release := throttle(node)
	defer release()

	hurried := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 4000, MaxConnsPerHost: 4000}, Timeout: 5 * time.Second}
	defer hurried.CloseIdleConnections()
	var pages, served, shed atomic.Int64
	askNew := func() {
		switch sendBy(hurried, http.MethodGet, node.url()+n.adsPath(fmt.Sprint("/news/winter-tyres-", pages.Add(1)))).status {
		case http.StatusOK:
			served.Add(1)
		case http.StatusServiceUnavailable:
			shed.Add(1)
		}
	}
	var asking sync.WaitGroup
	start := time.Now()
	for range 16 {
		asking.Go(func() {
			for time.Since(start) < 3*time.Second {
				askNew()
			}
		})
	}
	asking.Wait()
	sustained := float64(served.Swap(0)) / time.Since(start).Seconds()
	if shed.Load() > 0 {
		t.Errorf("%d requests were shed at a load that the node sustains", shed.Load())
	}

	readers := n.crowd(node)
	sent := 0
	for start = time.Now(); time.Since(start) < 8*time.Second || shed.Load() == 0 && time.Since(start) < 30*time.Second; time.Sleep(time.Millisecond) {
		for due := int(10 * sustained * time.Since(start).Seconds()); sent < due; sent++ {
			asking.Go(askNew)
		}
	}
	took, viewsMeanwhile := time.Since(start), readers.views.Load()
	asking.Wait()
	t.Logf("it sustains %.0f requests a second; of %d in %.1f s, it served %d and shed %d, and acknowledged %d views; peak memory: %d MB",
		sustained, sent, took.Seconds(), served.Load(), shed.Load(), viewsMeanwhile, node.peakMemoryMB())
	if served.Load() == 0 || shed.Load() == 0 || viewsMeanwhile == 0 || node.peakMemoryMB() > leastMemory {
		t.Error("it must serve some, shed some, go on billing, and stay within --memory")
	}

	release()
	eventually(t, "it serves everything again", func() bool {
		served.Store(0)
		for range 100 {
			askNew()
		}
		return served.Load() == 100
	})
	readers.await(t, 100, 10)
	views, clicks := readers.leave()
	n.settle(views, clicks, node)
}
