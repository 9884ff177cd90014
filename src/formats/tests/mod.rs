mod points;
mod ramps;
mod texture_sets;
