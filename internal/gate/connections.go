package gate

import (
	"crypto/tls"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

const (
	// quietAfter is how long a connection may go without a whole request before it must give way to a new one.
	quietAfter = time.Second
	// sweepEvery bounds the time that is spent looking for such connections.
	sweepEvery = 50 * time.Millisecond
)

type connection struct {
	*net.TCPConn
	gate *Gate
	// quietSince is by the gate's clock, and zero while a request is under way.
	quietSince       atomic.Int64
	reading, writing deadline
}

func (c *connection) Close() error {
	c.gate.mu.Lock()
	delete(c.gate.connections, c)
	c.gate.mu.Unlock()
	return c.TCPConn.Close()
}

type listener struct {
	net.Listener
	gate *Gate
}

// Listener bounds the connections of a TCP listener. At the bound, those that are idle or still sending
// their headers make room, so that neither browsers' kept connections nor slow clients lock readers out.
func (g *Gate) Listener(tcp net.Listener) net.Listener { return listener{tcp, g} }

func (l listener) Accept() (net.Conn, error) {
	for {
		raw, err := l.Listener.Accept()
		tcp, ok := raw.(*net.TCPConn)
		if !ok {
			return raw, err
		}
		c := &connection{TCPConn: tcp, gate: l.gate}
		admitted, evicted := l.gate.admit(c)
		for _, quiet := range evicted {
			quiet.TCPConn.Close()
		}
		if admitted {
			l.gate.keepDeadlines()
			return c, nil
		}
		l.gate.refused.Add(1)
		tcp.Close()
	}
}

func (g *Gate) admit(c *connection) (admitted bool, evicted []*connection) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if now := g.clock(); len(g.connections) >= g.maxConnections && now-g.sweptAt >= sweepEvery {
		g.sweptAt = now
		for other := range g.connections {
			if since := time.Duration(other.quietSince.Load()); since != 0 && now-since >= quietAfter {
				delete(g.connections, other)
				if evicted = append(evicted, other); len(evicted) > g.maxConnections/4 {
					break
				}
			}
		}
		g.evicted.Add(int64(len(evicted)))
	}
	if len(g.connections) >= g.maxConnections {
		return false, evicted
	}
	g.connections[c] = struct{}{}
	return true, evicted
}

func (g *Gate) noteState(conn net.Conn, state http.ConnState) {
	if secured, ok := conn.(*tls.Conn); ok {
		conn = secured.NetConn()
	}
	c, ok := conn.(*connection)
	switch {
	case !ok:
	case state == http.StateActive:
		c.quietSince.Store(0)
	default:
		c.quietSince.Store(int64(g.clock()))
	}
}

func (g *Gate) open() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.connections)
}
