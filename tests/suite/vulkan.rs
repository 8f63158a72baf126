//! Skinning into a host's own Vulkan buffers, by both routes, under synchronisation validation.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::support::*;

/// Whether a program can be built with Vulkan, and finds a device.
static HAS_VULKAN: LazyLock<bool> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    let (source, program) = (folder.path().join("probe.cpp"), folder.path().join("probe"));
    std::fs::write(&source, "#include \"device.hpp\"\nint main() { Device device; }").unwrap();
    let mut build = compiler(true).to_command();
    build.arg(source).args(["-Iexamples/vulkan", "-lvulkan", "-o"]).arg(&program);
    [build, Command::new(program)].iter_mut().all(|step| step.output().is_ok_and(|output| output.status.success()))
});

pub fn has_vulkan() -> bool {
    if !*HAS_VULKAN {
        skip::skip("Vulkan's headers, its loader or a driver is missing");
    }
    *HAS_VULKAN
}

/// Runs it, with the validation layer if there is one, and returns what that reported.
fn validated(command: &mut Command) -> Option<String> {
    let Some(prefix) = std::env::var_os("AETHER_VULKAN_LAYERS").map(PathBuf::from) else {
        succeed(command);
        skip::skip("AETHER_VULKAN_LAYERS does not name a prefix with the validation layer, so it ran without");
        return None;
    };
    let libraries = std::env::join_paths([Program::libraries(), prefix.join("lib")]).unwrap();
    command.env("VK_LAYER_PATH", prefix.join("share/vulkan/explicit_layer.d")).env("LD_LIBRARY_PATH", libraries);
    command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation").env("VK_LAYER_VALIDATE_SYNC", "1");
    command.env("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1").env("VK_LAYER_REPORT_FLAGS", "error,warn");
    let (out, errors) = succeed(command);
    Some(out.lines().filter(|line| !line.starts_with("drew")).collect::<String>() + &errors)
}

fn assert_clean(command: &mut Command) {
    assert_eq!(validated(command).unwrap_or_default(), "");
}

/// The harness, and a way to run it in a mode on the built-in avatar and another.
fn harness() -> Option<impl Fn(&str) -> Command> {
    let program = has_vulkan().then(|| Program::with("tests/c/vulkan.cpp", &["-lvulkan", "-pthread"]))?;
    let other = data("avatars/vrm0/godette.vrm").unwrap_or(program.pip());
    Some(move |mode: &str| {
        let mut command = program.on(&program.pip());
        command.arg(&other).arg(mode);
        command
    })
}

#[test]
fn both_routes_match_the_cpu_in_every_format_and_report_faults() {
    let Some(run) = harness() else { return };
    ["host", "library", "faults"].into_iter().for_each(|mode| assert_clean(&mut run(mode)));
    // The layer does see a missing barrier.
    assert!(validated(&mut run("unguarded")).is_none_or(|messages| messages.contains("SYNC-HAZARD")));
}

#[test]
fn hlsl_and_glsl_compile_and_match_the_cpu() {
    let Some(run) = harness().filter(|_| has_program("glslangValidator")) else { return };
    let folder = TempDir::new().unwrap();
    let compiled = folder.path().join("skin.spv");
    for source in ["-D -S comp shaders/skin.hlsl", "--source-entrypoint main shaders/skin.comp"] {
        succeed(
            Command::new("glslangValidator")
                .args(["-V", "-e", "skin"])
                .args(source.split(' '))
                .arg("-o")
                .arg(&compiled),
        );
        succeed(run("host").arg(&compiled));
    }
}

#[cfg(all(feature = "gpu", target_os = "linux"))]
mod on_the_librarys_own_device {
    use super::*;

    fn worlds() -> Option<Program> {
        has_vulkan().then(|| Program::with("tests/c/gpu_worlds.cpp", &["-pthread"]))
    }

    #[test]
    fn worlds_come_and_go_on_four_threads_with_a_valid_shader() {
        let Some(program) = worlds() else { return };
        succeed(program.on(&program.pip()).args(["threads", "4"]));
        assert_clean(program.on(&program.pip()).args(["threads", "1"]));
    }

    #[test]
    fn driver_that_is_lost_or_out_of_memory_leaves_right_vertices() {
        let Some(program) = worlds() else { return };
        let folder = program.0.path();
        let mut build = compiler(false).to_command();
        succeed(build.args(["tests/c/failing_loader.c", "-shared", "-ldl", "-o"]).arg(folder.join("libvulkan.so.1")));
        let libraries = std::env::join_paths([folder, &Program::libraries()]).unwrap();
        let faults: [&[&str]; 4] = [
            &["lose", "vkQueueSubmit"],
            &["lose", "vkWaitSemaphores"],
            &["lose", "vkGetSemaphoreCounterValue"],
            &["exhaust"],
        ];
        for fault in faults {
            succeed(program.on(&program.pip()).args(fault).env("LD_LIBRARY_PATH", &libraries));
        }
    }

    #[test]
    fn loading_and_unloading_the_library_leaks_no_thread() {
        let folder = TempDir::new().unwrap();
        let program = folder.path().join("reload");
        succeed(compiler(false).to_command().args(["tests/c/reload.c", "-ldl", "-o"]).arg(&program));
        let library = Program::libraries().join("libaether_avatar.so");
        let reload = |backend: &str| succeed(Command::new(&program).arg(&library).arg(backend)).0;
        assert!(reload("0").starts_with("1 threads"));
        assert!(!has_gpu() || reload("1").ends_with(" loaded\n"));
    }
}

/// Builds a program that uses the example's renderer, whose shaders include the exported GLSL.
fn with_renderer(source: &str) -> Option<(Program, TempDir)> {
    if !has_vulkan() || !has_program("glslangValidator") {
        return None;
    }
    let folder = TempDir::new().unwrap();
    for shader in ["avatar.vert", "avatar.frag", "card.vert", "card.frag"] {
        let (source, header) = (format!("examples/vulkan/{shader}"), folder.path().join(format!("{shader}.h")));
        let name = shader.replace('.', "_");
        succeed(Command::new("glslangValidator").args(["-V", "-Ishaders", "--vn", &name, &source, "-o"]).arg(header));
    }
    Some((Program::with(source, &["-lvulkan", "-Iexamples/vulkan", "-I", folder.path().to_str().unwrap()]), folder))
}

fn read_ppm(path: &Path, width: u32, height: u32) -> image::RgbImage {
    let bytes = std::fs::read(path).unwrap();
    image::RgbImage::from_raw(width, height, bytes[bytes.len() - 3 * (width * height) as usize..].to_vec()).unwrap()
}

#[test]
#[cfg(feature = "cli")]
fn exported_glsl_draws_what_the_software_renderer_does() {
    let Some((program, folder)) = with_renderer("tests/c/shading.cpp") else { return };
    let swatches = "toon_textures toon_rim toon_matcap toon_normal_map toon_outline_lit toon_uv_scroll toon_mask_two_sided pbr_textures";
    let swatches = swatches.split(' ').filter_map(|name| Some((data(&format!("look/{name}.vrm"))?, "1", "1.5")));
    for (model, height, distance) in swatches.chain([(program.pip(), "0.6", "2.5")]) {
        let (ppm, png) = (folder.path().join("out.ppm"), folder.path().join("out.png"));
        assert_clean(program.on(&model).arg(&ppm).args([height, distance, "0.7"]));
        let shot = format!(
            "--plain --camera 0.3,{height},{distance} --target 0,{height},0 --fov 30 --light 0.6,0.5,0.5 --time 0.7 --size 256 --out"
        );
        succeed(Command::new(env!("CARGO_BIN_EXE_aether")).arg("render").arg(&model).args(shot.split(' ')).arg(&png));
        let drawn = image::imageops::thumbnail(&read_ppm(&ppm, 768, 768), 256, 256);
        let expected = image::open(png).unwrap().into_rgb8();
        let covered = drawn.pixels().zip(expected.pixels()).filter(|(_, expected)| expected.0 != [128; 3]);
        let errors: Vec<f32> =
            covered.map(|(a, b)| (0..3).map(|c| a[c].abs_diff(b[c])).max().unwrap().into()).collect();
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        assert!(errors.len() > 5_000 && mean < 1.5, "{}: {mean}", model.display());
    }
}

#[test]
fn example_shows_a_head_in_the_mirror_and_none_around_the_camera() {
    let Some((program, folder)) = with_renderer("examples/vulkan/mirror.cpp") else { return };
    let path = folder.path().join("mirror.ppm");
    assert_clean(program.on(&program.pip()).arg(&path));
    let picture = read_ppm(&path, 1280, 720);
    // From inside a head, its outline would fill the view. In the mirror the eyes are level, which is 156 pixels up.
    let wall = picture[(0, 0)];
    assert!(
        wall.0[2] > 240 && picture[(1279, 0)] == wall && picture[(640, 204)] != wall && picture[(640, 300)] != wall
    );
}

#[test]
fn guide_draws_a_copy_that_has_walked_and_is_talking() {
    let Some((program, folder)) = with_renderer("examples/vulkan/two_players.cpp") else { return };
    let path = folder.path().join("two_players.ppm");
    assert_clean(program.on(&program.pip()).arg(&path));
    let picture = read_ppm(&path, 720, 720);
    let covered = picture.pixels().filter(|&pixel| *pixel != picture[(0, 0)]).count();
    assert!((20_000..200_000).contains(&covered), "{covered}");

    // The user steps forward by half a metre, and says "aah".
    let (out, _) = succeed(program.on(&program.pip()).arg(&path));
    let numbers: Vec<f32> = out.split(' ').filter_map(|word| word.parse().ok()).collect();
    assert!((numbers[0] - 0.5).abs() < 0.02 && numbers[1] > 0.5, "{out}");
}

#[test]
fn example_draws_the_same_crowd_by_both_routes() {
    let Some((program, folder)) = with_renderer("examples/vulkan/crowd.cpp") else { return };
    let [host, library] = ["host", "library"].map(|route| {
        let picture = folder.path().join(Path::new(route).with_extension("ppm"));
        assert_clean(program.on(&program.pip()).arg(route).arg(&picture));
        std::fs::read(picture).unwrap()
    });
    let pixels = host.as_rchunks::<3>().1;
    let covered = pixels.iter().filter(|&pixel| Some(pixel) != pixels.last()).count();
    assert!(host == library && (pixels.len() / 10..pixels.len() / 2).contains(&covered), "{covered}");
}
