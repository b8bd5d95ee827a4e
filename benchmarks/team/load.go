package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/agent-history/agent-history/internal/team"
	"github.com/agent-history/agent-history/internal/testing/pgtest"
	"github.com/agent-history/agent-history/model"
)

type bench struct {
	binary string
	runs   int

	dir      string
	db       *pgtest.Database
	members  []*member
	newcomer *member // has no history, and administers the server
	sessions []model.Session
}

type member struct{ binary, home, data string }

// A sample is the cost of one run. The server's CPU time is not in it.
type sample struct{ wall, cpu time.Duration }

// ask runs a command with --json. A note fails it: it would mean that the server
// was passed over.
func (m *member) ask(ctx context.Context, reply any, args ...string) (sample, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, m.binary, append([]string{"--json"}, args...)...)
	cmd.Env = []string{"HOME=" + m.home, "USERPROFILE=" + m.home, "AGENT_HISTORY_HOME=" + m.data}
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil || bytes.Contains(stderr.Bytes(), []byte("was not searched")) {
		return sample{}, fmt.Errorf("%s: %s: %s", args[0], cmd.ProcessState, &stderr)
	}
	s := sample{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	if reply == nil {
		return s, nil
	}
	return s, json.Unmarshal(stdout.Bytes(), reply)
}

func (b *bench) join(ctx context.Context, role, home string) (*member, error) {
	home, err := filepath.Abs(home)
	if err != nil {
		return nil, err
	}
	m := &member{b.binary, home, filepath.Join(b.dir, role)}
	_, err = m.ask(ctx, nil, "team", "init", b.db.URL(role))
	return m, err
}

func (b *bench) load(ctx context.Context, corpora []string) (err error) {
	if b.newcomer, err = b.join(ctx, b.db.Admin, filepath.Join(b.dir, "empty")); err != nil {
		return err
	}
	var total sample
	var sent int64
	for i, corpus := range corpora {
		role, err := b.db.Role(ctx, fmt.Sprint("member", i+1))
		if err != nil {
			return err
		}
		if _, err := b.newcomer.ask(ctx, nil, "team", "grant", role, "*"); err != nil {
			return err
		}
		m, err := b.join(ctx, role, filepath.Join(corpus, "home"))
		if err != nil {
			return err
		}
		var list struct{ Sessions []model.Session }
		if _, err := m.ask(ctx, &list, "sessions", "-n", "0"); err != nil {
			return err
		}
		args := []string{"team", "push", "--yes"}
		for _, s := range list.Sessions {
			if s.ProjectKey != "" && !slices.Contains(args, s.ProjectKey) {
				args = append(args, s.ProjectKey)
			}
		}
		var pushed team.Pushed
		s, err := m.ask(ctx, &pushed, args...)
		if err != nil {
			return err
		}
		total, sent = sample{total.wall + s.wall, total.cpu + s.cpu}, sent+pushed.Bytes
		b.members, b.sessions = append(b.members, m), append(b.sessions, list.Sessions...)
	}
	n := time.Duration(len(corpora))
	fmt.Printf("| first push, each of %d | %.1f s, %.1f s of the client's CPU, %d MB of records |\n",
		len(corpora), (total.wall / n).Seconds(), (total.cpu / n).Seconds(), sent/int64(n)/1e6)
	return b.weigh(ctx)
}

func (b *bench) weigh(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, b.db.URL(b.db.Admin))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var sessions, pages, all, records, gin int64
	err = conn.QueryRow(ctx, `
		SELECT (SELECT count(*) FROM agent_history.sessions), count(*), pg_database_size(current_database()),
			sum(octet_length(data)), pg_relation_size('agent_history.pages_by_term')
		FROM agent_history.pages`).Scan(&sessions, &pages, &all, &records, &gin)
	fmt.Printf("| the server | %d of %d sessions, %d pages, %d MB: %d of records, %d of GIN index |\n",
		sessions, len(b.sessions), pages, all/1e6, records/1e6, gin/1e6)
	return err
}
