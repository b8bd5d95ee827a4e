package agent

import "slices"

// Skills says where an agent looks for skills that are its alone.
type Skills struct {
	User    Place
	Project string // from the top of a project
}

// SkillOwners lists those that have folders of skills. The first is no program:
// "agents" stands for the folders that most agents share.
func SkillOwners() []*Agent {
	shared := &Agent{Name: "agents", Skills: Skills{"~/.agents/skills", ".agents/skills"}}
	return slices.Insert(Where(func(a *Agent) bool { return a.Skills.User != "" }), 0, shared)
}

// A SkillOwner is an argument that names one of [SkillOwners].
type SkillOwner string

// Choices lists its values.
func (SkillOwner) Choices() []string { return Names(SkillOwners()) }

// DefaultSkillOwners names those whose folders, between them, most agents read.
func DefaultSkillOwners() []SkillOwner { return []SkillOwner{DefaultName, "agents"} }
