using System.IO;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Imports an .aavatar as an <see cref="AetherAvatarFile"/>. For .vrm, .vrma and .glb, the user must choose this
    /// importer in the file's inspector: UniVRM and glTF packages claim those, and Unity allows one default importer
    /// for each.
    /// </summary>
    [ScriptedImporter(1, new[] { "aavatar" }, new[] { "vrm", "vrma", "glb" })]
    internal sealed class AetherImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            try
            {
                byte[] bytes = File.ReadAllBytes(context.assetPath);
                using AetherModel model = AetherModel.Load(bytes, AetherSpace.Unity);
                var file = ScriptableObject.CreateInstance<AetherAvatarFile>();
                file.bytes = bytes;
                file.report = RatingReport.Describe(model);
                context.AddObjectToAsset("file", file);
                context.SetMainObject(file);
            }
            catch (AetherException cause)
            {
                context.LogImportError($"{context.assetPath} cannot be imported: {cause.Message}");
            }
        }
    }
}
