//! The methods that a class has from the project's other classes.

use std::sync::Arc;

use claimant_contract::{Definition, DefinitionKind};

use crate::index::Id;
use crate::resolution::Resolution;
use crate::{Index, Located};

/// Ends a cycle of classes, and bounds the walk through a lattice of them.
const MAX_ANCESTORS: usize = 256;

impl Index {
    /// The method as a member of the class that inherits it. It stands where that class does.
    pub(crate) fn inherited(&self, class: Id, name: &str) -> Option<Located> {
        let method = self.ancestors(class).into_iter().find_map(|ancestor| {
            let (parsed, holder) = self.get(ancestor);
            Some(&parsed.index.definitions[*parsed.names.get(&format!("{}.{name}", holder.name))?])
        })?;
        let heir = self.locate(class)?;
        let definition = Definition {
            name: format!("{}.{name}", heir.definition.name),
            span: heir.definition.span,
            aliases: Vec::new(),
            ..method.clone()
        };
        matches!(method.kind, DefinitionKind::Method | DefinitionKind::Function).then(|| Located {
            key: format!("{}.{name}", heir.key),
            definition: Arc::new(definition),
            ..heir
        })
    }

    /// Depth first, except that a shared ancestor comes after all that extend it.
    fn ancestors(&self, class: Id) -> Vec<Id> {
        let (mut ancestors, mut waiting) = (Vec::new(), self.bases(class));
        for _ in 0..MAX_ANCESTORS {
            if waiting.is_empty() {
                break;
            }
            let ancestor = waiting.remove(0);
            ancestors.retain(|earlier| *earlier != ancestor);
            ancestors.push(ancestor);
            waiting.splice(..0, self.bases(ancestor));
        }
        ancestors
    }

    fn bases(&self, class: Id) -> Vec<Id> {
        let (definition, file) = (self.get(class).1, &self.layout().files[class.file]);
        let names = match (definition.kind, self.owner(class.file), self.source(class.file)) {
            (DefinitionKind::Class, Some((language, _)), Ok(source)) => {
                language.bases(file, source, definition)
            }
            _ => Vec::new(),
        };
        names.iter().filter_map(|name| Resolution::new(self, class.file, name).definition()).collect()
    }
}
