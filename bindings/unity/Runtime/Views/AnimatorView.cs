using System;
using System.Collections.Generic;
using UnityEngine;
using static System.Runtime.InteropServices.MemoryMarshal;

namespace Aether
{
    /// <summary>
    /// Poses the bones and blend shapes of an existing humanoid, over whatever its controller plays. The animator and
    /// the library write the same transforms, so each frame this compares them with what it wrote last, to find what
    /// the animator set.
    /// </summary>
    internal sealed class AnimatorView : IView
    {
        private readonly Animator animator;
        private readonly List<Transform> bones = new List<Transform>();
        private readonly List<(SkinnedMeshRenderer Renderer, int Index)> shapes =
            new List<(SkinnedMeshRenderer, int)>();
        // Local transforms for each bone: at rest, as the animator last set them, and as this view last wrote them.
        private readonly AetherTransform[] restPose, basePose, writtenPose;
        private readonly BoneWriter writer;
        private bool wasAnimated, isWriting;
        // The library's weight for each blend shape, from 0 to 1.
        private readonly float[] weights;
        // In percent: the weight that other scripts last set, and the one that this view last wrote. The second is NaN
        // while the library leaves the shape alone.
        private readonly float[] hostWeights, writtenWeights;
        private HeadlessAnimator headless;

        public AetherModel Model { get; }

        public AnimatorView(Animator animator, Transform root)
        {
            if (!animator.isHuman || !animator.transform.IsChildOf(root))
                throw new ArgumentException("The animator must be a humanoid, on the avatar's object or below it.");
            this.animator = animator;
            var rig = new AetherRig();
            AddHumanBones(rig, root);
            AddBlendShapes(rig);
            Model = rig.CreateModel(AetherSpace.Unity, AetherLoadFlags.Trusted);
            restPose = Array.ConvertAll(Model.GetBones(), bone => bone.Rest);
            basePose = (AetherTransform[])restPose.Clone();
            writtenPose = new AetherTransform[bones.Count];
            writer = new BoneWriter(bones.ToArray());
            weights = new float[shapes.Count];
            hostWeights = new float[shapes.Count];
            writtenWeights = new float[shapes.Count];
            Array.Fill(writtenWeights, float.NaN);
        }

        private void AddHumanBones(AetherRig rig, Transform root)
        {
            // The rest pose is the T-pose of the import, since the bones may have been animated by now.
            var tPose = new Dictionary<string, AetherTransform>();
            foreach (SkeletonBone bone in animator.avatar.humanDescription.skeleton)
                tPose[bone.name] = Conversions.ToTransform(bone.position, bone.rotation, bone.scale);

            // Adds a bone after its ancestors, and returns its index. The root is no bone, and gives -1.
            int AddWithAncestors(Transform bone)
            {
                if (bone == root || bones.Contains(bone)) return bones.IndexOf(bone);
                int parent = AddWithAncestors(bone.parent);
                bones.Add(bone);
                // The animator's object and those above it are placed by the scene, not by the import.
                bool isBelowAnimator = !animator.transform.IsChildOf(bone);
                if (isBelowAnimator && tPose.TryGetValue(bone.name, out AetherTransform imported))
                    return rig.AddBone(bone.name, parent, imported);
                return rig.AddBone(bone.name, parent, bone.GetLocal());
            }

            for (HumanBodyBones unityBone = 0; unityBone < HumanBodyBones.LastBone; unityBone++)
            {
                Transform bone = animator.GetBoneTransform(unityBone);
                if (bone != null && AetherRig.TryParseUnityBone(unityBone.ToString(), out AetherHumanBone humanBone))
                    rig.SetHumanBone(humanBone, AddWithAncestors(bone));
            }
        }

        private void AddBlendShapes(AetherRig rig)
        {
            foreach (SkinnedMeshRenderer renderer in animator.GetComponentsInChildren<SkinnedMeshRenderer>())
            {
                if (renderer.sharedMesh == null) continue;
                for (int index = 0; index < renderer.sharedMesh.blendShapeCount; index++)
                {
                    rig.AddMorph(renderer.sharedMesh.GetBlendShapeName(index));
                    shapes.Add((renderer, index));
                }
            }
        }

        private bool IsAnimated =>
            animator != null && animator.enabled &&
                (animator.runtimeAnimatorController != null || animator.hasBoundPlayables);

        public Transform GetBone(int bone) => bones[bone];

        public void BeforeSolving(AetherAvatar avatar)
        {
            if (wasAnimated && !IsAnimated) avatar.ClearAnimation();
            wasAnimated = IsAnimated;
            if (!wasAnimated) return;
            for (int index = 0; index < basePose.Length; index++)
            {
                // A value that the animator has not overwritten is still last frame's result, and must not feed back
                // into the base pose. Most clips write only rotations, so each part is compared separately.
                AetherTransform previous = writtenPose[index];
                AetherTransform now = bones[index] != null ? bones[index].GetLocal() : previous;
                if (!HasSameBits(now.Translation, previous.Translation)) basePose[index].Translation = now.Translation;
                if (!HasSameBits(now.Rotation, previous.Rotation)) basePose[index].Rotation = now.Rotation;
                if (!HasSameBits(now.Scale, previous.Scale)) basePose[index].Scale = now.Scale;
            }
            avatar.SetBasePose(basePose);
        }

        public void Show(AetherSnapshot snapshot, AetherAvatarId avatar, in AetherAvatarState state, bool firstPerson)
        {
            if (firstPerson && headless == null && animator != null)
                headless = new HeadlessAnimator(animator, animator.GetBoneTransform(HumanBodyBones.Head));
            if (state.Posed == 0) return;
            snapshot.GetMorphWeights(avatar, weights);
            writer.Start(snapshot, avatar);
            isWriting = true;
        }

        public void FinishShowing()
        {
            if (!isWriting) return;
            isWriting = false;
            writer.Finish();
            for (int index = 0; index < writtenPose.Length; index++)
                if (bones[index] != null) writtenPose[index] = bones[index].GetLocal();
        }

        /// <summary>
        /// Sets each blend shape that the library drives to the greater of the library's weight and the host's. The
        /// other shapes keep the host's weight.
        /// </summary>
        public void ShowLateShapes()
        {
            for (int index = 0; index < weights.Length; index++)
            {
                (SkinnedMeshRenderer renderer, int shape) = shapes[index];
                bool isLeftToHost = weights[index] == 0 && float.IsNaN(writtenWeights[index]);
                if (isLeftToHost || renderer == null) continue;
                float now = renderer.GetBlendShapeWeight(shape);
                // A weight other than the one that was written here is the host's.
                if (now != writtenWeights[index]) hostWeights[index] = now;
                float weight = MeshBuilder.FullShapeWeight * weights[index];
                if (hostWeights[index] != 0) weight = Math.Max(hostWeights[index], weight);
                renderer.SetBlendShapeWeight(shape, weight);
                writtenWeights[index] = weights[index] == 0 ? float.NaN : renderer.GetBlendShapeWeight(shape);
            }
            headless?.CopyFromOriginals();
        }

        public void SetHeadless(bool isHeadless) => headless?.SetHeadless(isHeadless);

        public void Dispose()
        {
            writer.Dispose();
            // Showing weights of zero gives each blend shape the host's weight back.
            Array.Clear(weights, 0, weights.Length);
            ShowLateShapes();
            headless?.Dispose();
            for (int index = 0; index < restPose.Length; index++)
                if (bones[index] != null) bones[index].SetLocal(restPose[index]);
            Model.Dispose();
        }

        /// <summary>Compares two values bit for bit, without boxing them.</summary>
        private static bool HasSameBits<T>(T first, T second) where T : struct =>
            AsBytes(CreateSpan(ref first, 1)).SequenceEqual(AsBytes(CreateSpan(ref second, 1)));
    }
}
