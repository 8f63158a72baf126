//! One motion, written as BVH in each tool's conventions, must play alike.

use std::f32::consts::{FRAC_PI_2, PI};
use std::fmt::Write;

use aether_avatar::*;
use glam::{EulerRot, Quat, Vec3, vec3};

use crate::humanoid::{CONVENTIONS, bone_names};
use crate::support::*;

const FRAMES: usize = 12;
const HIPS_HEIGHT: f32 = 0.95;

/// The conventions in which a tool writes [`person`] as BVH.
#[derive(Clone)]
struct Style {
    /// The rotation from glTF's space to the file's.
    to_file: Quat,
    metres_per_unit: f32,
    names: Vec<String>,
    /// Each bone's axes in the T-pose, in glTF's space. By default they are the file's.
    axes: Option<Vec<Quat>>,
    /// Whether the root's position channels add to its offset, where by default they are the whole position.
    root_adds: bool,
    /// How far the whole motion is raised, in metres.
    height: f32,
    /// How far the arms hang in the first frame, in radians.
    first_droop: f32,
}

impl Default for Style {
    fn default() -> Self {
        let (to_file, names) = (Quat::IDENTITY, person().bone_names);
        Self { to_file, metres_per_unit: 0.01, names, axes: None, root_adds: false, height: 0.0, first_droop: 0.0 }
    }
}

/// Each bone's position, and its rotation from the T-pose, as the performer steps forward on the right leg and waves.
fn pose(frame: usize, first_droop: f32) -> Vec<(Vec3, Quat)> {
    let (person, t) = (person(), frame as f32 / (FRAMES - 1) as f32);
    let droop = first_droop + (1.2 - first_droop) * t;
    let mut pose: Vec<(Vec3, Quat)> = Vec::new();
    for (bone, name) in person.bones.iter().zip(&person.bone_names) {
        let local_rotation = match name.as_str() {
            "chest" => Quat::from_rotation_y(0.4 * t),
            "leftUpperArm" => Quat::from_rotation_z(-droop),
            "rightUpperArm" => Quat::from_rotation_z(droop - 2.0 * t),
            "leftLowerArm" => Quat::from_rotation_y(-1.3 * t),
            "leftUpperLeg" => Quat::from_rotation_x(-0.9 * t),
            "leftLowerLeg" => Quat::from_rotation_x(1.1 * t),
            _ => Quat::IDENTITY,
        };
        pose.push(match bone.parent {
            Some(parent) => {
                let offset = Vec3::from(bone.position) - Vec3::from(person.bones[parent].position);
                (pose[parent].0 + pose[parent].1 * offset, pose[parent].1 * local_rotation)
            }
            None => (vec3(0.0, HIPS_HEIGHT, 0.5 * t), local_rotation),
        });
    }
    pose
}

impl Style {
    fn axes(&self, bone: usize) -> Quat {
        self.axes.as_ref().map_or(self.to_file.inverse(), |axes| axes[bone])
    }

    fn offset(&self, parent: usize, metres: Vec3) -> String {
        let Vec3 { x, y, z } = self.axes(parent).inverse() * metres / self.metres_per_unit;
        format!("OFFSET {x} {y} {z}")
    }

    /// Writes a bone and those below it, and notes their order.
    fn write_joint(&self, text: &mut String, order: &mut Vec<usize>, index: usize) {
        let (bones, name) = (person().bones, &self.names[index]);
        let position = |bone: usize| Vec3::from(bones[bone].position);
        let rotations = "Zrotation Xrotation Yrotation";
        order.push(index);
        if let Some(parent) = bones[index].parent {
            let offset = self.offset(parent, position(index) - position(parent));
            writeln!(text, "JOINT {name}\n{{\n{offset}\nCHANNELS 3 {rotations}").unwrap();
        } else {
            let Vec3 { x, y, z } = self.to_file * self.root_offset() / self.metres_per_unit;
            writeln!(text, "ROOT {name}\n{{\nOFFSET {x} {y} {z}").unwrap();
            writeln!(text, "CHANNELS 6 Xposition Yposition Zposition {rotations}").unwrap();
        }
        let children: Vec<_> = (0..bones.len()).filter(|&child| bones[child].parent == Some(index)).collect();
        children.iter().for_each(|&child| self.write_joint(text, order, child));
        if children.is_empty() {
            let Vec3 { x, y, .. } = position(index);
            let tip = match index {
                HEAD => Vec3::Y * 0.15,
                _ if y < 0.1 => vec3(0.0, -y, 0.15),
                _ => Vec3::X * 0.1 * x.signum(),
            };
            writeln!(text, "End Site\n{{\n{}\n}}", self.offset(index, tip)).unwrap();
        }
        text.push_str("}\n");
    }

    fn root_offset(&self) -> Vec3 {
        Vec3::Y * HIPS_HEIGHT * f32::from(self.root_adds)
    }

    fn bvh(&self) -> String {
        let (mut text, mut order, bones) = ("HIERARCHY\n".to_owned(), Vec::new(), person().bones);
        self.write_joint(&mut text, &mut order, HIPS);
        writeln!(text, "MOTION\nFrames: {FRAMES}\nFrame Time: 0.1").unwrap();
        for frame in 0..FRAMES {
            let pose = pose(frame, self.first_droop);
            let root = pose[HIPS].0 - self.root_offset() + Vec3::Y * self.height;
            let mut values = (self.to_file * root / self.metres_per_unit).to_array().to_vec();
            let in_file = |bone: usize| self.to_file * pose[bone].1 * self.axes(bone);
            for &bone in &order {
                let local = bones[bone].parent.map_or(Quat::IDENTITY, in_file).inverse() * in_file(bone);
                values.extend(<[f32; 3]>::from(local.to_euler(EulerRot::ZXY)).map(f32::to_degrees));
            }
            writeln!(text, "{}", values.iter().map(f32::to_string).collect::<Vec<_>>().join(" ")).unwrap();
        }
        text
    }

    fn load(&self, configure: impl FnOnce(&mut BvhOptions)) -> Result<Model, Error> {
        let mut options = LoadOptions::default();
        configure(&mut options.bvh);
        Model::load(self.bvh().as_bytes(), &options)
    }

    /// How far, in metres, any joint of the figure is from the performer's in the last frame.
    fn error(&self, clip: &Model) -> f32 {
        let mut solo = Solo::new(&figure().model());
        solo.avatar().set_clip(clip, 0, 10.0).unwrap();
        let found: Vec<_> = solo.after(0.0, |state| state.bones().map(|bone| Vec3::from(bone.translation)).collect());
        let expected = pose(FRAMES - 1, self.first_droop);
        found.iter().zip(expected).map(|(found, (expected, _))| found.distance(expected)).fold(0.0, f32::max)
    }

    #[track_caller]
    fn assert_plays(&self, warning: &str) {
        let clip = self.load(|_| {}).unwrap();
        assert_close(self.error(&clip), 0.0, 0.005);
        assert_warned(&clip, warning);
    }
}

fn z_up() -> Style {
    Style { to_file: Quat::from_rotation_x(FRAC_PI_2), ..Style::default() }
}

/// Bone axes with which every bone lies along its local X, as in LAFAN1.
fn along_x() -> Vec<Quat> {
    let limb = |arm: Quat| [[arm; 4].as_slice(), &[Quat::from_rotation_z(-FRAC_PI_2); 3]].concat();
    [vec![Quat::from_rotation_z(FRAC_PI_2); 5], limb(Quat::IDENTITY), limb(Quat::from_rotation_y(PI))].concat()
}

/// A file whose up axis, units, bone axes and root convention must all be guessed.
pub fn unusual_bvh() -> String {
    Style { root_adds: true, metres_per_unit: 0.1, axes: Some(along_x()), first_droop: 1.0, ..z_up() }.bvh()
}

#[test]
fn usual_bvh_has_no_warning() {
    let clip = Style::default().load(|_| {}).unwrap();
    assert_close(Style::default().error(&clip), 0.0, 0.005);
    assert_eq!(clip.warnings(), [""; 0]);
}

#[test]
fn up_axis_unit_and_root_positions_are_found_and_said() {
    z_up().assert_plays("up axis is Z");
    Style { metres_per_unit: 0.0254, ..Style::default() }.assert_plays("unit is 0.0254 m");
    Style { metres_per_unit: 1.0, ..Style::default() }.assert_plays("--bvh-unit");
    Style { root_adds: true, ..Style::default() }.assert_plays("add to its offset");
}

#[test]
fn root_that_never_turns_is_stood_up_too() {
    let style = Style { first_droop: 1.0, ..z_up() };
    let root = "ROOT Reference { OFFSET 0 0 0 CHANNELS 0\nJOINT hips";
    let text = style.bvh().replace("ROOT hips", root).replace("MOTION", "}\nMOTION");
    assert_close(style.error(&load(text.as_bytes()).unwrap()), 0.0, 0.005);
}

#[test]
fn offsets_that_are_no_standing_body_take_their_rest_from_a_frame() {
    Style { axes: Some(along_x()), first_droop: 1.0, ..Style::default() }.assert_plays("made from frame 0");
}

#[test]
fn body_in_the_air_is_put_on_the_floor_unless_the_host_keeps_its_height() {
    let style = Style { height: 3.0, ..Style::default() };
    let lowered = style.load(|_| {}).unwrap();
    assert!(style.error(&lowered) < 0.07);
    assert_warned(&lowered, "--bvh-keep-height");
    assert_close(style.error(&style.load(|bvh| bvh.keeps_height = true).unwrap()), 3.0, 0.005);
}

#[test]
fn host_overrides_each_guess() {
    let style = Style { root_adds: true, metres_per_unit: 0.1, axes: Some(along_x()), ..z_up() };
    let load = |change: fn(&mut BvhOptions)| {
        style.load(|bvh| {
            (bvh.up, bvh.metres_per_unit, bvh.keeps_height) = (Some(UpAxis::Z), Some(0.1), true);
            (bvh.root_positions, bvh.rest) = (Some(RootPositions::AddToOffset), Some(BvhRest::Frame(0)));
            change(bvh);
        })
    };
    let told = load(|_| {}).unwrap();
    assert!(style.error(&told) < 0.005 && told.warnings().is_empty());
    let sunk = load(|bvh| bvh.root_positions = Some(RootPositions::ReplaceOffset)).unwrap();
    assert_close(style.error(&sunk), HIPS_HEIGHT, 0.005);
    assert!(style.error(&load(|bvh| bvh.up = Some(UpAxis::Y)).unwrap()) > 1.0);
    assert!(style.error(&load(|bvh| bvh.rest = Some(BvhRest::Offsets)).unwrap()) > 0.02);
    let doubled = load(|bvh| bvh.metres_per_unit = Some(0.2)).unwrap();
    assert_close(Vec3::from(doubled.bones()[1].rest.translation).length(), 0.2, 1e-4);
    assert_refused(load(|bvh| bvh.rest = Some(BvhRest::Frame(12))), ErrorKind::InvalidArgument, "no frame 12");
    assert_refused(load(|bvh| bvh.metres_per_unit = Some(f32::NAN)), ErrorKind::InvalidArgument, "unit");
}

#[test]
fn skeleton_that_is_turned_scaled_renamed_and_re_rested_plays_the_same_motion() {
    let mut random = fastrand::Rng::with_seed(1);
    let ups = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
    for case in 0..90 {
        let (names, sides) = CONVENTIONS[case % CONVENTIONS.len()];
        let metres_per_unit = 10_f32.powf(-3.0 * random.f32());
        let mut any_axes = || Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| 6.0 * random.f32() - 3.0)));
        let style = Style {
            to_file: Quat::from_rotation_arc(Vec3::Y, ups[case % ups.len()]),
            metres_per_unit,
            names: bone_names(names, sides),
            axes: (case % 3 > 0).then(|| (0..FACE).map(|_| any_axes()).collect()),
            root_adds: case % 4 == 0,
            ..Style::default()
        };
        let error = style.error(&style.load(|_| {}).unwrap());
        assert!(error < 0.005, "case {case} is {error} m out");
    }
}

#[cfg(feature = "cli")]
#[test]
fn tool_takes_overrides_as_flags() {
    let folder = crate::tool::Folder::new();
    folder.write("z.bvh", z_up().bvh());
    assert!(folder.json("inspect z.bvh")["warnings"][0].as_str().unwrap().contains("--bvh-up"));
    let told = folder.json("inspect z.bvh --bvh-up z --bvh-unit cm --bvh-root replace --bvh-rest 0");
    assert_eq!(told["warnings"], serde_json::json!([]));
    assert_eq!(folder.json("inspect z.bvh --bone upperChest=chest")["humanoid"]["upperChest"], "chest");
    assert!(folder.run("inspect z.bvh --bone head=Hed", 0).1.contains("no file has a node named \"Hed\""));
    assert!(folder.run("inspect z.bvh --bvh-rest 99", 1).1.contains("no frame 99"));
}

#[cfg(feature = "cli")]
#[test]
fn solve_writes_in_the_unit_that_it_found() {
    let folder = crate::tool::Folder::new();
    folder.write("metres.bvh", Style { metres_per_unit: 1.0, ..Style::default() }.bvh());
    folder.write("take.jsonl", r#"{"time": 0, "head": {"position": [0, 1.55, 0]}}"#);
    folder.run("solve metres.bvh --tracking take.jsonl --out out.bvh", 0);
    let written = String::from_utf8(folder.read("out.bvh")).unwrap();
    let height = written.lines().last().unwrap().split_whitespace().nth(1).unwrap();
    assert_close(height.parse().unwrap(), HIPS_HEIGHT, 0.05);
}
