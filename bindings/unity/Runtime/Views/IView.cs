using System;
using UnityEngine;

namespace Aether
{
    /// <summary>
    /// Shows an avatar in the scene: <see cref="AssetView"/> for a loaded file, or <see cref="AnimatorView"/> for an
    /// existing humanoid. Each frame calls BeforeSolving, Show, FinishShowing and ShowLateShapes, in that order.
    /// </summary>
    internal interface IView : IDisposable
    {
        AetherModel Model { get; }
        /// <summary>Returns a transform that follows one of the model's bones.</summary>
        Transform GetBone(int bone);
        /// <summary>Gives the avatar any input that the view has, before the world is solved.</summary>
        void BeforeSolving(AetherAvatar avatar);
        /// <summary>
        /// Starts to show an update's results. Jobs write the bones, which are in place after
        /// <see cref="FinishShowing"/>.
        /// </summary>
        void Show(AetherSnapshot snapshot, AetherAvatarId avatar, in AetherAvatarState state, bool firstPerson);
        void FinishShowing();
        /// <summary>Sets blend shapes, after other packages have set theirs.</summary>
        void ShowLateShapes();
        /// <summary>
        /// Hides or shows the head for the camera that is about to render. It does nothing unless the last results were
        /// shown in first person.
        /// </summary>
        void SetHeadless(bool isHeadless);
    }
}
