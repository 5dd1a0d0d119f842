//! Git hooks that run claimant. One that is there already is never changed.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use claimant_workspace::files::write_atomically;
use claimant_workspace::project::Workspace;

use super::{Outcome, SetUp};
use crate::stored::git_of;

/// Each by git's name for it, with what claimant is run with.
const FOR_GATES: (&str, &str) = ("pre-commit", "check --staged");
const FOR_SPEC: (&str, &str) = ("pre-push", "spec touched --format text");

pub fn install_hooks(workspace: &Workspace, has_spec: bool) -> anyhow::Result<Vec<SetUp>> {
    let git = git_of(workspace, "`--hook`")?;
    let top = workspace.repository();
    let folder = top.join(git.run(&["rev-parse", "--git-path", "hooks"])?.trim_end_matches('\n'));
    let setting = git.run(&["config", "--show-scope", "--default=", "--get", "core.hooksPath"])?;
    let is_shared =
        !folder.starts_with(top) && (setting.starts_with("global") || setting.starts_with("system"));
    let start = match workspace.prefix().strip_suffix('/') {
        Some(below) => format!("-C {} ", shlex::try_quote(below)?),
        None => String::new(),
    };
    let install = |(name, arguments): (&str, &str)| {
        let path = folder.join(name);
        let outcome = install(&path, &format!("{start}{arguments}"), is_shared)?;
        Ok(SetUp { file: path.strip_prefix(&workspace.root).unwrap_or(&path).display().to_string(), outcome })
    };
    [FOR_GATES].into_iter().chain(has_spec.then_some(FOR_SPEC)).map(install).collect()
}

fn install(path: &Path, arguments: &str, is_shared: bool) -> anyhow::Result<Outcome> {
    let left_alone = |why| Outcome::LeftAlone { why, line: format!("claimant {arguments} || exit $?") };
    if path.symlink_metadata().is_ok() {
        let script = String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        let mut commands = script.lines().filter(|line| !line.trim_start().starts_with('#'));
        let runs_it = commands.any(|line| line.replace('"', "").contains(&format!("claimant {arguments}")));
        return Ok(if runs_it { Outcome::AlreadyThere } else { left_alone("there is a hook there already") });
    }
    if is_shared {
        return Ok(left_alone("other repositories share that folder"));
    }
    // An editor's git may not have the shell's PATH.
    let program = std::env::current_exe()?;
    let script = format!(
        "#!/bin/sh\n\
         # Written by `claimant init --hook`. Git's --no-verify skips it once.\n\
         claimant=$(command -v claimant) || claimant={}\n\
         exec \"$claimant\" {arguments}\n",
        shlex::try_quote(&program.to_string_lossy())?
    );
    write_atomically(path, script.as_bytes())?;
    fs::set_permissions(path, Permissions::from_mode(0o755))?;
    Ok(Outcome::Written)
}
