// Simplex noise (Perlin; Gustavson) and Voronoi cells, on lattices that move.

// Where the origin of `place` lies in one lattice. The caller works that out in double precision and splits it,
// so the lava is as smooth after a week, or 60 km out, as at the start.
struct Anchor {
    cell: vec3i,
    cells_per_metre: f32,
    within: vec3f,
}

// Three numbers from 0 to 1.
fn lattice_random(cell: vec3i) -> vec3f {
    let bits = bitcast<vec3u>(cell) * vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    var hash = bits.x ^ bits.y ^ bits.z;
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    hash ^= hash >> 13u;
    return vec3f(vec3i((vec3u(hash) >> vec3u(0u, 10u, 20u)) & vec3u(1023u))) / 1023.0;
}

// One corner's share of the noise: its slope east and north, and its value.
fn simplex_corner(cell: vec3i, corner: vec3f, within: vec3f) -> vec3f {
    let skewed = within - corner;
    let offset = skewed - dot(skewed, vec3f(1.0 / 6.0));
    let gradient = lattice_random(cell + vec3i(corner)) - 0.5;
    let near = max(0.5 - dot(offset, offset), 0.0);
    let along = dot(gradient, offset);
    return near * near * vec3f(near * gradient.xy - 6.0 * along * offset.xy, near * along);
}

// The slope, per cell, and a value from about -1 to 1.
fn simplex(anchor: Anchor, place: vec2f) -> vec3f {
    let at = vec3f(place * anchor.cells_per_metre, 0.0);
    let skewed = at + dot(at, vec3f(1.0 / 3.0)) + anchor.within;
    let cell = anchor.cell + vec3i(floor(skewed));
    let within = fract(skewed);
    let rank = vec3f(within.xxy >= within.yzz);
    let beaten = vec3f(rank.x + rank.y, 1.0 - rank.x + rank.z, 2.0 - rank.y - rank.z);
    return 62.0 * (simplex_corner(cell, vec3f(0.0), within) + simplex_corner(cell, step(vec3f(1.5), beaten), within)
        + simplex_corner(cell, step(vec3f(0.5), beaten), within) + simplex_corner(cell, vec3f(1.0), within));
}

// The two nearest sites so far, which may come from several lattices.
struct Sites {
    // Squared, in cells.
    distances: vec2f,
    // Their offsets, east and north.
    to_nearest: vec2f,
    to_second: vec2f,
    // The nearest one's.
    random: vec3f,
}

fn no_sites() -> Sites {
    return Sites(vec2f(9.0), vec2f(0.0), vec2f(0.0), vec3f(0.0));
}

// Adds a lattice's sites, whose x and y run along `axes`. As `handicap` grows from 0 to 1, their cells shrink away
// between those of the other lattices, as in a power diagram. So lattices blend with no double image.
fn with_sites(so_far: Sites, anchor: Anchor, place: vec2f, axes: mat2x2f, handicap: f32) -> Sites {
    let at = place * anchor.cells_per_metre + anchor.within.xy;
    let cell = anchor.cell + vec3i(vec2i(floor(at)), 0);
    var sites = so_far;
    var neighbour = 0;
    loop {
        let offset = vec2i(neighbour % 3, neighbour / 3) - 1;
        let site = lattice_random(cell + vec3i(offset, 0));
        let in_lattice = vec2f(offset) + site.xy - fract(at);
        let to_site = axes * in_lattice;
        let distance = dot(in_lattice, in_lattice) + handicap * (0.1 + 0.5 * site.z + 1.2 * handicap * handicap);
        let beats = vec2f(distance) < sites.distances;
        sites = Sites(
            vec2f(min(sites.distances.x, distance), clamp(distance, sites.distances.x, sites.distances.y)),
            select(sites.to_nearest, to_site, beats.x),
            select(select(sites.to_second, to_site, beats.y), sites.to_nearest, beats.x),
            select(sites.random, site, beats.x),
        );
        neighbour++;
        continuing { break if neighbour == 9; }
    }
    return sites;
}
