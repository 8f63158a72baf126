#include "AetherSubsystem.h"
#include "AetherAvatarComponent.h"
#include "AetherDistantCrowd.h"
#include "Engine/World.h"

void UAetherSubsystem::Initialize(FSubsystemCollectionBase& Collection)
{
	Super::Initialize(Collection);
	AetherLodConfig Lod = aether::defaults<AetherLodConfig>();
	const aether::Vector3 Metres = Aether::ToAether(TierDistances / 100);
	Lod.thresholds[0] = Metres.x;
	Lod.thresholds[1] = Metres.y;
	Lod.thresholds[2] = Metres.z;
	AetherWorldConfig Config = aether::defaults<AetherWorldConfig>();
	Config.space = AETHER_SPACE_UNREAL;
	Config.minimum_rating = uint32(MinimumRating);
	Config.threads = uint32(Threads);
	Config.lod = &Lod;
	if (MaxFullAvatars > 0)
	{
		Config.max_full_avatars = uint32(MaxFullAvatars);
	}
	auto Made = aether::World::create(Config);
	if (Aether::Succeeded(Made))
	{
		Crowd = std::move(*Made);
		Distant = NewObject<UAetherDistantCrowd>(this);
		Updater = FWorldDelegates::OnWorldPreActorTick.AddUObject(this, &UAetherSubsystem::Update);
		Drawer = FWorldDelegates::OnWorldPostActorTick.AddUObject(this, &UAetherSubsystem::DrawDistant);
	}
}

void UAetherSubsystem::Deinitialize()
{
	FWorldDelegates::OnWorldPreActorTick.Remove(Updater);
	FWorldDelegates::OnWorldPostActorTick.Remove(Drawer);
	if (Distant)
	{
		Distant->Destroy();
	}
	Avatars.Reset();
	Crowd.reset();
	Super::Deinitialize();
}

void UAetherSubsystem::Update(UWorld* Ticked, ELevelTick, float DeltaSeconds)
{
	if (Ticked != GetWorld() || Avatars.Num() == 0 || Ticked->IsPaused())
	{
		return;
	}
	Avatars.RemoveAll([](const TObjectPtr<UAetherAvatarComponent>& Avatar) { return !IsValid(Avatar); });
	Cameras.clear();
	for (const FVector& Location : Ticked->ViewLocationsRenderedLastFrame)
	{
		Cameras.push_back(Aether::ToAether(Location));
	}
	Aether::Succeeded(Crowd.set_cameras(Cameras));
	Handles.clear();
	Seen.clear();
	for (UAetherAvatarComponent* Avatar : Avatars)
	{
		Avatar->BeforeUpdate();
		Handles.push_back(Avatar->GetAvatar());
		Seen.push_back(Avatar->NeedsPose());
	}
	Aether::Succeeded(Crowd.set_seen(Handles, Seen));
	Aether::Succeeded(Crowd.update(DeltaSeconds));
	for (auto Warning = Crowd.poll_warning(); Warning && Warning->kind != AETHER_WARNING_NONE; Warning = Crowd.poll_warning())
	{
		UE_LOG(LogAether, Warning, TEXT("%s"), UTF8_TO_TCHAR(Warning->message));
	}
}

void UAetherSubsystem::DrawDistant(UWorld* Ticked, ELevelTick, float)
{
	if (Ticked == GetWorld() && !Cameras.empty())
	{
		Distant->Draw(*Crowd.snapshot(), Avatars, FVector(Aether::ToVector3f(Cameras[0])), ToonAmbient);
	}
}
