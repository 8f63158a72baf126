// Programs that were written against a release. Harness.h includes their headers first, outside the namespaces.
#include "Harness.h"
#include "Materials/Material.h"
#include "Materials/MaterialInstanceDynamic.h"

namespace FirstRelease {
#include "tests/frozen/v1/unreal/QuickStartPawn.h"
}

namespace SecondRelease {
#include "tests/frozen/v2/unreal/QuickStartPawn.h"
}

TEST(FirstReleasesPawnDrawsWithItsOwnMaterial) {
    Stand(170);
    auto* Pawn = NewObject<FirstRelease::AQuickStartPawn>(CreateWorld());
    Pawn->Path = UTF8_TO_TCHAR(Folder + "/blushing.vrm");
    Pawn->Material = NewObject<UMaterial>();
    Pawn->bHasLocalPlayer = true;
    Pawn->DispatchBeginPlay();
    RunUntil([&] { return Pawn->Avatar->GetAsset(); });
    Run(1.5);
    UMaterialInstanceDynamic* Material = Capture(Pawn->Avatar)[0].Material;
    check(Material->Parent == Pawn->Material && Material->Textures.Contains(u"BaseTexture") && Material->Scalars[u"AlphaCutoff"] == -1 && Material->Vectors[u"BaseColor"].G == 1);
    const aether::Drawable& Drawable = Pawn->Avatar->GetAsset()->Drawable;
    check(Drawable.surfaces.size() == 1 && Drawable.sections(AETHER_TIER_FULL_MESH, false)[0].indices.size() == 6);
    check(Capture(Pawn->Avatar, EView::Owner).Num() == 0);
}

TEST(SecondReleasesPawnStandsOnTheFloor) {
    Stand(170);
    auto* Pawn = NewObject<SecondRelease::AQuickStartPawn>(CreateWorld());
    Pawn->Path = u"pip.vrm";
    Pawn->bHasLocalPlayer = true;
    Pawn->DispatchBeginPlay();
    RunUntil([&] { return Pawn->Avatar->GetAsset(); });
    Run(1.5);
    CHECK_NEAR(Around(Capture(Pawn->Avatar)).Min.Z, 0, 1);
}

TEST(AvatarThatSendsItsOwnPacketsIsPosedThoughNobodySeesIt) {
    UWorld* World = CreateWorld(NM_DedicatedServer);
    UAetherAvatarComponent* Avatar = Wear(World, Load(World, "pip.vrm"));
    Run(1);
    check(Avatar->WritePacket().Num() == 0 && TakeMessage("pose"));
    Run(0);
    check(Avatar->WritePacket().Num() > 0);
}
