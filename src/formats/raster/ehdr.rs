//! ESRI's binary grids, `.bil`, `.bip`, `.bsq` and `.flt`, whose layout is in a `.hdr` beside them.

use glam::USizeVec2;

use super::esri::EsriHeader;
use super::input::{needs_converting, split_name};
use super::samples::{NumberKind, SampleFormat};
use super::sidecars::Sidecars;
use super::{
    ByteOrder, DecodedRaster, HeightScale, RasterFormat, RasterInput, RasterMetadata, RasterOptions, bands,
    check_size, damaged, detect,
};
use crate::error::{Error, Result, ensure};
use crate::formats::ImportNote;
use crate::formats::note::BYTE_ORDER;

struct EhdrLayout {
    size: USizeVec2,
    bands: usize,
    sample: SampleFormat,
    /// The number of bytes before the first sample.
    skip: usize,
    /// The bytes from one column, row and band to the next.
    strides: [usize; 3],
    metadata: RasterMetadata,
}

fn parse(text: &str) -> EsriHeader {
    let entry = |line: &str| {
        let mut words = line.split([' ', '\t', '=']).filter(|word| !word.is_empty()).map(str::to_lowercase);
        words.next().zip(words.next())
    };
    EsriHeader(text.lines().filter_map(entry).collect())
}

fn stated_order(header: &EsriHeader) -> Result<Option<ByteOrder>> {
    Ok(match header.0.get("byteorder").map(String::as_str) {
        None => None,
        Some("i" | "intel" | "lsbfirst" | "lsb") => Some(ByteOrder::Little),
        Some("m" | "motorola" | "msbfirst" | "msb") => Some(ByteOrder::Big),
        Some(other) => return Err(Error::new(format_args!("`byteorder` is `{other:.20}`, not I or M"))),
    })
}

impl EhdrLayout {
    fn of(header: &EsriHeader, extension: &str, order: ByteOrder) -> Result<Self> {
        let word = |key: &str| header.0.get(key).map(String::as_str);
        let size = header.size()?;
        let bands = header.count("nbands")?.unwrap_or(1);
        bands::check_count(bands)?;
        check_size(size, 1)?;
        // A GridFloat header has no `nbits`, and names its byte order in full.
        let is_float = extension == "flt" || word("byteorder").is_some_and(|order| order.ends_with("first"));
        let bits = header.count("nbits")?.unwrap_or(if is_float { 32 } else { 8 });
        let number = match word("pixeltype") {
            Some("float" | "floatingpoint") => NumberKind::Float,
            Some("signedint") => NumberKind::Signed,
            Some("unsignedint") => NumberKind::Unsigned,
            Some(other) => return Err(Error::new(format_args!("`pixeltype` cannot be `{other:.20}`"))),
            None if is_float && bits >= 32 => NumberKind::Float,
            // The specification defaults to unsigned, but SRTM and GTOPO30 omit the type and are signed.
            None if bits > 8 => NumberKind::Signed,
            None => NumberKind::Unsigned,
        };
        let sample = SampleFormat::new(number, bits, order)?;
        let bytes = sample.bytes;
        let row = size.x * sample.bytes;
        let padded = |key: &str, min: usize| Ok::<_, Error>(header.count(key)?.unwrap_or(0).max(min));
        let by_name = if matches!(extension, "bip" | "bsq") { extension } else { "bil" };
        let strides = match word("layout").or(word("interleaving")).unwrap_or(by_name) {
            "bil" => {
                let band = padded("bandrowbytes", row)?;
                [bytes, padded("totalrowbytes", band * bands)?, band]
            }
            "bip" => [bytes * bands, padded("totalrowbytes", row * bands)?, bytes],
            "bsq" => [bytes, row, row * size.y + padded("bandgapbytes", 0)?],
            other => return Err(Error::new(format_args!("`layout` is `{other:.20}`, not BIL, BIP or BSQ"))),
        };
        Ok(Self { size, bands, sample, skip: padded("skipbytes", 0)?, strides, metadata: header.metadata()? })
    }

    fn offset(&self, column: usize, row: usize, band: usize) -> u64 {
        (self.skip + column * self.strides[0] + row * self.strides[1] + band * self.strides[2]) as u64
    }
}

pub(super) fn decode(
    mut input: RasterInput,
    sidecars: &mut Sidecars,
    options: RasterOptions,
) -> Result<DecodedRaster> {
    let (stem, extension) = split_name(&input.name);
    let Some(sidecar) = sidecars.text("hdr")? else {
        ensure!(
            RasterFormat::from_file_name(&input.name).is_none(),
            "it needs its header, {stem}.hdr, beside it"
        );
        return Err(detect::unknown(&input));
    };
    let header = parse(&sidecar.text);
    if !header.0.contains_key("ncols") && !header.0.contains_key("nrows") {
        return Err(needs_converting(
            &input.path,
            format_args!("{stem}.hdr beside it is not an ESRI header"),
        ));
    }
    let order = options.byte_order.or(stated_order(&header).map_err(|cause| sidecar.error(cause))?);
    let layout = EhdrLayout::of(&header, &extension, order.unwrap_or(ByteOrder::Little));
    let layout = layout.map_err(|cause| sidecar.error(cause))?;
    let size = layout.size;
    let sample = layout.sample;
    let needed = layout.offset(size.x - 1, size.y - 1, layout.bands - 1) + sample.bytes as u64;
    let length = input.length;
    let bits = 8 * sample.bytes;
    ensure!(
        length >= needed,
        "it is truncated: it has {length} of the {needed} bytes that its header calls for"
    );
    ensure!(
        length < 2 * needed,
        "it has {length} bytes, and its header's {}×{} samples of {bits} bits take only {needed}",
        size.x,
        size.y
    );

    let selection = bands::choose((0..layout.bands).map(bands::numbered).collect(), options.bands)?;
    let mut raster = sample.allocate_raster(size, selection.kept.len())?;
    let mut rows = vec![vec![0; (size.x - 1) * layout.strides[0] + sample.bytes]; selection.kept.len()];
    for y in 0..size.y {
        for (row, &band) in rows.iter_mut().zip(&selection.kept) {
            input.read_at(layout.offset(0, y, band), row).map_err(damaged)?;
        }
        let pixel = |x: usize| rows.iter().map(move |row| &row[x * layout.strides[0]..][..sample.bytes]);
        sample.append((0..size.x).flat_map(pixel), &mut raster.values);
    }
    if order.is_none() && sample.bytes > 1 {
        let assumed = "Its header gives no byte order, so it is read as little-endian";
        raster.notes.push(ImportNote::with_option(BYTE_ORDER, assumed));
        raster.assumed_order = Some(ByteOrder::Little);
    }
    raster.scale = Some(HeightScale::METRES);
    let metadata = RasterMetadata { band: selection.kept[0], ..layout.metadata };
    selection.apply_to(&mut raster);
    Ok((raster, metadata))
}
