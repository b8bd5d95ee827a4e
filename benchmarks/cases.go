package main

import (
	"fmt"
	"slices"
	"strings"
)

// A benchCase is one row of the table.
type benchCase struct {
	name  string // "group/case", for -cases
	about string // the row's label
	run   func(*bench) (result, error)
}

// A result is what a case measured. What is zero stays out of the table.
type result struct {
	sample
	note string
}

// allCases lists the cases in the order in which they run. Each must also work
// alone.
func allCases() []benchCase {
	return slices.Concat(
		floorCases(),
		indexCases(),
		searchCases(),
		skillsCases(),
		hookCases(),
		graphCases(),
		analyticsCases(),
		rulesCases(),
		webCases(),
	)
}

// selectCases keeps the cases that a list names, by themselves or by group.
func selectCases(all []benchCase, list string) ([]benchCase, error) {
	if list == "" {
		return all, nil
	}
	names := strings.Split(list, ",")
	for _, name := range names {
		if !slices.ContainsFunc(all, func(c benchCase) bool { return c.is(name) }) {
			return nil, fmt.Errorf("no case or group is named %q; see -list", name)
		}
	}
	return slices.DeleteFunc(all, func(c benchCase) bool { return !slices.ContainsFunc(names, c.is) }), nil
}

func (c benchCase) is(name string) bool {
	return c.name == name || strings.HasPrefix(c.name, name+"/")
}
