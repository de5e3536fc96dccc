package main

import (
	"bytes"
	"os"
	"testing"
)

func TestServedScriptsAreUpToDate(t *testing.T) {
	files, err := build("..")
	if err != nil || len(files) == 0 {
		t.Fatalf("built %d files: %v", len(files), err)
	}
	for _, file := range files {
		if served, err := os.ReadFile(file.Path); err != nil || !bytes.Equal(served, file.Contents) {
			t.Errorf("%s is not what its source gives: run `go generate ./internal/serve/tag`", file.Path)
		}
	}
}
