package ledger

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trafny/trafny/internal/market"
)

const (
	// DefaultSpoolSize holds about two million events.
	DefaultSpoolSize = 256 << 20
	// segmentSize bounds one file of the spool, which is read whole.
	segmentSize = 1 << 20
	// A file has the first ending while it may be written, and the second once a reader has taken it.
	openEnding, sealedEnding = ".open", ".sealed"
)

var errSpoolFull = errors.New("the spool is full")

// spool keeps events in files while the database is away. Writing an event twice does no
// harm, since it is billed once; so every doubt is settled by writing or reading again.
type spool struct {
	dir   string
	limit int64
	size  atomic.Int64

	mu sync.Mutex
	// path is the file that is being filled, if any, and written is its size.
	path    string
	written int
}

func openSpool(dir string, limit int64) (*spool, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the spool's folder: %w", err)
	}
	s := &spool{dir: dir, limit: limit}
	_, err := s.files()
	return s, err
}

// append returns once the arrivals are on disk.
func (s *spool) append(arrivals []arrival, tried bool) error {
	var records []byte
	for _, a := range arrivals {
		a.tried = tried
		records = appendRecord(records, &a)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.size.Load()+int64(len(records)) > s.limit {
		return errSpoolFull
	}
	err := s.write(records)
	if errors.Is(err, fs.ErrNotExist) { // a reader took the file
		err = s.write(records)
	}
	return err
}

func (s *spool) write(records []byte) (err error) {
	flags, fresh := os.O_WRONLY|os.O_APPEND, s.path == "" || s.written >= segmentSize
	if fresh {
		flags |= os.O_CREATE | os.O_EXCL
		s.path, s.written = filepath.Join(s.dir, fmt.Sprintf("%020d-%s%s", time.Now().UnixNano(), rand.Text()[:8], openEnding)), 0
	}
	defer func() {
		if err != nil {
			s.path = "" // nothing may follow a record that was cut off
		}
	}()
	file, err := os.OpenFile(s.path, flags, 0o600)
	if err != nil {
		return err
	}
	n, err := file.Write(records)
	s.written += n
	s.size.Add(int64(n))
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		if fresh {
			os.Remove(s.path) // or a full disk would gather an empty file for each try
		}
		return err
	}
	if fresh {
		if err := syncDir(s.dir); err != nil {
			return err
		}
	}
	// A reader renames a file before reading it. So if the name is still there, the reader
	// will see these records, even when it is another process that was given the same folder.
	_, err = os.Stat(s.path)
	return err
}

func syncDir(path string) error {
	if runtime.GOOS == "windows" { // it cannot sync a folder
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// files lists the spool's files, oldest first, and measures it anew.
func (s *spool) files() ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return nil, fmt.Errorf("read the spool: %w", err)
	}
	var paths []string
	var size int64
	for _, entry := range entries {
		ending := filepath.Ext(entry.Name())
		if info, err := entry.Info(); err == nil && (ending == openEnding || ending == sealedEnding) {
			paths, size = append(paths, filepath.Join(s.dir, entry.Name())), size+info.Size()
		}
	}
	s.size.Store(size)
	return paths, nil
}

// replay hands each file's events to bill, with the number of its bytes that could not be read, and then removes the file.
func (s *spool) replay(bill func(arrivals []arrival, unread int) error) error {
	paths, err := s.files()
	if err != nil || len(paths) == 0 {
		return err
	}
	for _, path := range paths {
		if err := s.replayFile(path, bill); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	_, err = s.files()
	return err
}

func (s *spool) replayFile(path string, bill func([]arrival, int) error) error {
	sealed := strings.TrimSuffix(path, filepath.Ext(path)) + sealedEnding
	if sealed != path {
		s.mu.Lock()
		err := os.Rename(path, sealed)
		s.mu.Unlock()
		if err != nil {
			return err
		}
	}
	raw, err := os.ReadFile(sealed)
	if err != nil {
		return err
	}
	if err := bill(readRecords(raw)); err != nil {
		return fmt.Errorf("bill the spool: %v", err) //nolint:errorlint // a missing socket must not pass for a missing file
	}
	return os.Remove(sealed)
}

// A record is the size and the checksum of its body. The body is flags, the time and the offer.
const (
	recordHead, bodyHead = 4 + 4, 1 + 8
	clickFlag, triedFlag = 1, 2
)

func appendRecord(b []byte, a *arrival) []byte {
	var flags byte
	if a.Kind == market.Click {
		flags |= clickFlag
	}
	if a.tried {
		flags |= triedFlag
	}
	o := a.Offer
	o.Landing, o.Browser = "", 0                                                                      // billing needs neither, and nothing of a reader is stored
	body, _ := o.AppendBinary(binary.BigEndian.AppendUint64([]byte{flags}, uint64(a.at.UnixMilli()))) // it cannot fail
	b = binary.BigEndian.AppendUint32(b, uint32(len(body)))
	return append(binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(body)), body...)
}

// readRecords skips what is not a whole record, such as the end of a write that a crash cut off.
func readRecords(raw []byte) (arrivals []arrival, unread int) {
	for len(raw) > 0 {
		a, size := readRecord(raw)
		if size == 0 {
			raw, unread = raw[1:], unread+1
			continue
		}
		arrivals, raw = append(arrivals, a), raw[size:]
	}
	return arrivals, unread
}

func readRecord(raw []byte) (a arrival, size int) {
	if len(raw) < recordHead {
		return a, 0
	}
	length := int64(binary.BigEndian.Uint32(raw))
	if length < bodyHead || length > int64(len(raw)-recordHead) {
		return a, 0
	}
	body := raw[recordHead : recordHead+length]
	if crc32.ChecksumIEEE(body) != binary.BigEndian.Uint32(raw[4:]) || a.Offer.UnmarshalBinary(body[bodyHead:]) != nil {
		return a, 0
	}
	a.Kind, a.tried, a.at = market.View, body[0]&triedFlag != 0, time.UnixMilli(int64(binary.BigEndian.Uint64(body[1:])))
	if body[0]&clickFlag != 0 {
		a.Kind = market.Click
	}
	return a, recordHead + len(body)
}
