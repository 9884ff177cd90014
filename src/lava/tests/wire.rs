use super::*;

fn adding(shape: Shape) -> Message {
    Message::adding(shapes([shape]).iter().next().unwrap())
}

fn outline_bits(shapes: &LavaShapes, seconds: f64) -> Vec<u64> {
    shapes.iter().flat_map(|placed| placed.shape.outline(seconds)).flatten().map(f64::to_bits).collect()
}

/// Any accepted message must be safe to use, and its bytes must be the canonical encoding.
fn check_decoding(bytes: &[u8]) {
    if let Ok(message) = Message::decode(bytes) {
        assert_eq!(message.encode(), bytes);
        let mut shapes = LavaShapes::default();
        if shapes.apply(&message).is_ok() {
            shapes.is_lava(DVec2::ONE, 0.0, 1.0);
            shapes.is_lava(DVec2::ONE, 0.0, 604_800.0);
            assert!(outline_bits(&shapes, 50.0).into_iter().all(|bits| f64::from_bits(bits).is_finite()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn messages_in_any_order_rebuild_the_same_outlines_bit_for_bit(list in prop::collection::vec(any_shape(), 3), seconds in 0.0..100.0) {
        let sent = shapes(list);
        let mut received = LavaShapes::default();
        for placed in sent.iter().rev() {
            received.apply(&Message::decode(&Message::adding(placed).encode()).unwrap()).unwrap();
        }
        prop_assert_eq!(&received, &sent);
        prop_assert_eq!(outline_bits(&received, seconds), outline_bits(&sent, seconds));
    }

    #[test]
    fn a_truncated_or_padded_message_is_an_error(shape in any_shape()) {
        let message = adding(shape);
        for bytes in [message.encode(), Message::removing(message.id()).encode()] {
            prop_assert!((0..bytes.len()).all(|length| Message::decode(&bytes[..length]).is_err()));
            prop_assert!(Message::decode(&[&bytes[..], &[0]].concat()).is_err());
        }
    }

    #[test]
    fn the_decoder_survives_mutated_and_random_bytes(shape in any_shape(), seed: u64) {
        let good = adding(shape).encode();
        let mut random = crate::math::hash::Random::new(seed);
        let mut below = |limit: usize| (random.range(0.0, limit as f32) as usize).min(limit - 1);
        for _ in 0..300 {
            let mut bytes = good.clone();
            for _ in 0..=below(4) {
                let index = below(bytes.len());
                match below(5) {
                    0 => bytes.insert(index, below(256) as u8),
                    1 => {
                        bytes.remove(index);
                    }
                    2 => bytes[index] = [0, 0x7f, 0x80, 0xff][below(4)],
                    _ => bytes[index] ^= 1 << below(8),
                }
            }
            check_decoding(&bytes);
            check_decoding(&(0..below(80)).map(|_| below(256) as u8).collect::<Vec<_>>());
        }
    }
}

#[test]
fn twelve_points_take_at_most_40_bytes_and_the_most_keys_fit_the_limit() {
    let arena = Shape::new(Kind::Arena, -99_999.0, 99_999.0, 5000.0);
    assert_eq!(
        [arena.clone(), arena.clone().with_level(-9.0).with_reach(9000.0)]
            .map(|shape| adding(shape).encode().len()),
        [33, 39]
    );
    let keyed = |count: u16| {
        (0..count).fold(arena.clone().roughened(64, 0.5, 1), |shape, key| match key {
            0..256 => shape.with_shift_key(key.into(), 1.0, 1.0, Ease::In),
            _ => shape.with_pull_key((key % 64) as u8, key.into(), 1.0, Ease::In),
        })
    };
    assert!(Message::decode(&adding(keyed(1024)).encode()).is_ok());
    assert!(keyed(1025).normalised().unwrap_err().to_string().contains("1024"));
    assert!(Message::decode(&vec![0; Message::MAX_BYTES + 1]).unwrap_err().to_string().contains("longer"));
}

#[test]
fn a_message_that_does_not_fit_the_map_changes_nothing() {
    let mut here = shapes([circle(Kind::Puddle, 0.0, 5.0)]);
    let before = here.clone();
    let elsewhere = shapes([circle(Kind::Puddle, 9.0, 5.0)]);
    let [known, unknown] = [&before, &elsewhere].map(|shapes| shapes.iter().next().unwrap());
    for message in [Message::adding(known), Message::replacing(unknown), Message::removing(unknown.id)] {
        assert!(here.apply(&Message::decode(&message.encode()).unwrap()).is_err());
        assert_eq!(here, before);
    }
}

/// Peers on other platforms and later releases must compute exactly this hash.
#[test]
fn a_known_message_has_a_known_outline() {
    let bytes = [
        &[1, 0, 0, 0, 0, 0, 0x80, 0x3f, 0x20, 7, 0x39, 0x30, 0x41, 2, 0, 0xc1, 0xf3, 0xff, 0x87, 9, 0][..],
        &[255, 190, 231, 140, 202, 250, 99],
        &[1, 5, 1, 0, 0, 0, 0, 0, 0, 0x80, 0x3f, 3, 0, 0, 0x20, 0x41, 0, 0, 0x40, 0x40, 0],
    ];
    let mut shapes = LavaShapes::default();
    shapes.apply(&Message::decode(&bytes.concat()).unwrap()).unwrap();
    assert_eq!(
        outline_bits(&shapes, 3.3).into_iter().fold(0, |hash, bits| crate::math::hash::mix(hash ^ bits)),
        8_680_588_982_160_975_127
    );
}
