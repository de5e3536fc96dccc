//go:build linux || darwin

package main

import "strings"

// sentences are model-written, and about 20 tokens long.
var sentences = []string{
	"Winter tyres grip better below seven degrees, even on a dry road.",
	"Zakwas żytni dokarmiaj co dwanaście godzin, aż podwoi objętość.",
	"Die neue Straßenbahn fährt ab Montag über die größte Brücke der ganzen Stadt.",
	"A fixed-rate mortgage costs more at first, but the payment never changes.",
	"SPRZEDAM rower 29\" 🚲 stan bdb, 1 850 zł, tel. po 17:00",
	"Взимку акумулятор сідає швидше, тому заряджайте його щотижня.",
	"这家店的牛肉面汤头很浓，价格也不贵，周末常常要排队。",
}

func shortText(round int) string { return sentences[round%len(sentences)] }

// fullText is past the cut. Each round starts it at another sentence.
func fullText(round int) string {
	var text strings.Builder
	for i := range 2 * len(sentences) {
		text.WriteString(shortText(round+i) + " ")
	}
	return text.String()
}
