package market

// Content is the text of a page, as read or as pushed. It is stored, so
// that the page can be profiled again without another fetch.
type Content struct {
	Title string `json:"title,omitempty"`
	// Summary is what the page says about itself: its description, headings and structured data.
	Summary string `json:"summary,omitempty"`
	// Stressed is the text that the publisher marked as the most telling.
	Stressed string `json:"stressed,omitempty"`
	// Text is the main text, without menus, sidebars and notices.
	Text string `json:"text,omitempty"`
	// Language is the ISO 639-1 code that the page declares. Templates often get it wrong.
	Language string `json:"language,omitempty"`
}
