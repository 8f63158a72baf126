#include "AetherDevices.h"
#include "Engine/Engine.h"
#include "EyeTrackerFunctionLibrary.h"
#include "Features/IModularFeatures.h"
#include "HeadMountedDisplayTypes.h"
#include "ILiveLinkClient.h"
#include "IXRTrackingSystem.h"
#include "Misc/EngineVersionComparison.h"
#include "Roles/LiveLinkBasicRole.h"

namespace AetherDevices
{
// The origin's name changed between versions. The first overload is chosen wherever it compiles.
template <class Origin> constexpr auto FindFloorOrigin(int) -> decltype(Origin::LocalFloor) { return Origin::LocalFloor; }
template <class Origin> constexpr Origin FindFloorOrigin(long) { return Origin::Floor; }
constexpr EHMDTrackingOrigin::Type FloorOrigin = FindFloorOrigin<EHMDTrackingOrigin::Type>(0);

bool ReadArkitCurves(ILiveLinkClient& Client, FName Subject, float (&Weights)[Aether::ArkitShapeCount])
{
	// In the library's order. Names compare without regard to case.
	static const FName Shapes[Aether::ArkitShapeCount] = {
		TEXT("browDownLeft"), TEXT("browDownRight"), TEXT("browInnerUp"), TEXT("browOuterUpLeft"), TEXT("browOuterUpRight"),
		TEXT("cheekPuff"), TEXT("cheekSquintLeft"), TEXT("cheekSquintRight"), TEXT("eyeBlinkLeft"), TEXT("eyeBlinkRight"),
		TEXT("eyeLookDownLeft"), TEXT("eyeLookDownRight"), TEXT("eyeLookInLeft"), TEXT("eyeLookInRight"), TEXT("eyeLookOutLeft"),
		TEXT("eyeLookOutRight"), TEXT("eyeLookUpLeft"), TEXT("eyeLookUpRight"), TEXT("eyeSquintLeft"), TEXT("eyeSquintRight"),
		TEXT("eyeWideLeft"), TEXT("eyeWideRight"), TEXT("jawForward"), TEXT("jawLeft"), TEXT("jawOpen"),
		TEXT("jawRight"), TEXT("mouthClose"), TEXT("mouthDimpleLeft"), TEXT("mouthDimpleRight"), TEXT("mouthFrownLeft"),
		TEXT("mouthFrownRight"), TEXT("mouthFunnel"), TEXT("mouthLeft"), TEXT("mouthLowerDownLeft"), TEXT("mouthLowerDownRight"),
		TEXT("mouthPressLeft"), TEXT("mouthPressRight"), TEXT("mouthPucker"), TEXT("mouthRight"), TEXT("mouthRollLower"),
		TEXT("mouthRollUpper"), TEXT("mouthShrugLower"), TEXT("mouthShrugUpper"), TEXT("mouthSmileLeft"), TEXT("mouthSmileRight"),
		TEXT("mouthStretchLeft"), TEXT("mouthStretchRight"), TEXT("mouthUpperUpLeft"), TEXT("mouthUpperUpRight"), TEXT("noseSneerLeft"),
		TEXT("noseSneerRight"), TEXT("tongueOut")};

	FLiveLinkSubjectFrameData Frame;
	if (!Client.EvaluateFrame_AnyThread(Subject, ULiveLinkBasicRole::StaticClass(), Frame))
	{
		return false;
	}
	const TArray<FName>& Names = Frame.StaticData.GetBaseData()->PropertyNames;
	const TArray<float>& Values = Frame.FrameData.GetBaseData()->PropertyValues;
	bool bHasAny = false;
	for (int32 Shape = 0; Shape < Aether::ArkitShapeCount; Shape++)
	{
		const int32 Curve = Names.Find(Shapes[Shape]);
		Weights[Shape] = Values.IsValidIndex(Curve) ? Values[Curve] : 0;
		bHasAny |= Values.IsValidIndex(Curve);
	}
	return bHasAny;
}
}

IXRTrackingSystem* Aether::GetTrackingSystem()
{
	return GEngine && GEngine->XRSystem.IsValid() && GEngine->XRSystem->IsHeadTrackingAllowed() ? GEngine->XRSystem.Get() : nullptr;
}

bool Aether::IsOriginOnFloor(IXRTrackingSystem& System)
{
	const EHMDTrackingOrigin::Type Origin = System.GetTrackingOrigin();
	return Origin == AetherDevices::FloorOrigin || Origin == EHMDTrackingOrigin::Stage;
}

bool Aether::MoveOriginToFloor(IXRTrackingSystem& System)
{
	for (const EHMDTrackingOrigin::Type Origin : {AetherDevices::FloorOrigin, EHMDTrackingOrigin::Stage})
	{
		if (!IsOriginOnFloor(System))
		{
			System.SetTrackingOrigin(Origin);
		}
	}
	return IsOriginOnFloor(System);
}

bool Aether::ReadHandJoints(IXRTrackingSystem& System, UObject* WorldContext, EAetherSide Side, TArray<FVector>& Joints)
{
	const EControllerHand Hand = Side == EAetherSide::Left ? EControllerHand::Left : EControllerHand::Right;
#if UE_VERSION_OLDER_THAN(5, 5, 0)
	FXRMotionControllerData State;
	System.GetMotionControllerData(WorldContext, Hand, State);
	const bool bIsTracked = State.bValid && State.DeviceVisualType == EXRVisualType::Hand;
	Joints = MoveTemp(State.HandKeyPositions);
#else
	FXRHandTrackingState State;
	System.GetHandTrackingState(WorldContext, EXRSpaceType::UnrealWorldSpace, Hand, State);
	const bool bIsTracked = State.bValid && State.TrackingStatus == ETrackingStatus::Tracked;
	Joints = MoveTemp(State.HandKeyLocations);
#endif
	const FTransform TrackingToWorld = System.GetTrackingToWorldTransform();
	for (FVector& Joint : Joints)
	{
		Joint = TrackingToWorld.InverseTransformPosition(Joint);
	}
	return bIsTracked && Joints.Num() == HandJointCount;
}

bool Aether::ReadGazeDirection(IXRTrackingSystem& System, FVector& Direction)
{
	FEyeTrackerGazeData Gaze;
	if (!UEyeTrackerFunctionLibrary::GetGazeData(Gaze) || Gaze.ConfidenceValue <= 0 || Gaze.GazeDirection.IsNearlyZero())
	{
		return false;
	}
	Direction = System.GetTrackingToWorldTransform().GetRotation().UnrotateVector(Gaze.GazeDirection);
	return true;
}

bool Aether::ReadLiveLinkFace(FName Subject, float (&Weights)[ArkitShapeCount])
{
	IModularFeatures& Features = IModularFeatures::Get();
	if (!Features.IsModularFeatureAvailable(ILiveLinkClient::ModularFeatureName))
	{
		return false;
	}
	ILiveLinkClient& Client = Features.GetModularFeature<ILiveLinkClient>(ILiveLinkClient::ModularFeatureName);
	for (const FLiveLinkSubjectKey& Key : Client.GetSubjects(false, true))
	{
		const FName Name = Key.SubjectName.Name;
		if ((Subject.IsNone() || Name == Subject) && AetherDevices::ReadArkitCurves(Client, Name, Weights))
		{
			return true;
		}
	}
	return false;
}
