package skills

import (
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

func template(commands ...string) string {
	var samples []sample
	for _, text := range commands {
		samples = append(samples, sample{session: &model.Session{Root: "/home/dev/shop"}, text: text})
	}
	return strings.Join(newPattern(classify(strings.Join(shell.Parse(commands[0]).Steps(), "")), samples).templates(), "; ")
}

func TestTemplates(t *testing.T) {
	for want, commands := range map[string][]string{
		"docker push shop:<version>":          {"docker push shop:1.2.0", "docker push shop:1.3.0"},
		"kubectl logs web --tail=50":          {"kubectl logs web --tail=50", "kubectl logs web --tail=50"},
		"git push -u origin HEAD":             {"git push -u origin fix/a", "git -C /srv/x push -u origin b", "git push"},
		"git add <files>":                     {"git add a.go b.go", "git add c/d.go e.go"},
		`git commit -m "<message>"`:           {"git commit -m \"$(cat <<'E'\nOne\nE\n)\"", "git commit -m Two"},
		"psql -f ./db/seed.sql":               {"psql -f /home/dev/shop/db/seed.sql", "psql -f /home/dev/shop/db/seed.sql"},
		"ssh-add ~/.ssh/work":                 {"ssh-add /Users/a/.ssh/work", "ssh-add /home/b/.ssh/work"},
		"STAGE=<stage> make deploy":           {"STAGE=eu make deploy", "STAGE=us make deploy"},
		"curl https://example.com/home/index": {"curl https://example.com/home/index", "curl https://example.com/home/index"},
		"gh api repos/{owner}/{repo}/pulls/<pr>/comments --paginate": {
			"gh api repos/a/b/pulls/1/comments --paginate --jq '.[] | .id'", "gh api repos/a/c/pulls/2/comments --paginate --jq '.[] | .body'",
		},
	} {
		if got := template(commands...); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add("git commit -m 'a b'", `A=1 gh api --jq "" x/1=`)
	f.Add("curl -d @- <<E\nx\nE", "- / = \"")
	f.Fuzz(func(t *testing.T, a, b string) {
		if got := template("deploy /home/dev/"+a, "deploy /home/dev/"+b); strings.Contains(got, "deploy /home/dev") {
			t.Errorf("a home folder is left in %q", got)
		}
	})
}
