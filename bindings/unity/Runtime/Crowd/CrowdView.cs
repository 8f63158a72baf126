using UnityEngine;
using UnityEngine.Rendering;

namespace Aether
{
    /// <summary>One tier of one avatar, in a page of the crowd.</summary>
    internal sealed class CrowdView : IMeshView
    {
        private readonly CrowdPage page;
        private readonly TierData source;
        private readonly MeshExtent start;
        private readonly Transform root;
        private AetherAvatarId avatar;
        private Bounds bounds;
        private byte[] shownMeshes;
        // One for each draw, or null while the tier is hidden.
        private Material[] materials;

        public bool IsShown => materials != null;
        public AetherAvatarId Avatar => avatar;

        public CrowdView(CrowdPage page, TierData source, MeshExtent start, Transform root)
        {
            this.page = page;
            this.source = source;
            this.start = start;
            this.root = root;
            page.Write(source, start);
        }

        public void Show(in MeshFrame frame, Material[] materials, bool areMaterialsNew)
        {
            avatar = frame.Avatar;
            bounds = frame.Bounds;
            shownMeshes = frame.ShownMeshes;
            this.materials = materials;
        }

        public void Hide() => materials = null;

        public void Dispose() => Hide();

        /// <summary>
        /// Says where to skin this tier to. <c>meshOffset</c> is the byte offset of its source mesh in
        /// <see cref="SourceMeshes"/>.
        /// </summary>
        public AetherGpuTarget GetTarget(ulong meshOffset)
        {
            var target = AetherGpuTarget.Default;
            target.Avatar = avatar;
            target.Tier = source.Tier;
            target.MeshOffset = meshOffset;
            target.OutputBuffer = page.Id;
            target.OutputOffset = (ulong)start.Vertices * CrowdPage.VertexSize;
            target.OutputSize = (uint)source.VertexCount * CrowdPage.VertexSize;
            // Unity may overwrite the mesh's buffer at any time, so skin even a pose that has not changed.
            target.Force = 1;
            return target;
        }

        /// <summary>Queues the tier's draw calls for this frame, for every camera.</summary>
        public void Draw()
        {
            Matrix4x4 toWorld = root.localToWorldMatrix;
            // A cube as wide as the bounds' diagonal holds them at any rotation.
            var worldBounds = new Bounds(toWorld.MultiplyPoint3x4(bounds.center), Vector3.one * bounds.size.magnitude);
            for (int draw = 0; draw < materials.Length; draw++)
            {
                if (materials[draw] == null || shownMeshes[source.Draws[draw].Mesh] == 0) continue;
                var settings = new RenderParams(materials[draw])
                {
                    layer = root.gameObject.layer,
                    worldBounds = worldBounds,
                    shadowCastingMode = ShadowCastingMode.On,
                    receiveShadows = true,
                    lightProbeUsage = LightProbeUsage.BlendProbes,
                    reflectionProbeUsage = ReflectionProbeUsage.BlendProbes,
                };
                Graphics.RenderMesh(settings, page.Mesh, start.Submeshes + draw, toWorld);
            }
        }
    }
}
