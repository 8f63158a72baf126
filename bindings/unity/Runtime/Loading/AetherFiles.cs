using System.IO;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Networking;

namespace Aether
{
    /// <summary>Reads files on every platform.</summary>
    internal static class AetherFiles
    {
        /// <summary>
        /// Reads a path or a URL. Call it on the main thread. A relative path is in StreamingAssets, which on Android
        /// is inside the APK. A failure throws an <see cref="IOException"/>.
        /// </summary>
        public static async Task<byte[]> ReadAsync(string path, CancellationToken cancellation = default)
        {
            if (!IsUrl(path)) path = Path.Combine(Application.streamingAssetsPath, path);
            // On Android, the StreamingAssets path is itself a URL, so test again.
            if (!IsUrl(path)) return await File.ReadAllBytesAsync(path, cancellation);

            using UnityWebRequest request = UnityWebRequest.Get(path);
            _ = request.SendWebRequest();
            while (!request.isDone)
            {
                await Task.Yield();
                cancellation.ThrowIfCancellationRequested();
            }
            if (request.result != UnityWebRequest.Result.Success)
                throw new IOException($"{path} cannot be read: {request.error}");
            return request.downloadHandler.data;
        }

        private static bool IsUrl(string path) => path.Contains("://");
    }
}
