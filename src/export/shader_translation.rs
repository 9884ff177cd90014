//! Translates WGSL to GLSL and HLSL with naga.

use naga::back::{glsl, hlsl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::error::{Error, Result};

/// A module that naga has validated.
pub(super) struct ShaderTranslator {
    module: naga::Module,
    info: ModuleInfo,
}

impl ShaderTranslator {
    pub fn new(wgsl: &str) -> Result<Self> {
        let module = naga::front::wgsl::parse_str(wgsl).map_err(Error::new)?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
            .validate(&module)
            .map_err(Error::new)?;
        Ok(Self { module, info })
    }

    /// Returns each resource's WGSL binding, whose number it keeps in the other languages.
    fn bindings(&self) -> impl Iterator<Item = naga::ResourceBinding> {
        self.module.global_variables.iter().filter_map(|(_, variable)| variable.binding)
    }

    /// Translates one fragment shader to GLSL 4.30.
    pub fn glsl(&self, entry_point: &str) -> Result<String> {
        let options = glsl::Options {
            version: glsl::Version::Desktop(430),
            binding_map: self.bindings().map(|resource| (resource, resource.binding as u8)).collect(),
            ..Default::default()
        };
        let stage = glsl::PipelineOptions {
            shader_stage: naga::ShaderStage::Fragment,
            entry_point: entry_point.into(),
            multiview: None,
        };
        let mut source = String::new();
        glsl::Writer::new(&mut source, &self.module, &self.info, &options, &stage, Default::default())
            .and_then(|mut writer| writer.write())
            .map_err(Error::new)?;
        Ok(source)
    }

    /// Translates all entry points to HLSL, for shader model 5.1.
    pub fn hlsl(&self) -> Result<String> {
        let target = |resource: naga::ResourceBinding| {
            (resource, hlsl::BindTarget { register: resource.binding, ..Default::default() })
        };
        let options =
            hlsl::Options { binding_map: self.bindings().map(target).collect(), ..Default::default() };
        let mut source = String::new();
        hlsl::Writer::new(&mut source, &options, &Default::default())
            .write(&self.module, &self.info, None)
            .map_err(Error::new)?;
        Ok(source.lines().filter_map(with_plain_samplers).map(|line| line + "\n").collect())
    }
}

/// Rewrites a line to bind its sampler to a register, as engines do. naga reads samplers from a heap that only wgpu
/// fills.
fn with_plain_samplers(line: &str) -> Option<String> {
    let Some((declaration, slot)) =
        line.strip_prefix("static const ").and_then(|rest| rest.split_once(" = nagaSamplerHeap["))
    else {
        return (!line.contains("SamplerHeap[") && !line.contains("SamplerIndexArray"))
            .then(|| line.to_owned());
    };
    Some(format!("{declaration} : register(s{});", slot.rsplit('[').next()?.trim_end_matches([']', ';'])))
}
