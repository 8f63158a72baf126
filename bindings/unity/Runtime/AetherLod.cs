using System.Collections.Generic;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Gives far avatars less detail, and draws their billboards and dots. Without this component, all have full
    /// detail.
    /// </summary>
    [DefaultExecutionOrder(9999), RequireComponent(typeof(AetherWorldBehaviour))]
    [AddComponentMenu("Aether/Levels of Detail")]
    public sealed class AetherLod : MonoBehaviour
    {
        [Tooltip("The cameras from which distance counts. By default, the main camera. Billboards face the first.")]
        public Camera[] cameras = { };
        [Tooltip("The distances in metres from which an avatar is simplified, a billboard, and a dot.")]
        public Vector3 thresholds = new Vector3(5, 30, 100);
        [Min(0), Tooltip("0 for no limit.")] public int maxFullAvatars, maxSkinnedVertices;
        [Tooltip("Skips avatars that none of those cameras sees. They then cast no shadow, and are in no other mirror.")]
        public bool skipUnseen;

        // Rebuilt each frame. An avatar that drives an Animator has no asset, and gets no billboard or dot.
        private readonly Dictionary<AetherAvatarId, AetherAvatarAsset> assetOfAvatar =
            new Dictionary<AetherAvatarId, AetherAvatarAsset>();
        private readonly Dictionary<AetherAvatarAsset, QuadBatch> billboardBatches =
            new Dictionary<AetherAvatarAsset, QuadBatch>();
        private readonly List<Camera> activeCameras = new List<Camera>();
        private readonly Plane[] frustum = new Plane[6];
        private AetherFloat3[] cameraPositions = { };
        private AetherAvatarId[] ids = { };
        private byte[] seen = { };
        private AetherBillboard[] billboards = { };
        private AetherDot[] dots = { };
        private AetherWorldBehaviour world;
        private Material dotMaterial;
        private QuadBatch dotBatch;

        internal AetherWorld CreateWorld(AetherWorldConfig config)
        {
            if (maxFullAvatars > 0) config.MaxFullAvatars = (uint)maxFullAvatars;
            if (maxSkinnedVertices > 0) config.MaxSkinnedVertices = (uint)maxSkinnedVertices;
            var lod = AetherLodConfig.Default;
            lod.Thresholds = thresholds.ToAether();
            return AetherWorld.Create(config, lod);
        }

        private void OnEnable()
        {
            world = GetComponent<AetherWorldBehaviour>();
            dotMaterial = AetherMaterials.CreateDistant(null);
            dotBatch = new QuadBatch();
            world.Updated += Draw;
        }

        private void OnDisable()
        {
            world.Updated -= Draw;
            activeCameras.Clear();
            SendCamerasAndVisibility();
            foreach (QuadBatch batch in billboardBatches.Values) batch.Dispose();
            billboardBatches.Clear();
            dotBatch.Dispose();
            Destroy(dotMaterial);
        }

        private void LateUpdate()
        {
            activeCameras.Clear();
            foreach (Camera camera in cameras)
                if (camera != null && camera.isActiveAndEnabled) activeCameras.Add(camera);
            if (cameras.Length == 0 && Camera.main != null) activeCameras.Add(Camera.main);
            SendCamerasAndVisibility();
        }

        /// <summary>Gives the world the cameras' positions, and says which avatars are in view.</summary>
        private void SendCamerasAndVisibility()
        {
            int count = world.Avatars.Count;
            if (count == 0) return;
            if (ids.Length < count)
            {
                ids = new AetherAvatarId[2 * count];
                seen = new byte[2 * count];
            }
            if (cameraPositions.Length != activeCameras.Count) cameraPositions = new AetherFloat3[activeCameras.Count];
            bool shouldCull = skipUnseen && activeCameras.Count > 0;
            for (int index = 0; index < count; index++)
            {
                ids[index] = world.Avatars[index].Avatar;
                seen[index] = shouldCull ? (byte)0 : (byte)1;
            }
            for (int cameraIndex = 0; cameraIndex < activeCameras.Count; cameraIndex++)
            {
                cameraPositions[cameraIndex] = activeCameras[cameraIndex].transform.position.ToAether();
                if (!shouldCull) continue;
                GeometryUtility.CalculateFrustumPlanes(activeCameras[cameraIndex], frustum);
                for (int index = 0; index < count; index++)
                    if (GeometryUtility.TestPlanesAABB(frustum, GetCullingBounds(world.Avatars[index])))
                        seen[index] = 1;
            }
            world.World.SetCameras(cameraPositions);
            world.World.SetSeen(new System.ReadOnlySpan<AetherAvatarId>(ids, 0, count),
                new System.ReadOnlySpan<byte>(seen, 0, count));
        }

        /// <summary>
        /// Returns a cube in world space that holds the avatar at any rotation. The avatar's bounds are a frame old, so
        /// the cube has a margin.
        /// </summary>
        private static Bounds GetCullingBounds(AetherAvatarBehaviour avatar)
        {
            const float MarginMetres = 1;
            Vector3 min = avatar.State.BoundsMin.ToVector(), max = avatar.State.BoundsMax.ToVector();
            Vector3 center = avatar.transform.TransformPoint((min + max) * 0.5f);
            return new Bounds(center, Vector3.one * ((max - min).magnitude + 2 * MarginMetres));
        }

        private void Draw(AetherSnapshot snapshot)
        {
            if (activeCameras.Count == 0 || world.Avatars.Count == 0) return;
            Transform eye = activeCameras[0].transform;
            AetherFloat3 eyePosition = eye.position.ToAether();
            assetOfAvatar.Clear();
            foreach (AetherAvatarBehaviour avatar in world.Avatars)
                if (avatar.Asset != null) assetOfAvatar[avatar.Avatar] = avatar.Asset;
            int maxCount = System.Math.Max(snapshot.GetBillboards(eyePosition, default), snapshot.GetDots(default));
            if (dots.Length < maxCount)
            {
                billboards = new AetherBillboard[2 * maxCount];
                dots = new AetherDot[2 * maxCount];
            }

            int billboardCount = snapshot.GetBillboards(eyePosition, billboards);
            for (int index = 0; index < billboardCount; index++)
            {
                AetherBillboard billboard = billboards[index];
                if (!assetOfAvatar.TryGetValue(billboard.Avatar, out AetherAvatarAsset asset)) continue;
                // A negative weight tells the shader that this is the finer of a fade's two tiers.
                if (billboard.Weight < 1 && IsPartlyDot(snapshot, billboard.Avatar)) billboard.Weight *= -1;
                GetBatch(asset).Quads.Add(billboard);
            }
            int dotCount = snapshot.GetDots(dots);
            for (int index = 0; index < dotCount; index++)
            {
                if (assetOfAvatar.ContainsKey(dots[index].Avatar))
                    dotBatch.Quads.Add(dots[index], eye.right.ToAether(), eye.up.ToAether());
            }
            foreach (KeyValuePair<AetherAvatarAsset, QuadBatch> pair in billboardBatches)
                pair.Value.Draw(pair.Key.BillboardMaterial, gameObject.layer);
            dotBatch.Draw(dotMaterial, gameObject.layer);
        }

        private static bool IsPartlyDot(AetherSnapshot snapshot, AetherAvatarId avatar) =>
            snapshot.TryGetState(avatar, out AetherAvatarState state) && state.GetWeight(AetherTier.Dot) > 0;

        private QuadBatch GetBatch(AetherAvatarAsset asset) =>
            billboardBatches.TryGetValue(asset, out QuadBatch batch) ? batch : AddBatch(asset);

        // This is apart from GetBatch because a method with a closure allocates it on entry, and GetBatch runs every
        // frame.
        private QuadBatch AddBatch(AetherAvatarAsset asset)
        {
            asset.Disposing += () =>
            {
                if (billboardBatches.Remove(asset, out QuadBatch old)) old.Dispose();
            };
            return billboardBatches[asset] = new QuadBatch();
        }
    }
}
