package terms

import "strings"

// IsStop reports whether a folded word says nothing about a topic.
func IsStop(word string) bool {
	const list = " a about again also am an and any are as at be been being both but by can could d did didn do does doesn doing don " +
		"for from had has have having he her hers him his how i if in into is isn it its just ll m me might more most my no not of on or our " +
		"please re s she should so some such t than that the their them then there these they this those to too us ve very " +
		"was wasn we were what when where which while who whom whose why will with would you your "
	return strings.Contains(list, " "+word+" ")
}
