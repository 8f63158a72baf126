// Plays a second of gentle motion through three-vrm, for tests/suite/three_vrm.rs.
//
//     npm install three @pixiv/three-vrm
//     node three_vrm_reference.mjs FILE... > tests/suite/three_vrm.json

import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Group, Quaternion, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { VRMCoreLoaderPlugin, VRMNodeConstraintLoaderPlugin, VRMSpringBoneLoaderPlugin } from "@pixiv/three-vrm";

// The test plays the same motion, so these numbers and those in `play` must match it.
const FRAMES = 60;
const FRAME_SECONDS = 1 / 60;
// One frame in this many is written out.
const RECORD_PERIOD = 20;

// three's loader expects these globals of a browser.
globalThis.self = globalThis;
globalThis.ProgressEvent = class {};
console.warn = () => {};

// Loads a file without its textures. A .gltf's external buffers are inlined, since the loader cannot read files.
function load(path) {
  let data = readFileSync(path);
  if (path.endsWith(".gltf")) {
    const json = JSON.parse(data);
    for (const buffer of json.buffers.filter((buffer) => !buffer.uri.startsWith("data:"))) {
      buffer.uri = `data:;base64,${readFileSync(join(dirname(path), buffer.uri), "base64")}`;
    }
    data = Buffer.from(JSON.stringify(json));
  }
  const loader = new GLTFLoader().register(() => ({ name: "no textures", loadTexture: async () => null }));
  for (const Plugin of [VRMCoreLoaderPlugin, VRMSpringBoneLoaderPlugin, VRMNodeConstraintLoaderPlugin]) {
    loader.register((parser) => new Plugin(parser));
  }
  return loader.parseAsync(new Uint8Array(data).buffer, "");
}

const worldRotation = (node) => node.getWorldQuaternion(new Quaternion());
const rounded = (numbers) => numbers.map((number) => Number(number.toFixed(5)));

// Returns one member of the output: the file's name, the nodes that are driven and watched, and the recorded frames.
async function play(path) {
  const gltf = await load(path);
  const { vrmCore: vrm, vrmSpringBoneManager: springs, vrmNodeConstraintManager: constraints } = gltf.userData;
  const nodes = await gltf.parser.getDependencies("node");
  const root = new Group().add(gltf.scene);
  // A VRM 0.x faces the other way.
  gltf.scene.rotation.y = vrm?.meta.metaVersion === "0" ? Math.PI : 0;
  root.updateMatrixWorld(true);
  springs?.setInitState();

  const humanNodes = (...names) => names.map((name) => vrm?.humanoid.getRawBoneNode(name)).filter(Boolean);
  const joints = [...(springs?.joints ?? [])];
  const nodeConstraints = [...(constraints?.constraints ?? [])];
  // Watched nodes are those that springs, constraints or gaze move. Driven nodes are rotated here, to set those off.
  const moved = [...joints.flatMap((joint) => [joint.bone, joint.child]), ...nodeConstraints.map((constraint) => constraint.destination)];
  const watched = nodes.filter((node) => [...moved, ...humanNodes("leftEye", "rightEye")].includes(node));
  const sources = [...nodeConstraints.map((constraint) => constraint.source), ...humanNodes("head")];
  const driven = nodes.filter((node) => sources.includes(node) && !moved.includes(node));
  const restRotations = watched.map(worldRotation);
  const restLocalRotations = driven.map((node) => node.quaternion.clone());

  // three-vrm measures a bone to where its child was before the bones above it swung, which makes it stretch.
  // So bring the child up to date first.
  for (const joint of joints) {
    const update = joint.update.bind(joint);
    joint.update = (seconds) => {
      joint.child?.matrixWorld.multiplyMatrices(joint.bone.matrixWorld, joint.child.matrix);
      update(seconds);
    };
  }

  const frames = {};
  for (let frame = 1; frame <= FRAMES; frame++) {
    const wave = 1 - Math.cos((frame / FRAMES) * 4);
    const drivingRotation = new Quaternion().setFromAxisAngle(new Vector3(1, 2, 2).normalize(), 0.2 * wave);
    // With the root back at the origin, rotate each driven node from its rest pose, about an axis in model space.
    root.position.set(0, 0, 0);
    root.rotation.y = 0;
    driven.forEach((node, index) => node.quaternion.copy(restLocalRotations[index]));
    for (const node of driven) {
      node.quaternion.copy(worldRotation(node.parent).invert().multiply(drivingRotation).multiply(worldRotation(node)));
    }
    root.position.set(0.06 * wave, 0.01 * wave, -0.04 * wave);
    root.rotation.y = 0.15 * wave;
    root.updateMatrixWorld(true);

    vrm?.lookAt?.lookAt(new Vector3(3 - 2 * wave, 2.5 - 1.5 * wave, 3));
    vrm?.lookAt?.update(FRAME_SECONDS);
    constraints?.update();
    root.updateMatrixWorld(true);
    springs?.update(FRAME_SECONDS);
    root.updateMatrixWorld(true);

    if (frame % RECORD_PERIOD === 0) {
      // A pose is a world position, and the world rotation since the rest pose.
      const pose = (node, index) => [...node.getWorldPosition(new Vector3()), ...worldRotation(node).multiply(restRotations[index].clone().invert())];
      const looks = ["lookUp", "lookDown", "lookLeft", "lookRight"].map((name) => vrm?.expressionManager?.getValue(name) ?? 0);
      frames[frame] = { poses: watched.map(pose).map(rounded), looks: rounded(looks) };
    }
  }
  const indices = (list) => list.map((node) => nodes.indexOf(node));
  return `${JSON.stringify(basename(path))}: ${JSON.stringify({ driven: indices(driven), watched: indices(watched), frames })}`;
}

console.log(`{\n${(await Promise.all(process.argv.slice(2).map(play))).join(",\n")}\n}`);
