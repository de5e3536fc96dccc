package market

import "time"

// Picture is a raster image that the network has decoded and encoded again, and serves itself.
type Picture struct {
	ID            ID
	ContentType   string
	Width, Height int
	Data          []byte
	CreatedAt     time.Time
}

// PictureID returns the id for an uploaded picture's bytes, or for a remote picture's URL.
func PictureID(source []byte) ID { return hashID(source) }
