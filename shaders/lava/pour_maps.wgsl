// Draws a pour into the lava map, the owners and the currents.

#import common::cascade::cascade
#import common::frame::{MAX_SHORE_DISTANCE, frame}
#import lava::maps::{NO_LEVEL, OwnerOutput, owner_output, owner_texel, region_clip_position}
#import lava::pour_grid::{PourBlockInstance, PourVaryings, pour_distances, pour_texel, pour_vertex}

@vertex
fn vs_pour_cascade(block: PourBlockInstance, @builtin(vertex_index) index: u32) -> PourVaryings {
    var out = pour_vertex(block, index);
    let square = frame.lava_squares[cascade.x];
    out.clip_position = vec4f((out.position.xy - square.xy) * square.z, 0.0, 1.0);
    return out;
}

@fragment
fn fs_pour_shore(in: PourVaryings) -> @location(0) vec4f {
    return vec4f(pour_distances(in.cell).yx, -MAX_SHORE_DISTANCE, -MAX_SHORE_DISTANCE);
}

@fragment
fn fs_pour_owner(in: PourVaryings) -> OwnerOutput {
    let motion = pour_texel(in.cell, 1u);
    // Other lava still burns under a crust, so it melts through as the pour cools.
    let inside = min(pour_distances(in.cell).x, select(1.0, -0.3, motion.z > 0.3));
    return owner_output(owner_texel(vec2f(0.0), 0u, in.look, true, motion.w, NO_LEVEL), inside);
}

@vertex
fn vs_pour_region(block: PourBlockInstance, @builtin(vertex_index) index: u32) -> PourVaryings {
    var out = pour_vertex(block, index);
    out.clip_position = region_clip_position(out.position.xy);
    return out;
}

@fragment
fn fs_pour_current(in: PourVaryings) -> @location(0) vec4f {
    return vec4f(pour_texel(in.cell, 1u).xyz, 1.0) * smoothstep(-2.5, -1.5, pour_texel(in.cell, 0u).z);
}
