package web

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/ops/op"
)

// call runs an operation with the arguments of a query and of a JSON object.
func (s *site) call(r *http.Request, name string, args url.Values, object []byte) (op.Reply, error) {
	i := slices.IndexFunc(s.ops, func(o op.Op) bool { return o.Tool == name })
	if i < 0 {
		return op.Reply{}, fail.New(fail.NotFound, "no read-only operation is named %.60q", name).Try("GET /api lists them")
	}
	in, err := inputOf(s.ops[i], args)
	if err != nil {
		return op.Reply{}, err
	}
	if err := in.Decode(object); err != nil {
		return op.Reply{}, err
	}
	return s.ops[i].Call(r.Context(), s.app, in)
}

func inputOf(o op.Op, args url.Values) (*op.Input, error) {
	in := o.NewInput(app.HTTP)
	for arg, values := range args {
		if err := in.Set(arg, values...); err != nil {
			return nil, err
		}
	}
	return in, nil
}

func (s *site) serveOperation(w http.ResponseWriter, r *http.Request) {
	const longestBody = 1 << 20
	object, err := io.ReadAll(http.MaxBytesReader(w, r.Body, longestBody))
	if err != nil {
		s.writeError(w, fail.New(fail.Usage, "read the arguments: %w", err))
		return
	}
	reply, err := s.call(r, r.PathValue("name"), queryOf(r), object)
	for _, note := range reply.Notes {
		w.Header().Add("Agent-History-Note", note)
	}
	if err != nil {
		s.writeError(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = reply.WriteJSON(w) // the client has gone
}

func (s *site) listOperations(w http.ResponseWriter, _ *http.Request) {
	type operation struct {
		Name      string   `json:"name"`
		Summary   string   `json:"summary"`
		Arguments []string `json:"arguments"`
	}
	list := make([]operation, len(s.ops))
	for i, o := range s.ops {
		list[i] = operation{o.Tool, o.Summary, []string{}}
		for _, p := range o.Params(app.HTTP) {
			list[i].Arguments = append(list[i].Arguments, p.Name)
		}
	}
	writeJSON(w, http.StatusOK, map[string][]operation{"operations": list})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client has gone
}

func (s *site) writeError(w http.ResponseWriter, err error) {
	p := s.problemOf(err)
	writeJSON(w, p.status, p)
}

// A problem is an error as a client sees it.
type problem struct {
	Error string `json:"error"`
	Hint  string `json:"hint,omitempty"`

	status int
}

func (s *site) problemOf(err error) *problem {
	p := &problem{Error: s.app.Mask(err.Error()), status: http.StatusInternalServerError}
	if e, ok := errors.AsType[*fail.Error](err); ok {
		p.Hint = s.app.Mask(e.Hint)
	}
	switch fail.KindOf(err) {
	case fail.Usage:
		p.status = http.StatusBadRequest
	case fail.NotFound:
		p.status = http.StatusNotFound
	case fail.Ambiguous, fail.Refused:
		p.status = http.StatusConflict
	case fail.Busy:
		p.status = http.StatusServiceUnavailable
	default:
	}
	return p
}

// queryOf leaves out the token, so that it gets into no page.
func queryOf(r *http.Request) url.Values {
	query := r.URL.Query()
	query.Del("token")
	return query
}
