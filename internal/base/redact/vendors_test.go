package redact

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// body returns made-up noise of at least n bytes of a class.
func body(set class, n int) string {
	if set&hex != 0 {
		return strings.Repeat(hash, n/len(hash)+1)
	}
	if set&lower == 0 {
		return strings.ToUpper(strings.Repeat(noise, n/len(noise)+1))
	}
	return strings.Repeat(noise, n/len(noise)+1)
}

func TestEveryVendorsTokenIsMasked(t *testing.T) {
	for _, f := range &formats {
		for prefix := range strings.SplitSeq(f.prefixes, "|") {
			if got := Mask("use " + prefix + body(f.body, f.minLen) + " now"); got != "use "+Marker+" now" {
				t.Errorf("%s: %q", prefix, got)
			}
		}
	}
	if n := len(keywords().lists); n > 256 {
		t.Errorf("the sieve has %d groups, more than a byte can number", n)
	}
}

func TestAPasswordOfAnyCharactersGoesWhole(t *testing.T) {
	shapes := []string{
		"DB_PASSWORD=¤", "export SMTP_PASSWORD='¤'", `{"password": "¤"}`, "password: ¤", "- name: DB_PASSWORD\n  value: ¤",
		"<password>¤</password>", "IDENTIFIED BY '¤';", "| password | ¤ |", "mysql -p¤ shop", "run --password ¤ now",
	}
	rapid.Check(t, func(t *rapid.T) {
		password := noise[:8] + rapid.StringMatching(`[a-z0-9!@#%^*(\[{+?~_äж-]{0,12}`).Draw(t, "middle") + noise[8:16]
		shape := "\n" + rapid.SampledFrom(shapes).Draw(t, "shape") + "\n"
		got := Mask(strings.Replace(shape, "¤", password, 1))
		if got != strings.Replace(shape, "¤", Marker, 1) || Mask(got) != got {
			t.Fatalf("%q with %q gave %q", shape, password, got)
		}
	})
}

func TestCodeAboutSecretsStays(t *testing.T) {
	names := rapid.SampledFrom([]string{"password", "apiKey", "client_secret", "token", "self.db_password"})
	values := rapid.StringMatching(`(config|this|req\.body)\.(password|apiKey|oauth2Token)|(load|readSecret|sha256)\((name|input, 32)?\)|args\[[0-9]\]`)
	rapid.Check(t, func(t *rapid.T) {
		operator := rapid.SampledFrom([]string{" = ", " := ", ": ", "=", " => "}).Draw(t, "operator")
		text := names.Draw(t, "name") + operator + values.Draw(t, "value") + rapid.SampledFrom([]string{"", ";", ",", ")"}).Draw(t, "end")
		if got := Mask(text); got != text {
			t.Fatalf("Mask(%q) = %q", text, got)
		}
	})
}

// BenchmarkMask sets the whole of Mask against a regexp that only finds its keywords.
func BenchmarkMask(b *testing.B) {
	text := strings.Repeat("func (s *Server) handle(w http.ResponseWriter, r *http.Request) error {\n\treturn s.render(w, r.URL.Path)\n}\n", 100) +
		"token := next()\nDB_PASSWORD=" + noise
	var words []string
	for _, list := range keywords().lists {
		for _, k := range list {
			words = append(words, regexp.QuoteMeta(k.text))
		}
	}
	plain := regexp.MustCompile("(?i)" + strings.Join(words, "|"))
	b.Run("sieve", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			Mask(text)
		}
	})
	b.Run("regexp", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			plain.FindAllStringIndex(text, -1)
		}
	})
}

func BenchmarkAnyWord(b *testing.B) {
	const list = "db database pg sql redis mongo rabbit mq ldap smtp mail ftp ssh admin root user auth proxy require store key"
	split := func(s string, match func(s, w string) bool, list string) bool {
		for w := range strings.SplitSeq(list, " ") {
			if match(s, w) {
				return true
			}
		}
		return false
	}
	for name, search := range map[string]func(string, func(s, w string) bool, string) bool{"ours": anyWord, "plain": split} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				search("render", hasSuffixFold, list)
			}
		})
	}
}
