//! From what names an implementation to the function, its claims, and the means to run it.

use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;
use claimant_workspace::snapshot::Snapshot;

use super::{Question, as_problem};
use crate::address::find_function;
use crate::catalog::{Catalog, Function};
use crate::check::Task;
use crate::check::lab::Lab;
use crate::check::names::{Named, find_subject};
use crate::check::schedule::Labs;
use crate::check::session::Session;
use crate::keys::Target;
use claimant_languages::Adapters;

/// `[FOLDER::]KEY[@REVISION]`
#[derive(Debug, PartialEq)]
pub struct Address<'a> {
    pub folder: Option<&'a str>,
    key: &'a str,
    pub revision: Option<&'a str>,
}

/// The workspaces that an address leads to, other than the present one.
pub struct Opened {
    named: Option<Workspace>,
    earlier: Option<Snapshot>,
}

impl Opened {
    pub fn workspace(&self) -> Option<&Workspace> {
        self.earlier.as_ref().map(|snapshot| &snapshot.workspace).or(self.named.as_ref())
    }
}

impl<'a> Address<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Problem> {
        let (folder, rest) =
            text.rsplit_once("::").map_or((None, text), |(folder, rest)| (Some(folder), rest));
        // A package's name may start with `@`.
        let mark = rest.match_indices('@').map(|(at, _)| at).find(|&at| at > 0 && !rest[..at].ends_with(':'));
        let (key, revision) = mark.map_or((rest, None), |at| (&rest[..at], Some(&rest[at + 1..])));
        if [folder, Some(key), revision].contains(&Some("")) {
            return Err(
                Problem::new(format!("`{text}` names no function")).help("write [FOLDER::]KEY[@REVISION]")
            );
        }
        Ok(Self { folder, key, revision })
    }

    pub fn open(&self, present: &Workspace, adapters: &Adapters) -> anyhow::Result<Opened> {
        let conventions = adapters.conventions();
        let named = self.folder.map(|folder| Workspace::open(&present.start.join(folder), &conventions));
        let named = named.transpose()?;
        // A project may import or read anything in its repository.
        let take =
            |revision| Snapshot::take(named.as_ref().unwrap_or(present), &conventions, revision, |_| true);
        Ok(Opened { earlier: self.revision.map(take).transpose()?, named })
    }

    pub fn find<'c, 'w>(&self, catalogs: &'c [Catalog<'w>]) -> Result<(&'c Catalog<'w>, Function), Problem> {
        let searched = if self.folder.is_some() { &catalogs[..1] } else { catalogs };
        let (catalog, function) = find_function(searched, self.key)?;
        match (self.revision, &function.target) {
            // An installed function has no earlier self, and looking for one could find the project's present code.
            (Some(revision), Target::Elsewhere(_)) => {
                Err(Problem::new(format!("at `{revision}`, {}", catalog.no_such_function(self.key).message)))
            }
            _ => Ok((catalog, function)),
        }
    }
}

pub struct Side<'a> {
    pub lab: &'a Lab<'a>,
    pub function: &'a Function,
    pub subject: Named,
    /// Its declared and recorded claims.
    pub tasks: Vec<Task<'a>>,
}

impl<'a> Side<'a> {
    pub fn open(
        labs: &'a Labs<'_>,
        function: &'a Function,
        question: &Question<'_>,
    ) -> Result<Self, Problem> {
        let (catalog, config) = (labs.catalog, labs.config);
        let stopped = |ruling: Box<_>| as_problem(&function.key, &ruling);
        let lab = labs.for_function(function).map_err(stopped)?;
        let mut session = Session::new(lab, question.terms.effects.is_some());
        let (subject, _) = find_subject(&mut session, function).map_err(stopped)?;
        session.close();
        let reach = catalog.reach(function);
        let tasks = function.claims.iter().map(|claim| {
            let row = catalog.record(function).and_then(|record| record.row(&claim.name));
            Task::new(catalog, function, claim, &reach, row.as_ref(), config, question.effort.trials)
        });
        Ok(Self { lab, function, subject, tasks: tasks.collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_a_folder_a_key_and_a_revision() {
        let parts = |text| Address::parse(text).map(|it| (it.folder, it.key, it.revision)).ok();
        assert_eq!(parts("python:m.f"), Some((None, "python:m.f", None)));
        assert_eq!(parts("../a@b::m.f@HEAD@{1}"), Some((Some("../a@b"), "m.f", Some("HEAD@{1}"))));
        assert_eq!(parts("typescript:@scope/name.f"), Some((None, "typescript:@scope/name.f", None)));
        assert_eq!(parts("@scope/name.f@v1"), Some((None, "@scope/name.f", Some("v1"))));
        assert_eq!([parts(""), parts("m.f@"), parts("::m.f"), parts("web::")], [None; 4]);
    }
}
