package project

import (
	"os"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/testing/gittest"
)

func tempDir(t *testing.T) string {
	t.Helper()
	dir, _ := resolve(Clean(t.TempDir()))
	return dir
}

func TestOf(t *testing.T) {
	const key = "github.com/acme/shop"
	top := tempDir(t)
	shop, lib, home := gittest.Init(t, top+"/shop"), gittest.Init(t, top+"/lib"), gittest.Init(t, top+"/me")
	gittest.Run(t, shop, "remote", "add", "origin", "https://me:pw@GitHub.com/acme/shop.git")
	gittest.Run(t, shop, "worktree", "add", top+"/linked")
	gittest.Run(t, shop, "worktree", "add", ".worktrees/live")
	gittest.Run(t, shop, "-c", "protocol.file.allow=always", "submodule", "add", lib, "dep")
	gittest.Run(t, top, "clone", shop, "copy")
	gittest.Run(t, top, "clone", "--bare", lib, "bare.git")
	gittest.Run(t, top+"/bare.git", "remote", "remove", "origin")
	gittest.Run(t, top+"/bare.git", "worktree", "add", top+"/of-bare")
	gittest.Write(t, shop, "src/a.go", "")
	gittest.Write(t, home, ".bashrc", "")
	gittest.Write(t, home, ".config/a", "")
	gittest.Write(t, top, "pruned/.git", "gitdir: ../shop/.git/worktrees/pruned\r\n")
	if err := os.Symlink(shop+"/src", top+"/link"); err != nil {
		t.Fatal(err)
	}

	is := func(key, name, root, main string, seen bool) Project {
		return Project{Key: key, Name: name, Root: root, Main: main, Seen: seen}
	}
	for _, c := range []struct {
		dir, remote string
		want        Project
	}{
		{shop + "/src/", "git@old.test:a/b", is(key, "shop", shop, shop, true)},
		{top + "/link", "", is(key, "shop", shop, shop, true)},
		{top + "/linked", "", is(key, "shop", top+"/linked", shop, true)},
		{top + "/pruned", "", is(key, "shop", top+"/pruned", shop, true)},
		{shop + "/.worktrees/live", "", is(key, "shop", shop+"/.worktrees/live", shop, true)},
		{top + "/copy", "", is(key, "shop", top+"/copy", top+"/copy", true)},
		{lib, "", is(lib, "lib", lib, lib, true)},
		{shop + "/dep", "", is(lib, "lib", shop+"/dep", shop+"/dep", true)},
		{top + "/of-bare", "", is(top+"/bare.git", "bare", top+"/of-bare", top+"/bare.git", true)},
		{top + "/bare.git", "", is(top+"/bare.git", "bare", top+"/bare.git", top+"/bare.git", true)},
		{home + "/.config", "", is(home, "me", home, home, true)},

		{shop + "/gone", "git@github.com:acme/shop", is(key, "shop", shop, shop, false)},
		{shop + "/gone", "git@x.test:a/b", is("x.test/a/b", "b", shop+"/gone", shop+"/gone", false)},
		{shop + "/.claude/worktrees/x/src", "", is(key, "shop", shop+"/.claude/worktrees/x", shop, false)},
		{shop + "-worktrees/fix/x/src", "", is(key, "shop", shop+"-worktrees/fix/x", shop, false)},
		{home + "/gone", "", is(home+"/gone", "gone", home+"/gone", home+"/gone", false)},
		{home + "/.codex/worktrees/1/a", "", is(home+"/.codex/worktrees/1/a", "a", home+"/.codex/worktrees/1/a", home+"/.codex/worktrees/1/a", false)},
		{`q:\src\app\.worktrees\x\`, "", is("Q:/src/app", "app", "Q:/src/app/.worktrees/x", "Q:/src/app", false)},
		{"", "", Project{}},
	} {
		got := Of(c.dir, c.remote)
		if (got.Repository != "") != got.Seen {
			t.Errorf("Of(%q, %q) has the repository %q", c.dir, c.remote, got.Repository)
		}
		got.Repository = ""
		if got != c.want {
			t.Errorf("Of(%q, %q)\n got %+v\nwant %+v", c.dir, c.remote, got, c.want)
		}
	}
}

func TestRepositoryOutlastsItsNameButNotItsReplacement(t *testing.T) {
	top := tempDir(t)
	before := time.Now().Add(-time.Minute)
	id := Of(gittest.Init(t, top+"/shop"), "").Repository
	if !id.CreatedAfter(before) || id.CreatedAfter(time.Now().Add(time.Minute)) {
		t.Errorf("%s was not created just now", id)
	}
	gittest.Run(t, top+"/shop", "remote", "add", "origin", "git@example.com:acme/shop.git")
	gittest.Commit(t, top+"/shop", "more")
	if err := os.Rename(top+"/shop", top+"/store"); err != nil {
		t.Fatal(err)
	}
	gittest.Run(t, top+"/store", "worktree", "add", top+"/linked")
	for _, dir := range []string{"/store", "/linked"} {
		if got := Of(top+dir, "").Repository; got != id {
			t.Errorf("%s is the repository %s, not %s", dir, got, id)
		}
	}
	gittest.Run(t, top, "clone", "store", "shop")
	if Of(top+"/shop", "").Repository == id {
		t.Error("a clone passes for its source")
	}
}

func TestRemote(t *testing.T) {
	for want, addresses := range map[string][]string{
		"github.com/acme/shop": {"git@github.com:Acme/Shop.git", "ssh://git@ssh.github.com:443/acme/shop", "https://u:p/w@d@GITHUB.com/acme/shop.git/"},
		"git.test/A/b":         {"git.test:/A/b", "http://git.test:8080/A/b?token=x", "git://Git.Test/A/b.git"},
		"dev.azure.com/o/p/r":  {"git@ssh.dev.azure.com:v3/o/p/r", "https://o@dev.azure.com/o/p/_git/r"},
		"":                     {"", "/srv/a.git", "../a:b", `C:\a`, "file:///a", "https://host.test", "https://host.test/..git"},
	} {
		for _, address := range addresses {
			if got := Remote(address); got != want {
				t.Errorf("Remote(%q) = %q, want %q", address, got, want)
			}
		}
	}
}

func TestRel(t *testing.T) {
	top := tempDir(t)
	gittest.Write(t, top, "real/a", "")
	if err := os.Symlink(top+"/real", top+"/link"); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"/no/shop", "/no/shop/a/b.go", "a/b.go"},
		{"/no/shop", "./a/../b.go", "b.go"},
		{"/no/shop", "/no/shop/.claude/worktrees/x/b.go", "b.go"},
		{"/no/shop/.worktrees/x", "/no/shop/.worktrees/y/b.go", "b.go"},
		{"/no/shop/.worktrees/x", "/no/shop/b.go", "b.go"},
		{"/no/shop", "/no/shop/.worktrees/me/retry-the-slow-query/a/b.go", "a/b.go"},
		{"/no/shop", "../shopping/b.go", "/no/shopping/b.go"},
		{`Q:\Shop`, `q:\shop\a\B.go`, "a/B.go"},
		{`\\host\share`, `a\b.go`, "a/b.go"},
		{top + "/real", top + "/link/gone/b.go", "gone/b.go"},
	} {
		if got, inside := Rel(c[0], c[1]); got != c[2] || inside == isAbs(c[2]) {
			t.Errorf("Rel(%q, %q) = %q, %v; want %q", c[0], c[1], got, inside, c[2])
		}
	}
}

func TestHeadOf(t *testing.T) {
	top := tempDir(t)
	check := func(dir string, want Head) {
		t.Helper()
		if got := HeadOf(dir); got != want {
			t.Errorf("HeadOf(%q) = %+v, want %+v", dir, got, want)
		}
	}
	shop := gittest.Init(t, top+"/shop")
	first := gittest.Commit(t, shop, "first")
	gittest.Run(t, shop, "worktree", "add", "-b", "fix/x", top+"/x")
	gittest.Run(t, shop, "pack-refs", "--all")
	second := gittest.Commit(t, shop, "second")
	check(shop, Head{"main", second})
	check(top+"/x", Head{"fix/x", first})
	gittest.Run(t, shop, "checkout", "--detach")
	check(shop, Head{Commit: second})
	gittest.Run(t, shop, "checkout", "--orphan", "new")
	check(shop, Head{Branch: "new"})
	check(shop+"/gone", Head{})
}
