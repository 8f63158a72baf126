// What tests build their scenes from. Lengths are in centimetres, X is forward, Y right and Z up.
#pragma once

#include "AetherSubsystem.h"
#include "Engine/Engine.h"
#include "Engine/World.h"
#include "GameFramework/WorldSettings.h"
#include "IXRTrackingSystem.h"
#include "examples/unreal/QuickStartPawn.h"

#define TEST(Name)                                                   \
    static void Name();                                              \
    static const bool bHas##Name = Tests.emplace(#Name, Name).second; \
    static void Name()
#define CHECK_NEAR(Found, Expected, Tolerance) CheckNear(Found, Expected, Tolerance, __FILE__, __LINE__)

inline std::map<std::string, void (*)()> Tests;
inline std::string Folder;

void CheckNear(const FVector& Found, const FVector& Expected, double Tolerance, const char* File, int Line);
void CheckNear(double Found, double Expected, double Tolerance, const char* File, int Line);
// Whether there has been just one message since the last call, with these words.
bool TakeMessage(const char* Words);

// `Configure` stands for DefaultGame.ini.
UWorld* CreateWorld(ENetMode Mode = NM_Standalone, const TFunction<void(UAetherSubsystem&)>& Configure = nullptr);
void Run(double Seconds, const TFunction<void()>& EachFrame = nullptr);
void RunUntil(const TFunction<bool()>& Holds);
// Components that this is false for are not rendered.
inline TFunction<bool(UPrimitiveComponent*)> IsInView;

// Makes these the same actor on each machine. The first is the server's.
void Connect(const TArray<AActor*>& Copies);
inline int32 PacketCount, ReliableCount;

struct FLoad : UObject {
    bool bIsDone = false;
    UAetherModelAsset* Asset = nullptr;
    std::string Error;

    FAetherLoaded GetDelegate() { return FAetherLoaded::CreateUObject(this, &FLoad::Take); }
    void Take(UAetherModelAsset* Loaded, const FString& Cause) {
        check(!std::exchange(bIsDone, true));
        Asset = Loaded;
        Error = StandIn::Narrow(*Cause);
    }
};
FLoad* StartLoad(UWorld* World, const char* Name);
UAetherModelAsset* Load(UWorld* World, const char* Name);
TArray<uint8> ReadFile(const char* Name);

// An actor that has only an avatar.
UAetherAvatarComponent* Wear(UWorld* World, UAetherModelAsset* Asset, const FVector& Location = {});
// The example's, once it wears the built-in avatar.
AQuickStartPawn* CreatePawn(UWorld* World, bool bIsLocal = true, const TFunction<void(AQuickStartPawn&)>& Prepare = nullptr);
// A user in a headset, with the controllers before the chest, the fingers forward and the thumbs up.
IXRTrackingSystem& Stand(double EyeHeight);

aether::Snapshot Snapshot(UAetherAvatarComponent* Avatar);
AetherAvatarState State(UAetherAvatarComponent* Avatar);
// Of a worn file, in the world.
FTransform HumanBone(UAetherAvatarComponent* Avatar, uint32 Bone);
FVector Palm(UAetherAvatarComponent* Avatar);
float ExpressionWeight(UAetherAvatarComponent* Avatar, const char* Name);

// A section that the renderer draws, skinned by its formula. Corners are in the world.
struct FDraw {
    class USkinnedMeshComponent* Component;
    int32 Lod;
    class UMaterialInstanceDynamic* Material;
    bool bIsOutline;
    TArray<FVector> Corners, Normals;
};
enum class EView { Owner, Mirror, Shadow };
TArray<FDraw> Capture(UAetherAvatarComponent* Avatar, EView View = EView::Mirror);
int32 CountCorners(const TArray<FDraw>& Draws);
FBox Around(const TArray<FDraw>& Draws);
