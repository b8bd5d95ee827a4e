<#
.SYNOPSIS
Installs agent-history for the current user, on Windows.

.DESCRIPTION
Piped into iex, it takes no parameters. These variables then stand for them:
HANDOFF_VERSION, HANDOFF_NO_SETUP, HANDOFF_SETUP_YES, HANDOFF_NO_MODIFY_PATH and HANDOFF_UNINSTALL.
#>
param(
    # Where the program goes.
    [string]$Dir = (Join-Path $env:LOCALAPPDATA 'Programs/agent-history'),
    # A release, such as 1.2.0; by default the latest.
    [string]$Version = $env:HANDOFF_VERSION,
    # A mirror or a folder that holds the archive and checksums.txt.
    [string]$From,
    # Connect the agents without asking.
    [switch]$Yes = ($env:HANDOFF_SETUP_YES -notin $null, '', '0'),
    # Do not offer to connect the agents.
    [switch]$NoSetup = ($env:HANDOFF_NO_SETUP -notin $null, '', '0'),
    # Leave the user's Path alone.
    [switch]$NoModifyPath = ($env:HANDOFF_NO_MODIFY_PATH -notin $null, '', '0'),
    # Disconnect the agents and delete the program. The index and saved memory stay.
    [switch]$Uninstall = ($env:HANDOFF_UNINSTALL -notin $null, '', '0')
)

# In a block of its own, so that under iex its settings do not stay in the user's session.
& {
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue'
    $archive = 'agent-history_windows_amd64.zip'
    $Dir = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Dir)
    $program = Join-Path $Dir 'agent-history.exe'

    function Get-ReleaseFile($name, $folder) {
        $target = Join-Path $folder $name
        try {
            if ($From -match '^https?://') {
                Invoke-WebRequest -UseBasicParsing -Uri "$($From.TrimEnd('/'))/$name" -OutFile $target
            } else {
                Copy-Item -LiteralPath (Join-Path $From $name) -Destination $target
            }
        } catch {
            throw "cannot get $name from ${From}; check the address and the version. Nothing was installed."
        }
        $target
    }

    # The registry is edited directly, since .NET would expand the %VARIABLES% in the Path for good.
    function Set-OnPath([bool]$wanted) {
        if ($NoModifyPath) { return }
        $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
        $folders = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' | Where-Object { $_ })
        if (($folders -contains $Dir) -eq $wanted) { return }
        $folders = @($folders | Where-Object { $_ -ne $Dir })
        if ($wanted) { $folders += $Dir }
        $key.SetValue('Path', $folders -join ';', 'ExpandString')
        # This tells running programs that the environment has changed.
        [Environment]::SetEnvironmentVariable('AGENT_HISTORY_INSTALLING', $null, 'User')
        if ($wanted) { Write-Host "Added $Dir to your Path, for new terminals." }
    }

    # Windows lets a running program be renamed, but not replaced or deleted.
    function Remove-Program {
        if (Test-Path -LiteralPath $program) {
            Move-Item -LiteralPath $program -Destination "$program.$([guid]::NewGuid()).old"
        }
        Get-ChildItem -LiteralPath $Dir -Filter 'agent-history.exe.*.old' | Remove-Item -ErrorAction SilentlyContinue
    }

    if ($Uninstall) {
        if (-not (Test-Path -LiteralPath $program)) { throw "agent-history is not installed in $Dir; name its folder with -Dir." }
        & $program setup --remove --yes
        if ($LASTEXITCODE) { throw 'some agents are still connected, so the program stays; put that right, and try again.' }
        Remove-Program
        Set-OnPath $false
        Write-Host "Removed agent-history from $Dir. The index and saved memory stay."
        return
    }

    if (-not $From) {
        $releases = $env:AGENT_HISTORY_RELEASES
        if (-not $releases) { $releases = 'https://github.com/agent-history/agent-history/releases' }
        $From = "$releases/download/v$($Version -replace '^v')"
        if ($Version -in '', 'latest', 'main') { $From = "$releases/latest/download" }
    }
    $work = Join-Path ([IO.Path]::GetTempPath()) ([guid]::NewGuid())
    $null = New-Item -ItemType Directory $work
    try {
        $sums = Get-Content -LiteralPath (Get-ReleaseFile 'checksums.txt' $work)
        $zip = Get-ReleaseFile $archive $work
        $sum = (Get-FileHash -Algorithm SHA256 -LiteralPath $zip).Hash
        if (-not ($sums -match "^$sum +\*?$([regex]::Escape($archive))$")) {
            throw "$archive does not match its checksum; try again. Nothing was installed."
        }
        Expand-Archive -LiteralPath $zip -DestinationPath $work
        $new = Join-Path $work 'agent-history.exe'
        $installed = & $new --version
        if ($LASTEXITCODE) { throw 'the program does not run on this machine. Nothing was installed.' }
        $upgrade = Test-Path -LiteralPath $program
        $null = [IO.Directory]::CreateDirectory($Dir)
        Remove-Program
        Move-Item -LiteralPath $new -Destination $program
    } finally {
        Remove-Item -LiteralPath $work -Recurse -Force
    }
    Write-Host "Installed $installed in $Dir."
    Set-OnPath $true

    if ($Yes -and -not $NoSetup) {
        & $program setup --yes
    } elseif ($NoSetup -or $upgrade -or [Console]::IsInputRedirected) {
        Write-Host "Next: & '$program' setup"
    } else {
        & $program setup
    }
}
