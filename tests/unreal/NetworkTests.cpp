#include "Harness.h"

TEST(PoseAndAppearanceReachOtherPlayersThroughADedicatedServer) {
    Stand(170);
    AQuickStartPawn* Server = CreatePawn(CreateWorld(NM_DedicatedServer), false);
    AQuickStartPawn* Other = CreatePawn(CreateWorld(NM_Client), false);
    AQuickStartPawn* Player = CreatePawn(CreateWorld(NM_Client), true, [&](AQuickStartPawn& Pawn) { Connect({Server, Other, &Pawn}); });
    const int32 WholeCount = CountCorners(Capture(Other->Avatar));
    const FString FirstMesh = UTF8_TO_TCHAR(*Player->Avatar->GetAsset()->Drawable.model.text(AETHER_TEXT_MESH_NAME, 0));
    check(Player->Avatar->SetMeshShown(FirstMesh, false));
    Player->Avatar->SetWorldLocationAndRotation({100, 200, 0}, FQuat({0, 0, 1}, 1));
    Run(1.5);
    PacketCount = 0;
    Run(2);
    CHECK_NEAR(PacketCount, 40, 1);
    CHECK_NEAR(Palm(Other->Avatar), Palm(Player->Avatar), 1);
    check(CountCorners(Capture(Other->Avatar)) == CountCorners(Capture(Player->Avatar)) && CountCorners(Capture(Other->Avatar)) < WholeCount);

    // The server knows where the pawn is, for relevancy, and does nothing more.
    CHECK_NEAR(Server->Avatar->GetComponentTransform().GetLocation(), FVector(100, 200, 0), 0.2);
    check(!State(Server->Avatar).posed && !Server->Avatar->GetMesh() && Server->Avatar->GetAsset()->Textures.Num() == 0);

    // One who joins later gets the appearance before the file has loaded.
    AQuickStartPawn* Late = CreatePawn(CreateWorld(NM_Client), false, [&](AQuickStartPawn& Pawn) { Connect({Server, Other, Player, &Pawn}); });
    Run(1.5);
    check(CountCorners(Capture(Late->Avatar)) == CountCorners(Capture(Player->Avatar)));

    ReliableCount = 0;
    float Weight = 0;
    Run(2, [&] { Player->Avatar->SetExpression(u"happy", Weight += 0.005f); });
    Run(0.6);
    check(ReliableCount <= 12);
    CHECK_NEAR(ExpressionWeight(Other->Avatar, "happy"), 0.9, 0.02);
}

TEST(PawnThatIsPossessedStopsFollowingPackets) {
    Stand(170);
    AQuickStartPawn* Host = CreatePawn(CreateWorld(NM_ListenServer));
    AQuickStartPawn* Guest = CreatePawn(CreateWorld(NM_Client), false);
    Connect({Host, Guest});
    Run(1);
    Host->bHasLocalPlayer = false;
    Guest->bHasLocalPlayer = true;
    Run(0.2);
    Guest->Avatar->SetWorldLocationAndRotation({300, 0, 0}, FQuat::Identity);
    Run(2);
    CHECK_NEAR(Host->Avatar->GetComponentTransform().GetLocation(), FVector(300, 0, 0), 0.2);
    CHECK_NEAR(Palm(Host->Avatar), Palm(Guest->Avatar), 1);
}

TEST(PawnThatIsLeftAndPossessedAgainAnimatesAgain) {
    AQuickStartPawn* Host = CreatePawn(CreateWorld(NM_ListenServer));
    AQuickStartPawn* Guest = CreatePawn(CreateWorld(NM_Client), false);
    Connect({Host, Guest});
    Run(1);
    const double HangingHeight = Palm(Host->Avatar).Z;
    check(Capture(Guest->Avatar, EView::Owner).Num() == Capture(Guest->Avatar).Num());
    for (int32 Swap = 0; Swap < 2; Swap++) {
        std::swap(Host->bHasLocalPlayer, Guest->bHasLocalPlayer);
        Run(1);
    }
    // In the rest pose the arms would be level.
    CHECK_NEAR(Palm(Host->Avatar).Z, HangingHeight, 3);

    // With no sender left, the server can move its copy.
    Host->bHasLocalPlayer = false;
    Run(3);
    Host->Avatar->SetWorldLocationAndRotation({500, 0, 0}, FQuat::Identity);
    Run(0.1);
    CHECK_NEAR(Host->Avatar->GetComponentTransform().GetLocation(), FVector(500, 0, 0), 0.01);
}
