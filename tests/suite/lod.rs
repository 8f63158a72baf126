//! Tiers and the fades between them.

use aether_avatar::AvatarLodTier::*;
use aether_avatar::*;

use crate::support::*;

#[test]
fn detail_comes_at_a_threshold_and_goes_past_the_hysteresis() {
    let config = AvatarLodConfig { thresholds: [5.0, 30.0, 100.0], hysteresis: 2.0, transition_duration: 0.3 };
    for (distance, previous_tier, expected) in [
        (6.9, FullMesh, FullMesh),
        (7.1, FullMesh, Simplified),
        (5.1, Simplified, Simplified),
        (4.9, Simplified, FullMesh),
        (31.9, Simplified, Simplified),
        (32.1, Simplified, Billboard),
        (29.9, Billboard, Simplified),
        (101.9, Billboard, Billboard),
        (102.1, Billboard, Dot),
        (99.9, Dot, Billboard),
        (500.0, FullMesh, Dot),
        (1.0, Dot, FullMesh),
        (f32::NAN, Billboard, Billboard),
    ] {
        let tier: AvatarLodTier = select_lod_tier(distance, &previous_tier, &config);
        assert_eq!(tier, expected, "at {distance} m from {previous_tier:?}");
    }
}

#[test]
fn fade_takes_its_duration_and_reverses_where_it_stands() {
    let mut solo = Solo::new(&pip());
    let mut step = |distance: f32, dt: f32| {
        solo.world.set_cameras(&[[0.0, 1.0, 900.0], [0.0, 1.0, distance]]).unwrap();
        let lod = solo.after(dt, AvatarState::lod);
        (lod.previous, lod.tier, (lod.blend * 100.0).round())
    };
    assert_eq!(step(10.0, 0.01), (Simplified, Simplified, 100.0));
    assert_eq!(step(2.0, 0.12), (Simplified, FullMesh, 40.0));
    assert_eq!(step(10.0, 0.03), (FullMesh, Simplified, 70.0));
    assert_eq!(step(10.0, 0.1), (Simplified, Simplified, 100.0));
}
