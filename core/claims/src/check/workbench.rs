//! Checking claims one at a time, for a caller whose next claim depends on the last one's verdict.

use std::sync::Arc;

use claimant_contract::{Definition, Description, Reply, Request, Symbol};
use claimant_workspace::config::Config;
use claimant_workspace::project::Workspace;
use claimant_workspace::runner::SETUP_PATIENCE;
use claimant_workspace::runtime::ErrorSigns;

use super::schedule::{Labs, check};
use super::session::{Session, off_contract};
use super::{Ruling, Task, names};
use crate::catalog::{Catalog, Function};

/// One project's runners and draws, kept between checks. It reuses no verdict and writes nothing.
pub struct Workbench<'a>(Labs<'a>);

/// A runner of one language.
pub struct Sitting<'a>(Session<'a>);

impl<'a> Workbench<'a> {
    pub fn new(workspace: &Workspace, catalog: &'a Catalog<'a>, config: &'a Config) -> Self {
        Self(Labs::new(workspace, catalog, config))
    }

    pub fn catalog(&self) -> &'a Catalog<'a> {
        self.0.catalog
    }

    pub fn config(&self) -> &'a Config {
        self.0.config
    }

    /// A sitting in the function's language, behind the guard on effects.
    pub fn sit(&self, function: &Function) -> Result<Sitting<'_>, Box<Ruling>> {
        Ok(Sitting(Session::new(self.0.for_function(function)?, false)))
    }
}

impl Sitting<'_> {
    pub fn error_signs(&self) -> ErrorSigns {
        self.0.lab.adapter.runtime.error_signs()
    }

    /// The module's public functions and methods. None if there is no such module.
    pub fn exports(&mut self, module: &Symbol) -> Result<Option<Vec<String>>, Box<Ruling>> {
        match self.0.request(&Request::Exports(module.clone()), SETUP_PATIENCE)? {
            Ok(Reply::Exports(names)) => Ok(Some(names)),
            Ok(Reply::Missing(_)) => Ok(None),
            Ok(Reply::Failed(failure)) | Err(failure) => Err(Ruling::of_import(&failure)),
            Ok(_) => Err(off_contract()),
        }
    }

    /// The function's resolved types and, if it is installed with its source, its definition.
    pub fn describe(
        &mut self,
        function: &Function,
    ) -> Result<(Arc<Description>, Option<Definition>), Box<Ruling>> {
        names::find_subject(&mut self.0, function)
            .map(|(named, subject)| (named.description, subject.installed))
    }

    pub fn check(&mut self, task: &Task<'_>) -> Ruling {
        check(&mut self.0, task)
    }
}
