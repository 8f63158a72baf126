using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// The base of the local and the remote player. It loads an avatar file, gives it to the avatar, and owns the
    /// loaded asset.
    /// </summary>
    [RequireComponent(typeof(AetherAvatarBehaviour)), DisallowMultipleComponent]
    public abstract class AetherWearer : MonoBehaviour
    {
        [Tooltip("The file to load at the start. It shows until another has loaded.")]
        public AetherAvatarFile file;
        public AetherOutput output = AetherOutput.Bones;

        private AetherAvatarBehaviour avatar;
        private AetherAvatarAsset asset;
        private CancellationTokenSource loadCancellation;

        public AetherAvatarBehaviour Avatar => avatar != null ? avatar : avatar = GetComponent<AetherAvatarBehaviour>();
        /// <summary>
        /// Why the last file failed to load, or null. It may hold untrusted text from the file: show it as plain text.
        /// </summary>
        public string LoadError { get; private set; }

        /// <summary>
        /// Loads a file and switches the avatar to it. A file that is damaged, rated too low or no humanoid returns
        /// false, logs one warning and sets <see cref="LoadError"/>, and the avatar stays as it was. A later call
        /// cancels an earlier one, which returns false.
        /// </summary>
        public Task<bool> WearAsync(byte[] bytes) => WearAsync(_ => Task.FromResult(bytes), BeginLoad());

        /// <summary>
        /// As the overload for bytes, from a path or a URL. A relative path is in StreamingAssets.
        /// </summary>
        public Task<bool> WearAsync(string path) =>
            WearAsync(cancellation => AetherFiles.ReadAsync(path, cancellation), BeginLoad());

        protected virtual async void Start()
        {
            FindWorld();
            if (file != null && asset == null)
                await WearAsync(_ => Task.FromResult(file.bytes), destroyCancellationToken, isPlaceholder: true);
        }

        protected virtual void OnDestroy()
        {
            loadCancellation?.Cancel();
            asset?.Dispose();
        }

        private AetherWorldBehaviour FindWorld()
        {
            if (Avatar.world == null) Avatar.world = AetherWorldBehaviour.FindOrCreate();
            return Avatar.world;
        }

        /// <summary>Cancels the load that is under way, and returns the token for a new one.</summary>
        private CancellationToken BeginLoad()
        {
            loadCancellation?.Cancel();
            loadCancellation = new CancellationTokenSource();
            return loadCancellation.Token;
        }

        /// <summary>
        /// <c>isPlaceholder</c> is true for the load of <see cref="file"/>, which never replaces a file that has loaded
        /// meanwhile.
        /// </summary>
        private async Task<bool> WearAsync(Func<CancellationToken, Task<byte[]>> read, CancellationToken cancellation,
            bool isPlaceholder = false)
        {
            AetherAvatarAsset next = null;
            try
            {
                AetherRating minimum = FindWorld().minimumRating;
                byte[] bytes = await read(cancellation);
                next = await AetherAvatarAsset.LoadAsync(bytes, output, minimum, cancellation: cancellation);
                cancellation.ThrowIfCancellationRequested();
                if (isPlaceholder && asset != null) return false;
                if (next.Data.Model.FindHumanBone(AetherHumanBone.Head) < 0)
                    throw new AetherException(AetherStatus.Unsupported,
                        "it is no humanoid: its head, spine and limbs were not found");
                Avatar.Wear(next);
                // After this swap, the finally block disposes of the old asset and not the new one.
                (asset, next) = (next, asset);
                if (!isPlaceholder) LoadError = null;
                return true;
            }
            catch (OperationCanceledException)
            {
                return false;
            }
            catch (Exception cause)
                when (cause is AetherException || cause is IOException || cause is UnauthorizedAccessException)
            {
                if (cancellation.IsCancellationRequested) return false;
                bool isBlocked = cause is AetherException failure && failure.Status == AetherStatus.Blocked;
                string heading =
                    isBlocked ? "The avatar is too heavy for this world:\n" : "The avatar cannot be worn: ";
                LoadError = heading + cause.Message;
                Debug.LogWarning(LoadError, this);
                return false;
            }
            finally
            {
                next?.Dispose();
            }
        }
    }
}
