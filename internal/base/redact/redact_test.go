package redact

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Pieces of made-up secrets, joined at run time so that scanners pass this file.
const (
	noise = "q7Zr2LxV9m" + "Kd4TwB8nYc" + "3HsF6pJa1G" + "eU5oRi0NvX"
	line  = noise + "+/" + "Wb7Qk2Mz9Ct4Ly6Dh1Sg8E"
	begin = dashes + "BEGIN RSA PRIVATE" + " KEY" + dashes
	end   = dashes + "END RSA PRIVATE" + " KEY" + dashes
	uuid  = "3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c"
	hash  = "9fceb02d0ae598e95dc970b74767f19372d61af8"
)

// In these texts the secrets stand between « and ».
var secrets = []string{
	"a «" + begin + "\n" + line + "\nAb==\n" + end + "» b",
	`{"pem":"«` + begin + `\n` + line + `\n` + end + `»\n"}`,
	"«" + begin + "\nProc-Type: 4,ENCRYPTED\n\n" + line + "\n" + line[:11] + "»… (cut)",
	"     1\t«" + begin + "\n     2\t" + line + "\n     3\t" + line + "»\nthe next words",
	"-«" + begin + "\n-" + line + "\n-" + end + "»",
	"tail:\n«" + line + "\n" + line + "\nAb==\n" + end + "»",
	"postgres://«app:p@ss»@db.test/x?a=b@c",
	"redis://«:a/b#c»@db.test", "https://«" + hash + "»@git.test/a",
	"curl -s -u «me:hunter2» https://x.test",
	`id\n«AK` + `IA2B3C4D5E6F7G2H3J»,`, "«gh" + "p_" + noise + "».", "«gl" + "pat-" + noise + "».",
	"«s" + "k-ant-api03-" + noise + "»", "«s" + "k_live_" + noise + "»", "«xo" + "xb-12-34-" + noise + "»",
	"?k=«AI" + "za" + noise + "»&b", "«np" + "m_" + noise + "»", "«ey" + "J" + noise + ".ey" + "J" + noise + "." + noise + "».",
	`-H "Authorization: Bearer «abcdefgh»"`, "bearer «" + noise + "»", "Authorization: Basic «dXNlcjpw»",
	"Authorization: token «" + hash + "»",
	"DB_PASSWORD=«swordfish» make", "password=«hunter2»", "password: «swordfish»\n", "PGPASSWORD='«a b c»' psql",
	`{"password": "«a\"b»", "user": "me"}`, `{\"client_secret\":\"«swordfish»\"}`, `password: str = "«swordfish»"`,
	`apiKey := "«` + noise + `»"`, `env["API_KEY"] = "«` + uuid + `»"`, `setenv("GH_TOKEN", "«` + noise + `»")`,
	"--token «" + noise + "» -v", "--password=«abc» -v", "--password «hunter2»", "the password is «hunter2».",
	"/cb?access_token=«abc123»&state=1", "Server=db;Pwd=«a1!b2?c»;User=me", "x-api-key: «" + hash + "»",
	"MAPS_KEY=«" + hash + "»", `key = "«` + noise + `»"`, "aws_secret_access_key = «/" + line + "»",
	"SECRET_KEY_BASE=«" + strings.Repeat(hash, 9) + "»", "DB_PASS=«P@ss(w0rd!»", "**Password:** «hunter2»",
	"${DB_PASSWORD:-«swordfish»}", "//npm.test/:_authToken=«" + uuid + "»",
}

var ordinary = []string{
	"token := next()", `key = "name"`, "max_tokens: 4096", "max_token=128000", "password: string;", "password: Optional[str] = None",
	"token: Token", "secret: &str,", "connect(password=password, token=tok)", "self.password = password", "password: hashed,",
	"password = cfg.db.password", `password = os.environ["X"]`, "if password == other1 {", "token = base64.b64encode(raw)",
	"TOKEN=$GH_TOKEN", "TOKEN=$(cat f)", `password: "${{ secrets.X }}"`, "API_KEY=<your key>", "API_KEY=your-key-here", "PASSWORD=\nNEXT=1",
	`print("password: ", a, "b")`, `"password": "Enter a password"`, `token = "identifier"`, "password_file: /run/pw1",
	"--- PASS: TestA1ByID2OK (0.1s)", "APIKey: MapsAPIKey,", "token = readJSONFromURLNow", "PWD=/home/me", "use the --password flag", "the password is wrong", "Bearer authentication", "basic information",
	"key: " + uuid, "key=" + hash, "CACHE_KEY=" + hash, "commit " + hash, `public_key = "` + noise + `"`,
	"http://localhost:3000/@vite/client", "ssh://git@host.test:22/a", "https://u:${PASS}@host.test", "docker run -u 1000:1000",
	"task-management-service-v2-backend", "sk-your-key-goes-right-here", "npm_config_registry",
	`if strings.HasPrefix(s, "` + begin + `") && strings.HasSuffix(s, "` + end + `") {`,
	dashes + "BEGIN CERTIFICATE" + dashes + "\n" + line,
}

var (
	marked   = regexp.MustCompile(`(?s)«.*?»`)
	unmarked = strings.NewReplacer("«", "", "»", "")
)

func TestSecretsAreMasked(t *testing.T) {
	for _, text := range secrets {
		in, want := unmarked.Replace(text), marked.ReplaceAllString(text, Marker)
		if got := Mask(in); got != want {
			t.Errorf("Mask(%q)\n got %q\nwant %q", in, got, want)
		}
	}
}

// In these texts ␛ starts a colour code, in any spelling.
func TestColourCodesHideNoSecretAndStay(t *testing.T) {
	token := "gh" + "p_" + noise
	for _, text := range []string{
		"␛01;31m␛K«" + token + "»␛m␛K", "«gh␛1mp_" + noise[:12] + "␛0m" + noise[12:] + "» ␛?25h",
		"␛1mpassword␛0m=␛32m«hunter2»␛0m and ␛1mmore␛0m", "␛«" + token + "» ␛1mpassword␛0m=«hunter2»",
		`{"a":"␛31m\"red\"␛0m\n","b":"«` + token + `»","c":"␛","d":1}`, `printf '␛31m%s␛0m' "$token"`,
	} {
		for _, spelling := range []string{`\u001b[`, `\u001B[`, `\\u001b[`, `\x1b[`, `\x1B[`, `\033[`, `\e[`, `^[[`} {
			text := strings.ReplaceAll(text, "␛", spelling)
			in, want := unmarked.Replace(text), marked.ReplaceAllString(text, Marker)
			if got := Mask(in); got != want {
				t.Errorf("Mask(%q)\n got %q\nwant %q", in, got, want)
			}
		}
	}
}

func TestOrdinaryTextIsKeptAndNotCopied(t *testing.T) {
	for _, text := range ordinary {
		if got := Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		} else if n := testing.AllocsPerRun(1, func() { Mask(text) }); n != 0 {
			t.Errorf("Mask(%q) allocates", text)
		}
	}
}

// The regexps both make the secrets and look for them.
func TestFindsWhatRegexpsFind(t *testing.T) {
	for _, pattern := range []string{
		`A[KS]IA[A-Z2-7]{16}`, `gh[pousr]_[A-Za-z0-9]{36}`, `github_pat_[0-9]\w{81}`, `gl(pat|rt|dt|ptt)-[0-9][\w-]{19}`,
		`sk-(ant-|proj-)?[A-Za-z0-9]{32,200}`, `[sr]k_(live|test)_[A-Za-z0-9]{24}`, `whsec_[A-Za-z0-9]{32}`,
		`(xox[abceprs]|xapp)-[0-9]{12}-[A-Za-z0-9]{24}`, `hooks\.slack\.com/services/T[A-Z0-9]{8}/B[A-Z0-9]{8}/[A-Za-z0-9]{24}`,
		`(AIza|GOCSPX-|ya29\.)[A-Z][\w-]{34}`, `(npm|hf)_[A-Za-z0-9]{36}`, `pypi-AgE[A-Z][\w-]{50}`,
		`eyJ[\w-]{10,40}\.eyJ[\w-]{10,200}\.[\w-]{20,43}`, `[Bb]earer [0-9][A-Za-z0-9]{20,60}`, `://[a-z]{0,8}:[a-w][a-z0-9!]{6,20}[0-9]@`,
		`[A-Z]{0,6}_(PASSWORD|SECRET|API_KEY|AUTH_TOKEN)=[a-w][A-Za-z0-9]{7,40}[0-9]`, `"(password|secret|apiKey)": ?"[a-w][A-Za-z0-9]{7,40}[0-9]"`,
	} {
		reference := regexp.MustCompile(pattern)
		secret, context := rapid.StringMatching(pattern), rapid.SampledFrom(ordinary)
		rapid.Check(t, func(t *rapid.T) {
			gap := rapid.SampledFrom([]string{"\n", " ", `\n`, " 漢", "\t("}).Draw(t, "gap")
			text := context.Draw(t, "before") + gap + secret.Draw(t, "secret") + "\n" + context.Draw(t, "after")
			if got := Mask(text); reference.MatchString(got) || Mask(got) != got {
				t.Fatalf("Mask(%q) = %q", text, got)
			}
		})
	}
}

// hostile are pieces whose repetition makes a careless matcher quadratic, which
// at this size would stall the run.
var hostile = []string{"key=", "key", "token:", "sk-", "eyJ-", ".ey", "://a:", "-", begin, end, `key="\`, "bearer ", "curl ", "password=$", `\`, `\e[1`, `key\e[m=`}

func TestHostileText(t *testing.T) {
	for _, piece := range hostile {
		checkMask(t, strings.Repeat(piece, 1<<18/len(piece)))
	}
}

func checkMask(t *testing.T, s string) {
	t.Helper()
	if once := Mask(s); Mask(once) != once {
		t.Errorf("Mask(%.200q) is not stable", s)
	}
}

func FuzzMask(f *testing.F) {
	for _, text := range secrets {
		f.Add(unmarked.Replace(text))
	}
	f.Add(strings.Join(hostile, ""))
	f.Fuzz(checkMask)
}
