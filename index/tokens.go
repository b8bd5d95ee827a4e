package index

import "github.com/agent-history/agent-history/model"

// A tokenCount counts a thread's tokens as it grows. A request may be reported
// again at any time, and counts once.
type tokenCount struct {
	stored model.Tokens // the sum of blocks
	blocks []block      // the usage lane as it was when the thread was resumed
	added  model.Thread // holds only Usage, to merge repeated reports
}

func (s *tokenCount) total() (model.Tokens, error) {
	earlier, err := s.earlierReports()
	if err != nil {
		return model.Tokens{}, err
	}
	sum := s.stored
	for _, u := range s.added.Usage {
		counted := earlier[u.Key]
		u.Merge(counted)
		sum = sum.Add(u.Tokens.Sub(counted.Tokens))
	}
	return sum, nil
}

// earlierReports returns what the blocks hold of the added requests, by key.
func (s *tokenCount) earlierReports() (map[uint64]model.Usage, error) {
	if len(s.blocks) == 0 || len(s.added.Usage) == 0 {
		return nil, nil
	}
	earlier := make(map[uint64]model.Usage)
	for i := range s.added.Usage {
		if key := s.added.Usage[i].Key; key != 0 {
			earlier[key] = model.Usage{}
		}
	}
	for i := range s.blocks {
		d, err := s.blocks[i].records()
		if err != nil {
			return nil, err
		}
		for u := new(model.Usage); d.more(); {
			d.usage(u)
			if known, added := earlier[u.Key]; added {
				known.Merge(*u)
				earlier[u.Key] = known
			}
		}
		if d.err != nil {
			return nil, d.err
		}
	}
	return earlier, nil
}
