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
	"# staging\ndb.test:5432:shop:app:«swordfish»\r\n*:*:*:postgres:«p@ss:w0rd»\n", "     2\tdb:6432:*:app:«hunter2»",
	`echo "localhost:*:shop:app:«hunter2»" >> ~/.pgpass`, `{"text":"a\n10.0.0.7:5433:shop:app:«hunter2»\n"}`,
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
	// Any characters, to the end.
	"DB_PASSWORD=«Größe77!z»", "DB_PASSWORD=«Herbstö" + noise[:9] + "»\n", "DB_PASSWORD=«wQr(" + noise[:9] + "»", "password: «zY8[" + noise[:9] + "»",
	"password: «Spring.1999»", "DB_PASSWORD='«$ecretGardenX»'", "SECRET_KEY=«m(" + noise[:11] + "$(#@" + noise + "»", `DB_PASSWORD=«ab"c'd\\e1»`,
	"DB_PASSWORD=«пароль77» make", "password: «blue river walks far»\n", "A=1\nDB_PASSWORD=«blue river 7»\nB=2", "password = «hunter2»\n",
	"DB_PASSWORD=«" + Marker + "ö" + noise[:9] + "»", `["DB_PASSWORD=«abc»","B=1"]`, "密码：«Zhang1999»，然后", "Passwort: «Sommer99!»",
	// The keyword anywhere in the name.
	"API_KEY_MAPS=«" + noise + "»", "PASSWORD_REPLICA=«Spring1999»", "APP_PW=«" + noise[:14] + "»", "QUEUE_PASS=«Spring1999!»",
	"client-key-data: «" + line + "»", "Secret Access Key [None]: «" + noise + "»", "Password for user app: «Spring1999»", "API key: «" + hash + "»",
	// Code.
	"define( 'DB_PASSWORD', '«Zq4#nR7!wK2e»' );", `setPassword("«hunter22»")`, `password = b"«swordfish»"`, `secret = Secret::new("«` + noise + `»")`,
	`secret = process.env.JWT ?? "«Spring1999»"`, "const apiKey =\n  \"«" + noise + "»\";", `password = """«swordfish»"""`, `'password' => '«swordfish»',`,
	"password: |\n  «" + noise + "»\n", `["--password", "«swordfish»"]`, "ENV DB_PASSWORD «Spring1999x»", "machine a.test login me password «swordfish»\n",
	// Names and values in fields of their own, and XML.
	`{"name": "DB_PASSWORD", "value": "«swordfish»"}`, `{"value": "«swordfish»", "name": "DB_PASSWORD"}`, "- name: DB_PASSWORD\n  value: «swordfish»\n",
	`{"Name": "/app/db/password", "Type": "SecureString", "Value": "«swordfish»"}`, "ParameterKey=DBPassword,ParameterValue=«Spring1999»",
	`<add key="ApiKey" value="«` + noise + `»" />`, "<password>«sword fish 9»</password>", "<a:Password Type=\"t\">«swordfish»</a:Password>",
	`<string name="api_key">«` + noise + `»</string>`, "<key>Password</key>\n<string>«swordfish»</string>", "<secret><![CDATA[«a<b9»]]></secret>",
	"variable \"db_password\" {\n  type = string\n  default = \"«swordfish»\"\n}", "put --name /db/password --value «Spring1999»",
	// SQL and tables.
	"CREATE USER a WITH PASSWORD '«it''s&9»';", "IDENTIFIED BY '«swordfish»';", "IDENTIFIED WITH sha2 BY '«swordfish»'", "IDENTIFIED BY «tiger»;",
	"INSERT INTO u (name, password) VALUES ('a', '«swordfish»'), ('b', '«sword,fish»');", "| DB_PASSWORD | «Spring1999» |", "api_key\t«" + noise + "»",
	"| user | password |\n|---|---|\n| a | «Spring1999» |\n| b | `«Autumn1999»` |", "user,api_key,age\na,«" + noise + "»,3\nb,«" + hash + "»,4",
	// Headers, cookies, signed addresses, DSNs and flags.
	`-H "Authorization: «` + noise + `»"`, "Cookie: theme=dark; sid=«" + noise + "»; other=«" + hash + "»", "Set-Cookie: session=«abc123»; Path=/",
	"https://a.test/c?sp=r&sig=«" + noise + "%3D»&se=1", "?X-Amz-Signature=«" + hash + "»", "DSN=«app:p@ss9»@tcp(db:3306)/x",
	"mongodb://«u:a@b/C9»@db.test/x", "jdbc:oracle:thin:app/«tiger»@db", "docker login -u me -p «swordfish» r.test", "mysql -u root -p«swordfish» db",
	"sshpass -p '«a b»' ssh h", "redis-cli -h h -a «swordfish» ping", "openssl rsa -passin pass:«swordfish»",
	`curl -s -b "theme=dark; sid=«abc123»" h`, "smbclient -U «me%swordfish» //h/s", "htpasswd -bc f me «Spring1999» 2>&1", "htpasswd -nb me '«a b»' | tee f",
	"echo «swordfish» | docker login -u me --password-stdin", `printf '%s\n' "«a|b»" | sudo -S id`, `RUN echo -n "«me:swordfish»"|chpasswd`,
	`ConvertTo-SecureString "«swordfish»" -AsPlainText`, "convertto-securestring -AsPlainText -String '«a b»'",
	"set -gx GH_TOKEN «" + noise[:12] + "»", "set -x DB_PASSWORD «swordfish»", "npm config set //npm.test/:_authToken «" + noise[:12] + "»",
	// Declarations, tuples and other languages' spellings.
	`const char password[] = "«swordfish»";`, `char api_key[KEY_LEN + 1]="«` + noise + `»";`, `Dim password As String = "«swordfish»"`,
	`var password string = "«swordfish»"`, `const PASSWORD: &'static str = "«swordfish»";`, `DECLARE @password NVARCHAR(50) = N'«swordfish»'`,
	`string Password { get; set; } = "«swordfish»";`, `{password, <<"«Spring1999»">>}`, `#{<<"password">> => <<"«swordfish»">>}`, `{:password, "«Spring1999»"}`,
	`get(u, auth=("me", "«swordfish»"))`, `r.SetBasicAuth(user, "«swordfish»")`, `psk="«blue river»"`, "Uid=me;Pwd=«{ab;" + noise[:12] + "}»;A=1",
	"mot_de_passe=«Spring1999»", `motDePasse = "«Spring1999»"`, "DB_HESLO=«Spring1999»", "CONTRASEÑA: «Spring1999»", "parola: «Spring1999»",
	"[db]\r\nuser = me\r\npassword = «blue river walks»\r\n", "a.ini:3:password = «blue river " + noise[:12] + "»",
	"k.yaml:4:  - name: DB_PASSWORD\nk.yaml-5-    value: «swordfish»", "-  - name: DB_PASSWORD\n-    value: «swordfish»",
	`<input type="password" name="p" value="«swordfish»">`,
	"«" + noise[:14] + ".atlas" + "v1." + noise + noise + "»", "bot«123456789:A" + "A" + noise + "»/send",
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
	"secret: Int32Array;", "password: String!", "token: OAuth1Token", "this.password = password1", "stored_password = sha512_digest",
	"token = oauth1_token", "password: form_input", "maxPassword = 1024", "missing secret: MAPS_KEY_3", "unexpected token: literal2",
	"git switch sk-4821-repair-oauth2-logout-page", `"resetPassword": "Reset it?"`, `"password": "Mot de passe"`, `"password": "密码"`,
	"docker://alpine:3@sha256:" + hash, "password: The password of the user", "let password: Option<String> = None;", "password = $_POST['password'];",
	"Password string `json:\"password\"`", "password = params[:password]", "val token: Token? = null", "password :: Text", "secret: my-tls-secret",
	"password = getpass.getpass()", "std::string password = argv[2];", "token = tokens[i+1]", "$password = $this->hash2($x);", "password VARCHAR(255) NOT NULL,",
	"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n- name: MODE\n  value: production\n", `{"name": "password", "type": "text"}, {"value": "visible"}`,
	"<password>${env.PW}</password>", "usage: login <password> <host>", "| password | string | The password |", "| Name | Token |\n|--|--|\n| a | 1200 |",
	"mysql -u root -p shop", "docker run --name mysql -p 3306:3306", "the user is identified by email;", "Authorization: Bearer $TOKEN",
	"--- PASS: TestReadJSONLRow/ids", "we pass `currentParentID` on", "| PASS | 004_add_orders.sql |", "(`TestSecret`): `a.Has(b2)`", `echo secret: \$SECRET`, "SECRET_KEY=sk-...",
	"${DB_PASSWORD:?Set it}", "/^API_KEY=(.+)$/m", `"1password" = "latest"`, "/etc/passwd run_id=" + uuid,
	"restored from key: deps-v2-linux-arm64-" + hash, "add non-secret `otel1.*` fields",
	"ssh -L 127.0.0.1:5432:db.test:5432 h", "arn:aws:logs:*:*:log-group:app:stream", "KEYS user:*:cart:item:count", "db:5432:shop:app:$PW",
	"localhost:5432:database:username:password", "main.go:5432:17:undefined:name", "0.0.0.0:5432:5432/tcp",
	"Cookie: theme=dark", "INSERT INTO u (name, password) VALUES ($1, $2)", "tests pass 12/12", "tokenCount = 123456", "passwordHash: Argon2Hash",
	`secret[name] = "production"`, `def login(password, user = "admin")`, `if password then mode = "strict"`, "char password[64] = {0};", `token += "abc123"`,
	`const {token, user1} = x`, `requireAuth("admin", "editor")`, `auth=(user, password)`, "TLS_PSK_WITH_AES_128_GCM = 0x00A8", "Uid=me;Pwd={password};",
	`<input type="password"><a value="Login">`, `<input name="password"><input type="submit" value="Login">`, `{"type": "password", "default": "hidden1"}`,
	"password = ask user twice", "set password correctly", "set -gx DB_PASSWORD (pass show db)", "htpasswd -c f user123", "htpasswd -b takes it as an argument",
	`echo "$PW" | docker login --password-stdin`, "echo start; cat f | sudo -S id", `echo "me:$PW" | chpasswd`, "curl -b jar.txt h", "smbclient -U me //h/s",
	"ConvertTo-SecureString $plain -AsPlainText", "ConvertTo-SecureString converts text", "- name: DB_PASSWORD\n- value: production",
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
		`A[KS]IA[A-Z2-7]{16}`, `gh[pousr]_[A-Za-z0-9]{36}`, `github_pat_[0-9]\w{81}`, `gl(pat|rt|dt|ptt)-[0-9][A-Za-z0-9]{3}[a-z][\w-]{15}`,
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
var hostile = []string{
	"key=", "key", "token:", "sk-", "eyJ-", ".ey", "://a:", "-", begin, end, `key="\`, "bearer ", "curl ", "password=$", `\`, `\e[1`, `key\e[m=`,
	"password,a\n", "a1b2c3d4e5,key\nsecret,a1b2c3d4e5\n", "(password) values ('", "cookie: a=b; ", "cookie=a=", "<password>", "name: key ", "mysql ", "&sig=", "@tcp(", "_mmk", "SG.", "://a:b@c/",
	"echo |chpasswd ", "htpasswd -b ", "to-securestring -", "auth=(", "key[]=", "pwd={;",
}

func TestHostileText(t *testing.T) {
	for _, piece := range hostile {
		checkMask(t, strings.Repeat(piece, 1<<17/len(piece)))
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
