package app

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/search"
	"github.com/agent-history/agent-history/internal/search/semantic"
)

// embedder holds the model of search by meaning, once it is loaded.
type embedder struct {
	mu    sync.Mutex
	model *semantic.Model
}

// embeddingModel returns the model that is turned on, or nil.
func (a *App) embeddingModel() (*semantic.Model, error) {
	choice, err := semantic.Chosen(a.Env.DataDir())
	e := &a.shared.embedder
	e.mu.Lock()
	defer e.mu.Unlock()
	if choice == nil {
		e.model = nil
	} else if e.model == nil || e.model.Choice != *choice {
		e.model, err = choice.Open()
	}
	return e.model, err
}

// meaning returns what a search compares meanings with, or nil. A hook has no
// time to load a model.
func (a *App) meaning() search.Meaning {
	if a.Surface == Hook {
		return nil
	}
	model, err := a.embeddingModel()
	if err != nil {
		a.Notef("This was searched by words alone: %v. To repair that, run: agent-history semantic on", err)
	}
	if model == nil {
		return nil
	}
	return model
}

// embed brings the vectors up to date, if search by meaning is on. A command
// takes every core for that, and a server one.
func (a *App) embed(ctx context.Context, ix *index.Index) error {
	model, err := a.embeddingModel()
	if model == nil {
		return err
	}
	var bar *terminal.Progress
	workers := 1
	if a.Surface == CLI {
		bar, workers = terminal.NewProgress(a.Env), runtime.GOMAXPROCS(0)
		defer bar.Clear()
	}
	return model.Update(ctx, ix, workers, func(done, total int) {
		bar.Set("embedding "+terminal.Plural(total, "session"), int64(done), int64(total))
	})
}

// embedMeanwhile starts a server's [App.embed], unless that is running. No call
// waits for it, and the next refresh tries again what it fails at.
func (r *refresher) embedMeanwhile(a *App) {
	if r.embedding.TryLock() {
		go func() {
			defer r.embedding.Unlock()
			_ = a.embed(r.ctx, r.ix)
		}()
	}
}

// SemanticStatus says whether search by meaning is on, and how far it has come.
type SemanticStatus struct {
	On       bool   `json:"on"`
	Model    string `json:"model,omitempty"` // its folder
	Problem  string `json:"problem,omitempty"`
	Sessions int    `json:"sessions"`
	Embedded int    `json:"embedded"`
}

// WriteText prints the state, and what would improve it.
func (s SemanticStatus) WriteText(p *terminal.Printer) {
	switch {
	case !s.On:
		p.Println("Search by meaning is off.")
		p.Hintf("To turn it on: agent-history semantic on")
	case s.Problem != "":
		p.Printf("Search by meaning is on, but searches go by words alone: %s.\n", s.Problem)
		p.Hintf("To repair that: agent-history semantic on")
	default:
		p.Printf("Search by meaning is on, with the model in %s. It covers %s of %s.\n",
			p.Path(s.Model), terminal.Count(s.Embedded), terminal.Plural(s.Sessions, "session"))
		if s.Embedded < s.Sessions {
			p.Hintf("To add the rest: agent-history refresh")
		}
	}
}

// Semantic returns the state of search by meaning.
func (a *App) Semantic(ctx context.Context) (SemanticStatus, error) {
	model, err := a.embeddingModel()
	if err != nil {
		return SemanticStatus{On: true, Problem: err.Error()}, nil //nolint:nilerr // it is the answer
	}
	if model == nil {
		return SemanticStatus{}, nil
	}
	ix, err := a.Index(ctx)
	if err != nil {
		return SemanticStatus{}, err
	}
	pending, all, err := model.Pending(ctx, ix)
	return SemanticStatus{On: true, Model: model.Folder, Sessions: all, Embedded: all - len(pending)}, err
}

// SemanticOn turns search by meaning on, with the model in a folder or else the
// one that it downloads, and embeds the history. yes spares the user the question.
func (a *App) SemanticOn(ctx context.Context, folder string, yes bool) (SemanticStatus, error) {
	ix, err := a.Index(ctx)
	if err != nil {
		return SemanticStatus{}, err
	}
	if folder == "" {
		folder, err = semantic.DownloadFolder(a.Env.DataDir()), a.downloadModel(ctx, yes)
	}
	if err != nil {
		return SemanticStatus{}, err
	}
	model, err := semantic.Open(a.Env.Abs(folder))
	if err != nil {
		return SemanticStatus{}, err
	}
	if err := model.TurnOn(a.Env.DataDir()); err != nil {
		return SemanticStatus{}, err
	}
	a.shared.embedder.model = model
	if err := a.embed(ctx, ix); err != nil {
		return SemanticStatus{}, err
	}
	return a.Semantic(ctx)
}

func (a *App) downloadModel(ctx context.Context, yes bool) error {
	download := semantic.PlanDownload(a.Env.DataDir(), a.Env.Get("HF_ENDPOINT"))
	if download.Size == 0 {
		return nil
	}
	a.Tell(func(p *terminal.Printer) {
		p.Printf("This downloads the model %s (%s, %s) from %s.\nIt runs on this machine, and no history is sent.\n",
			semantic.Repository, semantic.Licence, terminal.Bytes(download.Size), download.Hub)
	})
	if err := a.Agree(ctx, yes || !a.Interactive(), "Download it?"); err != nil {
		return err
	}
	bar := terminal.NewProgress(a.Env)
	defer bar.Clear()
	return download.Run(ctx, func(done int64) { bar.Set("downloading the model", done, download.Size) })
}

// SemanticOff turns search by meaning off, and deletes the vectors and a model that we downloaded.
func (a *App) SemanticOff(ctx context.Context) (SemanticStatus, error) {
	if err := semantic.TurnOff(a.Env.DataDir()); err != nil {
		return SemanticStatus{}, fmt.Errorf("turn search by meaning off: %w", err)
	}
	ix, err := a.Index(ctx)
	if err != nil {
		return SemanticStatus{}, err
	}
	return SemanticStatus{}, ix.DropVectors(ctx)
}
