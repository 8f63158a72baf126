using System.Collections.Generic;
using UnityEngine;

namespace Aether
{
    /// <summary>Gives far avatars less detail, and draws their billboards and dots. Without it, all have full detail.</summary>
    [DefaultExecutionOrder(9999), RequireComponent(typeof(AetherWorldBehaviour)), AddComponentMenu("Aether/Levels of Detail")]
    public sealed class AetherLod : MonoBehaviour
    {
        [Tooltip("By default, the main camera. Billboards face the first.")]
        public Camera[] cameras = { };
        [Tooltip("The metres from which an avatar is simplified, a billboard, and a dot.")]
        public Vector3 thresholds = new Vector3(5, 30, 100);
        [Min(0), Tooltip("0 for no limit.")] public int maxFullAvatars, maxSkinnedVertices;
        [Tooltip("Skips avatars that none of those cameras sees. They then cast no shadow, and are in no other mirror.")]
        public bool skipUnseen;

        private readonly Dictionary<AetherAvatarId, AetherAvatarAsset> assets = new Dictionary<AetherAvatarId, AetherAvatarAsset>();
        private readonly Dictionary<AetherAvatarAsset, QuadBatch> batches = new Dictionary<AetherAvatarAsset, QuadBatch>();
        private readonly List<Camera> active = new List<Camera>();
        private readonly Plane[] frustum = new Plane[6];
        private AetherFloat3[] positions = { };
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
            active.Clear();
            TellWorld();
            foreach (QuadBatch batch in batches.Values) batch.Dispose();
            batches.Clear();
            dotBatch.Dispose();
            Destroy(dotMaterial);
        }

        private void LateUpdate()
        {
            active.Clear();
            foreach (Camera camera in cameras)
                if (camera != null && camera.isActiveAndEnabled) active.Add(camera);
            if (cameras.Length == 0 && Camera.main != null) active.Add(Camera.main);
            TellWorld();
        }

        private void TellWorld()
        {
            int count = world.Avatars.Count;
            if (count == 0) return;
            if (ids.Length < count)
            {
                ids = new AetherAvatarId[2 * count];
                seen = new byte[2 * count];
            }
            if (positions.Length != active.Count) positions = new AetherFloat3[active.Count];
            bool culls = skipUnseen && active.Count > 0;
            for (int index = 0; index < count; index++)
            {
                ids[index] = world.Avatars[index].Avatar;
                seen[index] = culls ? (byte)0 : (byte)1;
            }
            for (int view = 0; view < active.Count; view++)
            {
                positions[view] = active[view].transform.position.ToAether();
                if (!culls) continue;
                GeometryUtility.CalculateFrustumPlanes(active[view], frustum);
                for (int index = 0; index < count; index++)
                    if (GeometryUtility.TestPlanesAABB(frustum, Around(world.Avatars[index]))) seen[index] = 1;
            }
            world.World.SetCameras(positions);
            world.World.SetSeen(new System.ReadOnlySpan<AetherAvatarId>(ids, 0, count), new System.ReadOnlySpan<byte>(seen, 0, count));
        }

        // A frame old, so a metre larger all round.
        private static Bounds Around(AetherAvatarBehaviour avatar)
        {
            Vector3 low = avatar.State.BoundsMin.ToVector(), high = avatar.State.BoundsMax.ToVector();
            return new Bounds(avatar.transform.TransformPoint((low + high) * 0.5f), Vector3.one * ((high - low).magnitude + 2));
        }

        private void Draw(AetherSnapshot snapshot)
        {
            if (active.Count == 0 || world.Avatars.Count == 0) return;
            Transform eye = active[0].transform;
            AetherFloat3 from = eye.position.ToAether();
            assets.Clear();
            foreach (AetherAvatarBehaviour avatar in world.Avatars)
                if (avatar.Asset != null) assets[avatar.Avatar] = avatar.Asset;
            int most = System.Math.Max(snapshot.GetBillboards(from, default), snapshot.GetDots(default));
            if (dots.Length < most)
            {
                billboards = new AetherBillboard[2 * most];
                dots = new AetherDot[2 * most];
            }

            for (int index = 0, count = snapshot.GetBillboards(from, billboards); index < count; index++)
                if (assets.TryGetValue(billboards[index].Avatar, out AetherAvatarAsset asset)) BatchOf(asset).Quads.Add(billboards[index]);
            for (int index = 0, count = snapshot.GetDots(dots); index < count; index++)
                if (assets.ContainsKey(dots[index].Avatar)) dotBatch.Quads.Add(dots[index], eye.right.ToAether(), eye.up.ToAether());
            foreach (KeyValuePair<AetherAvatarAsset, QuadBatch> pair in batches) pair.Value.Draw(pair.Key.Billboard, gameObject.layer);
            dotBatch.Draw(dotMaterial, gameObject.layer);
        }

        private QuadBatch BatchOf(AetherAvatarAsset asset) => batches.TryGetValue(asset, out QuadBatch batch) ? batch : AddBatch(asset);

        private QuadBatch AddBatch(AetherAvatarAsset asset)
        {
            asset.Disposing += () =>
            {
                if (batches.Remove(asset, out QuadBatch old)) old.Dispose();
            };
            return batches[asset] = new QuadBatch();
        }
    }
}
