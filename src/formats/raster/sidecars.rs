//! The files beside a raster that describe it: `.aux.xml`, a world file, `.prj`, `.msk` and `.hdr`.

use std::collections::BTreeSet;

use glam::DAffine2;

use super::crs::Crs;
use super::esri::number;
use super::input::{SidecarSource, split_name};
use super::xml::parse_xml;
use super::{BandRequest, Raster, RasterMetadata, tiff};
use crate::error::{Error, Result, ensure};
use crate::formats::ImportNote;
use crate::formats::note::CELL;
use crate::store::text;

/// An `.aux.xml` may hold histograms and attribute tables.
const MAX_MEGABYTES: u64 = 16;

pub(super) struct Sidecars<'a> {
    name: String,
    folder: &'a mut dyn SidecarSource,
    /// The names of the sidecars that turned out to be empty.
    empty: BTreeSet<String>,
}

pub(super) struct Sidecar {
    name: String,
    pub text: String,
}

impl Sidecar {
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(format_args!("{} beside it: {cause}", self.name))
    }

    fn crs(&self, text: &str, notes: &mut Vec<ImportNote>) -> Crs {
        Crs::parse(text).unwrap_or_else(|| {
            let message =
                format!("The coordinate system in {} cannot be read, so its units are unknown", self.name);
            notes.push(ImportNote::with_option(CELL, message));
            Crs::default()
        })
    }

    /// Parses a world file, whose origin is the centre of the first pixel.
    fn world_transform(&self) -> Result<DAffine2> {
        let numbers: Option<Vec<f64>> = self.text.split_whitespace().take(6).map(number).collect();
        let numbers = numbers.and_then(|numbers| <[f64; 6]>::try_from(numbers).ok());
        let numbers = numbers.ok_or_else(|| self.error("a world file has six numbers, one on each line"))?;
        Ok(DAffine2::from_cols_array(&numbers) * DAffine2::from_translation([-0.5; 2].into()))
    }

    /// Parses GDAL's persistent auxiliary metadata (PAM), which ArcGIS also writes.
    fn parse_aux_xml(&self, band: usize, notes: &mut Vec<ImportNote>) -> Result<RasterMetadata> {
        let xml = parse_xml(&self.text).map_err(|cause| self.error(cause))?;
        let root = xml.root_element();
        let band_number = (band + 1).to_string();
        let band_node = root.children().find(|node| {
            node.has_tag_name("PAMRasterBand") && node.attribute("band").unwrap_or("1") == band_number
        });
        let text_of = |parent: Option<roxmltree::Node>, name: &str| {
            let text = parent?.children().find(|node| node.has_tag_name(name))?.text()?.trim();
            (!text.is_empty()).then(|| text.to_owned())
        };
        let not_a_number = |name: &str, text: &str| self.error(format_args!("its {name} is {text:?}"));
        let number_of = |name: &str| {
            text_of(band_node, name)
                .map(|text| number(&text).ok_or_else(|| not_a_number(name, &text)))
                .transpose()
        };
        let transform = text_of(Some(root), "GeoTransform").map(|text| {
            match text.split(',').map(|word| number(word.trim())).collect::<Option<Vec<_>>>().as_deref() {
                Some(&[x, xx, yx, y, xy, yy]) => Ok(DAffine2::from_cols_array(&[xx, xy, yx, yy, x, y])),
                _ => Err(not_a_number("GeoTransform", &text)),
            }
        });
        let esri = || text_of(root.descendants().find(|node| node.has_tag_name("SpatialReference")), "WKT");
        let listed_unit = || {
            let is_unit = |node: &roxmltree::Node| {
                node.attribute("key").is_some_and(|key| key.eq_ignore_ascii_case("units"))
            };
            Some(band_node?.descendants().find(is_unit)?.text()?.trim().to_owned())
        };
        Ok(RasterMetadata {
            band,
            // GDAL writes the identity for a raster that is not georeferenced.
            transform: transform.transpose()?.filter(|transform| *transform != DAffine2::IDENTITY),
            crs: text_of(Some(root), "SRS")
                .or_else(esri)
                .map(|text| self.crs(&text, notes))
                .unwrap_or_default(),
            no_data: number_of("NoDataValue")?,
            scale: number_of("Scale")?,
            offset: number_of("Offset")?,
            unit: text_of(band_node, "UnitType").or_else(listed_unit),
        })
    }
}

impl<'a> Sidecars<'a> {
    pub fn of(name: &str, folder: &'a mut dyn SidecarSource) -> Self {
        Self { name: name.into(), folder, empty: BTreeSet::new() }
    }

    /// Reads the sidecar with this extension after the raster's own, or instead of it. An empty file counts as missing.
    pub fn text(&mut self, extension: &str) -> Result<Option<Sidecar>> {
        for stem in [&self.name, split_name(&self.name).0] {
            let Some(mut input) = self.folder.open(&format!("{stem}.{extension}"))? else { continue };
            let name = input.name.clone();
            ensure!(
                input.length <= MAX_MEGABYTES << 20,
                "{name} beside it is larger than {MAX_MEGABYTES} MB"
            );
            let text = text::decode(&input.peek(input.length)?);
            // DOS ended a text with Ctrl+Z.
            let text = text.trim_end_matches(['\0', '\x1a']).to_owned();
            if !text.trim().is_empty() {
                return Ok(Some(Sidecar { name, text }));
            }
            self.empty.insert(name);
        }
        Ok(None)
    }

    fn world_file(&mut self) -> Result<Option<Sidecar>> {
        let raster_extension = split_name(&self.name).1;
        let short = String::from_iter(
            [raster_extension.chars().next(), raster_extension.chars().last(), Some('w')]
                .into_iter()
                .flatten(),
        );
        [short, raster_extension + "w", "wld".into()]
            .iter()
            .find_map(|extension| self.text(extension).transpose())
            .transpose()
    }

    /// As in GDAL, an `.aux.xml` overrides the file's own metadata, and the other sidecars only fill gaps.
    pub fn merge_metadata(
        &mut self,
        mut metadata: RasterMetadata,
        notes: &mut Vec<ImportNote>,
    ) -> Result<RasterMetadata> {
        if let Some(sidecar) = self.text("aux.xml")? {
            metadata = sidecar.parse_aux_xml(metadata.band, notes)?.or(metadata);
        }
        if metadata.transform.is_none() {
            metadata.transform = self.world_file()?.map(|sidecar| sidecar.world_transform()).transpose()?;
        }
        if metadata.transform.is_some()
            && metadata.crs.horizontal.is_none()
            && let Some(sidecar) = self.text("prj")?
        {
            metadata.crs = metadata.crs.or(sidecar.crs(&sidecar.text, notes));
        }
        notes.extend(
            self.empty.iter().map(|name| {
                ImportNote::new(format!("{name} beside it is empty, so its metadata is missing"))
            }),
        );
        Ok(metadata)
    }

    pub fn apply_mask(&mut self, raster: &mut Raster) -> Result<()> {
        let Some(input) = self.folder.open(&format!("{}.msk", self.name))? else { return Ok(()) };
        let name = input.name.clone();
        let (mask, _) = tiff::decode(input, BandRequest::Named("1"))
            .map_err(|cause| Error::new(format_args!("{name} beside it: {cause}")))?;
        ensure!(mask.size == raster.size, "{name} beside it is a mask of another size");
        let channels = mask.channels();
        raster.mask_where(|_, sample| mask.values.at(sample * channels) == 0.0);
        Ok(())
    }
}
