//! Reads a table of points saved by a spreadsheet or a GIS, detecting its delimiter, header and decimal mark.

use std::cmp::Reverse;

use crate::error::{Error, Result, ensure};

/// Candidate delimiters; the earlier wins a tie. A space stands for any run of spaces.
const DELIMITERS: [u8; 5] = [b'\t', b';', b',', b' ', b'|'];
/// The number of lines examined to detect the delimiter.
const EXCERPT_LINES: usize = 200;
const X_NAMES: [&str; 7] = ["x", "easting", "east", "xcoord", "e", "lon", "longitude"];
const Y_NAMES: [&str; 7] = ["y", "northing", "north", "ycoord", "n", "lat", "latitude"];

pub(crate) struct ImportedPoints {
    pub points: Vec<[f64; 2]>,
    /// Any assumption that was made about the columns.
    pub warning: Option<&'static str>,
}

struct CsvRow {
    line: u64,
    fields: Vec<String>,
}

/// The coordinates of `POINT (10 20)`, as QGIS and PostGIS write a geometry.
fn geometry(field: &str) -> Option<[&str; 2]> {
    let (kind, inside) = field.strip_suffix(')')?.split_once('(')?;
    let mut numbers = inside.split_whitespace();
    kind.to_uppercase().starts_with("POINT").then(|| Some([numbers.next()?, numbers.next()?]))?
}

/// The field as a number's text, if it is one. Points and commas are kept, and other digit separators removed.
fn digits(field: &str) -> Option<String> {
    let text = field.replace('−', "-").replace(['\u{a0}', '\u{202f}', '\'', '’'], "");
    let bare = text.replace(['.', ','], "");
    let is_number =
        bare.parse::<f64>().is_ok_and(f64::is_finite) && !text.ends_with(',') && !text.starts_with(',');
    is_number.then_some(text)
}

impl CsvRow {
    fn numeric(&self) -> Vec<usize> {
        (0..self.fields.len()).filter(|&column| digits(&self.fields[column]).is_some()).collect()
    }

    fn geometry(&self) -> Option<[&str; 2]> {
        self.fields.iter().find_map(|field| geometry(field))
    }

    fn holds_point(&self) -> bool {
        self.numeric().len() >= 2 || self.geometry().is_some()
    }

    /// The x and y columns, if this row is a header that names them. Names like `POINT_X` and `Easting (m)` match.
    fn named_columns(&self) -> Option<[usize; 2]> {
        let find = |names: [&str; 7]| {
            let exact = |name: &&str| self.fields.iter().position(|field| field.eq_ignore_ascii_case(name));
            let has = |field: &String, name: &str| {
                field
                    .split(|letter: char| !letter.is_alphanumeric())
                    .any(|word| word.eq_ignore_ascii_case(name))
            };
            let partly = |name: &&str| self.fields.iter().position(|field| has(field, name));
            names[..4]
                .iter()
                .find_map(exact)
                .or_else(|| names[..4].iter().find_map(partly))
                .or(names.iter().find_map(exact))
        };
        Some([find(X_NAMES)?, find(Y_NAMES)?]).filter(|[x, y]| x != y)
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(format_args!("line {}: {cause}", self.line))
    }
}

fn rows(text: &str, delimiter: u8) -> Result<Vec<CsvRow>> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut counted = 0;
    let mut line = 1;
    for record in reader.into_records() {
        let record = record.map_err(Error::new)?;
        // The CSV reader reports a record as starting before any empty lines that precede it.
        let start = record.position().map_or(counted, |position| position.byte() as usize);
        let start = start + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count() as u64;
        counted = start;
        let fields = record.iter().map(|field| field.trim().trim_matches('"').to_owned());
        let is_field =
            |field: &String| delimiter != b' ' || !(field.is_empty() || field.starts_with(['(', '[']));
        let mut row = CsvRow { line, fields: fields.filter(is_field).collect() };
        let Some(first) = row.fields.iter().find(|field| !field.is_empty()) else { continue };
        // `#REF!` and `#7` are cells, although they look like comments.
        let is_cell = first.ends_with(['!', '?']) && !first.contains(' ')
            || first == "#N/A"
            || (delimiter != b' ' && !first.starts_with("# ") && row.holds_point());
        if !first.starts_with('#') || is_cell || row.named_columns().is_some() {
            // A header may be a comment.
            if delimiter == b' ' && row.fields[0] == "#" {
                row.fields.remove(0);
            }
            rows.push(row);
        }
    }
    Ok(rows)
}

/// Picks the delimiter that yields a point on the most rows. Ties go to the one that leaves the fewest non-numeric
/// fields, and then to one that finds a header.
fn delimiter(text: &str) -> u8 {
    let excerpt = Vec::from_iter(text.lines().take(EXCERPT_LINES)).join("\n");
    let misfit = |&delimiter: &u8| {
        let all = rows(&excerpt, delimiter).unwrap_or_default();
        let points = all.iter().filter(|row| row.holds_point());
        let fields = points.clone().flat_map(|row| &row.fields);
        let words = fields.filter(|field| !field.is_empty() && digits(field).is_none());
        (Reverse(points.count()), words.count(), header(&all).is_none())
    };
    DELIMITERS.into_iter().min_by_key(misfit).unwrap_or(b',')
}

/// Finds the last row above the points that names x and y, and returns its index and those columns. A title row may
/// contain numbers, but not only numbers.
fn header(rows: &[CsvRow]) -> Option<(usize, [usize; 2])> {
    let is_data = |row: &CsvRow| {
        row.holds_point() && row.fields.iter().all(|field| !field.contains(char::is_alphabetic))
    };
    let named = |(index, row): (usize, &CsvRow)| {
        let columns = row.named_columns()?;
        (!row.holds_point()).then_some((index, columns))
    };
    let (first, _) =
        rows.iter().take(EXCERPT_LINES).take_while(|row| !is_data(row)).enumerate().find_map(named)?;
    rows.iter().enumerate().skip(first).take_while(|(_, row)| !row.holds_point()).filter_map(named).last()
}

/// The number's decimal mark, if it is unambiguous. `1,234` and `1.234` are ambiguous.
fn decimal_mark(number: &str) -> Option<char> {
    let (whole, fraction) = number.rsplit_once(['.', ','])?;
    let (mark, other) = if number[whole.len()..].starts_with('.') { ('.', ',') } else { (',', '.') };
    let whole = whole.trim_start_matches(['-', '+']);
    let could_group = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    if whole.contains(mark) { Some(other) } else { (!could_group).then_some(mark) }
}

fn value(number: &str, mark: Option<char>, delimiter: u8) -> Result<f64> {
    // Spreadsheets use semicolons in locales that have a decimal comma.
    let assumed = if !number.contains(',') { Some('.') } else { (delimiter == b';').then_some(',') };
    let unclear = || {
        let (grouped, decimal) = (number.replace(',', ""), number.replace(',', "."));
        Error::new(format_args!("{number} could be {grouped} or {decimal}. Write it as one of those"))
    };
    let mark = decimal_mark(number).or(mark).or(assumed).ok_or_else(unclear)?;
    let (whole, fraction) = number.split_once(mark).unwrap_or((number, ""));
    let is_grouped_well = whole.split(['.', ',']).skip(1).all(|group| group.len() == 3);
    let point = if fraction.is_empty() { "" } else { "." };
    let plain = format!("{}{point}{fraction}", whole.replace(['.', ','], "")).parse::<f64>().ok();
    match plain {
        Some(value) if is_grouped_well => Ok(value),
        _ => Err(Error::new(format_args!("{number} is not a number"))),
    }
}

/// Picks the x and y columns of a table with no header, from the columns that hold numbers.
fn unnamed_columns(rows: &[CsvRow]) -> Result<([usize; 2], Option<&'static str>)> {
    let is_counter = |column: usize| {
        let whole = |row: &CsvRow| row.fields.get(column)?.parse::<u64>().ok();
        whole(&rows[0]).is_some() && rows.windows(2).all(|pair| whole(&pair[0]) < whole(&pair[1]))
    };
    match rows[0].numeric()[..] {
        [x, y] => Ok(([x, y], None)),
        [x, y, _] if !is_counter(x) => {
            Ok(([x, y], Some("its three numbers in a row are taken as x, y and z")))
        }
        [] | [_] => {
            Err(rows[0].error(format_args!("{:?} is not a point, as 10.5,20 is", rows[0].fields.join(" "))))
        }
        ref all => Err(rows[0].error(format_args!(
            "it has {} numbers. Add a header row that names the columns x and y",
            all.len()
        ))),
    }
}

/// The rows that hold points, and the columns of their coordinates.
struct PointTable<'a> {
    rows: &'a [CsvRow],
    /// The x and y columns, or `None` if the points are WKT geometries.
    columns: Option<[usize; 2]>,
    /// The number of columns. A number beyond them is an error.
    width: usize,
    warning: Option<&'static str>,
}

impl<'a> PointTable<'a> {
    fn of(all: &'a [CsvRow], delimiter: u8) -> Result<Self> {
        if let Some((index, columns)) = header(all) {
            let names = &all[index].fields;
            let width = all[index].fields.len();
            // In a space-delimited table, a two-word name or an unnamed column shifts the later columns.
            let is_shifted = |row: &&CsvRow| {
                delimiter == b' ' && row.numeric().len() == row.fields.len() && row.fields.len() != width
            };
            // R leaves its column of row names without a name.
            let is_wider = |row: &CsvRow| row.fields.len() == width + 1 && !row.fields[width].is_empty();
            let below = &all[index + 1..];
            if let Some(row) =
                below.iter().find(is_shifted).or(below.first().filter(|_| below.iter().all(is_wider)))
            {
                let count = row.fields.len();
                return Err(row.error(format_args!(
                    "it has {count} fields, and the header {width}. Give each column a name"
                )));
            }
            let is_angle = names[columns[0]].to_lowercase().starts_with("lon");
            let warning = is_angle.then_some("its longitudes and latitudes are taken as the map's metres");
            let is_units = |row: &CsvRow| {
                row.fields.iter().all(|field| field.len() < 8 && !field.contains(char::is_numeric))
            };
            let first = index + 1 + usize::from(all.get(index + 1).is_some_and(is_units));
            return Ok(Self { rows: &all[first..], columns: Some(columns), width, warning });
        }
        // Only rows with no numbers are skipped as titles or headers, so a mistyped point is never skipped.
        let first = all.iter().position(|row| !row.numeric().is_empty() || row.holds_point());
        let rows = &all[first.unwrap_or(0)..];
        let Some(row) = rows.first().filter(|row| row.geometry().is_none()) else {
            return Ok(Self { rows, columns: None, width: usize::MAX, warning: None });
        };
        let (columns, warning) = unnamed_columns(rows)?;
        let unnamed = "its header names no x and y, so its first two columns of numbers are taken as those";
        let warning = warning.or((rows.len() < all.len()).then_some(unnamed));
        Ok(Self { rows, columns: Some(columns), width: row.fields.len(), warning })
    }

    fn numbers(&self, row: &CsvRow) -> Result<[String; 2]> {
        let field = |column: usize| row.fields.get(column).map_or("", String::as_str);
        let [x, y] = self.columns.map(|columns| columns.map(field)).or(row.geometry()).unwrap_or_default();
        let found = digits(x).zip(digits(y)).map(<[String; 2]>::from);
        let found = found.ok_or_else(|| row.error(format_args!("{x:?} and {y:?} are not two numbers")))?;
        // A decimal comma in a comma-delimited table would shift the columns.
        let is_wider = row.fields.iter().skip(self.width).any(|field| digits(field).is_some());
        ensure!(!is_wider, "line {}: it has more numbers than the table has columns", row.line);
        Ok(found)
    }
}

pub(crate) fn read(text: &str) -> Result<ImportedPoints> {
    let delimiter = delimiter(text);
    let all = rows(text, delimiter)?;
    let table = PointTable::of(&all, delimiter)?;
    let numbers: Vec<[String; 2]> = table.rows.iter().map(|row| table.numbers(row)).collect::<Result<_>>()?;
    let mut marks = numbers.as_flattened().iter().filter_map(|number| decimal_mark(number));
    let mark = marks.next().filter(|first| marks.all(|mark| mark == *first));
    let point = |(row, [x, y]): (&CsvRow, &[String; 2])| {
        let value = |number: &String| value(number, mark, delimiter).map_err(|cause| row.error(cause));
        Ok([value(x)?, value(y)?])
    };
    let points = table.rows.iter().zip(&numbers).map(point).collect::<Result<_>>()?;
    Ok(ImportedPoints { points, warning: table.warning })
}
