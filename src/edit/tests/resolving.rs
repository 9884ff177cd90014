use super::{refusal, weight};
use crate::store::Document;
use crate::testing::{edited, flat, height, merged, tiles};

const OURS: &str = r#"Stroke(brush: Stamp(9), path: [(40, 40)], radius: 12), Stroke(brush: Stamp(9), path: [(200, 200)], radius: 12),
    Stroke(brush: Paint("rock"), path: [(200, 200)], radius: 12, strength: 1), Stroke(brush: Stamp(3), path: [(120, 40)], radius: 9)"#;
const THEIRS: &str = r#"Stroke(brush: Stamp(-5), path: [(46, 40)], radius: 12), Stroke(brush: Stamp(-5), path: [(200, 206)], radius: 12),
    Stroke(brush: Paint("snow"), path: [(200, 206)], radius: 12, strength: 1), Stroke(brush: Stamp(4), path: [(40, 120)], radius: 9)"#;

fn has_conflicts(document: &Document) -> bool {
    tiles(document)[0].has_conflicts()
}

#[test]
fn each_region_takes_its_own_side_and_what_merged_cleanly_stays() {
    let half = edited(merged("", OURS, THEIRS), "Resolve(take: Ours, conflict: Land(at: (40, 40)))");
    assert!(has_conflicts(&half));
    assert!(refusal(&half, "Resolve(take: Ours, conflict: Land(at: (40, 40)))").contains("no conflict"));
    let whole = edited(half, "Resolve(take: Theirs, conflict: Land(at: (200, 200)))");
    let [ours, theirs] = [OURS, THEIRS].map(|script| flat(1, script));
    for (side, x, y) in [(&ours, 43, 40), (&theirs, 200, 203), (&ours, 120, 40), (&theirs, 40, 120)] {
        assert_eq!(height(&whole, x, y), height(side, x, y), "{x},{y}");
    }
    assert!(!has_conflicts(&whole));
    assert_eq!(weight(&whole, "snow", 200, 203), weight(&theirs, "snow", 200, 203));
}

#[test]
fn taking_a_side_leaves_no_cliff_where_the_overlap_ends() {
    let steepest = |document: &Document| {
        (20..70).map(|x| (height(document, x + 1, 40) - height(document, x, 40)).abs()).fold(0.0, f64::max)
    };
    let own = [OURS, THEIRS].map(|script| steepest(&flat(1, script))).into_iter().fold(0.0, f64::max);
    assert!(steepest(&merged("", OURS, THEIRS)) > 1.5 * own);
    for side in ["Ours", "Theirs"] {
        assert!(
            steepest(&edited(merged("", OURS, THEIRS), &format!("Resolve(take: {side})"))) <= 1.1 * own,
            "{side}"
        );
    }
}

#[test]
fn land_that_was_fixed_by_hand_can_be_kept_as_it_is() {
    let fixed = edited(merged("", OURS, THEIRS), "Stroke(brush: Smooth, path: [(44, 40)], radius: 20)");
    let ground = tiles(&fixed).remove(0).ground;
    let kept = edited(fixed, "Resolve(take: AsItIs)");
    assert!(tiles(&kept)[0].ground == ground);
    assert!(!has_conflicts(&kept));
}
