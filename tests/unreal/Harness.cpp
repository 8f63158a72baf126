// `harness FOLDER [WORD]` runs each test, or those with the word in their names, and stops at the first failure. The folder has the
// avatars. A test also fails if it leaves a message unread or a listener behind.
#include "Harness.h"

#include <thread>

#include "AetherLoader.h"
#include "AudioCapture.h"
#include "EyeTrackerFunctionLibrary.h"
#include "Features/IModularFeatures.h"
#include "GPUSkinVertexFactory.h"
#include "HAL/PlatformProcess.h"
#include "Misc/FileHelper.h"
#include "Misc/Paths.h"

void StartAetherAvatar();
void StartAetherAvatarEditor();
void StartAetherAvatarShaders();
void DeliverMessages();
void Disconnect();
void SurviveWithoutLibrary();

static TArray<UWorld*> Worlds;

void CheckNear(const FVector& Found, const FVector& Expected, double Tolerance, const char* File, int Line) {
    if (FVector::Dist(Found, Expected) <= Tolerance) return;
    std::fprintf(stderr, "%s:%d: (%g %g %g) is not (%g %g %g)\n", File, Line, Found.X, Found.Y, Found.Z, Expected.X, Expected.Y, Expected.Z);
    std::abort();
}

void CheckNear(double Found, double Expected, double Tolerance, const char* File, int Line) {
    CheckNear(FVector(Found, 0, 0), FVector(Expected, 0, 0), Tolerance, File, Line);
}

bool TakeMessage(const char* Words) {
    const bool bIsThere = StandIn::Log.size() == 1 && StandIn::Log[0].find(Words) != std::string::npos;
    for (const std::string& Message : std::exchange(StandIn::Log, {}))
        if (!bIsThere) std::fprintf(stderr, "logged: %s\n", Message.c_str());
    return bIsThere;
}

UWorld* CreateWorld(ENetMode Mode, const TFunction<void(UAetherSubsystem&)>& Configure) {
    UWorld* World = NewObject<UWorld>();
    World->NetMode = Mode;
    World->Settings = NewObject<AWorldSettings>(World);
    if (Mode != NM_DedicatedServer) World->ViewLocationsRenderedLastFrame.Add({-100, 0, 160});
    auto* Subsystem = NewObject<UAetherSubsystem>(World);
    if (Configure) Configure(*Subsystem);
    if (Subsystem->ShouldCreateSubsystem(World)) {
        FSubsystemCollectionBase Collection;
        World->Subsystem = Subsystem;
        Subsystem->Initialize(Collection);
    }
    Worlds.Add(World);
    return World;
}

// Within a group it goes against the order of creation, so that only prerequisites give an order.
static void Tick(UWorld* World) {
    const float Seconds = World->GetDeltaSeconds();
    World->TimeSeconds += Seconds;
    FWorldDelegates::OnWorldPreActorTick.Broadcast(World, LEVELTICK_All, Seconds);
    const TFunction<void(UActorComponent*)> TickOnce = [&](UActorComponent* Component) {
        if (!IsValid(Component) || !Component->PrimaryComponentTick.bCanEverTick || Component->NextTickTime > World->TimeSeconds) return;
        Component->NextTickTime = World->TimeSeconds + FMath::Max(Component->PrimaryComponentTick.TickInterval, Seconds / 2);
        for (UActorComponent* Earlier : Component->Prerequisites) TickOnce(Earlier);
        Component->TickComponent(Seconds, LEVELTICK_All, &Component->PrimaryComponentTick);
    };
    const TArray<UActorComponent*> Components = World->Registered;
    for (const ETickingGroup Group : {TG_PrePhysics, TG_DuringPhysics, TG_PostUpdateWork})
        for (int32 Index = Components.Num() - 1; Index >= 0; Index--)
            if (Components[Index]->PrimaryComponentTick.TickGroup == Group) TickOnce(Components[Index]);
    FWorldDelegates::OnWorldPostActorTick.Broadcast(World, LEVELTICK_All, Seconds);

    for (UActorComponent* Component : World->Registered) {
        auto* Primitive = Cast<UPrimitiveComponent>(Component);
        if (Primitive && Primitive->GetVisibleFlag() && World->NetMode != NM_DedicatedServer && IsInView(Primitive)) Primitive->LastRenderTime = World->TimeSeconds;
    }
}

// The headset belongs to the pawn that is played here.
static void StartHeadsetFrame(IXRTrackingSystem& System) {
    for (UWorld* World : Worlds) {
        for (UActorComponent* Component : World->Registered) {
            auto* Camera = Cast<UCameraComponent>(Component);
            if (!Camera || !Cast<APawn>(Camera->GetOwner())->IsLocallyControlled()) continue;
            System.WorldScale = World->GetWorldSettings()->WorldToMeters / 100;
            System.TrackingToWorld = Camera->GetAttachParent()->GetComponentTransform();
            Camera->SetRelativeTransform(System.Report(u"Head"));
        }
    }
}

void Run(double Seconds, const TFunction<void()>& EachFrame) {
    for (long Frame = 0; Frame < FMath::Max(1L, std::lround(90 * Seconds)); Frame++) {
        if (EachFrame) EachFrame();
        if (GEngine->XRSystem) StartHeadsetFrame(*GEngine->XRSystem);
        DeliverMessages();
        for (UWorld* World : Worlds) Tick(World);
        FTSTicker::GetCoreTicker().Tick(1 / 90.f);
    }
}

void RunUntil(const TFunction<bool()>& Holds) {
    for (const auto Deadline = std::chrono::steady_clock::now() + std::chrono::minutes(5); !Holds(); Run(0)) {
        check(std::chrono::steady_clock::now() < Deadline);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

FLoad* StartLoad(UWorld* World, const char* Name) {
    FLoad* Started = NewObject<FLoad>();
    UAetherModelAsset::LoadFile(World, UTF8_TO_TCHAR(Name), Started->GetDelegate());
    return Started;
}

UAetherModelAsset* Load(UWorld* World, const char* Name) {
    FLoad* Started = StartLoad(World, Name);
    RunUntil([&] { return Started->bIsDone; });
    check(Started->Asset || std::fputs(Started->Error.c_str(), stderr) == EOF);
    return Started->Asset;
}

TArray<uint8> ReadFile(const char* Name) {
    TArray<uint8> Bytes;
    check(FFileHelper::LoadFileToArray(Bytes, UTF8_TO_TCHAR(Folder + "/" + Name)));
    return Bytes;
}

UAetherAvatarComponent* Wear(UWorld* World, UAetherModelAsset* Asset, const FVector& Location) {
    AActor* Actor = NewObject<AActor>(World);
    auto* Avatar = NewObject<UAetherAvatarComponent>(Actor);
    Avatar->SetRelativeTransform(FTransform(Location));
    Actor->DispatchBeginPlay();
    check(!Asset || Avatar->Wear(Asset));
    return Avatar;
}

AQuickStartPawn* CreatePawn(UWorld* World, bool bIsLocal, const TFunction<void(AQuickStartPawn&)>& Prepare) {
    auto* Pawn = NewObject<AQuickStartPawn>(World);
    Pawn->Path = u"pip.vrm";
    Pawn->bHasLocalPlayer = bIsLocal;
    if (Prepare) Prepare(*Pawn);
    Pawn->DispatchBeginPlay();
    RunUntil([&] { return Pawn->Avatar->GetAsset() || !StandIn::Log.empty(); });
    return Pawn;
}

IXRTrackingSystem& Stand(double EyeHeight) {
    if (!GEngine->XRSystem) {
        GEngine->XRSystem = MakeShared<IXRTrackingSystem>();
        GEngine->XRSystem->LocalHeight = EyeHeight;
    }
    // A Touch controller's grip is pitched up by 60 degrees from the fingers.
    const FQuat Grip({0, 1, 0}, FMath::DegreesToRadians(-60));
    GEngine->XRSystem->Devices.Add(u"Head", FTransform(FVector(0, 0, EyeHeight)));
    GEngine->XRSystem->Devices.Add(u"Left", {Grip, {30, -22, 0.68 * EyeHeight}});
    GEngine->XRSystem->Devices.Add(u"Right", {Grip, {30, 22, 0.68 * EyeHeight}});
    return *GEngine->XRSystem;
}

aether::Snapshot Snapshot(UAetherAvatarComponent* Avatar) { return *Avatar->GetWorld()->GetSubsystem<UAetherSubsystem>()->GetAether().snapshot(); }

AetherAvatarState State(UAetherAvatarComponent* Avatar) { return *Snapshot(Avatar).state(Avatar->GetAvatar()); }

FTransform HumanBone(UAetherAvatarComponent* Avatar, uint32 Bone) {
    const aether::Drawable& Drawable = Avatar->GetAsset()->Drawable;
    std::vector<AetherTransform> Bones(Drawable.info.bone_count);
    check(*Snapshot(Avatar).bones(Avatar->GetAvatar(), AETHER_RELATIVE_TO_ROOT, Bones) == Bones.size());
    return Aether::ToEngine(Bones.at(*Drawable.model.find_human_bone(Bone))) * Avatar->GetComponentTransform();
}

FVector Palm(UAetherAvatarComponent* Avatar) {
    FTransform Socket;
    check(Avatar->GetAvatarSocket(EAetherSocket::RightPalm, Socket));
    return Socket.GetLocation();
}

float ExpressionWeight(UAetherAvatarComponent* Avatar, const char* Name) {
    const aether::Drawable& Drawable = Avatar->GetAsset()->Drawable;
    std::vector<float> Weights(Drawable.info.expression_count);
    check(Snapshot(Avatar).expression_weights(Avatar->GetAvatar(), Weights));
    return Weights.at(*Drawable.model.find_expression(Name));
}

static void RunTest(const std::string& Name, void (*Test)()) {
    UEngine Engine;
    GEngine = &Engine;
    IsInView = [](UPrimitiveComponent*) { return true; };
    UAudioCapture::bHasDevice = true;
    UEyeTrackerFunctionLibrary::Current = {};
    IModularFeatures::Registered.Reset();
    FGPUBaseSkinVertexFactory::MaxBones = 75;
    StandIn::Assets = {{"/Engine/EngineResources/WhiteSquareTexture.WhiteSquareTexture", NewObject<UTexture2D>()}};
    StartAetherAvatarEditor();
    FSubsystemCollectionBase Collection;
    Engine.Subsystem = NewObject<UAetherLoader>();
    Engine.Subsystem->Initialize(Collection);

    Test();

    Disconnect();
    for (UWorld* World : std::exchange(Worlds, {})) {
        for (UActorComponent* Component : TArray<UActorComponent*>(World->Registered))
            if (Component->GetOwner()) Component->GetOwner()->Destroy();
        if (World->Subsystem) World->Subsystem->Deinitialize();
        check(World->Registered.Num() == 0);
    }
    Engine.Subsystem->Deinitialize();
    check(StandIn::Log.empty() || TakeMessage("none was expected"));
    check(FWorldDelegates::OnWorldPreActorTick.Num() + FWorldDelegates::OnWorldPostActorTick.Num() == 0 && !UAudioCapture::Running);
    for (UObject* Object : std::exchange(StandIn::Objects, {})) delete Object;
    std::printf("ok %s\n", Name.c_str());
    std::fflush(stdout);
}

int main(int Count, char** Arguments) {
    Folder = Arguments[1];
    FPaths::ContentFolder = UTF8_TO_TCHAR(Folder);
    const std::string Word = Count > 2 ? Arguments[2] : "";
    FPlatformProcess::bHasLibrary = Word != "--no-library";
    StartAetherAvatarShaders();
    StartAetherAvatar();
    if (!FPlatformProcess::bHasLibrary) RunTest("SurviveWithoutLibrary", SurviveWithoutLibrary);
    for (const auto& [Name, Test] : Tests)
        if (Name.find(Word) != std::string::npos) RunTest(Name, Test);
}
