package words

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	got := Split("Audi's A5, Harry’ego e-book\u00a0C# opo\u00adny za\u0301")
	want := []Word{
		{"audi", true, false}, {"a5", true, true}, {"harry", true, false}, {"e", false, true}, {"book", false, true},
		{"c#", true, true}, {"opony", false, true}, {"zá", false, true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestKeywordsMatchWholeWordsInAnyInflection(t *testing.T) {
	for _, c := range []struct {
		keyword, text, language string
		want                    bool
	}{
		{"opony zimowe", "Jeżdżę na oponach zimowych cały rok", Polish, true},
		{"opony zimowe", "Opony letnie, a kurtki zimowe", Polish, false},
		{"samochód", "w samochodzie", Polish, true},
		{"samochód", "kupilem dwa samochody", Polish, true},
		{"spódnica", "o spodnicach", Polish, true},
		{"piłka", "po piłce", Polish, true},
		{"zegarek", "bez zegarka", Polish, true},
		{"wypadek", "po wypadku", Polish, true},
		{"olej do silnika", "oleje do silników", Polish, true},
		{"Toyota", "jazda Toyotą", Polish, true},
		{"kot", "kotlet schabowy", Polish, false},
		{"running shoes", "my new running shoe", English, true},
		{"car", "a carpet and a scar", English, false},
		{"crash", "it crashed", English, true},
		{"tyres", "winter-tyre-test", "", true},
		{"the", "the end", English, false},
	} {
		if got := Compile(c.keyword).In(Index(Split(c.text), c.language)); got != c.want {
			t.Errorf("%q in %q: got %v", c.keyword, c.text, got)
		}
	}
}

func TestLanguage(t *testing.T) {
	for text, want := range map[string]string{
		"Opony zimowe już od 199 zł":           Polish,
		"czy ktos wie gdzie kupie tanie opony": Polish,
		"Winter tyres, fitted while you wait":  English,
		"Audi A5":                              "fallback",
		"Die neue Limousine ist deutlich länger als ihr Vorgänger und bietet auch hinten mehr Platz für die ganze Familie": "de",
	} {
		if got := Language(Split(text), "fallback"); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
