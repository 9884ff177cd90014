//! Reads glTF accessors of any component type, dense or sparse. The `gltf` crate's readers support only some types and
//! panic on the others.

use gltf::json::Index;
use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;

use super::{GltfDocument, MAX_TRIANGLES, invalid_model};
use crate::error::{Result, ensure};

fn number(bytes: &[u8], kind: ComponentType, is_normalised: bool) -> f64 {
    let (value, full_scale) = match (kind, bytes) {
        (ComponentType::I8, &[a]) => ((a as i8).into(), 127.0),
        (ComponentType::U8, &[a]) => (a.into(), 255.0),
        (ComponentType::I16, &[a, b]) => (i16::from_le_bytes([a, b]).into(), 32767.0),
        (ComponentType::U16, &[a, b]) => (u16::from_le_bytes([a, b]).into(), 65535.0),
        (ComponentType::U32, &[a, b, c, d]) => (u32::from_le_bytes([a, b, c, d]).into(), 1.0),
        (_, &[a, b, c, d]) => return f32::from_le_bytes([a, b, c, d]).into(),
        _ => (f64::NAN, 1.0),
    };
    if is_normalised { (value / full_scale).max(-1.0) } else { value }
}

/// The location and type of an accessor's elements in a buffer view.
struct AccessorLayout {
    view: Index<View>,
    offset: u64,
    count: usize,
    width: usize,
    kind: ComponentType,
    is_normalised: bool,
}

impl GltfDocument<'_> {
    pub(super) fn view_bytes(&self, index: Index<View>) -> Result<&[u8]> {
        let view = self.get(index)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0) as usize;
        let bytes = self.binary.get(start..).and_then(|rest| rest.get(..view.byte_length.0 as usize));
        bytes
            .ok_or_else(|| invalid_model(format_args!("buffer view {index} runs past the end of its buffer")))
    }

    /// Missing components default to 1.
    fn elements<const N: usize>(&self, layout: AccessorLayout) -> Result<Vec<[f64; N]>> {
        let AccessorLayout { view, offset, count, width, kind, is_normalised } = layout;
        let bytes = self.view_bytes(view)?;
        let size = kind.size();
        let stride = self.get(view)?.byte_stride.map_or(width * size, |stride| stride.0);
        let element = |index: usize| {
            let start = stride.checked_mul(index)?.checked_add(offset as usize)?;
            let mut components = bytes.get(start..)?.get(..width * size)?.chunks(size);
            Some([(); N].map(|()| components.next().map_or(1.0, |bytes| number(bytes, kind, is_normalised))))
        };
        let all: Option<_> = (0..count).map(element).collect();
        all.ok_or_else(|| invalid_model(format_args!("an accessor runs past the end of buffer view {view}")))
    }

    pub(super) fn count(&self, index: Index<Accessor>) -> Result<usize> {
        Ok(self.get(index)?.count.0.min(u32::MAX.into()) as usize)
    }

    pub(super) fn read_accessor<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f64; N]>> {
        let accessor = self.get(index)?;
        let count = self.count(index)?;
        ensure!(
            count <= 3 * MAX_TRIANGLES,
            "the model has {count} vertices, but the limit is {}",
            3 * MAX_TRIANGLES
        );
        let unknown = || invalid_model(format_args!("accessor {index} has an unknown type"));
        let (Valid(kind), Valid(shape)) = (&accessor.component_type, accessor.type_) else {
            return Err(unknown());
        };
        let layout = |view, offset, count| AccessorLayout {
            view,
            offset,
            count,
            width: shape.multiplicity(),
            kind: kind.0,
            is_normalised: accessor.normalized,
        };
        let mut all = match accessor.buffer_view {
            Some(view) => {
                self.elements(layout(view, accessor.byte_offset.map_or(0, |offset| offset.0), count))?
            }
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(kind) = &sparse.indices.component_type else { return Err(unknown()) };
            let changed = count.min(sparse.count.0 as usize);
            let targets = layout(sparse.indices.buffer_view, sparse.indices.byte_offset.0, changed);
            let targets =
                self.elements(AccessorLayout { width: 1, kind: kind.0, is_normalised: false, ..targets })?;
            let values =
                self.elements(layout(sparse.values.buffer_view, sparse.values.byte_offset.0, changed))?;
            for ([target], value) in targets.into_iter().zip(values) {
                *all.get_mut(target as usize).ok_or_else(|| {
                    invalid_model(format_args!("accessor {index} changes an element that it lacks"))
                })? = value;
            }
        }
        Ok(all)
    }
}
