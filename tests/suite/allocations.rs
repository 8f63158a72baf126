//! A steady frame never touches the heap.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use aether_avatar::*;

use crate::support::*;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn steady_frame_allocates_nothing() {
    let model = pip();
    let mut solo = Solo::with(&model, |config| {
        config.skinning.method = SkinningMethod::DualQuaternion;
        config.max_active_morphs = 1;
    });
    let mut out = vec![0; VertexLayout::default().size(model.vertices().len())];
    // As a render thread does, this holds the last frame while the next one is made.
    let mut held = solo.world.snapshot();
    let mut frame = |step: usize| {
        let tracking = three_point([0.0, 1.0 - 0.01 * step as f32, 0.0], [0.3, 0.7, 0.2], [-0.3, 0.7, 0.2]);
        solo.avatar().set_tracking(&tracking.with(TrackerRole::Hips, at([0.0, 0.5, 0.0])));
        solo.avatar().set_visemes(&Viseme::ALL[step % 15].into());
        solo.world.set_cameras(&[[step as f32, 0.0, 0.0]]).unwrap();
        solo.world.update(0.011).unwrap();
        solo.world.update_late(solo.id).unwrap();
        held = solo.world.snapshot();
        held.avatar(solo.id).unwrap().skin(&VertexLayout::default(), &mut out).unwrap();
    };
    (0..5).for_each(&mut frame);
    let before = ALLOCATIONS.get();
    (5..30).for_each(&mut frame);
    assert!(before > 0);
    assert_eq!(ALLOCATIONS.get(), before);
}
