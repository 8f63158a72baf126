// The avatar component's calls that pose it.
#include "AetherAvatarComponent.h"
#include "AetherModelAsset.h"

void UAetherAvatarComponent::SetTracker(EAetherTracker Tracker, const FTransform& Pose)
{
	aether::set_tracker(Tracking, 1u << uint32(Tracker), Aether::ToPose(Pose));
}

void UAetherAvatarComponent::ClearTracker(EAetherTracker Tracker)
{
	Tracking.tracked &= ~(1u << uint32(Tracker));
}

bool UAetherAvatarComponent::Calibrate(EAetherCalibration Mode, FString& Reason)
{
	const bool bIsDone = Avatar && Avatar.calibrate(Tracking, uint32(Mode));
	Reason = bIsDone ? FString() : Avatar ? Aether::LastError() : FString(TEXT("No avatar is worn."));
	return bIsDone;
}

bool UAetherAvatarComponent::CalibrateByHeight(float EyeHeight)
{
	return HasAvatar() && Aether::Succeeded(Avatar.calibrate_by_height(EyeHeight));
}

TArray<uint8> UAetherAvatarComponent::SaveCalibration()
{
	return Avatar ? Aether::ToArray(*Avatar.save_calibration()) : TArray<uint8>();
}

bool UAetherAvatarComponent::LoadCalibration(const TArray<uint8>& Saved)
{
	return HasAvatar() && Aether::Succeeded(Avatar.load_calibration(Aether::ToBytes(Saved)));
}

bool UAetherAvatarComponent::SetEyeHeight(float EyeHeight)
{
	return HasAvatar() && Aether::Succeeded(Avatar.set_eye_height(EyeHeight));
}

bool UAetherAvatarComponent::SetFingerCurls(EAetherSide Side, float Thumb, float Index, float Middle, float Ring, float Little)
{
	return HasAvatar() && Aether::Succeeded(Avatar.set_finger_curls(uint32(Side), {Thumb, Index, Middle, Ring, Little}));
}

bool UAetherAvatarComponent::SetFaceTracking(EAetherFaceTracker Tracker, const TArray<float>& Weights)
{
	const aether::Span<const float> Values(Weights.GetData(), size_t(Weights.Num()));
	return HasAvatar() && Aether::Succeeded(Weights.Num() > 0 ? Avatar.set_face_tracker_weights(uint32(Tracker), Values) : Avatar.clear_face_tracking());
}

bool UAetherAvatarComponent::SetExpression(const FString& Name, float Weight)
{
	if (!HasAvatar())
	{
		return false;
	}
	const auto Found = GetModel().find_expression(TCHAR_TO_UTF8(*Name));
	return Aether::Succeeded(Found) && *Found != AETHER_NONE && Aether::Succeeded(Avatar.set_expression(*Found, Weight));
}

bool UAetherAvatarComponent::SetMorph(const FString& Name, float Weight)
{
	if (!HasAvatar())
	{
		return false;
	}
	const std::vector<uint32> Morphs = *GetModel().find(AETHER_NAME_MORPH, TCHAR_TO_UTF8(*Name));
	return !Morphs.empty() && std::all_of(Morphs.begin(), Morphs.end(), [&](uint32 Morph) { return Aether::Succeeded(Avatar.set_morph(Morph, Weight)); });
}

bool UAetherAvatarComponent::SetMeshShown(const FString& Name, bool bIsShown)
{
	if (!HasAvatar())
	{
		return false;
	}
	const std::vector<uint32> Meshes = *GetModel().find(AETHER_NAME_MESH, TCHAR_TO_UTF8(*Name));
	return !Meshes.empty() && std::all_of(Meshes.begin(), Meshes.end(), [&](uint32 Mesh) { return Aether::Succeeded(Avatar.set_mesh_shown(Mesh, bIsShown)); });
}

void UAetherAvatarComponent::SetSeat(USceneComponent* Surface)
{
	SeatAnchor.Component = Surface;
}

void UAetherAvatarComponent::SetTarget(EAetherTarget Kind, USceneComponent* Target, float PositionWeight, float RotationWeight)
{
	if (uint32(Kind) <= AETHER_TARGET_RIGHT_POINT)
	{
		FAnchor& Anchor = TargetAnchors[uint32(Kind)];
		Anchor.Component = Target;
		Anchor.PositionWeight = PositionWeight;
		Anchor.RotationWeight = RotationWeight;
	}
}

void UAetherAvatarComponent::FollowAnchors()
{
	// Hold is called while there is a component, and Release once after. One that is refused is dropped, so as to log only once.
	const auto Follow = [](FAnchor& Anchor, const auto& Hold, const auto& Release)
	{
		const USceneComponent* Component = Anchor.Component.Get();
		if (Component && Aether::Succeeded(Hold(Aether::ToPose(Component->GetComponentTransform()))))
		{
			Anchor.bIsHeld = true;
			return;
		}
		if (Anchor.bIsHeld)
		{
			Aether::Succeeded(Release());
		}
		Anchor = FAnchor();
	};
	const auto Sit = [this](const AetherPose& Pose)
	{
		AetherSeat Seat = aether::defaults<AetherSeat>();
		Seat.pose = Pose;
		Seat.is_surface = 1;
		return Avatar.set_seat(Seat);
	};
	Follow(SeatAnchor, Sit, [this] { return Avatar.clear_seat(); });
	for (uint32 Kind = 0; Kind <= AETHER_TARGET_RIGHT_POINT; Kind++)
	{
		const auto Reach = [this, Kind](const AetherPose& Pose)
		{
			AetherTarget Target = aether::defaults<AetherTarget>();
			Target.pose = Pose;
			Target.position_weight = TargetAnchors[Kind].PositionWeight;
			Target.rotation_weight = TargetAnchors[Kind].RotationWeight;
			return Avatar.set_target(Kind, Target);
		};
		Follow(TargetAnchors[Kind], Reach, [this, Kind] { return Avatar.clear_target(Kind); });
	}
}

bool UAetherAvatarComponent::PlayEmote(UAetherModelAsset* Source, int32 Clip, bool bLoops, bool bUpperBodyOnly)
{
	if (!Source || !HasAvatar())
	{
		return false;
	}
	AetherEmote Emote = aether::defaults<AetherEmote>();
	Emote.loops = bLoops;
	Emote.mask = bUpperBodyOnly ? AETHER_EMOTE_MASK_UPPER_BODY : AETHER_EMOTE_MASK_ALL;
	return Aether::Succeeded(Avatar.play_emote(Source->Drawable.model, uint32(Clip), Emote));
}

void UAetherAvatarComponent::StopEmote()
{
	if (Avatar)
	{
		Aether::Succeeded(Avatar.stop_emote());
	}
}

bool UAetherAvatarComponent::IsEmoting() const
{
	return Avatar && Avatar.is_emoting();
}

bool UAetherAvatarComponent::LookAt(FVector Point)
{
	return HasAvatar() && Aether::Succeeded(Avatar.look_at(Aether::ToAether(Point)));
}

bool UAetherAvatarComponent::PushAudio(const TArray<float>& Samples, int32 SampleRate, int32 Channels)
{
	return Avatar && Aether::Succeeded(Speaker.push(Avatar, {Samples.GetData(), size_t(Samples.Num())}, uint32(SampleRate), uint32(Channels)));
}

TArray<uint8> UAetherAvatarComponent::WritePacket(int32 Quality)
{
	if (!HasAvatar())
	{
		return TArray<uint8>();
	}
	if (!bIsRemote)
	{
		TakeControl();
	}
	uint8 Packet[AETHER_PACKET_CAPACITY];
	const uint32 Parts = AETHER_PACKET_PART_GAZE | AETHER_PACKET_PART_EXPRESSIONS | AETHER_PACKET_PART_FACE_TRACKING;
	const auto Size = Avatar.write_packet(uint32(Quality), Parts, Packet);
	return TArray<uint8>(Packet, Aether::Succeeded(Size) ? int32(*Size) : 0);
}

bool UAetherAvatarComponent::ReceivePacket(const TArray<uint8>& Packet)
{
	if (!Avatar || !Avatar.receive_packet(Aether::ToBytes(Packet)))
	{
		return false;
	}
	if (bIsControlled)
	{
		ReleaseControl();
	}
	bIsRemote = true;
	return true;
}

TArray<uint8> UAetherAvatarComponent::WriteAppearance()
{
	return HasAvatar() ? Aether::ToArray(*Avatar.write_appearance()) : TArray<uint8>();
}

bool UAetherAvatarComponent::ReceiveAppearance(const TArray<uint8>& Message)
{
	return Avatar && Avatar.receive_appearance(Aether::ToBytes(Message));
}
