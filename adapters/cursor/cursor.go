// Package cursor reads the chats of Cursor's editor and of its command line.
//
// The formats are not documented. What follows was reconstructed from the notes
// of other readers, and has NOT been verified against Cursor itself. So reading
// is lenient, and whatever is not understood is counted.
//
// The editor keeps JSON under keys, in databases that also hold the login. Only
// these keys are queried:
//
//	User/globalStorage/state.vscdb
//	  composerData:<chat>           the title, and the order of the messages
//	  bubbleId:<chat>:<bubble>      one message, or one tool call and its result
//	  messageRequestContext:<chat>: what was sent along, such as the folder
//	  composerHeaders               3.x: the workspace of each chat
//	User/workspaceStorage/<hash>/state.vscdb, with the folder in workspace.json
//	  composer.composerData         up to 2.x: the chats of this workspace
//	  workbench.panel.composerChatViewPane.*  3.x: those that it has open
//	  workbench.panel.aichat...     the earliest chats, whole
//
// The command line keeps a database for each chat, and both write transcripts,
// which have no results and tell the time only to the minute:
//
//	.cursor/chats/<md5 of the folder>/<chat>/store.db
//	.cursor/acp-sessions/<chat>/store.db
//	.cursor/projects/<slug of the folder>/agent-transcripts/
//	  <chat>/<chat>.jsonl, <chat>/subagents/<id>.jsonl, <chat>.jsonl, <chat>.txt
//
// A chat has the same id everywhere, and the richest record of it wins. One that
// changed is read whole.
package cursor

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

// The ranks of the stores.
const (
	rankText = iota
	rankTranscript
	rankTabs
	rankStore
	rankComposer
)

// A unit's key is "<store>/<name>".
const (
	composerKey   = "composer"
	tabsKey       = "tabs"
	storeKey      = "store"
	transcriptKey = "transcript"
)

type adapter struct {
	editorDirs, cliDirs []string
	pool                sqlitefile.Pool

	// Listing learns where chats belong, so that reading need not ask again for each.
	placements sync.Map // placement, by composer id
	workspaces sync.Map // workspaceChats, by database
	folders    atomic.Pointer[knownFolders]
}

// New returns the adapter. editorDirs are the editor's "User" folders, and
// cliDirs are folders like ~/.cursor.
func New(editorDirs, cliDirs []string) adapters.Adapter {
	a := &adapter{editorDirs: slices.Clone(editorDirs), cliDirs: slices.Clone(cliDirs)}
	a.forgetFolders()
	return a
}

func (*adapter) Source() model.Source { return model.Cursor }
func (*adapter) Version() int         { return 3 }
func (a *adapter) Roots() []string    { return slices.Concat(a.editorDirs, a.cliDirs) }

func (a *adapter) List(ctx context.Context, l *adapters.Listing) {
	a.forgetFolders()
	for _, dir := range a.editorDirs {
		a.listEditor(ctx, l, dir)
	}
	for _, dir := range a.cliDirs {
		listStores(ctx, l, dir)
		listTranscripts(ctx, l, dir)
	}
}

func (a *adapter) Read(ctx context.Context, u adapters.Unit, r *adapters.Recorder) error {
	switch store, name, _ := strings.Cut(u.Key, "/"); store {
	case composerKey:
		return a.readComposer(ctx, u.Paths[0], name, r)
	case tabsKey:
		return readTabs(ctx, u.Paths[0], r)
	case storeKey:
		return readStore(ctx, u, r)
	default:
		return a.readTranscript(ctx, u, name, r)
	}
}
