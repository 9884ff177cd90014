//! A disk cache for generated textures, which take seconds to make.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, iter};

use super::Texture;
use crate::math::hash;

static CACHE_DIR: OnceLock<PathBuf> = OnceLock::new();

/// Sets the cache's folder. Nothing is cached until this is called.
pub(crate) fn set_cache_dir(folder: &Path) {
    CACHE_DIR.get_or_init(|| folder.join("textures"));
}

/// Returns the textures cached by an earlier run of this exact build, or else calls `make`. Each is `side` texels
/// square.
pub(super) fn cached<const COUNT: usize>(
    name: &str,
    side: usize,
    make: impl FnOnce() -> [Texture; COUNT],
) -> [Texture; COUNT] {
    match CACHE_DIR.get().zip(build_stamp().ok()) {
        Some((folder, stamp)) => load_or_generate(&folder.join(name), stamp, side, make),
        None => make(),
    }
}

fn build_stamp() -> io::Result<u64> {
    let program = fs::metadata(env::current_exe()?)?;
    Ok(hash::of_bytes(format!("{} {:?}", program.len(), program.modified()?).as_bytes()))
}

fn load_or_generate<const COUNT: usize>(
    file: &Path,
    stamp: u64,
    side: usize,
    make: impl FnOnce() -> [Texture; COUNT],
) -> [Texture; COUNT] {
    read(file, stamp, side).unwrap_or_else(|_| {
        let textures = make();
        if let Err(cause) = write(file, stamp, &textures) {
            log::warn!("{}: {cause}", file.display());
        }
        textures
    })
}

fn checksum(textures: &[Texture], stamp: u64) -> [u8; 4] {
    let mut sum = crc32fast::Hasher::new();
    sum.update(&stamp.to_le_bytes());
    for mip in textures.iter().flat_map(|texture| &texture.mips) {
        sum.update(mip.as_flattened());
    }
    sum.finalize().to_le_bytes()
}

fn read<const COUNT: usize>(file: &Path, stamp: u64, side: usize) -> io::Result<[Texture; COUNT]> {
    let mips = || {
        iter::successors(Some(side), |side| (*side > 1).then_some(side / 2))
            .map(|side| vec![[0; 4]; side * side])
    };
    let mut file = File::open(file)?;
    let mut sum = [0; 4];
    let mut textures = [(); COUNT].map(|()| Texture { mips: mips().collect() });
    for mip in textures.iter_mut().flat_map(|texture| &mut texture.mips) {
        file.read_exact(mip.as_flattened_mut())?;
    }
    file.read_exact(&mut sum)?;
    if sum == checksum(&textures, stamp) { Ok(textures) } else { Err(io::ErrorKind::InvalidData.into()) }
}

/// A partly written file fails its checksum and is regenerated.
fn write(file: &Path, stamp: u64, textures: &[Texture]) -> io::Result<()> {
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = File::create(file)?;
    for mip in textures.iter().flat_map(|texture| &texture.mips) {
        file.write_all(mip.as_flattened())?;
    }
    file.write_all(&checksum(textures, stamp))
}

#[cfg(test)]
mod tests {
    use glam::Vec4;

    use super::*;

    #[test]
    fn a_texture_is_made_again_only_for_another_build_or_a_damaged_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("grey");
        let grey = |stamp, value: f32| {
            let [texture] = load_or_generate(&file, stamp, 32, || {
                [Texture::new(vec![Vec4::splat(value); 32 * 32], |texel| texel)]
            });
            texture.mips.last().unwrap()[0][0]
        };
        assert_eq!([grey(1, 0.2), grey(1, 0.4), grey(2, 0.6)], [51, 51, 153]);
        let mut bytes = fs::read(&file).unwrap();
        bytes[1000] ^= 1;
        fs::write(&file, &bytes).unwrap();
        assert_eq!(grey(2, 0.8), 204);
        fs::write(&file, &bytes[..100]).unwrap();
        assert_eq!(grey(2, 1.0), 255);
    }
}
