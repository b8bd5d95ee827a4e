package model

// A Pointer names an event of a session: [mN].
type Pointer struct {
	Message  int    `json:"message"`
	Subagent string `json:"subagent,omitempty"` // whose numbering Message is in; empty for the main thread
}
