package browse

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/config"
)

// copyLocally gives text to the desktop's clipboard, if there is one. The picker
// also asks the terminal, which works over SSH but not in every terminal.
func copyLocally(ctx context.Context, env config.Env, text string) {
	var tool []string
	switch {
	case env.Get("SSH_TTY") != "":
		return // the desktop here is not the one that the user sits at
	case env.OS == "darwin":
		tool = []string{"pbcopy"}
	case env.Get("WAYLAND_DISPLAY") != "":
		tool = []string{"wl-copy"}
	case env.Get("DISPLAY") != "":
		tool = []string{"xclip", "-selection", "clipboard"}
	default:
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, tool[0], tool[1:]...)
	cmd.Env, cmd.Stdin = env.Vars, strings.NewReader(text)
	_ = cmd.Run() // the tool may be missing; then the terminal has to do
}
