package panel

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"sync"
)

//go:embed static
var staticFiles embed.FS

// staticVersion changes whenever any static file does, so browsers may keep them for good.
var staticVersion = sync.OnceValue(func() string {
	hash := sha256.New()
	names, _ := fs.Glob(staticFiles, "static/*")
	for _, name := range names {
		content, _ := staticFiles.ReadFile(name)
		hash.Write(content)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
})

func assetURL(name string) string { return "/static/" + name + "?v=" + staticVersion() }

func serveStatic(v *visit) error {
	name := "static/" + v.r.PathValue("file")
	if _, err := fs.Stat(staticFiles, name); err != nil {
		return errNoPage
	}
	if v.text("v") == staticVersion() {
		v.w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(v.w, v.r, staticFiles, name)
	return nil
}
