package words

import (
	"hash/fnv"
	"slices"
)

// Hash is the stored form of a root or of a pair of roots. Profiles keep these, so it must never change.
func Hash(parts ...string) uint32 {
	hash := fnv.New32a()
	for _, part := range parts {
		hash.Write([]byte(part))
		hash.Write([]byte{0})
	}
	return hash.Sum32()
}

func root(word, language string) string {
	if language == Polish {
		return PolishRoot(Fold(word))
	}
	return EnglishStem(Fold(word))
}

func lemmaRoot(word string) string { return PolishRoot(Fold(PolishLemma(word))) }

// Index returns the sorted hashes in which a Keyword is looked up: one for each
// word's root, and one for each pair of neighbours. Stop words are passed over.
// A text in an unknown language is indexed as both Polish and English.
func Index(text []Word, language string) []uint32 {
	languages := []string{language}
	if language == "" {
		languages = []string{Polish, English}
	}
	var hashes []uint32
	for _, language := range languages {
		roots, previous := map[string]string{}, ""
		for _, word := range text {
			if !word.Joined {
				previous = ""
			}
			if IsStop(word.Text, language) {
				continue
			}
			current, seen := roots[word.Text]
			if !seen {
				current = root(word.Text, language)
				roots[word.Text], hashes = current, append(hashes, Hash(current))
				if language == Polish {
					hashes = append(hashes, Hash(lemmaRoot(word.Text)))
				}
			}
			if previous != "" {
				hashes = append(hashes, Hash(previous, current))
			}
			previous = current
		}
	}
	slices.Sort(hashes)
	return slices.Clip(slices.Compact(hashes))
}

// Keyword is a word or a phrase, ready to be looked up.
type Keyword struct {
	// A keyword names no language, so it has a reading in each. All the hashes of any one must be present.
	readings [][]uint32
}

// Compile prepares a keyword. One that holds only stop words is in no text.
func Compile(phrase string) Keyword {
	var keyword Keyword
	for _, language := range []string{Polish, English} {
		text := slices.DeleteFunc(Split(phrase), func(word Word) bool { return IsStop(word.Text, language) })
		if len(text) == 1 {
			keyword.readings = append(keyword.readings, []uint32{Hash(root(text[0].Text, language))})
			if language == Polish {
				keyword.readings = append(keyword.readings, []uint32{Hash(lemmaRoot(text[0].Text))})
			}
		}
		var pairs []uint32
		for i := 1; i < len(text); i++ {
			pairs = append(pairs, Hash(root(text[i-1].Text, language), root(text[i].Text, language)))
		}
		if len(pairs) > 0 {
			keyword.readings = append(keyword.readings, pairs)
		}
	}
	return keyword
}

// In reports whether the keyword stands, as whole words in any inflection, in the text that Index made the hashes from.
func (k Keyword) In(index []uint32) bool {
	missing := func(hash uint32) bool {
		_, found := slices.BinarySearch(index, hash)
		return !found
	}
	return slices.ContainsFunc(k.readings, func(hashes []uint32) bool { return !slices.ContainsFunc(hashes, missing) })
}
