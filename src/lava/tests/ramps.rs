use super::*;
use crate::store::text::{from_ron, to_ron};

fn ramp(stops: &str) -> Ramp {
    from_ron(&format!("[{stops}]")).unwrap()
}

fn reds<const N: usize>(ramp: &Ramp, heats: [f32; N]) -> [u8; N] {
    heats.map(|heat| ramp.evaluate(heat).colour.0[0])
}

#[test]
fn a_ramp_blends_between_its_stops_and_holds_beyond_them() {
    let blended = |blend| ramp(&format!(r##"(0.75, "#c80000", 5), (0.25, "#000", 1, {blend})"##));
    assert_eq!(
        ["Constant", "Linear", "Smooth"].map(|blend| reds(&blended(blend), [0.0, 0.375, 1.0])),
        [[0, 0, 200], [0, 50, 200], [0, 31, 200]]
    );
    assert_eq!(blended("Linear").evaluate(0.5).intensity, 3.0);
}

#[test]
fn two_stops_at_one_heat_make_a_step() {
    let stepped = ramp(r##"(0, "#000"), (0.5, "#640000"), (0.5, "#f00"), (1, "#f00")"##);
    assert_eq!(reds(&stepped, [0.4999, 0.5]), [100, 255]);
}

#[test]
fn each_space_has_its_own_middle_grey() {
    // Half the light is 188, and half of Oklab's lightness is an eighth of the light.
    assert_eq!(
        [ColourSpace::Srgb, ColourSpace::Linear, ColourSpace::Oklab]
            .map(|space| space.mix(Colour([0; 3]), Colour([255; 3]), 0.5).0),
        [[128; 3], [188; 3], [99; 3]]
    );
}

#[test]
fn a_ramp_has_1_to_256_stops_within_their_limits() {
    let stops = |count| vec![Stop::plain(0.5, Colour([0; 3])); count];
    assert_eq!(
        [0, 1, 256, 257].map(|count| Ramp::try_from(stops(count)).is_ok()),
        [false, true, true, false]
    );
    for bad in [r##"[(NaN, "#000")]"##, r##"[(0, "#000", 17)]"##] {
        assert!(from_ron::<Ramp>(bad).is_err());
    }
}

#[test]
fn distributing_spaces_the_stops_evenly() {
    let heats =
        |stops: &str| ramp(stops).distributed().stops().iter().map(|stop| stop.heat).collect::<Vec<_>>();
    assert_eq!(heats(r##"(0.1, "#000"), (0.2, "#111"), (0.3, "#222")"##), [0.0, 0.5, 1.0]);
    assert_eq!(heats(r##"(0.1, "#000", 1, Constant), (0.2, "#111", 1, Constant)"##), [0.0, 0.5]);
}

fn any_stop() -> impl Strategy<Value = Stop> {
    let blend = prop::sample::select(&[
        RampInterpolation::Constant,
        RampInterpolation::Linear,
        RampInterpolation::Smooth,
    ]);
    let space = prop::sample::select(&[ColourSpace::Srgb, ColourSpace::Linear, ColourSpace::Oklab]);
    (0..=16_u8, any::<[u8; 3]>(), 1..3_u8, blend, space).prop_map(
        |(sixteenths, colour, intensity, blend, space)| Stop {
            heat: f32::from(sixteenths) / 16.0,
            colour: Colour(colour),
            intensity: intensity.into(),
            blend,
            space,
        },
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_flipped_ramp_is_the_mirror_image_and_any_ramp_survives_its_text(stops in prop::collection::vec(any_stop(), 1..9)) {
        let ramp = Ramp::try_from(stops).unwrap();
        for heat in (0..32_u8).map(|step| (f32::from(step) + 0.5) / 32.0) {
            let (original, mirrored) = (ramp.evaluate(heat), ramp.flipped().evaluate(1.0 - heat));
            prop_assert!(original.colour.to_unit().abs_diff_eq(mirrored.colour.to_unit(), 1.5 / 255.0));
            prop_assert!((original.intensity - mirrored.intensity).abs() < 1e-4);
        }
        prop_assert_eq!(from_ron::<Ramp>(&to_ron(&ramp, 1).unwrap()).unwrap(), ramp);
    }
}

#[test]
fn colours_are_read_as_people_type_them() {
    let read = |text: &str| Colour::try_from(text.to_owned()).ok();
    assert_eq!(["#FF8800", " ff8800 ", "#f80"].map(read), [Some(Colour([255, 136, 0])); 3]);
    assert_eq!(["#ff880", "orange", "#ёё8800"].map(read), [None; 3]);
}
