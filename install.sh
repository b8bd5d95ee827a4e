#!/bin/sh
# Installs agent-history for the current user, on Linux or macOS.
set -eu

releases=${AGENT_HISTORY_RELEASES:-https://github.com/agent-history/agent-history/releases}
path_mark='# added by the installer of agent-history'

usage() {
	cat <<'END'
usage: install.sh [--dir FOLDER] [--version VERSION] [--from URL|FOLDER | --git URL]
                  [--yes | --no-setup] [--no-modify-path]
       install.sh --uninstall [--dir FOLDER]

  --dir             where the program goes; by default ~/.local/bin
  --version         a release, such as 1.2.0; by default the latest (HANDOFF_VERSION)
  --from            a mirror or a folder that holds the archive and checksums.txt
  --git             build from this repository instead; needs git, Go and a C compiler
  --yes             connect the agents without asking (HANDOFF_SETUP_YES=1)
  --no-setup        do not offer to connect them (HANDOFF_NO_SETUP=1)
  --no-modify-path  do not put ~/.local/bin on the PATH (HANDOFF_NO_MODIFY_PATH=1)
  --uninstall       disconnect the agents and delete the program; your data stays
END
}

die() {
	printf 'install.sh: %s\n' "$1" >&2
	[ $# -lt 2 ] || printf '  %s\n' "$2" >&2
	exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

on() { [ "${1:-0}" != 0 ]; }

platform() {
	case $(uname -s) in
	Linux) os=linux ;;
	Darwin) os=darwin ;;
	*) die "this script does not install on $(uname -s)" "on Windows, use install.ps1 from $releases" ;;
	esac
	case $(uname -m) in
	x86_64 | amd64) arch=amd64 ;;
	aarch64 | arm64) arch=arm64 ;;
	*) die "there is no release for $(uname -m)" "build it with --git" ;;
	esac
	echo "${os}_$arch"
}

fetch() {
	case $from in
	http://* | https://*)
		if has curl; then
			curl -fsSL --retry 2 -o "$work/$1" "$from/$1"
		elif has wget; then
			wget -q -O "$work/$1" "$from/$1"
		else
			die "found neither curl nor wget" "download the release yourself, and pass its folder to --from"
		fi
		;;
	*) cp -- "${from#file://}/$1" "$work/$1" ;;
	esac || die "cannot get $from/$1" "check the address and the version; nothing was installed"
}

sha256() {
	if has sha256sum; then
		sha256sum <"$1"
	elif has shasum; then
		shasum -a 256 <"$1"
	else
		die "found neither sha256sum nor shasum, so the download cannot be checked"
	fi
}

download() {
	archive=agent-history_$(platform).tar.gz
	fetch checksums.txt
	fetch "$archive"
	want=$(awk -v name="$archive" '$2 == name || $2 == "*" name { print $1 }' "$work/checksums.txt")
	got=$(sha256 "$work/$archive")
	[ -n "$want" ] || die "checksums.txt does not list $archive" "nothing was installed"
	[ "${got%% *}" = "$want" ] || die "$archive does not match its checksum" "try again; nothing was installed"
	tar -xzf "$work/$archive" -C "$work" agent-history
}

build() {
	for tool in git go; do
		has $tool || die "--git needs $tool"
	done
	git clone -q --depth 1 ${version:+--branch "v$version"} -- "$git" "$work/source"
	echo "Building; SQLite takes a minute or two." >&2
	CGO_ENABLED=1 go build -C "$work/source" -tags fts5 -trimpath -o "$work/agent-history" ./cmd/agent-history
}

# The old program stays until the new one is known to run. A rename then leaves
# running servers their file.
place() {
	mkdir -p -- "$dir" && [ -w "$dir" ] || die "cannot write to $dir" "name another folder with --dir"
	dir=$(CDPATH='' cd -- "$dir" && pwd)
	new=$dir/.agent-history.$$
	cp "$work/agent-history" "$new"
	chmod 755 "$new"
	installed=$("$new" --version) || die "the program does not run on this machine" "build it with --git; nothing was installed"
	mv -f "$new" "$dir/agent-history"
	ln -sf agent-history "$dir/agent-history-mcp"
}

# profiles lists each shell's start file, after the shell's name.
profiles() {
	bash_file=.bashrc
	[ "$(uname -s)" != Darwin ] || bash_file=.bash_profile
	printf '%s\n' "zsh ${ZDOTDIR:-$HOME}/.zshrc" "bash $HOME/$bash_file" \
		"fish ${XDG_CONFIG_HOME:-$HOME/.config}/fish/conf.d/agent-history.fish" "sh $HOME/.profile"
}

# shellcheck disable=SC2016 # the line is for the user's shell to expand
add_to_path() {
	shell=$(basename "${SHELL:-sh}")
	profile=$(profiles | sed -n "s/^$shell //p")
	# A new .bash_profile would hide .profile from bash.
	case $profile in '' | */.bash_profile) [ -f "$profile" ] || profile=$HOME/.profile ;; esac
	line='export PATH="$HOME/.local/bin:$PATH"'
	[ "$shell" != fish ] || line='set -gx PATH $HOME/.local/bin $PATH'
	grep -qsF "$path_mark" "$profile" && return
	mkdir -p "$(dirname "$profile")" || return
	[ -z "$(tail -c 1 "$profile" 2>/dev/null)" ] || echo >>"$profile"
	echo "$line $path_mark" >>"$profile" && echo "Added a line to $profile, which puts that folder on the PATH of new terminals."
}

remove_from_path() {
	profiles | while read -r _ profile; do
		grep -qsF "$path_mark" "$profile" || continue
		grep -avF "$path_mark" "$profile" >"$work/profile" || true # no other line is no failure
		if [ -s "$work/profile" ] || [ -L "$profile" ]; then
			cat "$work/profile" >"$profile" # which keeps its mode, and a link
		else
			rm "$profile"
		fi
	done
}

uninstall() {
	[ -x "$dir/agent-history" ] || die "agent-history is not installed in $dir" "name its folder with --dir"
	"$dir/agent-history" setup --remove --yes ||
		die "some agents are still connected, so the program stays" "put that right, and try again"
	rm -f "$dir/agent-history" "$dir/agent-history-mcp"
	[ -z "$default_dir" ] || remove_from_path
	echo "Removed agent-history from $dir. The index and saved memory stay."
}

# Under "curl | sh", standard input is the script, so setup asks on the terminal.
offer_setup() {
	if on "$yes" && ! on "$no_setup"; then
		"$dir/agent-history" setup --yes </dev/null
	elif ! on "$no_setup" && [ -z "$upgrade" ] && [ -t 1 ] && (: </dev/tty) 2>/dev/null; then
		"$dir/agent-history" setup </dev/tty
	elif [ "$(command -v agent-history)" = "$dir/agent-history" ]; then
		echo "Next: agent-history setup"
	else
		echo "Next: $dir/agent-history setup"
	fi
}

# All is in functions, so a download of this script that breaks off runs nothing.
main() {
	dir='' default_dir='' from='' git='' new='' upgrade='' uninstall=''
	version=${HANDOFF_VERSION:-} yes=${HANDOFF_SETUP_YES:-} no_setup=${HANDOFF_NO_SETUP:-} keep_path=${HANDOFF_NO_MODIFY_PATH:-}
	while [ $# -gt 0 ]; do
		case $1:$# in
		-h:* | --help:*) usage && exit ;;
		-y:* | --yes:*) yes=1 ;;
		--no-setup:*) no_setup=1 ;;
		--no-modify-path:*) keep_path=1 ;;
		--uninstall:*) uninstall=1 ;;
		*:1) usage >&2 && exit 2 ;;
		--dir:*) dir=$2 && shift ;;
		--version:*) version=$2 && shift ;;
		--from:*) from=${2%/} && shift ;;
		--git:*) git=$2 && shift ;;
		*) usage >&2 && exit 2 ;;
		esac
		shift
	done
	case $version in latest | main) version='' ;; *) version=${version#v} ;; esac
	[ -n "$dir" ] || dir=${HOME:?set HOME, or pass --dir}/.local/bin default_dir=1
	: "${from:=${version:+$releases/download/v$version}}"
	: "${from:=$releases/latest/download}"

	work=$(mktemp -d)
	trap 'rm -rf "$work" ${new:+"$new"}' EXIT
	trap 'exit 130' INT TERM
	if [ -n "$uninstall" ]; then
		uninstall
		return
	fi
	[ ! -e "$dir/agent-history" ] || upgrade=1
	if [ -n "$git" ]; then build; else download; fi
	place

	echo "Installed $installed in $dir."
	if [ "$(command -v agent-history)" != "$dir/agent-history" ]; then
		{ [ -n "$default_dir" ] && ! on "$keep_path" && add_to_path; } || echo "Put that folder first on your PATH."
	fi
	offer_setup
}

main "$@"
