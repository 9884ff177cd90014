//! Reads a coordinate system's units from well-known text (WKT): OGC versions 1 and 2, and ESRI's dialect.

use std::io;

use proj4wkt::parser::{self, Attribute, Processor};

use super::crs::{self, Crs, CylindricalProjection, Ellipsoid, HorizontalCrs, VerticalCrs};

/// Limits the parser's recursion. Real systems nest about eight deep.
const MAX_DEPTH: i32 = 16;

const PROJECTED: [&str; 6] = ["PROJCS", "PROJCRS", "PROJECTEDCRS", "LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"];
const GEOGRAPHIC: [&str; 5] = ["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"];
const VERTICAL: [&str; 4] = ["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];

struct WktNode<'a> {
    keyword: &'a str,
    /// Names, numbers and labels.
    values: Vec<&'a str>,
    children: Vec<WktNode<'a>>,
}

struct WktTreeBuilder;

impl<'a> Processor<'a> for WktTreeBuilder {
    type Err = io::Error;
    type Output = WktNode<'a>;

    fn process<I>(&self, keyword: &'a str, _: usize, attributes: I) -> io::Result<WktNode<'a>>
    where
        I: Iterator<Item = Attribute<'a, WktNode<'a>>>,
    {
        let mut node = WktNode { keyword, values: Vec::new(), children: Vec::new() };
        for attribute in attributes {
            match attribute {
                Attribute::Quoted(value) | Attribute::Number(value) | Attribute::Label(value) => {
                    node.values.push(value);
                }
                Attribute::Keyword(_, child) => node.children.push(child),
            }
        }
        Ok(node)
    }
}

impl WktNode<'_> {
    fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(self.keyword))
    }

    /// The first node with one of these keywords, in depth-first order.
    fn find(&self, keywords: &[&str]) -> Option<&Self> {
        if self.is(keywords) {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.find(keywords))
    }

    fn number(&self, index: usize) -> Option<f64> {
        self.values.get(index)?.parse().ok()
    }

    /// The unit of a coordinate system, or else of its first axis.
    fn unit(&self) -> Option<f64> {
        let declared = self.children.iter().find(|child| child.is(&["UNIT", "LENGTHUNIT", "ANGLEUNIT"]));
        let of_axis = || self.children.iter().filter(|child| child.is(&["AXIS"])).find_map(Self::unit);
        declared.map_or_else(of_axis, |unit| unit.number(1))
    }

    fn points_down(&self) -> bool {
        let has_value = |index: usize, word: &str| {
            self.values.get(index).is_some_and(|value| value.eq_ignore_ascii_case(word))
        };
        (self.is(&["AXIS"]) && has_value(1, "down"))
            || (has_value(0, "direction") && self.number(1) == Some(-1.0))
    }
}

fn cylindrical_projection(text: &str, system: &WktNode) -> Option<CylindricalProjection> {
    // ESRI appends the vertical system to the horizontal one, instead of wrapping both in a compound system.
    let horizontal =
        text.split_once("VERTCS[").map_or(text, |(before, _)| before.trim_end().trim_end_matches(','));
    // Version 1 cannot say that Web Mercator is spherical, so GDAL adds a definition that does.
    let added = system.find(&["EXTENSION"]).filter(|extension| extension.values.first() == Some(&"PROJ4"));
    let added = added.and_then(|extension| extension.values.get(1)).map(|&definition| definition.to_owned());
    let definition = added.or_else(|| proj4wkt::wkt_to_projstring(horizontal).ok());
    if let Some(projection) = definition.and_then(|definition| crs::projection(&definition)) {
        return CylindricalProjection::of(projection);
    }
    let method = system.find(&["PROJECTION", "METHOD"])?.values.first()?.to_lowercase();
    (method.starts_with("mercator") || method.ends_with("pseudo mercator"))
        .then_some(CylindricalProjection::UNREAD_MERCATOR)
}

fn horizontal(text: &str, system: &WktNode) -> Option<HorizontalCrs> {
    if system.is(&PROJECTED) {
        return Some(HorizontalCrs::Projected {
            metres: system.unit()?,
            stretch: cylindrical_projection(text, system),
        });
    }
    let shape = system.find(&["SPHEROID", "ELLIPSOID"])?;
    let ellipsoid = Ellipsoid::flattened(shape.number(1)? * shape.unit().unwrap_or(1.0), shape.number(2)?);
    Some(HorizontalCrs::Geographic { radians: system.unit()?, ellipsoid })
}

pub(super) fn read(text: &str) -> Option<Crs> {
    let (mut depth, mut is_quoted) = (0, false);
    for letter in text.chars() {
        is_quoted ^= letter == '"';
        depth += i32::from(!is_quoted) * (i32::from(letter == '[') - i32::from(letter == ']'));
        if !(0..=MAX_DEPTH).contains(&depth) {
            return None;
        }
    }
    let all = format!("ALL[{text}]");
    let root = parser::parse(&all, &WktTreeBuilder).ok()?;
    let vertical = root.find(&VERTICAL).and_then(|system| {
        Some(VerticalCrs {
            metres: system.unit()?,
            is_depth: system.children.iter().any(WktNode::points_down),
        })
    });
    let horizontal =
        root.find(&[&PROJECTED[..], &GEOGRAPHIC].concat()).and_then(|system| horizontal(text, system));
    (horizontal.is_some() || vertical.is_some()).then_some(Crs { horizontal, vertical })
}
