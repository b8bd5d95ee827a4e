package jsonl

// Check returns why text is not one JSON object that is safe to hand to gjson,
// which itself validates nothing.
func Check(text string) error {
	var p parser
	_, err := p.object(text)
	return err
}
