// What the avatar wears, and its part in each frame. AetherAvatarInputs.cpp has the calls that pose it.
#include "AetherAvatarComponent.h"
#include "AetherAvatarView.h"
#include "AetherModelAsset.h"
#include "AetherSubsystem.h"
#include "Animation/MorphTarget.h"
#include "Components/SkeletalMeshComponent.h"
#include "Engine/SkeletalMesh.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"

UAetherAvatarComponent::UAetherAvatarComponent()
{
	PrimaryComponentTick.bCanEverTick = true;
	PrimaryComponentTick.TickGroup = TG_PostUpdateWork;
	Tracking.struct_size = sizeof Tracking;
}

bool UAetherAvatarComponent::Wear(UAetherModelAsset* NewAsset)
{
	if (!NewAsset || !Join(NewAsset->Drawable.model))
	{
		return false;
	}
	Asset = NewAsset;
	if (Asset->Mesh)
	{
		View = NewObject<UAetherAvatarView>(this);
		View->Create(this, Asset);
	}
	OnWorn.Broadcast();
	return true;
}

bool UAetherAvatarComponent::Drive(USkeletalMeshComponent* Mesh)
{
	const USkeletalMesh* Source = Mesh ? Mesh->GetSkeletalMeshAsset() : nullptr;
	if (!Source || !GetSubsystem())
	{
		return false;
	}
	aether::Rig Rig;
	Rig.placement = Aether::ToAether(Mesh->GetComponentTransform().GetRelativeTransform(GetComponentTransform()));
	const FReferenceSkeleton& Skeleton = Source->GetRefSkeleton();
	for (int32 Bone = 0; Bone < Skeleton.GetNum(); Bone++)
	{
		Rig.bones.push_back({uint32(Skeleton.GetParentIndex(Bone)), Aether::ToAether(Skeleton.GetRefBonePose()[Bone])});
		Rig.bone_names.push_back(TCHAR_TO_UTF8(*Skeleton.GetBoneName(Bone).ToString()));
	}
	TArray<FName> Names;
	for (const UMorphTarget* Morph : Source->GetMorphTargets())
	{
		Names.Add(Morph ? Morph->GetFName() : FName());
		Rig.morph_names.push_back(TCHAR_TO_UTF8(*Names.Last().ToString()));
	}
	AetherLoadOptions Options = Aether::LoadOptions();
	Options.flags |= AETHER_LOAD_TRUSTED;
	auto Made = Rig.create_model(Options);
	if (!Aether::Succeeded(Made) || !Join(*Made))
	{
		return false;
	}
	RigModel = std::move(*Made);
	MorphNames = Names;
	Driven = Mesh;
	OnWorn.Broadcast();
	return true;
}

USkinnedMeshComponent* UAetherAvatarComponent::GetMesh() const
{
	return View ? View->GetMain() : nullptr;
}

bool UAetherAvatarComponent::GetAvatarSocket(EAetherSocket Socket, FTransform& Transform) const
{
	if (!Avatar || !GetSubsystem())
	{
		return false;
	}
	const auto Found = GetSubsystem()->GetAether().snapshot()->socket(Avatar, uint32(Socket));
	Transform = Found ? Aether::ToEngine(*Found) : FTransform::Identity;
	return bool(Found);
}

void UAetherAvatarComponent::BeforeUpdate()
{
	if (bIsRemote || !Avatar)
	{
		return;
	}
	MoveRoot();
	FollowAnchors();
	if (Tracking.tracked != 0 || bWasTracked)
	{
		Aether::Succeeded(Avatar.set_tracking(Tracking));
	}
	bWasTracked = Tracking.tracked != 0;
}

bool UAetherAvatarComponent::NeedsPose() const
{
	if (bIsControlled || !bSkipsWhenUnseen)
	{
		return true;
	}
	if (Driven)
	{
		// The actor is asked, since the driven mesh may be a hidden leader of others.
		return Driven->VisibilityBasedAnimTickOption == EVisibilityBasedAnimTickOption::AlwaysTickPoseAndRefreshBones || GetOwner()->WasRecentlyRendered();
	}
	return View && View->IsSeen();
}

void UAetherAvatarComponent::TakeControl()
{
	if (!Avatar || (bIsControlled && !bIsRemote))
	{
		return;
	}
	if (bIsRemote)
	{
		Aether::Succeeded(Avatar.clear_animation());
	}
	Aether::Succeeded(Avatar.pin_tier(AETHER_TIER_FULL_MESH));
	bIsControlled = true;
	bIsRemote = false;
	bKeepsMeshTier = false;
}

void UAetherAvatarComponent::ReleaseControl()
{
	Tracking.tracked = 0;
	bWasTracked = false;
	if (Avatar)
	{
		Aether::Succeeded(Avatar.clear_tracking());
		Aether::Succeeded(Avatar.pin_tier(AETHER_NONE));
	}
	bIsControlled = false;
	bKeepsMeshTier = false;
}

void UAetherAvatarComponent::UpdateLate()
{
	UAetherSubsystem* Subsystem = GetSubsystem();
	// It cannot be solved again until it has been through an update.
	if (Avatar && Subsystem && Subsystem->GetAether().snapshot()->state(Avatar))
	{
		BeforeUpdate();
		Aether::Succeeded(Avatar.update_late());
	}
}

void UAetherAvatarComponent::GetPose(const USkeletalMeshComponent* Mesh, aether::RigPose& Out) const
{
	UAetherSubsystem* Subsystem = Driven == Mesh ? GetSubsystem() : nullptr;
	if (!Subsystem || !Avatar)
	{
		Out.bones.clear();
		return;
	}
	const aether::Snapshot Snapshot = *Subsystem->GetAether().snapshot();
	const auto State = Snapshot.state(Avatar);
	if (!State || State->model_swaps < Swaps)
	{
		Out.bones.clear();
	}
	else if (State->posed)
	{
		Out.read(Snapshot, Avatar, RigModel);
	}
}

void UAetherAvatarComponent::TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction)
{
	Super::TickComponent(DeltaTime, TickType, ThisTickFunction);
	if (!Avatar || !GetSubsystem())
	{
		return;
	}
	const aether::Snapshot Snapshot = *GetSubsystem()->GetAether().snapshot();
	const auto State = Snapshot.state(Avatar);
	if (!State)
	{
		return;
	}
	// Once packets stop, the game may move the component.
	if (bIsRemote && FMemory::Memcmp(&State->root, &FollowedRoot, sizeof FollowedRoot) != 0)
	{
		FollowedRoot = State->root;
		SetWorldLocationAndRotation(Aether::ToVector(State->root.position), Aether::ToQuat(State->root.rotation));
	}
	KeepMeshTier(*State);
	if (View && State->model_swaps >= Swaps)
	{
		View->Show(Snapshot, Avatar, *State, bFirstPerson && !bIsRemote, GetSubsystem()->ToonAmbient);
	}
}

void UAetherAvatarComponent::EndPlay(const EEndPlayReason::Type Reason)
{
	Leave();
	Super::EndPlay(Reason);
}

void UAetherAvatarComponent::OnComponentDestroyed(bool bDestroyingHierarchy)
{
	Leave();
	Super::OnComponentDestroyed(bDestroyingHierarchy);
}

void UAetherAvatarComponent::Leave()
{
	if (UAetherSubsystem* Subsystem = GetSubsystem())
	{
		Subsystem->Remove(this);
	}
	TakeOff();
	Avatar.reset();
	Speaker = {};
	bIsRemote = false;
	bIsControlled = false;
	bKeepsMeshTier = false;
}

UAetherSubsystem* UAetherAvatarComponent::GetSubsystem() const
{
	return GetWorld() ? GetWorld()->GetSubsystem<UAetherSubsystem>() : nullptr;
}

bool UAetherAvatarComponent::HasAvatar() const
{
	if (!Avatar)
	{
		UE_LOG(LogAether, Warning, TEXT("The avatar wears nothing yet. Call this from OnWorn"));
	}
	return bool(Avatar);
}

const aether::Model& UAetherAvatarComponent::GetModel() const
{
	return Asset ? Asset->Drawable.model : RigModel;
}

bool UAetherAvatarComponent::Join(AetherModel NewModel)
{
	UAetherSubsystem* Subsystem = GetSubsystem();
	if (!Subsystem || (Avatar && !Aether::Succeeded(Avatar.set_model(NewModel))))
	{
		return false;
	}
	Swaps = Avatar ? Swaps + 1 : 0;
	if (!Avatar)
	{
		auto Made = Subsystem->GetAether().create_avatar(NewModel);
		if (!Aether::Succeeded(Made))
		{
			return false;
		}
		Avatar = std::move(*Made);
		LastRoot = GetComponentTransform();
		Aether::Succeeded(Avatar.set_root(Aether::ToPose(LastRoot)));
	}
	Subsystem->Add(this);
	TakeOff();
	return true;
}

void UAetherAvatarComponent::TakeOff()
{
	if (View)
	{
		View->Destroy();
	}
	Asset = nullptr;
	View = nullptr;
	Driven = nullptr;
	RigModel.reset();
}

void UAetherAvatarComponent::MoveRoot()
{
	// A step of one frame is a jump if it passes both a size and a speed: in centimetres, and in degrees.
	constexpr double JumpDistance = 25, JumpSpeed = 1200;
	constexpr double JumpAngle = 12, JumpTurnSpeed = 540;
	const FTransform& Root = GetComponentTransform();
	const double Seconds = GetWorld()->GetDeltaSeconds();
	const double Distance = FVector::Dist(Root.GetLocation(), LastRoot.GetLocation());
	const double Angle = FMath::RadiansToDegrees(Root.GetRotation().AngularDistance(LastRoot.GetRotation()));
	const bool bHasJumped = Distance > FMath::Max(JumpDistance, JumpSpeed * Seconds) || Angle > FMath::Max(JumpAngle, JumpTurnSpeed * Seconds);
	Aether::Succeeded(bWalks && !bHasJumped ? Avatar.move_root(Aether::ToPose(Root)) : Avatar.set_root(Aether::ToPose(Root)));
	LastRoot = Root;
}

void UAetherAvatarComponent::KeepMeshTier(const AetherAvatarState& State)
{
	const bool bHasBillboard = Asset && Asset->BillboardMaterial;
	if (!bKeepsMeshTier)
	{
		bKeepsMeshTier = !bHasBillboard && State.tier > AETHER_TIER_SIMPLIFIED && Aether::Succeeded(Avatar.pin_tier(AETHER_TIER_SIMPLIFIED));
		return;
	}
	// It is let go only where it would have its full mesh.
	bool bIsNear = false;
	for (const FVector& Camera : GetWorld()->ViewLocationsRenderedLastFrame)
	{
		bIsNear |= FVector::Dist(Camera, Aether::ToVector(State.root.position)) < GetSubsystem()->TierDistances.X;
	}
	if (bIsNear || bHasBillboard)
	{
		bKeepsMeshTier = !Aether::Succeeded(Avatar.pin_tier(AETHER_NONE));
	}
}
