use super::*;

fn any_symmetry() -> impl Strategy<Value = Symmetry> {
    let centre = DVec2::new(11.0, -7.0);
    prop_oneof![
        FOLD_COUNTS.prop_map(move |count| Symmetry::Fold { centre, count }),
        (0.0..180.0).prop_map(move |degrees| Symmetry::Mirror { centre, degrees })
    ]
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_symmetry_copy_has_the_transformed_outline(shape in any_shape(), symmetry in any_symmetry(), seconds in 40.0..60.0) {
        for copy in symmetry.copies() {
            let copied = copy.transform_shape(&shape).outline(seconds);
            for point in shape.outline(seconds).into_iter().step_by(20) {
                prop_assert!(copied.iter().any(|&other| copy.transform_point(point.into()).distance(other.into()) < 0.06));
            }
        }
    }

    #[test]
    fn a_symmetrised_shape_is_symmetric_and_keeps_its_source_point(symmetry in any_symmetry(), points in 17..=64_usize, seed: u64) {
        let mut shape = Shape::new(Kind::Arena, 11.0, -7.0, 80.0).roughened(symmetry.point_count(points), 0.5, seed).with_pull_key(5, 1.0, 2.0, Ease::In);
        symmetry.align(&mut shape);
        let source_radius = shape.control_radii()[5];
        prop_assert!(!symmetry.is_symmetric(&shape));
        symmetry.symmetrise_from(&mut shape, &[5]);
        prop_assert!(symmetry.is_symmetric(&shape));
        prop_assert!((shape.control_radii()[5] - source_radius).abs() < 0.3);
        prop_assert_eq!(shape.pulls.len(), symmetry.copies().len());
    }
}
