//! Buffers for the instances of one frame's draws, reused from frame to frame.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::device::Gpu;

const MIN_SIZE: u64 = 4096;
/// A buffer that has not been used for this many frames is freed.
const MAX_IDLE_FRAMES: u32 = 120;

pub(crate) struct PooledBuffer {
    pub buffer: wgpu::Buffer,
    storage_group: OnceLock<wgpu::BindGroup>,
}

impl PooledBuffer {
    /// A bind group with the buffer as its only entry. Every caller must pass the same layout.
    pub fn storage_group(&self, gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> &wgpu::BindGroup {
        self.storage_group.get_or_init(|| gpu.bind_group(layout, &[self.buffer.as_entire_binding()]))
    }
}

struct Slot {
    buffer: Arc<PooledBuffer>,
    /// Zero while the current frame uses it.
    idle_frames: u32,
}

#[derive(Default)]
pub(crate) struct BufferPool {
    slots: RefCell<Vec<Slot>>,
}

impl BufferPool {
    /// Copies `contents` to the start of a buffer that stays reserved until [`Self::end_frame`].
    pub fn upload<T: Pod>(&self, gpu: &Gpu, contents: &[T]) -> Arc<PooledBuffer> {
        let size = (size_of_val(contents) as u64).next_power_of_two().max(MIN_SIZE);
        let mut slots = self.slots.borrow_mut();
        let free = slots.iter().position(|slot| slot.idle_frames > 0 && slot.buffer.buffer.size() == size);
        let index = free.unwrap_or_else(|| {
            let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("pooled instances"),
                size,
                usage: BufferUsages::VERTEX | BufferUsages::STORAGE | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            slots.push(Slot {
                buffer: Arc::new(PooledBuffer { buffer, storage_group: OnceLock::new() }),
                idle_frames: 0,
            });
            slots.len() - 1
        });
        let slot = &mut slots[index];
        slot.idle_frames = 0;
        gpu.queue.write_buffer(&slot.buffer.buffer, 0, bytemuck::cast_slice(contents));
        slot.buffer.clone()
    }

    /// Call after submitting. The queue orders later writes after that work, so the buffers can be reused at once.
    pub fn end_frame(&mut self) {
        self.slots.get_mut().retain_mut(|slot| {
            slot.idle_frames += 1;
            slot.idle_frames <= MAX_IDLE_FRAMES
        });
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.slots.borrow().len()
    }
}
