package matchcmd

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/trafny/trafny/internal/market"
)

const maxLineSize = 16 << 20 // bytes

// answerFunc answers one page. id is the page's own, of any JSON type.
type answerFunc func(id json.RawMessage, content market.Content) any

// badLine takes the place of the answer to a line that cannot be read.
type badLine struct {
	ID    json.RawMessage `json:"id,omitempty"`
	Line  int             `json:"line"`
	Error string          `json:"error"`
}

// answerLines answers each line of standard input, on all cores and in order.
// A bad line does not stop the others, but makes the run fail at its end.
func answerLines(ctx context.Context, env *Env, answer answerFunc) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// The queue's length bounds the lines at work. It is longer than the cores are many, so that one slow page idles none.
	queue := make(chan chan any, 4*runtime.GOMAXPROCS(0))
	var readErr error
	go func() {
		defer close(queue)
		readErr = startLines(ctx, env, answer, queue)
	}()

	out := jsonLines(env.Stdout)
	var bad []badLine
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case pending, more := <-queue:
			if !more {
				return errors.Join(readErr, summarise(bad))
			}
			result := <-pending
			if line, isBad := result.(badLine); isBad {
				bad = append(bad, line)
			}
			if err := out.Encode(result); err != nil {
				return err
			}
		}
	}
}

func startLines(ctx context.Context, env *Env, answer answerFunc, queue chan<- chan any) error {
	lines := bufio.NewScanner(transform.NewReader(env.Stdin, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineSize)
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.Clone(bytes.TrimSpace(lines.Bytes()))
		if len(line) == 0 {
			continue
		}
		pending := make(chan any, 1)
		select {
		case queue <- pending:
			go func(number int) { pending <- answerLine(number, line, answer) }(number)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than the limit of %d MiB", number, maxLineSize>>20)
	}
	return lines.Err()
}

func answerLine(number int, line []byte, answer answerFunc) any {
	var page struct {
		ID json.RawMessage `json:"id"`
		market.Content
	}
	if err := json.Unmarshal(line, &page); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("found a JSON %s", wrong.Value)
		}
		return badLine{page.ID, number, `want an object with "id", and "title" and "text" as strings: ` + err.Error()}
	}
	return answer(page.ID, page.Content)
}

func summarise(bad []badLine) error {
	switch len(bad) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("line %d: %s", bad[0].Line, bad[0].Error)
	}
	return fmt.Errorf("%d lines could not be read; the first is line %d: %s", len(bad), bad[0].Line, bad[0].Error)
}
