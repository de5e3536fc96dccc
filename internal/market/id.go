// Package market holds the nouns of the network: accounts, sites, pages,
// campaigns, ads and money, with the rules that make each one valid.
package market

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"strconv"
	"sync/atomic"
	"time"
)

// ID names an account, site, page, campaign, ad or any other record. Zero is
// "none". As text it is base 36, so that JavaScript never rounds it.
type ID int64

var lastID atomic.Int64

// NewID returns an ID that sorts after all those that this process made before.
// It holds 42 bits of milliseconds and 21 random ones, so nodes need not agree.
func NewID() ID {
	for {
		last := lastID.Load()
		next := max(last+1, time.Now().UnixMilli()<<21|rand.Int64N(1<<21))
		if lastID.CompareAndSwap(last, next) {
			return ID(next)
		}
	}
}

// Derive returns the id of what goes by a name under this id, such as a site's page. Such ids are stored, so it must never change.
func (id ID) Derive(name string) ID {
	var stack [256]byte
	return hashID(append(binary.BigEndian.AppendUint64(stack[:0], uint64(id)), name...))
}

func hashID(data []byte) ID {
	sum := sha256.Sum256(data)
	return ID(binary.BigEndian.Uint64(sum[:]) >> 1)
}

// ParseID reads the text form of an ID.
func ParseID(text string) (ID, error) {
	n, err := strconv.ParseUint(text, 36, 63)
	if err != nil {
		return 0, Invalidf("id", "%.40q is not an id", text)
	}
	return ID(n), nil
}

func (id ID) String() string { return strconv.FormatInt(int64(id), 36) }

// MarshalText implements encoding.TextMarshaler.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseID(string(text))
	return err
}
