using System;
using UnityEngine;

namespace Aether
{
    /// <summary>What a frame gives the views of an avatar's meshes.</summary>
    internal struct MeshFrame
    {
        public AetherSnapshot Snapshot;
        public AetherAvatarId Avatar;
        /// <summary>Relative to the root.</summary>
        public Bounds Bounds;
        public byte[] ShownMeshes;
        public float[] MorphWeights;
    }

    /// <summary>Skins and draws one tier of one avatar.</summary>
    internal interface IMeshView : IDisposable
    {
        /// <summary><c>materials</c> has one for each draw.</summary>
        void Show(in MeshFrame frame, Material[] materials, bool areMaterialsNew);
        void Hide();
    }
}
