package team

import (
	"cmp"
	"context"
	"slices"
)

// Status describes this machine's place in a team. Its zero value is for none.
type Status struct {
	Server   string          `json:"server"`
	Machine  string          `json:"machine"`
	Problem  string          `json:"problem,omitempty"` // why the server's side is missing
	Projects []ProjectStatus `json:"projects"`
	// ToWithdraw counts what was forgotten or purged here and is still there.
	ToWithdraw int        `json:"to_withdraw"`
	HeldBack   []HeldBack `json:"held_back,omitempty"`
	Grants     []Grant    `json:"grants"` // for the administrator
}

// Failed reports whether the server could not be asked.
func (st Status) Failed() bool { return st.Problem != "" }

// ProjectStatus is a project, and what this machine exchanges of it.
type ProjectStatus struct {
	Project
	Shared     bool `json:"shared"`
	NotGranted bool `json:"not_granted"` // shared, but the server would refuse it
	ToPush     int  `json:"to_push"`     // sessions and handoffs
	Mirrored   bool `json:"mirrored"`
}

// StatusOf asks the server. Without it, the status says what is set here.
func StatusOf(ctx context.Context, c *Config, local *Local) (Status, error) {
	status := Status{Server: c.Joined, Machine: c.Machine}
	if err := status.ask(ctx, c, local); ctx.Err() != nil {
		return status, ctx.Err()
	} else if err != nil {
		status.Problem = err.Error()
	}
	for _, key := range c.Push {
		status.project(c.Key(key)).Shared = true
	}
	for _, key := range c.Pull {
		if key != Everything {
			status.project(key)
		}
	}
	for i := range status.Projects {
		status.Projects[i].Mirrored = c.pulls(status.Projects[i].Key)
	}
	slices.SortFunc(status.Projects, func(a, b ProjectStatus) int { return cmp.Compare(a.Key, b.Key) })
	return status, nil
}

func (st *Status) ask(ctx context.Context, c *Config, local *Local) error {
	s, err := Connect(ctx, c)
	if err != nil {
		return err
	}
	defer s.Close()
	projects, err := s.projects(ctx)
	if err != nil {
		return err
	}
	for _, p := range projects {
		st.Projects = append(st.Projects, ProjectStatus{Project: p})
	}
	plan, err := s.Plan(ctx, local, c.Push, nil)
	if err != nil {
		return err
	}
	for _, out := range plan.Projects {
		p := st.project(out.Key)
		p.ToPush, p.NotGranted = len(out.Sessions)+len(out.Handoffs), !out.Granted
		st.HeldBack = append(st.HeldBack, out.HeldBack...)
	}
	st.ToWithdraw = plan.Withdrawn
	st.Grants, err = s.grants(ctx)
	return err
}

func (st *Status) project(key string) *ProjectStatus {
	i := slices.IndexFunc(st.Projects, func(p ProjectStatus) bool { return p.Key == key })
	if i < 0 {
		i, st.Projects = len(st.Projects), append(st.Projects, ProjectStatus{Project: Project{Key: key}})
	}
	return &st.Projects[i]
}
