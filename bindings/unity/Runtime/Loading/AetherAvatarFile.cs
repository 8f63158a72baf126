using UnityEngine;

namespace Aether
{
    /// <summary>An avatar or a clip that was imported into the project. It is loaded as the game runs.</summary>
    [PreferBinarySerialization]
    public sealed class AetherAvatarFile : ScriptableObject
    {
        [HideInInspector] public byte[] bytes;
        [HideInInspector] public AetherRating rating;
        /// <summary>Its rating and figures, and what to cut for the next rating.</summary>
        [HideInInspector] public string report;
    }
}
