//! One function for each parser. Each returns whether the input was accepted, and panics if accepted input then
//! misbehaves.

use std::sync::LazyLock;

use aether_avatar::*;

use super::mutate::split;

#[path = "../../../src/bin/aether/recording.rs"]
#[allow(dead_code, reason = "the tool uses the rest")]
mod recording;

/// A small avatar that has every part.
static FIGURE: LazyLock<Model> =
    LazyLock::new(|| Model::load(include_bytes!("../../frozen/v1/figure.aavatar"), &LoadOptions::default()).unwrap());
static LOCOMOTION: LazyLock<AnimationGraph> = LazyLock::new(AnimationGraph::locomotion);
/// The vehicle that avatars ride in the packet seeds.
pub const VEHICLE: u32 = 7;

/// The input is a whole file, or else JSON and a buffer, which are packed into a GLB with correct lengths.
pub fn gltf(input: &[u8]) -> bool {
    let ((json, binary), size) = (split(input), |bytes: usize| (bytes as u32).to_le_bytes());
    if !input.starts_with(b"{") || binary.is_empty() {
        return file(input);
    }
    let [json_length, binary_length] = [json, binary].map(|part| part.len().next_multiple_of(4));
    let mut glb = [*b"glTF", size(2), size(28 + json_length + binary_length), size(json_length), *b"JSON"].concat();
    glb.extend(json.iter().chain(b"   ").take(json_length));
    glb.extend([size(binary_length), *b"BIN\0"].concat());
    glb.extend(binary.iter().chain(&[0; 3]).take(binary_length));
    file(&glb)
}

pub use self::{file as bvh, gltf as vrma};

/// The input is the manifest and the later chunks. They are given a correct header and checksum.
pub fn aavatar(input: &[u8]) -> bool {
    let (json, chunks) = split(input);
    let mut bytes =
        [&b"\x89AAVATAR\x01"[..], &[0; 23], b"JSON\0\0\0\0", &(json.len() as u64).to_le_bytes(), json].concat();
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    bytes.extend(chunks);
    let length = bytes.len() as u64;
    bytes[16..24].copy_from_slice(&length.to_le_bytes());
    let checksum = crc32fast::hash(&bytes[16..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    file(&bytes)
}

pub fn file(bytes: &[u8]) -> bool {
    let choice = crc32fast::hash(bytes) as usize;
    let mut options = LoadOptions::in_space([Space::Gltf, Space::Unity, Space::Unreal, Space::OpenXr][choice % 4]);
    _ = Model::external_files(bytes, &options);
    let defaults = options.limits;
    (options.limits.vertices, options.limits.decoded_bytes, options.limits.image_size) = (5_000, 16 << 20, 256);
    let Ok(model) = Model::load(bytes, &options) else { return false };
    model.images().iter().for_each(|image| drop(image.decode(4)));
    for (index, upload) in model.texture_uploads(4).unwrap().iter().enumerate() {
        assert_eq!(4 * model.decode_texture(index, 4).unwrap().texels.len(), upload.byte_count);
    }
    assert!(model.draws().len() >= model.submeshes().len());
    if (choice >> 8).is_multiple_of(64) {
        _ = model.bake_atlas();
    }
    options.limits = defaults;
    if (choice >> 14).is_multiple_of(16) {
        optimize(&model, &options, choice as u64);
    }
    let saved = Model::load(&model.to_aavatar(), &options).expect("what was loaded can be saved and loaded again");
    assert_eq!(saved.indices(), model.indices());

    let mut stage = Stage::new(&model, choice >> 2);
    stage.step(0.0);
    (0..model.expressions().len()).for_each(|index| stage.avatar().set_expression(index, 0.7).unwrap());
    stage.avatar().set_visemes(&Viseme::Aa.into());
    stage.avatar().set_gaze(Gaze::Target([1.0, 2.0, 3.0])).unwrap();
    stage.avatar().set_graph(&LOCOMOTION);
    stage.step(0.02);
    for clip in 0..model.clips().len().min(3) {
        let (mut other, time) = (Stage::new(&FIGURE, 0), model.clips()[clip].duration * 0.4);
        for stage in [&mut stage, &mut other] {
            _ = stage.avatar().set_clip(&model, clip, time);
            stage.step(0.02);
        }
        let definition = GraphDefinition::new(LayerDefinition::new([StateDefinition::clip("only", "own")], []));
        if let Some(Ok(graph)) = (time < 5.0).then(|| AnimationGraph::new(&definition, &[("own", &model, clip)])) {
            other.avatar().set_graph(&graph);
            other.step(0.3);
        }
    }
    stage.follow();
    stage.avatar().set_calibration(Calibration::from_eye_height(1.5).ok());
    stage.follow();
    stage.act(&model);
    let mut packet = [0; PacketOptions::MAX_BYTES];
    if let Ok(size) = stage.avatar().write_packet(&PacketOptions::default(), &mut packet) {
        stage.avatar().clear_tracking();
        stage.avatar().receive_packet(&packet[..size]).expect("a packet that was written can be read");
        stage.step(0.02);
    }
    true
}

/// Optimises the model to random limits. Each is the model's current count, half of that, or 1.
fn optimize(model: &Model, load_options: &LoadOptions<'_>, seed: u64) {
    let (mut options, mut random) = (OptimizeOptions::new(AvatarRatingBucket::S), fastrand::Rng::with_seed(seed));
    options.texture_formats = &[TextureFormat::Bc7];
    options.fits_springs = true;
    for &metric in Metric::ALL {
        let count = model.stats().get(metric);
        let is_fixed = [Metric::Extent, Metric::SurfaceArea].contains(&metric);
        let most = if is_fixed { u64::MAX } else { [count, count, count.div_ceil(2), 1][random.usize(..4)] };
        options.budget = options.budget.with(metric, [most; 4]);
    }
    match model.optimize(&options, |_| true) {
        Ok(optimized) => {
            let saved =
                Model::load(&optimized.model.to_aavatar(), load_options).expect("what was optimised can be loaded");
            assert_eq!(saved.expressions().len(), model.expressions().len());
            Stage::new(&saved, 0).step(0.02);
        }
        Err(cause) => {
            assert!(cause.kind() != ErrorKind::InvalidArgument && cause.kind() != ErrorKind::Cancelled, "{cause}")
        }
    }
}

pub fn graph(input: &[u8]) -> bool {
    let built = GraphDefinition::from_json(input)
        .and_then(|definition| AnimationGraph::new(&definition, &[("own", &FIGURE, 0)]));
    let Ok(graph) = built else { return false };
    let mut stage = Stage::new(&FIGURE, 0);
    stage.avatar().set_graph(&graph);
    for (value, dt) in [(0.0, 0.0), (1.0, 0.05), (1.0, 0.4), (-2.5, 3.0), (1e9, 0.01), (0.0, 0.1)] {
        (0..8).for_each(|parameter| drop(stage.avatar().set_parameter(parameter, value)));
        stage.step(dt);
        let moved = stage.avatar().take_root_motion();
        assert_finite(&[&moved.translation[..], &moved.rotation].concat());
    }
    true
}

pub fn calibration(input: &[u8]) -> bool {
    let Ok(calibration) = Calibration::from_bytes(input) else { return false };
    Calibration::from_bytes(&calibration.to_bytes()).expect("what was loaded can be saved and loaded again");
    let mut stage = Stage::new(&FIGURE, 0);
    stage.avatar().set_calibration(Some(calibration));
    stage.follow();
    let view = stage.avatar().viewpoint().unwrap();
    assert_finite(&[&view.position[..], &[view.eye_height, view.play_scale, view.play_lift]].concat());
    true
}

/// The input is a series of packets, each after a byte of its length and a byte of the milliseconds until the next.
/// Each packet's checksum is corrected.
pub fn packets(mut input: &[u8]) -> bool {
    let (mut stage, mut is_taken) = (Stage::new(&FIGURE, 0), true);
    stage.world.set_vehicle(VEHICLE, Some(&Transform::IDENTITY)).unwrap();
    while let [length, wait, rest @ ..] = input {
        let (packet, later) = rest.split_at(rest.len().min(usize::from(*length)));
        let mut packet = packet.to_vec();
        if let Some((body, check)) = packet.split_last_chunk_mut() {
            *check = (crc32fast::hash(body) as u16).to_le_bytes();
        }
        is_taken &= stage.avatar().receive_packet(&packet).is_ok();
        stage.step(if *wait == 255 { 100.0 } else { f32::from(*wait) / 1000.0 });
        input = later;
    }
    is_taken
}

/// The input is an appearance message, whose checksum is corrected.
pub fn appearance(input: &[u8]) -> bool {
    let mut message = input.to_vec();
    if let Some((body, check)) = message.split_last_chunk_mut() {
        *check = crc32fast::hash(body).to_le_bytes();
    }
    let mut stage = Stage::new(&FIGURE, 0);
    let is_taken = stage.avatar().receive_appearance(&message).is_ok();
    stage.step(0.01);
    let forwarded = stage.avatar().write_appearance().unwrap();
    Stage::new(&FIGURE, 0).avatar().receive_appearance(&forwarded).expect("an appearance that was written can be read");
    is_taken
}

pub fn tracking(input: &[u8]) -> bool {
    let Ok(recording) = recording::Recording::parse(input) else { return false };
    let mut stage = Stage::new(&FIGURE, 0);
    for (dt, frame) in recording.steps() {
        if !input.len().is_multiple_of(4) && stage.avatar().calibration().is_none() {
            let mode =
                [CalibrationMode::Height, CalibrationMode::ArmSpan, CalibrationMode::Seated][input.len() % 4 - 1];
            _ = stage.avatar().calibrate(frame, mode);
        }
        stage.avatar().set_tracking(frame);
        stage.step(dt);
    }
    true
}

#[track_caller]
fn assert_finite(numbers: &[f32]) {
    assert!(numbers.iter().all(|number| number.is_finite()), "an output is NaN or infinite");
}

struct Stage {
    world: World,
    id: AvatarId,
}

impl Stage {
    fn new(model: &Model, choice: usize) -> Self {
        let mut config = WorldConfig::default();
        (config.space, config.minimum_rating, config.skinning.max_bones) =
            (model.space(), AvatarRatingBucket::OverBudget, u32::MAX);
        config.skinning.method = [SkinningMethod::Linear, SkinningMethod::DualQuaternion][choice % 2];
        let mut world = World::new(config).unwrap();
        Self { id: world.add_avatar(model).unwrap(), world }
    }

    fn avatar(&mut self) -> &mut Avatar {
        self.world.avatar_mut(self.id).unwrap()
    }

    /// Drives the avatar with three trackers, and then with all of them.
    fn follow(&mut self) {
        let mut frame = TrackingFrame::default();
        for (index, &role) in TrackerRole::ALL.iter().enumerate() {
            let position = [[0.0, 0.3, -0.3][index % 3], 1.4 - 0.12 * index as f32, 0.1];
            frame.set(role, Some(IkTarget { position, rotation: Some([0.0, 0.6, 0.0, 0.8]) }));
            if index == 2 || index == 10 {
                self.avatar().set_tracking(&frame);
                self.step(0.1);
            }
        }
    }

    /// Sets a seat, every target, an emote and a grab. The model may refuse any of them.
    fn act(&mut self, model: &Model) {
        _ = self.avatar().set_seat(Some(Seat::new([0.2, 0.5, 0.0], [0.0, 0.6, 0.0, 0.8])));
        for (index, &kind) in TargetKind::ALL.iter().enumerate() {
            let target = BodyTarget::at([0.3, 0.12 * index as f32, 0.2]).with_rotation([0.6, 0.0, 0.0, 0.8]);
            _ = self.avatar().set_target(kind, Some(target));
        }
        _ = self.avatar().play_emote(model, 0, &Emote::default());
        for bone in 0..model.bones().len() {
            _ = self.avatar().grab_spring(bone % SpringGrab::SLOTS, Some(SpringGrab::new(bone, [0.0, 1.0, 0.5])));
        }
        self.step(0.1);
        let hit = self.world.snapshot().cast_ray(&Ray::new([0.0, 1.0, 3.0], [0.0, 0.0, -1.0])).unwrap();
        assert_finite(&hit.map_or([0.0; 3], |hit| hit.position));
        for line in self.world.debug_lines(self.id).unwrap() {
            assert_finite(&[line.start, line.end].concat());
        }
    }

    #[track_caller]
    fn step(&mut self, dt: f32) {
        self.world.update(dt).unwrap();
        while let Some(step) = self.world.poll_footstep() {
            assert_finite(&step.position);
        }
        let snapshot = self.world.snapshot();
        let state = snapshot.avatar(self.id).unwrap();
        for bone in state.bones().chain(state.local_bones()).chain([state.root()]) {
            assert_finite(&bone.translation);
            assert_finite(&bone.rotation);
            assert_finite(&bone.scale);
        }
        for tier in [AvatarLodTier::FullMesh, AvatarLodTier::Simplified] {
            assert_finite(bytemuck::cast_slice(&state.vertices(tier)));
        }
        assert_finite(state.bounds().as_flattened());
        assert_finite(&state.socket(Socket::NameTag).unwrap().translation);
        assert_finite(state.morph_weights());
        state.material_values().iter().for_each(|material| assert_finite(&material.value));
    }
}
