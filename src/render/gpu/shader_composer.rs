//! Resolves the shaders' imports with `naga_oil`. An error shows the file and line that it is in.

use std::collections::HashMap;

use naga_oil::compose::{
    ComposableModuleDescriptor, Composer, NagaModuleDescriptor, ShaderDefValue, get_preprocessor_data,
};

use crate::error::{Error, Result};

/// A file with entry points, and the `#ifdef` name that is defined for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shader {
    pub path: &'static str,
    pub define: Option<&'static str>,
}

impl Shader {
    pub const fn new(path: &'static str) -> Self {
        Self { path, define: None }
    }

    /// Chooses the variant that reads a multisampled depth buffer, if there is one.
    pub fn with_samples(self, samples: u32) -> Self {
        Self { define: (samples > 1).then_some("MULTISAMPLED"), ..self }
    }
}

pub(crate) struct ShaderComposer {
    composer: Composer,
    source_of: fn(&str) -> &'static str,
}

impl ShaderComposer {
    pub fn new(source_of: fn(&str) -> &'static str) -> Self {
        Self { composer: Composer::default(), source_of }
    }

    pub fn compose(&mut self, Shader { path, define }: Shader) -> Result<naga::Module> {
        let source = (self.source_of)(path);
        self.add_imports_of(source)?;
        let shader_defs =
            HashMap::from_iter(define.map(|name| (name.to_owned(), ShaderDefValue::Bool(true))));
        let descriptor =
            NagaModuleDescriptor { source, file_path: &file_path(path), shader_defs, ..Default::default() };
        self.composer
            .make_naga_module(descriptor)
            .map_err(|cause| Error::new(cause.emit_to_string(&self.composer)))
    }

    fn add_imports_of(&mut self, source: &str) -> Result<()> {
        let (_, imports, _) = get_preprocessor_data(source);
        for name in imports.into_iter().map(|import| import.import) {
            if self.composer.contains_module(&name) {
                continue;
            }
            let path = name.replace("::", "/");
            let source = (self.source_of)(&path);
            self.add_imports_of(source)?;
            let descriptor = ComposableModuleDescriptor {
                source,
                file_path: &file_path(&path),
                as_name: Some(name),
                ..Default::default()
            };
            if let Err(cause) = self.composer.add_composable_module(descriptor) {
                return Err(Error::new(cause.emit_to_string(&self.composer)));
            }
        }
        Ok(())
    }
}

fn file_path(path: &str) -> String {
    format!("shaders/{path}.wgsl")
}

/// The name that an item has in a composed module. `name` is qualified, as in an import, unless the item is the root's.
pub(crate) fn composed_name(name: &str) -> String {
    match name.rsplit_once("::") {
        Some((module, item)) => Composer::decorated_name(Some(module), item),
        None => name.to_owned(),
    }
}
