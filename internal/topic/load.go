package topic

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

//go:embed data/*.toml
var builtIn embed.FS

// maxTopics keeps a topic's number within an Aim's 16 bits.
const maxTopics = 10_000

var validID = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,39}$`)

// file is a topic file: one area.
type file struct {
	Area   string  `toml:"area"`
	NameEN string  `toml:"name_en"`
	NamePL string  `toml:"name_pl"`
	Topics []Topic `toml:"topic"`
}

// Load returns the built-in topics. If dir is not empty, the topics of its .toml
// files are added, and each replaces the built-in one that has its id.
func Load(dir string) (*Set, error) {
	loader := loader{set: &Set{numbers: map[string]int{}}}
	if err := loader.addFiles(builtIn, "data/*.toml"); err != nil {
		return nil, err
	}
	if dir != "" {
		if err := loader.addFiles(os.DirFS(dir), "*.toml"); err != nil {
			return nil, fmt.Errorf("topics in %s: %w", dir, err)
		}
	}
	set := loader.set
	digest := sha256.Sum256(loader.digests)
	set.digest = hex.EncodeToString(digest[:4])
	for n, place := range set.areaOf {
		set.areas[place].topics = append(set.areas[place].topics, n)
	}
	return set, set.buildTable()
}

type loader struct {
	set     *Set
	digests []byte
}

func (l *loader) addFiles(folder fs.FS, pattern string) error {
	names, _ := fs.Glob(folder, pattern)
	if len(names) == 0 {
		return errors.New("no .toml file found")
	}
	for _, name := range names {
		data, err := fs.ReadFile(folder, name)
		if err == nil {
			err = l.addFile(data)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (l *loader) addFile(data []byte) error {
	var f file
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&f); err != nil {
		return err
	}
	digest := sha256.Sum256(data)
	l.digests = append(l.digests, digest[:]...)
	s := l.set
	place := slices.IndexFunc(s.areas, func(a area) bool { return a.id == f.Area })
	if place < 0 {
		place, s.areas = len(s.areas), append(s.areas, area{id: f.Area, nameEN: f.NameEN, namePL: f.NamePL})
	}
	for _, t := range f.Topics {
		if !validID.MatchString(t.ID) {
			return fmt.Errorf("topic id %q: use up to 40 small letters, digits and hyphens", t.ID)
		}
		t.Area = f.Area
		if n, known := s.numbers[t.ID]; known {
			s.topics[n], s.areaOf[n] = t, place
			continue
		}
		if len(s.topics) == maxTopics {
			return fmt.Errorf("there are more than %d topics", maxTopics)
		}
		s.numbers[t.ID] = len(s.topics)
		s.topics, s.areaOf = append(s.topics, t), append(s.areaOf, place)
	}
	return nil
}
