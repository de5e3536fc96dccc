//go:build linux

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// serveBare is the ceiling: net/http with a fixed reply of 900 bytes.
func serveBare(address string) error {
	reply := []byte(strings.Repeat("x", 900))
	return http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(reply) // it fails only if the client has gone
	}))
}

func buildBinary(ctx context.Context) (string, error) {
	path := filepath.Join(*dir, "trafny")
	build := exec.CommandContext(ctx, "go", "build", "-o", path, "./cmd/trafny")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return path, build.Run()
}

// process is a server on loopback.
type process struct {
	*exec.Cmd
	// metrics is empty for the bare server.
	address, metrics string
	began            time.Time
}

func freeAddress() (string, error) {
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return probe.Addr().String(), probe.Close()
}

// start runs a program with a free address as its last argument, and waits until it listens.
func start(ctx context.Context, program string, args ...string) (*process, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	p := &process{address: address, began: time.Now()}
	p.Cmd = exec.CommandContext(ctx, program, append(args, p.address)...)
	p.Stderr, p.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := p.Start(); err != nil {
		return nil, err
	}
	for time.Since(p.began) < time.Minute && ctx.Err() == nil {
		if conn, err := net.Dial("tcp", p.address); err == nil {
			return p, conn.Close()
		}
		time.Sleep(2 * time.Millisecond)
	}
	return nil, errors.Join(fmt.Errorf("%s never listened", program), p.stop())
}

// startServer runs the real binary with everything on. Its readers come through a proxy, so that they can have many addresses.
func startServer(ctx context.Context, binary string, n *network) (*process, error) {
	metrics, err := freeAddress()
	if err != nil {
		return nil, err
	}
	p, err := start(ctx, binary, "serve", "--data", n.folder(), "--log-level", "warn", "--metrics-listen", metrics,
		"--trusted-proxy", "127.0.0.1", "--country-header", "Country", "--crawl-private", "127.0.0.1", "--listen")
	if err == nil {
		p.metrics = "http://" + metrics
	}
	return p, err
}

// warmUp loads a server until it has the model, which it opens in the background.
func (p *process) warmUp(l load) error {
	for range 60 {
		if _, err := l.run(p.address, 2*time.Second); err != nil {
			return err
		}
		response, err := http.Get(p.metrics + "/metrics")
		if err != nil {
			return err
		}
		metrics, err := io.ReadAll(response.Body)
		if response.Body.Close(); err != nil || bytes.Contains(metrics, []byte("trafny_model_in_use 1")) {
			return err
		}
	}
	return errors.New("the server never took up the model")
}

// alone lets a paused process run for the time of work. Servers are paused outside their own
// rounds, so that the work which one defers, such as writing its counts, lands on none but itself.
func (p *process) alone(work func() error) error {
	return errors.Join(p.Process.Signal(syscall.SIGCONT), work(), p.pause())
}

func (p *process) pause() error { return p.Process.Signal(syscall.SIGSTOP) }

func (p *process) stop() error {
	if p.ProcessState != nil {
		return nil
	}
	return errors.Join(p.Process.Signal(syscall.SIGTERM), p.Process.Signal(syscall.SIGCONT), p.Wait())
}

// peakMemory returns the most that the process has had resident, in MB.
func (p *process) peakMemory() (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	if err != nil {
		return 0, err
	}
	kilobytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	return kilobytes >> 10, err
}
