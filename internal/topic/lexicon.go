package topic

import (
	"math"
	"slices"
	"strings"

	"github.com/trafny/trafny/internal/words"
)

// maxPhrase is the longest term, in words.
const maxPhrase = 4

// lexicon finds the terms of one language in a text.
type lexicon struct {
	language string
	// terms is keyed by the roots of a term's words, joined with spaces.
	terms map[string]*term
	// prefixes holds the keys of every phrase's first words.
	prefixes map[string]bool
}

// term is a word or phrase, with the topics that list it.
type term struct {
	votes []vote
	name  bool
}

type vote struct {
	topic  int
	weight float32
}

const weakWeight = 0.3

func splitTerms(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '\n' })
}

func newLexicon(set *Set, language string) *lexicon {
	l := &lexicon{language: language, terms: map[string]*term{}, prefixes: map[string]bool{}}
	for n, t := range set.topics {
		for _, text := range splitTerms(inLanguage(language, t.TermsEN, t.TermsPL)) {
			l.add(text, vote{n, 1}, false)
		}
		for _, text := range splitTerms(t.Names) {
			l.add(text, vote{n, 1}, true)
		}
		for _, text := range splitTerms(t.Weak) {
			l.add(text, vote{n, weakWeight}, false)
		}
	}
	for _, t := range l.terms {
		areas := map[int]bool{}
		for _, v := range t.votes {
			areas[set.areaOf[v.topic]] = true
		}
		for i := range t.votes {
			t.votes[i].weight /= float32(math.Pow(float64(len(areas)), 0.7))
		}
	}
	return l
}

func (l *lexicon) root(word string) string {
	if l.language == words.Polish {
		return words.PolishRoot(words.Fold(word))
	}
	return words.EnglishStem(words.Fold(word))
}

func (l *lexicon) add(text string, v vote, name bool) {
	phrase := words.Split(text)
	if len(phrase) == 0 || len(phrase) > maxPhrase || len(phrase) == 1 && words.IsStop(phrase[0].Text, l.language) {
		return
	}
	key := l.root(phrase[0].Text)
	for _, word := range phrase[1:] {
		l.prefixes[key] = true
		key += " " + l.root(word.Text)
	}
	t := l.terms[key]
	if t == nil {
		t = &term{}
		l.terms[key] = t
	}
	t.name = t.name || name
	if !slices.ContainsFunc(t.votes, func(other vote) bool { return other.topic == v.topic }) {
		t.votes = append(t.votes, v)
	}
}

// hit is a term as found in a text.
type hit struct {
	term      *term
	key, text string
	count     float32
}

// find adds the terms of a text to hits, each occurrence counting as weight. The longest phrase at a place wins.
func (l *lexicon) find(hits []hit, text []words.Word, weight float32) []hit {
	roots := make([]string, len(text))
	for i, word := range text {
		roots[i] = l.root(word.Text)
	}
	for i := 0; i < len(text); i++ {
		var found hit
		length := 0
		for end, key := i+1, roots[i]; ; end++ {
			if t := l.terms[key]; t != nil && (end > i+1 || !words.IsStop(text[i].Text, l.language)) {
				found, length = hit{term: t, key: key}, end-i
			}
			if end == len(text) || !text[end].Joined || !l.prefixes[key] {
				break
			}
			key += " " + roots[end]
		}
		if length == 0 {
			continue
		}
		at := slices.IndexFunc(hits, func(h hit) bool { return h.term == found.term })
		if at < 0 {
			for _, word := range text[i : i+length] {
				found.text = strings.TrimSpace(found.text + " " + word.Text)
			}
			at, hits = len(hits), append(hits, found)
		}
		hits[at].count += weight
		i += length - 1
	}
	return hits
}
