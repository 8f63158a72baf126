using System;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Aether
{
    /// <summary>
    /// The objects that show a loaded file: its bones, and the views and materials of each mesh tier.
    /// </summary>
    internal sealed class AssetView : IView
    {
        private readonly AetherAvatarAsset asset;
        private readonly AetherWorldBehaviour world;
        private readonly GameObject container;
        // If Unity skins the avatar, the whole skeleton. Otherwise only the bones that GetBone was asked for, each
        // directly under the container, and null for the others.
        private readonly Transform[] bones;
        // These two are null unless Unity skins the avatar.
        private readonly Transform[] joints;
        private readonly BoneWriter writer;
        // Every bone relative to the root, for the bones that GetBone has created. Null until it creates one.
        private AetherTransform[] attachmentPose;

        // These three have an entry for each of the asset's tiers. The headless views are null except in first person.
        private readonly TierMaterials[] materials;
        private readonly IMeshView[] thirdPersonViews;
        private readonly RendererView[] headlessViews;
        private CrowdSlot crowdSlot;
        private bool hasViews, isFirstPerson;

        private readonly byte[] shownMeshes, materialConstants;
        private readonly float[] morphWeights;
        private AetherMaterialValue[] materialValues;

        public AetherModel Model { get; }

        public AssetView(AetherAvatarAsset asset, Transform root, AetherWorldBehaviour world)
        {
            this.asset = asset;
            this.world = world;
            Model = asset.Data.Model;
            AetherModelInfo info = Model.GetInfo();
            container = CreateChild("Aether avatar", root);
            bones = new Transform[info.BoneCount];
            if (asset.Output == AetherOutput.Bones)
            {
                CreateSkeleton();
                joints = Array.ConvertAll(Model.GetJoints(), joint => bones[joint.Bone]);
                writer = new BoneWriter(bones);
            }
            materials = Array.ConvertAll(asset.Tiers, tier => new TierMaterials(asset.SharedMaterials, tier.Draws));
            thirdPersonViews = new IMeshView[materials.Length];
            headlessViews = new RendererView[materials.Length];
            shownMeshes = new byte[info.MeshCount];
            morphWeights = new float[info.MorphCount];
            materialConstants = (byte[])asset.SharedMaterials.Constants.Clone();
        }

        public Transform GetBone(int bone)
        {
            if (writer != null || bones[bone] != null) return bones[bone];
            attachmentPose ??= new AetherTransform[bones.Length];
            bones[bone] = CreateBone(bone);
            return bones[bone];
        }

        public void BeforeSolving(AetherAvatar avatar) { }

        public void Show(AetherSnapshot snapshot, AetherAvatarId avatar, in AetherAvatarState state, bool firstPerson)
        {
            if (!hasViews || firstPerson != isFirstPerson || crowdSlot?.HasFailed == true) CreateViews(firstPerson);
            if (state.Posed != 0) ReadResult(snapshot, avatar);
            var frame = new MeshFrame { Snapshot = snapshot, Avatar = avatar, ShownMeshes = shownMeshes,
                MorphWeights = morphWeights };
            frame.Bounds.SetMinMax(state.BoundsMin.ToVector(), state.BoundsMax.ToVector());
            for (int index = 0; index < materials.Length; index++) ShowTier(index, frame, state);
            // This comes last, since changing a renderer may wait for the jobs that write its bones.
            if (state.Posed != 0) writer?.Start(snapshot, avatar);
        }

        public void FinishShowing() => writer?.Finish();

        public void ShowLateShapes() { }

        public void SetHeadless(bool isHeadless)
        {
            if (!isFirstPerson) return;
            for (int index = 0; index < headlessViews.Length; index++)
            {
                ((RendererView)thirdPersonViews[index]).SelectForCamera(isHeadless);
                headlessViews[index].SelectForCamera(isHeadless);
            }
        }

        public void Dispose()
        {
            writer?.Dispose();
            DisposeViews();
            foreach (TierMaterials tierMaterials in materials) tierMaterials.Dispose();
            Object.Destroy(container);
        }

        private void ReadResult(AetherSnapshot snapshot, AetherAvatarId avatar)
        {
            snapshot.GetShownMeshes(avatar, shownMeshes);
            if (writer != null) snapshot.GetMorphWeights(avatar, morphWeights);
            materialValues ??= new AetherMaterialValue[snapshot.GetMaterialValues(avatar, default)];
            if (materialValues.Length > 0)
            {
                snapshot.GetMaterialValues(avatar, materialValues);
                snapshot.GetMaterialConstants(avatar, materialConstants);
            }
            if (attachmentPose == null) return;
            snapshot.GetBones(avatar, AetherRelativeTo.Root, attachmentPose);
            for (int bone = 0; bone < bones.Length; bone++)
                if (bones[bone] != null) bones[bone].SetLocal(attachmentPose[bone]);
        }

        private void ShowTier(int index, in MeshFrame frame, in AetherAvatarState state)
        {
            AetherTier tier = asset.Tiers[index].Tier;
            float weight = state.Posed == 0 ? 0 : state.GetWeight(tier);
            if (weight == 0)
            {
                thirdPersonViews[index].Hide();
                headlessViews[index]?.Hide();
                return;
            }
            // In a fade, the finer tier draws the pixels with low dither values, and the coarser tier draws the rest.
            bool isCoarser = state.Tier < tier || state.PreviousTier < tier;
            Vector2 ditherRange = isCoarser ? new Vector2(1 - weight, 1) : new Vector2(0, weight);
            bool areMaterialsNew = materials[index].Update(materialConstants, materialValues, ditherRange);
            thirdPersonViews[index].Show(frame, materials[index].Current, areMaterialsNew);
            headlessViews[index]?.Show(frame, materials[index].Current, areMaterialsNew);
        }

        // The crowd draws the same mesh for every camera and cannot hide a head from one, so a first-person avatar
        // stays out of it.
        private void CreateViews(bool firstPerson)
        {
            bool joinsCrowd = asset.Output == AetherOutput.Compute && !firstPerson && crowdSlot?.HasFailed != true;
            DisposeViews();
            crowdSlot = joinsCrowd ? world.Crowd.TryAdd(asset, container.transform) : null;
            for (int index = 0; index < materials.Length; index++)
            {
                thirdPersonViews[index] =
                    crowdSlot?.Views[index] ?? (IMeshView)CreateRenderer(asset.Tiers[index], isHeadless: false);
                headlessViews[index] = firstPerson ? CreateRenderer(asset.Tiers[index], isHeadless: true) : null;
            }
            hasViews = true;
            isFirstPerson = firstPerson;
            SetHeadless(false);
        }

        private RendererView CreateRenderer(TierData tier, bool isHeadless)
        {
            GameObject rendererObject =
                CreateChild(isHeadless ? $"{tier.Tier}, first person" : tier.Tier.ToString(), container.transform);
            return new RendererView(asset, tier, rendererObject, joints, isHeadless);
        }

        private void DisposeViews()
        {
            foreach (IMeshView view in thirdPersonViews) view?.Dispose();
            foreach (RendererView view in headlessViews) view?.Dispose();
            crowdSlot?.Dispose();
        }

        private void CreateSkeleton()
        {
            AetherRigBone[] rest = Model.GetBones();
            for (int bone = 0; bone < rest.Length; bone++) bones[bone] = CreateBone(bone);
            for (int bone = 0; bone < rest.Length; bone++)
            {
                if (rest[bone].Parent != AetherNative.None) bones[bone].SetParent(bones[rest[bone].Parent], false);
                bones[bone].SetLocal(rest[bone].Rest);
            }
        }

        private Transform CreateBone(int bone) =>
            CreateChild(Model.GetText(AetherText.BoneName, bone), container.transform).transform;

        private static GameObject CreateChild(string name, Transform parent)
        {
            var child = new GameObject(name) { layer = parent.gameObject.layer };
            child.transform.SetParent(parent, false);
            return child;
        }
    }
}
