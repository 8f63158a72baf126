using UnityEngine;

namespace Aether
{
    /// <summary>
    /// The bytes of an avatar or clip file that was imported into the project. They are loaded at run time.
    /// </summary>
    [PreferBinarySerialization]
    public sealed class AetherAvatarFile : ScriptableObject
    {
        [HideInInspector] public byte[] bytes;
        /// <summary>The file's rating and figures, and what to cut to earn the next rating.</summary>
        [HideInInspector] public string report;
    }
}
