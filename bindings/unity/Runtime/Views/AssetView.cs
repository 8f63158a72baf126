using System;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Aether
{
    /// <summary>The objects that show a loaded file: its bones, and the views and materials of each mesh tier.</summary>
    internal sealed class AssetView : IView
    {
        private readonly AetherAvatarAsset asset;
        private readonly AetherWorldBehaviour world;
        private readonly GameObject top;
        // If Unity skins it, the whole tree. Otherwise only those that were asked for, each directly under the top.
        private readonly Transform[] bones;
        private readonly Transform[] joints;
        private readonly BoneWriter writer;
        private AetherTransform[] attachmentPose;

        // By the asset's tier.
        private readonly TierMaterials[] materials;
        private readonly IMeshView[] wholeViews;
        private readonly RendererView[] headlessViews;
        private CrowdSlot crowdSlot;
        private bool hasViews, isFirstPerson;

        private readonly byte[] shownMeshes, constants;
        private readonly float[] morphWeights;
        private AetherMaterialValue[] values;

        public AetherModel Model { get; }

        public AssetView(AetherAvatarAsset asset, Transform root, AetherWorldBehaviour world)
        {
            this.asset = asset;
            this.world = world;
            Model = asset.Data.Model;
            AetherModelInfo info = Model.GetInfo();
            top = CreateChild("Aether avatar", root);
            bones = new Transform[info.BoneCount];
            if (asset.Output == AetherOutput.Bones)
            {
                CreateSkeleton();
                joints = Array.ConvertAll(Model.GetJoints(), joint => bones[joint.Bone]);
                writer = new BoneWriter(bones);
            }
            materials = Array.ConvertAll(asset.Tiers, tier => new TierMaterials(asset.SharedMaterials, tier.Draws));
            wholeViews = new IMeshView[materials.Length];
            headlessViews = new RendererView[materials.Length];
            shownMeshes = new byte[info.MeshCount];
            morphWeights = new float[info.MorphCount];
            constants = (byte[])asset.SharedMaterials.Constants.Clone();
        }

        public Transform GetBone(int bone)
        {
            if (writer != null || bones[bone] != null) return bones[bone];
            attachmentPose ??= new AetherTransform[bones.Length];
            return bones[bone] = CreateBone(bone);
        }

        public void BeforeSolving(AetherAvatar avatar) { }

        public void Show(AetherSnapshot snapshot, AetherAvatarId avatar, in AetherAvatarState state, bool firstPerson)
        {
            if (!hasViews || firstPerson != isFirstPerson || crowdSlot?.HasFailed == true) CreateViews(firstPerson);
            if (state.Posed != 0) ReadResult(snapshot, avatar);
            var frame = new MeshFrame { Snapshot = snapshot, Avatar = avatar, ShownMeshes = shownMeshes, MorphWeights = morphWeights };
            frame.Bounds.SetMinMax(state.BoundsMin.ToVector(), state.BoundsMax.ToVector());
            for (int index = 0; index < materials.Length; index++) ShowTier(index, frame, state);
            // Last, since setting a renderer may wait for jobs on its bones.
            if (state.Posed != 0) writer?.Start(snapshot, avatar);
        }

        public void FinishShowing() => writer?.Finish();

        public void ShowLateShapes() { }

        public void SetHeadless(bool isHeadless)
        {
            if (!isFirstPerson) return;
            for (int index = 0; index < headlessViews.Length; index++)
            {
                ((RendererView)wholeViews[index]).ShowToCamera(isHeadless);
                headlessViews[index].ShowToCamera(isHeadless);
            }
        }

        public void Dispose()
        {
            writer?.Dispose();
            DisposeViews();
            foreach (TierMaterials ofTier in materials) ofTier.Dispose();
            Object.Destroy(top);
        }

        private void ReadResult(AetherSnapshot snapshot, AetherAvatarId avatar)
        {
            snapshot.GetShownMeshes(avatar, shownMeshes);
            if (writer != null) snapshot.GetMorphWeights(avatar, morphWeights);
            values ??= new AetherMaterialValue[snapshot.GetMaterialValues(avatar, default)];
            if (values.Length > 0)
            {
                snapshot.GetMaterialValues(avatar, values);
                snapshot.GetMaterialConstants(avatar, constants);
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
                wholeViews[index].Hide();
                headlessViews[index]?.Hide();
                return;
            }
            // The finer of two tiers keeps the low part of the dither, and the coarser the rest.
            bool isCoarser = state.Tier < tier || state.PreviousTier < tier;
            bool areNew = materials[index].Update(constants, values, isCoarser ? new Vector2(1 - weight, 1) : new Vector2(0, weight));
            wholeViews[index].Show(frame, materials[index].Current, areNew);
            headlessViews[index]?.Show(frame, materials[index].Current, areNew);
        }

        // A crowd's draws go to every camera alike, so a wearer stays out of it.
        private void CreateViews(bool firstPerson)
        {
            bool joinsCrowd = asset.Output == AetherOutput.Compute && !firstPerson && crowdSlot?.HasFailed != true;
            DisposeViews();
            crowdSlot = joinsCrowd ? world.Crowd.TryAdd(asset, top.transform) : null;
            for (int index = 0; index < materials.Length; index++)
            {
                wholeViews[index] = crowdSlot?.Views[index] ?? (IMeshView)CreateRenderer(asset.Tiers[index], isHeadless: false);
                headlessViews[index] = firstPerson ? CreateRenderer(asset.Tiers[index], isHeadless: true) : null;
            }
            hasViews = true;
            isFirstPerson = firstPerson;
            SetHeadless(false);
        }

        private RendererView CreateRenderer(TierData tier, bool isHeadless)
        {
            GameObject holder = CreateChild(isHeadless ? $"{tier.Tier}, first person" : tier.Tier.ToString(), top.transform);
            return new RendererView(asset, tier, holder, joints, isHeadless);
        }

        private void DisposeViews()
        {
            foreach (IMeshView view in wholeViews) view?.Dispose();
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

        private Transform CreateBone(int bone) => CreateChild(Model.GetText(AetherText.BoneName, bone), top.transform).transform;

        private static GameObject CreateChild(string name, Transform parent)
        {
            var child = new GameObject(name) { layer = parent.gameObject.layer };
            child.transform.SetParent(parent, false);
            return child;
        }
    }
}
