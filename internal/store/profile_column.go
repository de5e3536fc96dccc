package store

import (
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"math"
	"unique"

	"github.com/trafny/trafny/internal/market"
)

// profileFormat is the first byte of a stored profile. The rest is binary, since
// one is decoded on the ad request's path whenever a page is not in memory.
const profileFormat = 1

var errBadProfile = errors.New("a stored profile is damaged, or from a newer release")

// asProfile stores a profile in a BYTEA column.
type asProfile struct{ profile *market.Profile }

func (c asProfile) Value() (driver.Value, error) {
	p := c.profile
	b := appendText(appendText([]byte{profileFormat}, p.Version), p.Language)
	b = binary.AppendUvarint(b, uint64(len(p.Topics)))
	for _, topic := range p.Topics {
		b = binary.LittleEndian.AppendUint32(appendText(b, topic.ID), math.Float32bits(topic.Weight))
	}
	b = binary.AppendUvarint(b, uint64(len(p.Sensitive)))
	for _, subject := range p.Sensitive {
		b = appendText(b, subject)
	}
	return appendHashes(appendHashes(b, p.Names), p.Words), nil
}

func (c asProfile) Scan(src any) error {
	b, _ := src.([]byte)
	if len(b) == 0 || b[0] != profileFormat {
		return errBadProfile
	}
	d := profileDecoder{rest: b[1:]}
	p := market.Profile{Version: d.text(), Language: d.text()}
	if n := d.count(5); n > 0 {
		p.Topics = make([]market.TopicWeight, n)
		for i := range p.Topics {
			p.Topics[i] = market.TopicWeight{ID: d.text(), Weight: math.Float32frombits(d.uint32())}
		}
	}
	for range d.count(1) {
		p.Sensitive = append(p.Sensitive, d.text())
	}
	p.Names, p.Words = d.hashes(), d.hashes()
	*c.profile = p
	return d.err
}

// asOptionalProfile stores a nil profile as NULL.
type asOptionalProfile struct{ profile **market.Profile }

func (c asOptionalProfile) Value() (driver.Value, error) {
	if *c.profile == nil {
		return nil, nil
	}
	return asProfile{*c.profile}.Value()
}

func (c asOptionalProfile) Scan(src any) error {
	if *c.profile = nil; src == nil {
		return nil
	}
	*c.profile = &market.Profile{}
	return asProfile{*c.profile}.Scan(src)
}

func appendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

func appendHashes(b []byte, hashes []uint32) []byte {
	b = binary.AppendUvarint(b, uint64(len(hashes)))
	for _, hash := range hashes {
		b = binary.LittleEndian.AppendUint32(b, hash)
	}
	return b
}

// profileDecoder returns zeros once the bytes have run out, and remembers that in err.
type profileDecoder struct {
	rest []byte
	err  error
}

// count reads the length of a list whose items take at least itemSize bytes each.
func (d *profileDecoder) count(itemSize int) int {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || n > uint64((len(d.rest)-size)/itemSize) {
		d.rest, d.err = nil, errBadProfile
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

// text interns what it reads: a few hundred topic ids are shared by every profile in memory.
func (d *profileDecoder) text() string {
	n := d.count(1)
	text := unique.Make(string(d.rest[:n])).Value()
	d.rest = d.rest[n:]
	return text
}

func (d *profileDecoder) uint32() uint32 {
	if len(d.rest) < 4 {
		d.rest, d.err = nil, errBadProfile
		return 0
	}
	n := binary.LittleEndian.Uint32(d.rest)
	d.rest = d.rest[4:]
	return n
}

func (d *profileDecoder) hashes() []uint32 {
	n := d.count(4)
	if n == 0 {
		return nil
	}
	hashes := make([]uint32, n)
	for i := range hashes {
		hashes[i] = d.uint32()
	}
	return hashes
}
