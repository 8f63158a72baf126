using System;
using System.Collections.Generic;
using Unity.Jobs;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Updates the scene's avatars, after animators and other scripts. Its settings are read when its first avatar
    /// joins.
    /// </summary>
    [DefaultExecutionOrder(10000), DisallowMultipleComponent, AddComponentMenu("Aether/World")]
    public sealed class AetherWorldBehaviour : MonoBehaviour
    {
        public AetherRating minimumRating = AetherRating.C;
        [Tooltip("The method for the outputs CPU Vertices and Compute. Unity itself skins the output Bones.")]
        public AetherSkinning skinning = AetherSkinning.Linear;
        [Range(1, 64)] public int threads = 1;
        [Tooltip("Runs the work on Unity's job threads, in place of the library's thread pool.")]
        public bool useUnityJobs;

        internal readonly List<AetherAvatarBehaviour> Avatars = new List<AetherAvatarBehaviour>();
        private AetherWorld world;
        private ComputeCrowd crowd;
        private UnityJobs jobs;

        /// <summary>
        /// Raised after IK and before the face, when bones can be overridden for a grip or a ragdoll.
        /// </summary>
        public event Action Solved;
        /// <summary>Raised after each update. The snapshot is valid only during the call.</summary>
        public event Action<AetherSnapshot> Updated;

        /// <summary>
        /// The native world, created on first use. It is disposed when this component is disabled, as happens before a
        /// domain reload.
        /// </summary>
        public AetherWorld World => world ??= Create();
        internal ComputeCrowd Crowd => crowd ??= new ComputeCrowd();
        internal bool IsRunning => world != null;

        /// <summary>
        /// Returns the scene's world. If there is none, this creates one with levels of detail, which survives scene
        /// loads.
        /// </summary>
        public static AetherWorldBehaviour FindOrCreate()
        {
            AetherWorldBehaviour found = FindAnyObjectByType<AetherWorldBehaviour>();
            if (found != null) return found;
            var worldObject = new GameObject("Aether world");
            DontDestroyOnLoad(worldObject);
            found = worldObject.AddComponent<AetherWorldBehaviour>();
            found.useUnityJobs = true;
            worldObject.AddComponent<AetherLod>();
            return found;
        }

        /// <summary>
        /// Solves one avatar again with its newest trackers, just before rendering, unless a bone was overridden.
        /// </summary>
        public void UpdateLate(AetherAvatarBehaviour avatar)
        {
            if (!avatar.IsShown || avatar.Avatar.IsOverridden) return;
            avatar.Avatar.UpdateLate();
            using AetherSnapshot snapshot = world.AcquireSnapshot();
            avatar.Show(snapshot);
            avatar.FinishShowing();
            crowd?.Skin(snapshot, avatar.Avatar);
        }

        private AetherWorld Create()
        {
            var config = AetherWorldConfig.Default;
            config.Space = AetherSpace.Unity;
            config.MinimumRating = minimumRating;
            config.SkinningMethod = skinning;
            config.Threads = useUnityJobs ? 1 : (uint)threads;
            AetherWorld newWorld =
                TryGetComponent(out AetherLod lod) ? lod.CreateWorld(config) : AetherWorld.Create(config);
            if (useUnityJobs) jobs = new UnityJobs(newWorld);
            if (!TryGetComponent(out LateShapes lateShapes)) lateShapes = gameObject.AddComponent<LateShapes>();
            lateShapes.hideFlags = HideFlags.HideAndDontSave;
            lateShapes.world = this;
            return newWorld;
        }

        private void LateUpdate()
        {
            if (world == null) return;
            jobs?.Finish();
            foreach (AetherAvatarBehaviour avatar in Avatars) avatar.BeforeSolving();
            world.Solve(Time.deltaTime);
            try
            {
                Solved?.Invoke();
            }
            finally
            {
                world.Finish();
            }
            while (world.TryPollWarning(out AetherWarning warning)) Debug.LogWarning(warning.Message, this);

            using AetherSnapshot snapshot = world.AcquireSnapshot();
            foreach (AetherAvatarBehaviour avatar in Avatars) avatar.Show(snapshot);
            // Start the jobs that write bone transforms, so that they run while the crowd is skinned.
            JobHandle.ScheduleBatchedJobs();
            crowd?.Skin(snapshot, only: default);
            foreach (AetherAvatarBehaviour avatar in Avatars) avatar.FinishShowing();
            crowd?.Draw();
            Updated?.Invoke(snapshot);
        }

        private void OnDisable()
        {
            while (Avatars.Count > 0) Avatars[Avatars.Count - 1].Leave();
            crowd?.Dispose();
            jobs?.Dispose();
            world?.Dispose();
            crowd = null;
            jobs = null;
            world = null;
        }

        private void OnDestroy()
        {
            if (TryGetComponent(out LateShapes lateShapes)) Destroy(lateShapes);
        }
    }
}
