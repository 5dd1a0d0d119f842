//! What `verify --watch` must watch, beyond the projects' own files.

use claimant_workspace::project::Workspace;
use claimant_workspace::watch::Extras;

use crate::check::paths_read;
use crate::record::RECORDS_FOLDER;

/// The files in the repository that the verdicts rest on, and the records, which another command may change.
pub fn extras(workspace: &Workspace) -> Extras {
    let projects = &workspace.projects;
    let read = projects.iter().flat_map(paths_read);
    Extras {
        read: read.filter(|path| path.starts_with(&projects[0].repository) && !path.is_dir()).collect(),
        written: projects.iter().map(|project| project.root.join(RECORDS_FOLDER)).collect(),
    }
}
