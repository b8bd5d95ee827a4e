package speech_test

import (
	"testing"

	"github.com/agent-history/agent-history/internal/work/speech"
)

func TestPermissions(t *testing.T) {
	const stays, eased, lifted = "stays", "eased", "lifted"
	for _, c := range []struct{ constraint, later, want string }{
		{"No new dependencies.", "Actually you can add dependencies now, go ahead and install yup.", lifted},
		{"Don't touch the payment API, another team owns it.", "ok it's fine to change the payment API after all", lifted},
		{"Use Polly, not a hand-written loop.", "Forget Polly, write the loop by hand.", lifted},
		{"Never edit the lockfile.", "Ignore what I said about the lockfile.", lifted},
		{"Always run prettier.", "You don't need to run prettier anymore.", lifted},
		{"don't commit yet", "go ahead and commit", lifted},
		{"Leave the schema alone.", "You may change the schema, just this once.", eased},
		{"Never push without asking.", "go ahead and push", eased},
		{"Don't touch the router or the store.", "feel free to change the store", eased},
		{"Don't touch the schema.", "You can refactor the models, but don't touch the schema.", stays},
		{"Don't touch the schema.", "Can I assume that the schema is fine?", stays},
		{"Don't touch the schema.", "The schema is fine.", stays},
		{"Don't touch the schema.", "You can look at the schema in db/.", stays},
		{"Always update the changelog.", "don't forget the changelog update", stays},
		{"Don't mock the clock.", "Don't mock the clock anymore.", stays},
		{"No new dependencies.", "you can delete the old tests", stays},
	} {
		got := stays
		for s := range new(speech.Reader).Statements(c.later) {
			p, ok := s.Permission()
			if !ok {
				continue
			}
			if eases, lifts := speech.Constraints(c.constraint)[0].Lifting()(p); lifts {
				got = lifted
			} else if eases {
				got = eased
			}
		}
		if got != c.want {
			t.Errorf("%q after %q: %s, want %s", c.constraint, c.later, got, c.want)
		}
	}
}
