use std::fs;

use super::dab;
use crate::script::Template;
use crate::store::pyramid::{CELLS, Pyramid, PyramidNodeId};
use crate::testing::{edited, grid, height, map, saved};
use crate::world::TileCoord;

const TOP: PyramidNodeId = PyramidNodeId { level: 2, south_west_tile: TileCoord { x: 0, y: 0 } };

#[test]
fn only_the_tiles_that_changed_are_read_again_and_the_result_is_as_if_built_anew() {
    let (folder, document) = saved(map(Template::Hills, grid(4)));
    let build = || {
        let pyramid = Pyramid::new(grid(4), Some(folder.path()));
        let top = pyramid.node(TOP);
        (top.0[0].heights.clone(), pyramid.tiles_read())
    };
    let (first, read) = build();
    assert_eq!(read, 16);
    assert!(build() == (first.clone(), 0));
    assert_eq!(f64::from(first[3 * (CELLS + 1) + 9]), height(&document, 9 * 32, 3 * 32));

    edited(document, &dab(288)).save().unwrap();
    let (second, read) = build();
    assert_eq!(read, 1);
    assert!(second != first);
    let cache = fs::read_dir(folder.path().join(".caldera/pyramid-2")).unwrap();
    for node in cache {
        fs::write(node.unwrap().path(), "damaged").unwrap();
    }
    assert!(build() == (second, 16));
}
