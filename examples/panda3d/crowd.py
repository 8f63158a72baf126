"""A crowd in Panda3D through the C ABI, in Unreal's space: left-handed, Z up, centimetres.

    pip install panda3d
    python crowd.py ../../target/release/libaether_avatar.so AVATAR.vrm [PICTURE.png]

Everyone faces +X and waves the left hand. With a picture's name, it draws one frame and ends.
"""

import math
import sys
from ctypes import CDLL, Structure, addressof, byref, c_char, c_float, c_size_t, c_uint32, c_uint64, c_void_p, sizeof
from pathlib import Path
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d import core

# These constants are from aether_avatar.h.
SPACE_UNREAL = 2
ATTRIBUTE_UV = 5
SLOT_BASE_COLOR = 0
TIER_FULL_MESH = 0
NONE = 0xFFFFFFFF
TRACKER_HEAD = 1
TRACKER_LEFT_HAND = 2
#: A tracker's index among a frame's poses is the number of its bit.
HEAD_POSE, LEFT_HAND_POSE = 0, 1

ROWS, COLUMNS = 4, 6
#: The centimetres between rows, and between neighbours in a row.
ROW_SPACING, COLUMN_SPACING = 160.0, 110
#: Larger textures are shrunk to this many texels a side.
TEXTURE_SIDE = 512


# These structs have the header's sizes. `unused` pads them in place of the fields that are not needed here.
class LoadOptions(Structure):
    _fields_ = [("struct_size", c_uint32), ("space", c_uint32), ("unused", c_uint64 * 13)]


class WorldConfig(Structure):
    _fields_ = [("struct_size", c_uint32), ("space", c_uint32), ("unused", c_uint64 * 8)]


class Pose(Structure):
    _fields_ = [("position", c_float * 3), ("rotation", c_float * 4)]


class TrackingFrame(Structure):
    _fields_ = [("struct_size", c_uint32), ("tracked", c_uint32), ("poses", Pose * 11)]


class Material(Structure):
    _fields_ = [
        ("struct_size", c_uint32),
        ("shading", c_uint32),
        ("base_color", c_float * 4),
        ("unused", c_uint32 * 34),
    ]


class Submesh(Structure):
    _fields_ = [
        ("struct_size", c_uint32),
        ("first_index", c_uint32),
        ("index_count", c_uint32),
        ("material", c_uint32),
        ("unused", c_uint32 * 2),
    ]


class TextureBinding(Structure):
    _fields_ = [("struct_size", c_uint32), ("slot", c_uint32), ("texture", c_uint32), ("unused", c_uint32 * 7)]


class Texture(Structure):
    _fields_ = [
        ("struct_size", c_uint32),
        ("image", c_uint32),
        ("unused", c_uint32 * 3),
        ("width", c_uint32),
        ("height", c_uint32),
    ]


library = CDLL(str(Path(sys.argv[1]).resolve()))


def call(name: str, *arguments: Any) -> None:
    """Calls `aether_<name>`, and exits with the library's message if it fails."""
    if getattr(library, f"aether_{name}")(*arguments) != 0:
        message = (c_char * 1024)()
        library.aether_error_message(message, c_size_t(1024), None)
        sys.exit(f"aether_{name}: {message.value.decode()}")


def defaults(name: str, c_type: Any) -> Any:
    """Returns a struct that `aether_<name>_default` has filled."""
    value = c_type()
    call(f"{name}_default", byref(value), c_size_t(sizeof(value)))
    return value


def get_array(name: str, c_type: Any, *inputs: Any) -> Any:
    """Calls a function that fills an array twice: first for the number of items, and then for the items."""
    count = c_size_t()
    call(name, *inputs, None, c_size_t(0), c_size_t(0), byref(count))
    items = (c_type * count.value)()
    call(name, *inputs, items, count, c_size_t(sizeof(c_type)), None)
    return items


def render_state(model: c_uint64, material: int) -> Any:
    """Returns a Panda3D render state with a material's base colour and texture."""
    if material == NONE:
        return core.RenderState.make_empty()
    color = get_array("model_get_materials", Material, model)[material].base_color
    state = core.RenderState.make(core.ColorAttrib.make_flat(core.LColor(*color)))
    for binding in get_array("model_get_texture_bindings", TextureBinding, model, material):
        if binding.slot == SLOT_BASE_COLOR:
            source = get_array("model_get_textures", Texture, model)[binding.texture]
            width, height = min(source.width, TEXTURE_SIDE), min(source.height, TEXTURE_SIDE)
            pixels = (c_char * (4 * width * height))()
            call("model_decode_image", model, source.image, TEXTURE_SIDE, pixels, c_size_t(len(pixels)), None)
            texture = core.Texture()
            texture.setup_2d_texture(width, height, core.Texture.T_unsigned_byte, core.Texture.F_rgba8)
            texture.set_ram_image_as(pixels.raw, "RGBA")
            state = state.add_attrib(core.TextureAttrib.make(texture))
    return state


def create_node(model: c_uint64, render_states: list[Any]) -> tuple[Any, Any]:
    """Returns an avatar's node, and its vertex data, whose first array is laid out as AetherSkinnedVertex."""
    skinned = core.GeomVertexArrayFormat()
    skinned.add_column("vertex", 3, core.Geom.NT_float32, core.Geom.C_point)
    skinned.add_column("normal", 3, core.Geom.NT_float32, core.Geom.C_normal)
    skinned.add_column("tangent4", 4, core.Geom.NT_float32, core.Geom.C_other)
    static = core.GeomVertexArrayFormat()
    static.add_column("texcoord", 2, core.Geom.NT_float32, core.Geom.C_texcoord)
    layout = core.GeomVertexFormat()
    layout.add_array(skinned)
    layout.add_array(static)
    uvs = get_array("model_get_attribute", c_float * 2, model, ATTRIBUTE_UV)
    data = core.GeomVertexData("avatar", core.GeomVertexFormat.register_format(layout), core.Geom.UH_dynamic)
    data.set_num_rows(len(uvs))
    data.modify_array_handle(1).copy_data_from(bytes(uvs))

    node = core.GeomNode("avatar")
    indices = bytes(get_array("model_get_indices", c_uint32, model))
    for submesh, state in zip(get_array("model_get_submeshes", Submesh, model), render_states, strict=True):
        start = sizeof(c_uint32) * submesh.first_index
        end = start + sizeof(c_uint32) * submesh.index_count
        triangles = core.GeomTriangles(core.Geom.UH_static)
        triangles.set_index_type(core.Geom.NT_uint32)
        triangles.modify_vertices().modify_handle().copy_data_from(indices[start:end])
        geom = core.Geom(data)
        geom.add_primitive(triangles)
        node.add_geom(geom, state)
    # The vertices move in every frame, so switch off culling rather than keep the bounds up to date.
    node.set_bounds(core.OmniBoundingVolume())
    node.set_final(True)
    return node, data


def pose(x: float, y: float, z: float, pitch: float = 0) -> Pose:
    """Returns a pose at a position in centimetres, pitched by `pitch` radians."""
    return Pose((x, y, z), (0, -math.sin(pitch / 2), 0, math.cos(pitch / 2)))


def create_app(is_offscreen: bool) -> Any:
    """Starts Panda3D, with a camera and lights."""
    settings = ["coordinate-system zup-left", "win-size 960 540", "audio-library-name null"]
    if is_offscreen:
        settings += ["window-type offscreen", "load-display p3tinydisplay"]
    core.load_prc_file_data("", "\n".join(settings))
    app = ShowBase()
    app.disable_mouse()
    app.set_background_color(0.85, 0.88, 0.93, 1)
    app.camLens.set_near_far(200, 3000)
    app.camera.set_pos(700, 0, 260)
    app.camera.look_at(-150, 0, 70)
    sun, sky = core.DirectionalLight("sun"), core.AmbientLight("sky")
    sun.set_color((0.6, 0.6, 0.6, 1))
    sun.set_direction((-1, 0.5, -1))
    sky.set_color((0.55, 0.55, 0.55, 1))
    for light in (sun, sky):
        app.render.set_light(app.render.attach_new_node(light))
    return app


def main() -> None:
    picture = sys.argv[3] if len(sys.argv) > 3 else None
    app = create_app(is_offscreen=bool(picture))

    model_bytes = Path(sys.argv[2]).read_bytes()
    model, world = c_uint64(), c_uint64()
    options = defaults("load_options", LoadOptions)
    config = defaults("world_config", WorldConfig)
    options.space = config.space = SPACE_UNREAL
    call("model_load", model_bytes, c_size_t(len(model_bytes)), byref(options), byref(model))
    call("world_create", byref(config), byref(world))
    render_states = [
        render_state(model, submesh.material) for submesh in get_array("model_get_submeshes", Submesh, model)
    ]
    crowd = []
    for index in range(ROWS * COLUMNS):
        row, column = divmod(index, COLUMNS)
        # Centre each row, and shift every other one by half a column.
        position = (-ROW_SPACING * row, COLUMN_SPACING * (column - COLUMNS / 2 + 0.5 + row % 2 / 2), 0.0)
        avatar = c_uint64()
        call("avatar_create", world, model, byref(avatar))
        call("avatar_calibrate_by_height", avatar, c_float(160))
        call("avatar_set_root", avatar, byref(pose(*position)))
        node, data = create_node(model, render_states)
        app.render.attach_new_node(node).set_pos(*position)
        crowd.append((avatar, data))

    def update(time: float, dt: float) -> None:
        trackers = defaults("tracking_frame", TrackingFrame)
        trackers.tracked = TRACKER_HEAD | TRACKER_LEFT_HAND
        for index, (avatar, _) in enumerate(crowd):
            trackers.poses[HEAD_POSE] = pose(0, 0, 152 + 8 * math.sin(time + index))
            trackers.poses[LEFT_HAND_POSE] = pose(20, -42 + 12 * math.sin(6 * time + index), 165, pitch=2.8)
            call("avatar_set_tracking", avatar, byref(trackers))
        call("world_update", world, c_float(dt))
        for avatar, data in crowd:
            # Skin straight into Panda3D's vertex array.
            view = memoryview(data.modify_array(0)).cast("B")
            out = c_void_p(addressof(c_char.from_buffer(view)))
            call("avatar_read_vertices", avatar, TIER_FULL_MESH, None, out, c_size_t(len(view)), None)

    def tick(task: Any) -> int:
        update(task.time, app.clock.dt)
        return int(task.cont)

    if picture:
        for frame in range(30):
            update(frame / 30, 1 / 30)
        app.graphics_engine.render_frame()
        app.win.save_screenshot(core.Filename.from_os_specific(picture))
    else:
        app.add_task(tick, "aether")
        app.run()


if __name__ == "__main__":
    main()
