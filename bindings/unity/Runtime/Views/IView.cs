using System;
using UnityEngine;

namespace Aether
{
    /// <summary>What shows an avatar in the scene.</summary>
    internal interface IView : IDisposable
    {
        AetherModel Model { get; }
        /// <summary>A transform that follows one of the model's bones.</summary>
        Transform GetBone(int bone);
        void BeforeSolving(AetherAvatar avatar);
        /// <summary>Starts to show a result. Its bones are in place after <see cref="FinishShowing"/>.</summary>
        void Show(AetherSnapshot snapshot, AetherAvatarId avatar, in AetherAvatarState state, bool firstPerson);
        void FinishShowing();
        /// <summary>After other packages have set their blend shapes.</summary>
        void ShowLateShapes();
        /// <summary>For the camera that is about to render. It does nothing unless the last result was shown in first person.</summary>
        void SetHeadless(bool isHeadless);
    }
}
