package skills

import (
	"reflect"
	"testing"
	"time"

	"github.com/agent-history/agent-history/model"
)

func TestADigestKeepsAllOfAnEpisode(t *testing.T) {
	var moves repertoire
	build, push := moves.move("docker build"), moves.move("docker push")
	e := &episode{
		session: &model.Session{ID: "one"}, first: 3, last: 9, time: time.UnixMilli(1_700_000_000_123).UTC(),
		request: "Ship the image, größer", messages: []message{{3, "Ship the image", false}, {7, "not as latest", true}},
		steps: []step{{build, true}, {push, false}, {build, false}}, moves: []*move{build, push},
		uses: []use{{"docker", ByReading}}, calls: 4, failures: 1, worked: true, borrows: true,
	}
	e.asks = asksOf(e)
	fields := reflect.ValueOf(*e)
	for i := range fields.NumField() {
		if name := fields.Type().Field(i).Name; fields.Field(i).IsZero() && !among("next tells", name) {
			t.Errorf("the example has no %s", name)
		}
	}

	data := encode([]*episode{e})
	if got, ok := decode(data, e.session, &moves); !ok || !reflect.DeepEqual(got, []*episode{e}) {
		t.Errorf("got %+v, %v; want %+v", got, ok, e)
	}
	for n := range data {
		if _, ok := decode(data[:n], e.session, &moves); ok {
			t.Errorf("the first %d of %d bytes pass for a digest", n, len(data))
		}
	}
}
