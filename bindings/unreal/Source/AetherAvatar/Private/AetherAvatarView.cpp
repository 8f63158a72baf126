#include "AetherAvatarView.h"
#include "AetherModelAsset.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"

void UAetherAvatarView::Create(USceneComponent* NewRoot, UAetherModelAsset* NewAsset)
{
	Root = NewRoot;
	Asset = NewAsset;
	Main = CreateMesh(aether::Audience::Others);
	const AetherModelInfo& Info = Asset->Drawable.info;
	Frame.Bones.resize(Info.bone_count);
	Frame.MorphWeights.resize(Info.morph_count);
	Frame.ShownMeshes.resize(Info.mesh_count);
}

void UAetherAvatarView::Destroy()
{
	for (UAetherMeshComponent* Mesh : {Main.Get(), FadingOut.Get(), Headless.Get()})
	{
		if (IsValid(Mesh))
		{
			Mesh->DestroyComponent();
		}
	}
}

void UAetherAvatarView::Show(const aether::Snapshot& Snapshot, AetherAvatar Avatar, const AetherAvatarState& State, bool bFirstPerson, const FLinearColor& Ambient)
{
	if (!IsValid(Main) || IsHiddenByGame())
	{
		HideAll();
		return;
	}
	Frame.Bounds = FBox(Aether::ToVector(State.bounds_min), Aether::ToVector(State.bounds_max));
	if (!State.seen)
	{
		// The mesh stays on in its last pose, and its bounds follow the avatar, so that the renderer can tell when it comes into view.
		Main->MoveBounds(Frame.Bounds);
		return;
	}
	const bool bFades = State.previous_tier != State.tier;
	const bool bNewIsMesh = State.tier <= AETHER_TIER_SIMPLIFIED;
	const bool bOldIsMesh = bFades && State.previous_tier <= AETHER_TIER_SIMPLIFIED;
	if (!(bNewIsMesh || bOldIsMesh) || !Read(Snapshot, Avatar))
	{
		HideAll();
		return;
	}
	Frame.Ambient = Ambient;
	if (!Main->GetVisibleFlag())
	{
		AppearedAt = Root->GetWorld()->GetTimeSeconds();
	}

	const auto ShowTier = [&](UAetherMeshComponent& Mesh, bool bIsNew)
	{
		const uint32 Tier = bIsNew ? State.tier : State.previous_tier;
		const uint32 OtherTier = bIsNew ? State.previous_tier : State.tier;
		const float Weight = !bFades ? 1 : bIsNew ? State.tier_blend : 1 - State.tier_blend;
		Mesh.Show(Frame, Tier, Weight, Tier > OtherTier);
		SetHiddenFromOwner(Mesh, bFirstPerson);
	};
	ShowTier(*Main, bNewIsMesh);
	if (bNewIsMesh && bOldIsMesh)
	{
		FadingOut = IsValid(FadingOut) ? FadingOut.Get() : CreateMesh(aether::Audience::Others);
		ShowTier(*FadingOut, false);
	}
	else
	{
		Hide(FadingOut);
	}
	if (bFirstPerson)
	{
		Headless = IsValid(Headless) ? Headless.Get() : CreateMesh(aether::Audience::Wearer);
		Headless->Show(Frame, bNewIsMesh ? State.tier : State.previous_tier, 1, false);
	}
	else
	{
		Hide(Headless);
	}
}

bool UAetherAvatarView::IsSeen() const
{
	constexpr float RecentSeconds = 0.25f;
	if (IsHiddenByGame())
	{
		return false;
	}
	if (!IsValid(Main) || !Main->GetVisibleFlag() || Root->GetWorld()->GetTimeSeconds() - AppearedAt < RecentSeconds)
	{
		return true;
	}
	return Main->WasRecentlyRendered(RecentSeconds) || (IsValid(Headless) && Headless->WasRecentlyRendered(RecentSeconds));
}

UAetherMeshComponent* UAetherAvatarView::CreateMesh(aether::Audience Audience) const
{
	UAetherMeshComponent* Mesh = NewObject<UAetherMeshComponent>(Root, NAME_None, RF_Transient);
	Mesh->SetAsset(Asset, Audience);
	Mesh->SetVisibility(false);
	Mesh->SetOnlyOwnerSee(Audience == aether::Audience::Wearer);
	Mesh->SetCastShadow(Audience != aether::Audience::Wearer);
	Mesh->SetupAttachment(Root);
	Mesh->RegisterComponent();
	return Mesh;
}

bool UAetherAvatarView::Read(const aether::Snapshot& Snapshot, AetherAvatar Avatar)
{
	const auto BoneCount = Snapshot.bones(Avatar, AETHER_RELATIVE_TO_ROOT, Frame.Bones);
	if (!BoneCount || *BoneCount != Frame.Bones.size() || !Snapshot.morph_weights(Avatar, Frame.MorphWeights) || !Snapshot.shown_meshes(Avatar, Frame.ShownMeshes))
	{
		return false;
	}
	if (Frame.Constants.empty() && *Snapshot.material_values(Avatar, {}) > 0)
	{
		Frame.Constants = Asset->Constants;
	}
	return Frame.Constants.empty() || Snapshot.material_constants(Avatar, Frame.Constants);
}

bool UAetherAvatarView::IsHiddenByGame() const
{
	return !Root->GetVisibleFlag() || Root->GetOwner()->IsHidden();
}

void UAetherAvatarView::HideAll()
{
	Hide(Main);
	Hide(FadingOut);
	Hide(Headless);
}

void UAetherAvatarView::Hide(UAetherMeshComponent* Mesh)
{
	if (IsValid(Mesh) && Mesh->GetVisibleFlag())
	{
		// Or it would go on casting a shadow.
		Mesh->SetCastHiddenShadow(false);
		Mesh->SetVisibility(false);
	}
}

void UAetherAvatarView::SetHiddenFromOwner(UAetherMeshComponent& Mesh, bool bIsHidden)
{
	Mesh.SetOwnerNoSee(bIsHidden);
	Mesh.SetCastHiddenShadow(bIsHidden);
}
