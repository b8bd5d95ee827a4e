package project

import "strings"

// Remote returns the same "host/path" for every way to spell a repository's
// address: without scheme, credentials, port and ".git". It returns "" for a
// local path or anything else that names no host.
func Remote(address string) string {
	host, repo := splitAddress(strings.TrimSpace(address))
	host = strings.ToLower(host[strings.LastIndexByte(host, '@')+1:])
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		host = host[:i]
	}
	if i := strings.IndexAny(repo, "?#"); i >= 0 {
		repo = repo[:i]
	}
	repo = strings.Trim(strings.TrimSuffix(strings.TrimRight(repo, "/"), ".git"), "/")
	if host == "" || strings.Trim(repo, "./") == "" {
		return ""
	}
	switch host {
	case "github.com", "gitlab.com", "bitbucket.org", "www.github.com", "ssh.github.com", "altssh.gitlab.com", "altssh.bitbucket.org":
		// These ignore case, and have second names for SSH through firewalls.
		labels := strings.Split(host, ".")
		host, repo = strings.Join(labels[len(labels)-2:], "."), strings.ToLower(repo)
	case "dev.azure.com", "ssh.dev.azure.com":
		host, repo = "dev.azure.com", strings.Replace(strings.TrimPrefix(repo, "v3/"), "/_git/", "/", 1)
	}
	return host + "/" + repo
}

// splitAddress splits a URL, or scp's "user@host:path", after the host.
func splitAddress(address string) (host, repo string) {
	if scheme, rest, ok := strings.Cut(address, "://"); ok {
		if scheme == "file" {
			return "", ""
		}
		// A password may hold an unescaped slash.
		if at := strings.LastIndexByte(rest, '@'); at >= 0 && strings.Contains(rest[at:], "/") {
			rest = rest[at+1:]
		}
		host, repo, _ = strings.Cut(rest, "/")
		return host, repo
	}
	if at := strings.LastIndexByte(address, '@'); at >= 0 && strings.Contains(address[at:], ":") {
		address = address[at+1:]
	}
	host, repo, _ = strings.Cut(address, ":")
	if HasDrive(address) || strings.ContainsAny(host, `/\`) {
		return "", ""
	}
	return host, repo
}
