package words

import (
	"strings"

	"github.com/abadojack/whatlanggo"
)

// The languages that have terms and stemmers.
const (
	English = "en"
	Polish  = "pl"
)

func foldedSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word], set[Fold(word)] = true, true
	}
	return set
}

var stopWords = map[string]map[string]bool{
	English: foldedSet(`a about above after again against all also am an and any are as at be because been before being below between both but by
		can could did do does doing down during each few for from further had has have having he her here hers him his how i if in into is it its
		just me more most my no nor not now of off on once only or other our out over own same she should so some such than that the their them
		then there these they this those through to too under until up us very was we were what when where which while who whom why will with
		would you your yours may might must shall`),
	Polish: foldedSet(`a aby albo ale ani aż bardzo bez bo bowiem by byli był była było były być będzie będą chociaż choć ci ciebie cię co coś czy
		czyli dla dlaczego dlatego do dopiero gdy gdyby gdyż gdzie go i ich ile im inne inny iż ja jak jakie jaki jako je jeden jedna jednak jedno
		jego jej jemu jest jestem jeszcze jeśli jeżeli już ją każdy kiedy kilka kto ktoś która które którego której który których którym którzy lub
		ma mają mam mamy masz mi mimo między mnie mogą moja moje może można mu my mój na nad nam nami nas nasz nasza nasze nawet nic nich nie niego
		niej nim niż no o od on ona one oni ono oraz po pod podczas ponad ponieważ poza przed przez przy raz również sam sama się sobie swoje swój
		są ta tak taka taki takie także tam te tego tej temu ten teraz też to trzeba tu tutaj twoje twój ty tych tylko tym u w was we według więc
		więcej wiele wszystkie wszystko wśród z za zawsze ze został została żeby że`),
}

// IsStop reports whether a lower-case word carries no subject in a language.
// For any language but Polish and English, it is a stop word if it is one in either.
func IsStop(word, language string) bool {
	if set, ok := stopWords[language]; ok {
		return set[word]
	}
	return stopWords[English][word] || stopWords[Polish][word]
}

// detectedLength is how much of a text, in words, decides its language.
const detectedLength = 300

// Language returns the ISO 639-1 code of a text's language, or fallback if the text is too short to tell.
func Language(text []Word, fallback string) string {
	text = text[:min(len(text), detectedLength)]
	var sample strings.Builder
	english, polish := 0, 0
	for _, word := range text {
		sample.WriteString(word.Text + " ")
		isEnglish, isPolish := stopWords[English][word.Text], stopWords[Polish][word.Text] || strings.ContainsAny(word.Text, "ąęłńśźż")
		if isEnglish && !isPolish && len(word.Text) > 2 || word.Text == "of" {
			english++
		} else if isPolish && !isEnglish {
			polish++
		}
	}
	// Trigrams know many languages, but guess wildly on a sentence or on a list of products.
	// Function words and Polish letters are sure signs even there, so they come first.
	guess := whatlanggo.Info{}
	if english*6 < len(text) || polish > 0 {
		guess = whatlanggo.Detect(sample.String())
	}
	switch code := guess.Lang.Iso6391(); {
	case guess.IsReliable() && code != "" && len(text) >= 8 && max(english, polish)*8 < len(text):
		return code
	case polish > english:
		return Polish
	case english > polish:
		return English
	}
	return fallback
}
