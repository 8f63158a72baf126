using System;
using UnityEngine;

namespace Aether
{
    /// <summary>One frame's results for an avatar, as its mesh views need them.</summary>
    internal struct MeshFrame
    {
        public AetherSnapshot Snapshot;
        public AetherAvatarId Avatar;
        /// <summary>The avatar's bounds, relative to its root.</summary>
        public Bounds Bounds;
        public byte[] ShownMeshes;
        public float[] MorphWeights;
    }

    /// <summary>Skins and draws one tier of one avatar.</summary>
    internal interface IMeshView : IDisposable
    {
        /// <summary>
        /// Shows the tier for this frame. <c>materials</c> has one entry for each draw, and <c>areMaterialsNew</c> says
        /// whether any entry has become another object.
        /// </summary>
        void Show(in MeshFrame frame, Material[] materials, bool areMaterialsNew);
        void Hide();
    }
}
