#include "AetherMotionInput.h"
#include "AetherDevices.h"
#include "Camera/CameraComponent.h"
#include "Components/SkeletalMeshComponent.h"
#include "Engine/World.h"
#include "GameFramework/Pawn.h"
#include "GameFramework/WorldSettings.h"
#include "IXRTrackingSystem.h"
#include "MotionControllerComponent.h"

namespace AetherMotionInput
{
constexpr float CentimetresPerMetre = 100, DefaultEyeHeight = 160;
}

UAetherMotionInput::UAetherMotionInput()
{
	PrimaryComponentTick.bCanEverTick = true;
	PrimaryComponentTick.TickGroup = TG_PrePhysics;
	BodyTrackerSources = {
		TEXT("Waist"), TEXT("Chest"), TEXT("LeftFoot"), TEXT("RightFoot"), TEXT("LeftAnkle"), TEXT("RightAnkle"),
		TEXT("LeftKnee"), TEXT("RightKnee"), TEXT("LeftElbow"), TEXT("RightElbow"), TEXT("LeftShoulder"), TEXT("RightShoulder")};
	for (int32 Number = 1; Number <= 8; Number++)
	{
		BodyTrackerSources.Add(FName(*FString::Printf(TEXT("Special_%d"), Number)));
	}
}

void UAetherMotionInput::BeginPlay()
{
	Super::BeginPlay();
	Avatar = GetOwner()->FindComponentByClass<UAetherAvatarComponent>();
	const UCameraComponent* Camera = GetOwner()->FindComponentByClass<UCameraComponent>();
	CameraRig = Camera ? Camera->GetAttachParent() : nullptr;
	if (!Avatar)
	{
		UE_LOG(LogAether, Warning, TEXT("Aether Motion Input needs an avatar on its actor"));
		SetComponentTickEnabled(false);
		return;
	}
	// The controllers move, then this solves, and then the meshes animate.
	for (UMotionControllerComponent* Controller : TInlineComponentArray<UMotionControllerComponent*>(GetOwner()))
	{
		Controllers.Add(Controller);
		AddTickPrerequisiteComponent(Controller);
	}
	for (USkeletalMeshComponent* Mesh : TInlineComponentArray<USkeletalMeshComponent*>(GetOwner()))
	{
		Mesh->AddTickPrerequisiteComponent(this);
	}
}

void UAetherMotionInput::EndPlay(const EEndPlayReason::Type Reason)
{
	RestoreWorldToMeters();
	Super::EndPlay(Reason);
}

void UAetherMotionInput::TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction)
{
	Super::TickComponent(DeltaTime, TickType, ThisTickFunction);
	const APawn* Pawn = Cast<APawn>(GetOwner());
	if (Pawn && !(Pawn->IsLocallyControlled() && Pawn->IsPlayerControlled()))
	{
		LetGo();
		return;
	}
	IXRTrackingSystem* System = Aether::GetTrackingSystem();
	if (System)
	{
		FindFloor(*System);
	}
	if (!Avatar || !Avatar->GetAvatar())
	{
		return;
	}
	Avatar->TakeControl();
	bIsDriving = true;
	if (Prepared.id != AetherAvatar(Avatar->GetAvatar()).id)
	{
		Prepared = Avatar->GetAvatar();
		if (Avatar->SaveCalibration().Num() == 0)
		{
			ResetCalibration();
		}
	}
	FollowWorldToMeters();
	ReadHeadset(System, DeltaTime);
	ReadControllers();
	ReadHands(System);
	ReadFace();
	Avatar->UpdateLate();
	PlaceCameraRig();
}

void UAetherMotionInput::ResetCalibration()
{
	Meter = FAetherEyeHeightMeter();
	if (Avatar && Avatar->GetAvatar())
	{
		Calibrate(EyeHeight);
	}
}

void UAetherMotionInput::Calibrate(float Height)
{
	if (Avatar->CalibrateByHeight(Height))
	{
		LastCalibration = *Avatar->GetAvatar().calibration();
	}
	if (GameWorldToMeters != AetherMotionInput::CentimetresPerMetre)
	{
		Avatar->SetEyeHeight(Height * GameWorldToMeters / AetherMotionInput::CentimetresPerMetre);
	}
}

void UAetherMotionInput::FindFloor(IXRTrackingSystem& System)
{
	// It asks only once, so that the game can choose another origin.
	if (!bHasAskedForFloor && System.IsTracking(IXRTrackingSystem::HMDDeviceId))
	{
		bHasAskedForFloor = true;
		if (!Aether::MoveOriginToFloor(System))
		{
			UE_LOG(LogAether, Warning, TEXT("The headset does not know where the floor is, so its origin is taken to be at EyeHeight"));
		}
	}
	OriginHeight = Aether::IsOriginOnFloor(System) ? 0 : EyeHeight;
}

void UAetherMotionInput::FollowWorldToMeters()
{
	// A value that this did not write is the game's, which has resized the user. The avatar follows.
	const float WorldToMeters = GetWorld()->GetWorldSettings()->WorldToMeters;
	if (WorldToMeters != LastWorldToMeters && WorldToMeters > 0)
	{
		GameWorldToMeters = LastWorldToMeters = WorldToMeters;
		const float Scale = WorldToMeters / AetherMotionInput::CentimetresPerMetre;
		Avatar->SetEyeHeight(Scale == 1 ? 0 : Avatar->GetAvatar().calibration()->eye_height * Scale);
	}
}

FVector UAetherMotionInput::ToPlaySpace(const FVector& Location) const
{
	return Location * (AetherMotionInput::CentimetresPerMetre / LastWorldToMeters) + FVector(0, 0, OriginHeight);
}

void UAetherMotionInput::ReadHeadset(IXRTrackingSystem* System, float DeltaTime)
{
	aether::Avatar& Body = Avatar->GetAvatar();
	const bool bAnimates = bAnimatesWithoutHeadset && !System;
	if (bAnimates != bool(Graph))
	{
		Graph = bAnimates ? *aether::Graph::create() : aether::Graph();
		Aether::Succeeded(bAnimates ? Body.set_graph(Graph) : Body.clear_animation());
	}

	// The camera moves later in the frame than the controllers do, so the headset is asked.
	FQuat Rotation = FQuat::Identity;
	FVector Location = FVector::ZeroVector;
	if (!System || !System->IsTracking(IXRTrackingSystem::HMDDeviceId) || !System->GetCurrentPose(IXRTrackingSystem::HMDDeviceId, Rotation, Location))
	{
		Avatar->ClearTracker(EAetherTracker::Head);
		ReadGaze(nullptr, Rotation);
		return;
	}
	const FTransform Headset(Rotation, ToPlaySpace(Location));
	Avatar->SetTracker(EAetherTracker::Head, Headset);
	ReadGaze(System, Rotation);

	const auto Calibration = Body.calibration();
	const bool bIsOurs = Calibration && FMemory::Memcmp(&*Calibration, &LastCalibration, sizeof LastCalibration) == 0;
	if (bIsOurs && EyeHeight == AetherMotionInput::DefaultEyeHeight && OriginHeight == 0 && Meter.Take(Headset, DeltaTime))
	{
		Calibrate(Meter.GetHeight());
	}
}

void UAetherMotionInput::ReadGaze(IXRTrackingSystem* System, const FQuat& HeadRotation)
{
	FVector Direction = FVector::ZeroVector;
	const bool bIsTracked = System && Aether::ReadGazeDirection(*System, Direction);
	if (bIsTracked || bHasGaze)
	{
		const aether::Vector3 Along = Aether::ToAether(HeadRotation.UnrotateVector(Direction));
		Aether::Succeeded(bIsTracked ? Avatar->GetAvatar().look_along(Along, Along) : Avatar->GetAvatar().look_ahead());
	}
	bHasGaze = bIsTracked;
}

void UAetherMotionInput::ReadControllers()
{
	// A calibration finds which body tracker is which, so they take the slots after the hands in order.
	uint8 NextSlot = uint8(EAetherTracker::Hips);
	for (const UMotionControllerComponent* Controller : Controllers)
	{
		const FName Source = Controller ? Controller->MotionSource : FName();
		EAetherTracker Tracker = EAetherTracker::LeftHand;
		if (Source == TEXT("Right") || Source == TEXT("RightGrip"))
		{
			Tracker = EAetherTracker::RightHand;
		}
		else if (BodyTrackerSources.Contains(Source) && NextSlot <= uint8(EAetherTracker::RightKnee))
		{
			Tracker = EAetherTracker(NextSlot++);
		}
		else if (Source != TEXT("Left") && Source != TEXT("LeftGrip"))
		{
			continue;
		}
		if (Controller && Controller->IsTracked())
		{
			const FTransform Pose = Controller->GetRelativeTransform();
			Avatar->SetTracker(Tracker, FTransform(Pose.GetRotation(), ToPlaySpace(Pose.GetLocation())));
		}
		else
		{
			Avatar->ClearTracker(Tracker);
		}
	}
}

void UAetherMotionInput::ReadHands(IXRTrackingSystem* System)
{
	for (const EAetherSide Side : {EAetherSide::Left, EAetherSide::Right})
	{
		TArray<FVector> Locations;
		const bool bIsTracked = System && Aether::ReadHandJoints(*System, this, Side, Locations);
		if (bIsTracked)
		{
			aether::Vector3 Joints[Aether::HandJointCount];
			for (int32 Joint = 0; Joint < Aether::HandJointCount; Joint++)
			{
				Joints[Joint] = Aether::ToAether(ToPlaySpace(Locations[Joint]));
			}
			Aether::Succeeded(Avatar->GetAvatar().set_hand_joints(uint32(Side), Joints));
		}
		else if (bHasHand[int32(Side)])
		{
			Aether::Succeeded(Avatar->GetAvatar().clear_hand_joints(uint32(Side)));
		}
		bHasHand[int32(Side)] = bIsTracked;
	}
}

void UAetherMotionInput::ReadFace()
{
	float Weights[Aether::ArkitShapeCount] = {};
	const bool bIsTracked = bTracksFace && Aether::ReadLiveLinkFace(FaceSubject, Weights);
	if (bIsTracked || bHasFace)
	{
		Aether::Succeeded(bIsTracked ? Avatar->GetAvatar().set_face_tracking(Weights) : Avatar->GetAvatar().clear_face_tracking());
	}
	bHasFace = bIsTracked;
}

void UAetherMotionInput::PlaceCameraRig()
{
	const auto View = Avatar->GetAvatar().viewpoint();
	if (!View || !CameraRig || CameraRig->GetAttachParent() != Avatar.Get())
	{
		return;
	}
	// Scaling the rig would leave the distance between the eyes as it was.
	LastWorldToMeters = View->play_scale * AetherMotionInput::CentimetresPerMetre;
	GetWorld()->GetWorldSettings()->WorldToMeters = LastWorldToMeters;
	const FTransform Lift(FVector(0, 0, (OriginHeight + View->play_lift) * View->play_scale));
	// With no headset to move it, the camera stays at the avatar's eyes.
	CameraRig->SetRelativeTransform(Graph ? FTransform(Aether::ToVector(View->position)) : Lift * Aether::ToEngine(View->seat_offset));
}

void UAetherMotionInput::RestoreWorldToMeters()
{
	if (LastWorldToMeters != GameWorldToMeters)
	{
		GetWorld()->GetWorldSettings()->WorldToMeters = GameWorldToMeters;
		LastWorldToMeters = GameWorldToMeters;
	}
}

void UAetherMotionInput::LetGo()
{
	RestoreWorldToMeters();
	if (!bIsDriving || !Avatar || !Avatar->GetAvatar())
	{
		return;
	}
	bIsDriving = false;
	Avatar->ReleaseControl();
	// Packets replace the graph, so a player who comes back must set it again.
	Graph = aether::Graph();
	ReadGaze(nullptr, FQuat::Identity);
	ReadHands(nullptr);
	if (bHasFace)
	{
		Aether::Succeeded(Avatar->GetAvatar().clear_face_tracking());
		bHasFace = false;
	}
}
