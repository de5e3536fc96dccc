package robots

// A Language is one in which [Lint] explains. Any other than these gives English.
type Language string

// The languages of findings.
const (
	English Language = "en"
	Polish  Language = "pl"
)

// A Severity says how much a finding matters.
type Severity string

// The severities, from the worst.
const (
	// SeverityError is for a line or file that does not do what it says.
	SeverityError Severity = "error"
	// SeverityWarning is for what crawlers read in different ways, or is likely a mistake.
	SeverityWarning Severity = "warning"
	// SeverityNote is for what is valid, but often surprises its author.
	SeverityNote Severity = "note"
)

// A Finding is one thing that [Lint] has to say. Its texts are plain, and quote
// the file, so escape them in HTML.
type Finding struct {
	// Line counts from 1. A finding about the whole file is on line 1.
	Line int `json:"line"`
	// Code names the kind of finding, such as "missing-slash", in every language.
	Code string `json:"code"`
	// Message says what crawlers make of the line.
	Message string `json:"message"`
	// Fix says what to change.
	Fix string `json:"fix"`
	// Severity says how much it matters.
	Severity Severity `json:"severity"`
}
