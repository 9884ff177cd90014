//! Other tools' files, to and from plain data. Knows nothing of maps.

mod fewest_stops;
pub(crate) mod ggr;

#[cfg(test)]
mod tests;
