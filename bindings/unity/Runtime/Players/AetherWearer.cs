using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;

namespace Aether
{
    /// <summary>What local and remote players share: they load a file, wear it, and own it.</summary>
    [RequireComponent(typeof(AetherAvatarBehaviour)), DisallowMultipleComponent]
    public abstract class AetherWearer : MonoBehaviour
    {
        [Tooltip("Worn at the start, and until another has loaded.")]
        public AetherAvatarFile file;
        public AetherOutput output = AetherOutput.Bones;

        private AetherAvatarBehaviour avatar;
        private AetherAvatarAsset asset;
        private CancellationTokenSource loading;

        public AetherAvatarBehaviour Avatar => avatar != null ? avatar : avatar = GetComponent<AetherAvatarBehaviour>();
        /// <summary>Why the last file was not worn, or null. It may hold a stranger's words: show it as plain text.</summary>
        public string LoadError { get; private set; }

        /// <summary>
        /// Gives whether it is now worn. A file that is damaged, blocked or no humanoid gives one warning and
        /// <see cref="LoadError"/>, and the last avatar stays. A later call ends an earlier one.
        /// </summary>
        public Task<bool> WearAsync(byte[] bytes) => WearAsync(_ => Task.FromResult(bytes), BeginLoad());

        /// <summary>The same from a path or a URL, as <see cref="AetherFiles.ReadAsync"/> takes it.</summary>
        public Task<bool> WearAsync(string path) => WearAsync(cancellation => AetherFiles.ReadAsync(path, cancellation), BeginLoad());

        protected virtual async void Start()
        {
            FindWorld();
            if (file != null && asset == null) await WearAsync(_ => Task.FromResult(file.bytes), destroyCancellationToken, isPlaceholder: true);
        }

        protected virtual void OnDestroy()
        {
            loading?.Cancel();
            asset?.Dispose();
        }

        private AetherWorldBehaviour FindWorld() => Avatar.world != null ? Avatar.world : Avatar.world = AetherWorldBehaviour.FindOrCreate();

        private CancellationToken BeginLoad()
        {
            loading?.Cancel();
            loading = new CancellationTokenSource();
            return loading.Token;
        }

        private async Task<bool> WearAsync(Func<CancellationToken, Task<byte[]>> read, CancellationToken cancellation, bool isPlaceholder = false)
        {
            AetherAvatarAsset next = null;
            try
            {
                AetherRating minimum = FindWorld().minimumRating;
                next = await AetherAvatarAsset.LoadAsync(await read(cancellation), output, minimum, cancellation: cancellation);
                cancellation.ThrowIfCancellationRequested();
                if (isPlaceholder && asset != null) return false;
                if (next.Data.Model.FindHumanBone(AetherHumanBone.Head) < 0)
                    throw new AetherException(AetherStatus.Unsupported, "it is no humanoid: its head, spine and limbs were not found");
                Avatar.Wear(next);
                // The old one is disposed below.
                (asset, next) = (next, asset);
                if (!isPlaceholder) LoadError = null;
                return true;
            }
            catch (OperationCanceledException)
            {
                return false;
            }
            catch (Exception cause) when (cause is AetherException || cause is IOException || cause is UnauthorizedAccessException)
            {
                if (cancellation.IsCancellationRequested) return false;
                bool isBlocked = cause is AetherException refusal && refusal.Status == AetherStatus.Blocked;
                LoadError = (isBlocked ? "The avatar is too heavy for this world:\n" : "The avatar cannot be worn: ") + cause.Message;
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
