#include <filesystem>
#include <fstream>

#include "Async/Async.h"
#include "Engine/Texture2D.h"
#include "Harness.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "ProceduralMeshComponent.h"
#include "TextureResource.h"

TEST(BlockedDamagedMissingOrHugeFileGivesOneClearMessage) {
    std::filesystem::copy_file(Folder + "/pip.vrm", Folder + "/cut.vrm", std::filesystem::copy_options::overwrite_existing);
    std::filesystem::resize_file(Folder + "/cut.vrm", 5000);
    std::ofstream(Folder + "/huge.vrm").close();
    std::filesystem::resize_file(Folder + "/huge.vrm", 300 << 20);
    Stand(170);
    UWorld* World = CreateWorld();
    const std::pair<const TCHAR*, const char*> Cases[] = {
        {u"heavy.vrm", "too heavy"}, {u"cut.vrm", "truncated"}, {u"absent.vrm", "absent.vrm could not be read"}, {u"huge.vrm", "limit of 256 MiB"}};
    for (const auto& Case : Cases) {
        AQuickStartPawn* Pawn = CreatePawn(World, true, [&](AQuickStartPawn& Made) { Made.Path = Case.first; });
        Run(1.5);
        check(TakeMessage(Case.second) && !Pawn->Avatar->GetAsset());
        Pawn->Destroy();
    }
}

TEST(FileThatIsNoHumanoidGivesAPlayerOneMessage) {
    Stand(170);
    CreatePawn(CreateWorld(NM_ListenServer), true, [](AQuickStartPawn& Made) { Made.Path = u"prop.glb"; });
    Run(1.5);
    check(TakeMessage("humanoid"));
}

TEST(LoadsAreQueuedInOrderAndSpreadOverFrames) {
    UWorld* World = CreateWorld();
    StandIn::MostWorkers = 0;
    FLoad *First = StartLoad(World, "pip.vrm"), *Abandoned = StartLoad(World, "pip.vrm"), *Last = NewObject<FLoad>();
    UAetherModelAsset::LoadBytes(World, ReadFile("blushing.vrm"), Last->GetDelegate());
    Abandoned->bIsGarbage = true;
    int32 BusyFrames = 0;
    size_t ObjectCount = StandIn::Objects.size();
    RunUntil([&] {
        BusyFrames += std::exchange(ObjectCount, StandIn::Objects.size()) != StandIn::Objects.size();
        return First->bIsDone;
    });
    check(BusyFrames >= 3 && !Last->bIsDone);
    RunUntil([&] { return Last->bIsDone; });
    check(First->Asset && Last->Asset && !Abandoned->bIsDone && StandIn::MostWorkers == 1);
    // The engine ends while this one is under way.
    StartLoad(World, "pip.vrm");
    Run(0);
}

TEST(TexturesHaveEveryMipTheirTopRowFirstAndFitTheirBudget) {
    const FTexturePlatformData& Whole = *Load(CreateWorld(), "blushing.vrm")->Textures[0]->GetPlatformData();
    check(Whole.SizeX == 1024 && Whole.Mips.Num() == 11 && Whole.Mips[0].BulkData.Bytes[0] == 255 && Whole.Mips[10].BulkData.Bytes[2] > 250);
    UWorld* Small = CreateWorld(NM_Standalone, [](UAetherSubsystem& Settings) { Settings.MaxTextureMebibytes = 1; });
    check(Load(Small, "blushing.vrm")->Textures[0]->GetPlatformData()->SizeX == 256);
}

TEST(OptimisedFileHasItsTexturesInTheGpusFormat) {
    UWorld* World = CreateWorld(NM_Standalone, [](UAetherSubsystem& Settings) { Settings.MaxTextureSide = 512; });
    AetherOptimizeReport Report;
    const std::vector<uint8> File = *Load(World, "ribbon.vrm")->Drawable.model.optimize(aether::defaults<AetherOptimizeOptions>(), Report)->save();
    FLoad* Started = NewObject<FLoad>();
    UAetherModelAsset::LoadBytes(World, Aether::ToArray(File), Started->GetDelegate());
    RunUntil([&] { return Started->bIsDone; });
    check(Started->Asset->Textures[0]->GetPlatformData()->PixelFormat == PF_BC7);
}

TEST(AtlasMipsKeepTheMeanAlphaAndDoNotDarken) {
    const aether::TextureData Atlas = *aether::read_atlas(Load(CreateWorld(), "pip.vrm")->Drawable.model);
    const std::vector<aether::TextureData::Mip> Mips = Atlas.mips();
    double Red = 0, Alpha = 0;
    for (size_t At = 0; At < Mips[0].bytes.size(); At += 4) {
        Red += Mips[0].bytes[At] * Mips[0].bytes[At + 3];
        Alpha += Mips[0].bytes[At + 3];
    }
    check(Mips.size() == 10 && Mips[9].bytes.end() == Atlas.bytes.data() + Atlas.bytes.size());
    CHECK_NEAR(Mips[9].bytes[0], Red / Alpha, 6);
    CHECK_NEAR(Mips[9].bytes[3], Alpha / (512 * 512), 2);
}

void SurviveWithoutLibrary() {
    check(TakeMessage("could not be loaded"));
    Stand(170);
    AQuickStartPawn* Pawn = CreatePawn(CreateWorld(NM_ListenServer));
    Run(2);
    check(TakeMessage("library is not loaded"));
    UAetherAvatarComponent& Avatar = *Pawn->Avatar;
    FString Reason;
    FTransform Socket;
    Avatar.SetSeat(&Avatar);
    Avatar.StopEmote();
    Avatar.BeforeUpdate();
    Avatar.UpdateLate();
    check(!Avatar.Calibrate(EAetherCalibration::Height, Reason) && !Avatar.CalibrateByHeight(170) && !Avatar.LoadCalibration({1}) && !Avatar.SetEyeHeight(100));
    check(!Avatar.SetExpression(u"happy", 1) && !Avatar.SetMorph(u"open", 1) && !Avatar.SetMeshShown(u"Face", true) && !Avatar.LookAt({}) && !Avatar.IsEmoting());
    check(!Avatar.SetFingerCurls(EAetherSide::Left, 0, 0, 0, 0, 0) && !Avatar.SetFaceTracking(EAetherFaceTracker::Meta, {}) && !Avatar.PushAudio({0.f}, 48000, 1));
    check(!Avatar.ReceivePacket({1}) && !Avatar.ReceiveAppearance({1}) && !Avatar.GetAvatarSocket(EAetherSocket::Head, Socket));
    check(Avatar.WritePacket().Num() + Avatar.WriteAppearance().Num() + Avatar.SaveCalibration().Num() == 0);
    StandIn::Log.clear();
}
