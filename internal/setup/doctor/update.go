package doctor

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/agent-history/agent-history/internal/base/config"
)

// releases is where the program is published. Its page "latest" leads to the newest tag.
const releases = "https://github.com/agent-history/agent-history/releases"

// CheckUpdate asks for the newest release. It is the only check that connects to
// anything, and the request says nothing of this machine.
func (r *Report) CheckUpdate(ctx context.Context, env config.Env) {
	page := strings.TrimSuffix(cmp.Or(env.Get("AGENT_HISTORY_RELEASES"), releases), "/") + "/latest"
	tag, err := latestTag(ctx, page)
	if err != nil {
		r.add(Problem{
			Warning, "update", r.Lang.Sprintf("could not ask for the newest release: %v", err),
			r.Lang.Sprintf("see %s", page), false,
		})
		return
	}
	r.Latest = strings.TrimPrefix(tag, "v")
	if semver.Compare(tag, "v"+env.Version) > 0 {
		r.add(Problem{
			Warning, "update", r.Lang.Sprintf("release %s is out", r.Latest),
			r.Lang.Text("install it the way that you installed this one"), false,
		})
	}
}

func latestTag(ctx context.Context, page string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, page, nil)
	if err != nil {
		return "", err
	}
	response, err := (&http.Client{Timeout: 5 * time.Second}).Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	tag := path.Base(response.Request.URL.Path)
	if response.StatusCode != http.StatusOK || !semver.IsValid(tag) {
		return "", fmt.Errorf("the page names no release (%s)", response.Status)
	}
	return tag, nil
}
