package market

import (
	"crypto/sha256"
	"encoding/binary"
	"time"
)

// Picture is a raster image that the network has decoded and encoded again, and serves itself.
type Picture struct {
	ID            ID
	ContentType   string
	Width, Height int
	Data          []byte
	CreatedAt     time.Time
}

// PictureID returns the id for an uploaded picture's bytes, or for a remote picture's URL.
func PictureID(source []byte) ID {
	sum := sha256.Sum256(source)
	return ID(binary.BigEndian.Uint64(sum[:]) >> 1)
}
