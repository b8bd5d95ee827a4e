package config

import (
	"os"
	"path/filepath"
	"strings"
)

// AppDir returns the folder in which desktop programs keep their settings on
// this system.
func (e Env) AppDir() string {
	variable, fallback := "XDG_CONFIG_HOME", ".config"
	switch e.OS {
	case "darwin":
		return filepath.Join(e.Home, "Library", "Application Support")
	case "windows":
		variable, fallback = "APPDATA", "AppData/Roaming"
	}
	if dir := e.Get(variable); dir != "" {
		return e.Abs(dir)
	}
	return filepath.Join(e.Home, fallback)
}

// Paths returns the absolute paths that a variable lists, separated as in PATH
// or by commas.
func (e Env) Paths(variable string) []string {
	value := e.Get(variable)
	if value == "" {
		return nil
	}
	separators := ",:"
	if e.OS == "windows" {
		separators = ",;"
	}
	parts := []string{value}
	if strings.ContainsAny(value, separators) && missing(e.Abs(value)) {
		parts = strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(separators, r) })
	}
	var paths []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			paths = append(paths, e.Abs(part))
		}
	}
	return paths
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}
