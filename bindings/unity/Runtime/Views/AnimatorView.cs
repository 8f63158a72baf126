using System;
using System.Collections.Generic;
using UnityEngine;
using static System.Runtime.InteropServices.MemoryMarshal;

namespace Aether
{
    /// <summary>Poses the bones and blend shapes of an existing humanoid, over whatever its controller plays.</summary>
    internal sealed class AnimatorView : IView
    {
        private readonly Animator animator;
        private readonly List<Transform> bones = new List<Transform>();
        private readonly List<(SkinnedMeshRenderer Renderer, int Index)> shapes = new List<(SkinnedMeshRenderer, int)>();
        // `left` is what the bones had after the last result was written.
        private readonly AetherTransform[] rest, animated, left;
        private readonly BoneWriter writer;
        private bool wasAnimated, isWriting;
        // For each shape: the library's weight, the host's own, and what the renderer was last given. The last two are percentages.
        private readonly float[] weights, hostWeights, written;
        private HeadlessAnimator headless;

        public AetherModel Model { get; }

        public AnimatorView(Animator animator, Transform root)
        {
            if (!animator.isHuman || !animator.transform.IsChildOf(root))
                throw new ArgumentException("The animator must be a humanoid, on the avatar's object or below it.");
            this.animator = animator;
            var rig = new AetherRig();
            // The T-pose of the import, since the bones may have been animated by now.
            var tPose = new Dictionary<string, AetherTransform>();
            foreach (SkeletonBone bone in animator.avatar.humanDescription.skeleton)
                tPose[bone.name] = Conversions.ToTransform(bone.position, bone.rotation, bone.scale);

            int Add(Transform bone)
            {
                if (bone == root || bones.Contains(bone)) return bones.IndexOf(bone);
                int parent = Add(bone.parent);
                bones.Add(bone);
                bool isInside = !animator.transform.IsChildOf(bone);
                return rig.AddBone(bone.name, parent, isInside && tPose.TryGetValue(bone.name, out var rest) ? rest : bone.GetLocal());
            }

            for (HumanBodyBones part = 0; part < HumanBodyBones.LastBone; part++)
            {
                Transform bone = animator.GetBoneTransform(part);
                if (bone != null && AetherRig.TryParseUnityBone(part.ToString(), out AetherHumanBone human)) rig.SetHumanBone(human, Add(bone));
            }
            foreach (SkinnedMeshRenderer renderer in animator.GetComponentsInChildren<SkinnedMeshRenderer>())
                for (int index = 0; renderer.sharedMesh != null && index < renderer.sharedMesh.blendShapeCount; index++)
                {
                    rig.AddMorph(renderer.sharedMesh.GetBlendShapeName(index));
                    shapes.Add((renderer, index));
                }
            Model = rig.CreateModel(AetherSpace.Unity, AetherLoadFlags.Trusted);
            rest = Array.ConvertAll(Model.GetBones(), bone => bone.Rest);
            animated = (AetherTransform[])rest.Clone();
            left = new AetherTransform[bones.Count];
            writer = new BoneWriter(bones.ToArray());
            weights = new float[shapes.Count];
            hostWeights = new float[shapes.Count];
            written = new float[shapes.Count];
            Array.Fill(written, float.NaN);
        }

        private bool IsAnimated =>
            animator != null && animator.enabled && (animator.runtimeAnimatorController != null || animator.hasBoundPlayables);

        public Transform GetBone(int bone) => bones[bone];

        public void BeforeSolving(AetherAvatar avatar)
        {
            if (wasAnimated && !IsAnimated) avatar.ClearAnimation();
            wasAnimated = IsAnimated;
            if (!wasAnimated) return;
            for (int index = 0; index < animated.Length; index++)
            {
                // What the animator has not written since is still what was solved, and must not become the base. Most clips
                // write rotations alone.
                AetherTransform now = bones[index] != null ? bones[index].GetLocal() : left[index];
                if (!IsSame(now.Translation, left[index].Translation)) animated[index].Translation = now.Translation;
                if (!IsSame(now.Rotation, left[index].Rotation)) animated[index].Rotation = now.Rotation;
                if (!IsSame(now.Scale, left[index].Scale)) animated[index].Scale = now.Scale;
            }
            avatar.SetBasePose(animated);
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
            for (int index = 0; index < left.Length; index++)
                if (bones[index] != null) left[index] = bones[index].GetLocal();
        }

        /// <summary>A shape that the library moves gets the greater of its weight and the host's. The others stay the host's.</summary>
        public void ShowLateShapes()
        {
            for (int index = 0; index < weights.Length; index++)
            {
                (SkinnedMeshRenderer renderer, int shape) = shapes[index];
                if ((weights[index] == 0 && float.IsNaN(written[index])) || renderer == null) continue;
                float now = renderer.GetBlendShapeWeight(shape);
                if (now != written[index]) hostWeights[index] = now;
                renderer.SetBlendShapeWeight(shape, hostWeights[index] == 0 ? 100 * weights[index] : Math.Max(hostWeights[index], 100 * weights[index]));
                written[index] = weights[index] == 0 ? float.NaN : renderer.GetBlendShapeWeight(shape);
            }
            headless?.Follow();
        }

        public void SetHeadless(bool isHeadless) => headless?.SetHeadless(isHeadless);

        public void Dispose()
        {
            writer.Dispose();
            Array.Clear(weights, 0, weights.Length);
            ShowLateShapes();
            headless?.Dispose();
            for (int index = 0; index < rest.Length; index++)
                if (bones[index] != null) bones[index].SetLocal(rest[index]);
            Model.Dispose();
        }

        private static bool IsSame<T>(T first, T second) where T : struct =>
            AsBytes(CreateSpan(ref first, 1)).SequenceEqual(AsBytes(CreateSpan(ref second, 1)));
    }
}
