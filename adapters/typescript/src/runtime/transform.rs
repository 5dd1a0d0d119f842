//! Compiles TypeScript and JSX to JavaScript, as the file's `tsconfig.json` asks.

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc::diagnostics::Diagnostics;
use oxc::parser::Parser;
use oxc::semantic::SemanticBuilder;
use oxc::span::SourceType;
use oxc::transformer::{HelperLoaderMode, JsxRuntime, TransformOptions, Transformer};
use oxc_resolver::CompilerOptions;
use serde::Serialize;

use super::patch::{Position, position_of};

/// Why a file does not compile.
#[derive(Debug, Default, Serialize)]
pub(super) struct Fault {
    pub message: String,
    pub position: Position,
}

impl Fault {
    pub(super) fn unplaced(error: impl ToString) -> Self {
        Self { message: error.to_string(), ..Self::default() }
    }

    /// Fails with the first error among `diagnostics`.
    pub(super) fn check(diagnostics: &Diagnostics, source: &str) -> Result<(), Self> {
        let Some(error) = diagnostics.errors().next() else { return Ok(()) };
        let offset = error.labels.first().map_or(0, |label| label.offset());
        Err(Self { message: error.message.to_string(), position: position_of(source, offset) })
    }
}

/// Pairs of a position in the compiled code and the one in the source, in order of the first.
#[derive(Default)]
pub(super) struct SourceMap(Vec<(Position, Position)>);

impl SourceMap {
    pub(super) fn of_lines(lines: &[u32]) -> Self {
        Self((0..).zip(lines).map(|(compiled, &source)| ((compiled, 0), (source, 0))).collect())
    }

    pub(super) fn origin(&self, position: Position) -> Position {
        let after = self.0.partition_point(|&(compiled, _)| compiled <= position);
        self.0.get(after.saturating_sub(1)).map_or(position, |&(_, source)| source)
    }
}

pub(super) fn transform(
    file: &Path,
    source: &str,
    source_type: SourceType,
    config: Option<&CompilerOptions>,
) -> Result<(String, SourceMap), Fault> {
    transform_with(file, source, source_type, &options(config))
}

pub(super) fn transform_with(
    file: &Path,
    source: &str,
    source_type: SourceType,
    options: &TransformOptions,
) -> Result<(String, SourceMap), Fault> {
    let allocator = Allocator::default();
    let mut parsed = Parser::new(&allocator, source, source_type.with_module(true)).parse();
    Fault::check(&parsed.diagnostics, source)?;
    let scoping = SemanticBuilder::new().with_enum_eval(true).build(&parsed.program).semantic.into_scoping();
    let transformed =
        Transformer::new(&allocator, file, options).build_with_scoping(scoping, &mut parsed.program);
    Fault::check(&transformed.diagnostics, source)?;
    let printing = CodegenOptions {
        source_map_path: Some(file.to_owned()),
        comments: CommentOptions::disabled(),
        ..CodegenOptions::default()
    };
    let printed = Codegen::new().with_options(printing).build(&parsed.program);
    let tokens = printed.map.iter().flat_map(|map| map.get_tokens());
    let pairs =
        tokens.map(|at| ((at.get_dst_line(), at.get_dst_col()), (at.get_src_line(), at.get_src_col())));
    let map = SourceMap(pairs.collect());
    Ok((printed.code, map))
}

fn options(config: Option<&CompilerOptions>) -> TransformOptions {
    let mut options = TransformOptions::default();
    options.helper_loader.mode = HelperLoaderMode::External;
    options.jsx.display_name_plugin = false;
    let Some(config) = config else { return options };

    let assigns_fields = !defines_class_fields(config);
    options.assumptions.set_public_class_fields = assigns_fields;
    options.typescript.remove_class_fields_without_initializer = assigns_fields;
    options.typescript.only_remove_type_imports = config.verbatim_module_syntax == Some(true);
    options.decorator.legacy = config.experimental_decorators == Some(true);
    options.decorator.emit_decorator_metadata = config.emit_decorator_metadata == Some(true);
    if config.jsx.as_deref() == Some("react") || config.jsx_factory.is_some() {
        options.jsx.runtime = JsxRuntime::Classic;
        options.jsx.pragma.clone_from(&config.jsx_factory);
        options.jsx.pragma_frag.clone_from(&config.jsx_fragment_factory);
        if let Some(factory) = &config.jsx_factory {
            options.typescript.jsx_pragma = factory.clone().into();
        }
        if let Some(factory) = &config.jsx_fragment_factory {
            options.typescript.jsx_pragma_frag = factory.clone().into();
        }
    } else {
        options.jsx.import_source.clone_from(&config.jsx_import_source);
    }
    options
}

/// `useDefineForClassFields`, which by default is on from the target ES2022.
fn defines_class_fields(config: &CompilerOptions) -> bool {
    config.use_define_for_class_fields.unwrap_or_else(|| match &config.target {
        Some(target) => {
            let edition = target.to_lowercase().replace("es", "");
            edition == "next" || edition.parse().is_ok_and(|year: u32| year >= 2022)
        }
        None => follows_node(config),
    })
}

/// Whether `module` is `node16`, `nodenext` or the like.
pub(super) fn follows_node(config: &CompilerOptions) -> bool {
    config.module.as_ref().is_some_and(|module| module.to_lowercase().starts_with("node"))
}
