package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/price"
	"github.com/agent-history/agent-history/internal/base/regularfile"
)

// Settings are the contents of config.toml. A feature that has settings adds
// its section here, and to docs/configuration.md.
type Settings struct {
	Exclude Exclusions          `toml:"exclude"` // projects that are never read
	Roots   map[string][]string `toml:"roots"`   // by agent: places to read besides the usual ones
	Checks  Checks              `toml:"checks"`  // commands to count as tests, linters and builds

	Prices map[string]price.Override `toml:"prices"` // by model id
}

// Checks lists a project's own commands, or their first words, by what they verify.
type Checks struct {
	Test  []string `toml:"test"`
	Lint  []string `toml:"lint"`
	Build []string `toml:"build"`
}

// SettingsPath returns the path of config.toml.
func (e Env) SettingsPath() string { return filepath.Join(e.DataDir(), "config.toml") }

// Settings reads config.toml, which need not exist. An unknown key is an error:
// a misspelt "exclude" must not let a project in.
func (e Env) Settings() (Settings, error) {
	path := e.SettingsPath()
	data, err := regularfile.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Settings{}, nil
	}
	if err != nil {
		return Settings{}, fail.New(fail.Refused, "read settings: %w", err).Try("correct that, or move the file away")
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return Settings{}, fail.New(fail.Refused, "%s is in UTF-16", path).Try("save it as UTF-8")
	}
	var s Settings
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&s); err != nil {
		return Settings{}, explain(path, err)
	}
	if err := s.Exclude.prepare(e); err != nil {
		return Settings{}, fail.New(fail.Refused, "%s: %w", path, err).Try(settingsHint)
	}
	if _, err := price.New(s.Prices); err != nil {
		return Settings{}, fail.New(fail.Refused, "%s: %w", path, err).Try("give input and output in US dollars per million tokens")
	}
	for _, key := range slices.Sorted(maps.Keys(s.Roots)) {
		for _, root := range s.Roots[key] {
			if !strings.HasPrefix(root, "~") && !filepath.IsAbs(root) {
				return Settings{}, fail.New(fail.Refused, "%s: the root %q is relative", path, root).Try("give an absolute path, or one that starts with ~")
			}
		}
	}
	return s, nil
}

const settingsHint = `correct the file; a list looks like this: exclude = ["~/clients/*", "diary"]`

// UnknownSetting returns the error for a key of a table whose keys only the caller knows.
func (e Env) UnknownSetting(table, key string) error {
	data, _ := regularfile.ReadFile(e.SettingsPath()) // it has just been read
	at := regexp.MustCompile(`(?m)(^|[\s.{,])["']?` + regexp.QuoteMeta(key) + `["']?\s*=`).FindIndex(data)
	if at != nil {
		data = data[:at[1]]
	}
	return unknownSetting(e.SettingsPath(), 1+bytes.Count(data, []byte("\n")), table+"."+key)
}

func unknownSetting(path string, line int, key string) error {
	return fail.New(fail.Refused, "%s:%d: unknown setting %q", path, line, key).Try("docs/configuration.md lists the settings")
}

// explain turns the decoder's error into one that starts with file and line.
func explain(path string, err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok && len(strict.Errors) > 0 {
		line, _ := strict.Errors[0].Position()
		return unknownSetting(path, line, strings.Join(strict.Errors[0].Key(), "."))
	}
	problem := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.HasPrefix(problem, "cannot decode TOML") {
		problem = "the value has the wrong type" // the rest names our Go types
	}
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decode.Position()
		path = fmt.Sprintf("%s:%d", path, line)
	}
	return fail.New(fail.Refused, "%s: %s", path, problem).Try(settingsHint)
}
