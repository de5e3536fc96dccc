// Release builds the archives of a release, and their checksums. Run it from the repository's top folder:
//
//	go run ./tools/release -version 0.1.0
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const platforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64"

func main() {
	version := flag.String("version", "", "the release, such as 0.1.0")
	out := flag.String("out", "dist", "the folder for the archives")
	only := flag.String("platforms", platforms, "the systems to build for")
	flag.Parse()
	log.SetFlags(0)
	if !regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.]+)?$`).MatchString(*version) {
		log.Fatal("release: give a -version such as 0.1.0")
	}
	if err := release(*version, *out, strings.Split(*only, ",")); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(version, out string, platforms []string) error {
	shared, err := readFiles("LICENSE", "README.md", "docs", "deploy")
	if err != nil {
		return fmt.Errorf("%w; run this from the repository's top folder", err)
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		program, err := build(version, system, arch)
		if err != nil {
			return fmt.Errorf("build for %s: %w", platform, err)
		}
		notices, err := licences(system, arch)
		if err != nil {
			return err
		}
		folder, ending, pack := "trafny_"+version+"_"+system+"_"+arch, ".tar.gz", packTar
		if system == "windows" {
			ending, pack, program.name = ".zip", packZip, program.name+".exe"
		}
		archive, err := pack(folder, append([]file{program, notices}, shared...))
		if err == nil {
			err = os.WriteFile(filepath.Join(out, folder+ending), archive, 0o644)
		}
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), folder+ending)
		log.Printf("%s (%.1f MB)", filepath.Join(out, folder+ending), float64(len(archive))/1e6)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o644)
}

func goFor(system, arch string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	return cmd
}

func build(version, system, arch string) (file, error) {
	scratch, err := os.MkdirTemp("", "trafny-release-")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "trafny")
	linking := "-s -w -X github.com/trafny/trafny/internal/app.Version=" + version
	if err := goFor(system, arch, "build", "-trimpath", "-ldflags", linking, "-o", path, "./cmd/trafny").Run(); err != nil {
		return file{}, err
	}
	data, err := os.ReadFile(path)
	return file{"trafny", 0o755, data}, err
}

func readFiles(roots ...string) (files []file, err error) {
	for _, root := range roots {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") { // deploy/.env holds a password
				return err
			}
			data, err := os.ReadFile(path)
			files = append(files, file{filepath.ToSlash(path), 0o644, data})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
