package manage

import (
	"cmp"
	"slices"
)

func setIfGiven[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func mapped[In, Out any](list []In, fn func(In) Out) []Out {
	var out []Out
	for _, item := range list {
		out = append(out, fn(item))
	}
	return out
}

// firstMatching keeps up to limit rows that match, or all that do if limit is zero.
func firstMatching[T any](rows []T, limit int, matches func(T) bool) []T {
	rows = slices.DeleteFunc(rows, func(row T) bool { return !matches(row) })
	return rows[:min(len(rows), cmp.Or(limit, len(rows)))]
}
