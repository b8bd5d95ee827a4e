package terms

import "slices"

// Keys returns one term for each distinct word of text, by which an index of terms finds it.
func Keys(text string) []string {
	var keys []string
	for _, word := range Words(text) {
		if list := Of(word); len(list) > 0 && !slices.Contains(keys, list[0]) {
			keys = append(keys, list[0])
		}
	}
	return keys
}
