#include "AudioCapture.h"
#include "EyeTrackerFunctionLibrary.h"
#include "Features/IModularFeatures.h"
#include "Harness.h"
#include "ILiveLinkClient.h"

static FVector CameraLocation(AActor* Pawn) { return Pawn->FindComponentByClass<UCameraComponent>()->GetComponentTransform().GetLocation(); }

static FVector RightGrip(AActor* Pawn) {
    for (UMotionControllerComponent* Controller : TInlineComponentArray<UMotionControllerComponent*>(Pawn))
        if (Controller->MotionSource == u"Right") return Controller->GetComponentTransform().GetLocation();
    std::abort();
}

static double Degrees(const FVector& A, const FVector& B) { return FMath::RadiansToDegrees(std::acos(FMath::Min(A.GetSafeNormal() | B.GetSafeNormal(), 1.0))); }

static void CheckUpright(AQuickStartPawn* Pawn) {
    UAetherAvatarComponent* Avatar = Pawn->Avatar;
    const auto At = [&](uint32 Bone) { return HumanBone(Avatar, Bone).GetLocation(); };
    CHECK_NEAR(Around(Capture(Avatar)).Min.Z, 0, 1);
    const FVector Knee = At(AETHER_HUMAN_BONE_LEFT_LOWER_LEG);
    CHECK_NEAR(Degrees(Knee - At(AETHER_HUMAN_BONE_LEFT_UPPER_LEG), At(AETHER_HUMAN_BONE_LEFT_FOOT) - Knee), 0, 25);
    CHECK_NEAR(Avatar->GetComponentTransform().TransformPosition(Aether::ToVector(Avatar->GetAvatar().viewpoint()->position)), CameraLocation(Pawn), 2);
}

TEST(FeetAreOnTheFloorForEyesOfAnyHeightFromALocalOrigin) {
    UWorld* World = CreateWorld();
    for (const double EyeHeight : {145, 165, 185}) {
        GEngine->XRSystem.Reset();
        Stand(EyeHeight);
        AQuickStartPawn* Pawn = CreatePawn(World);
        Run(1.5);
        CheckUpright(Pawn);
        CHECK_NEAR(CameraLocation(Pawn).Z, EyeHeight, 0.1);
        Pawn->Destroy();
    }
}

TEST(HeadsetThatKnowsNoFloorIsLiftedWithOneWarning) {
    Stand(175).bKnowsFloor = false;
    AQuickStartPawn* Pawn = CreatePawn(CreateWorld());
    check(TakeMessage("floor"));
    RunUntil([&] { return Pawn->Avatar->GetAsset(); });
    Run(1.5);
    CheckUpright(Pawn);
}

TEST(UserWhoStartsInAChairIsMeasuredAgainAndACrouchIsNot) {
    Stand(120);
    AQuickStartPawn* Pawn = CreatePawn(CreateWorld());
    for (const double EyeHeight : {120, 175, 110, 175}) Run(2, [&] { Stand(EyeHeight); });
    CHECK_NEAR(Pawn->Avatar->GetAvatar().calibration()->eye_height, 175, 0.1);
}

TEST(WristsAreStraightAndStayOnTheirGripsAfterATeleportAndASnapTurn) {
    Stand(170);
    AQuickStartPawn* Pawn = CreatePawn(CreateWorld());
    UAetherAvatarComponent* Avatar = Pawn->Avatar;
    Run(1.5);
    const FVector Fingers = HumanBone(Avatar, AETHER_HUMAN_BONE_RIGHT_MIDDLE_PROXIMAL).GetLocation() - HumanBone(Avatar, AETHER_HUMAN_BONE_RIGHT_HAND).GetLocation();
    CHECK_NEAR(Degrees(Fingers, {1, 0, 0}), 0, 10);
    const FVector Foot = HumanBone(Avatar, AETHER_HUMAN_BONE_LEFT_FOOT).GetLocation();
    for (const FTransform& Root : {FTransform(FVector(300, 500, 0)), FTransform(FQuat({0, 0, 1}, UE_PI / 4), {300, 500, 0})}) {
        Avatar->SetRelativeTransform(Root);
        for (int32 Frame = 0; Frame < 20; Frame++) {
            Run(0);
            CHECK_NEAR(Palm(Avatar), RightGrip(Pawn), 4);
            CHECK_NEAR(HumanBone(Avatar, AETHER_HUMAN_BONE_LEFT_FOOT).GetLocation(), Root.TransformPosition(Foot), 1);
        }
    }
}

TEST(PawnThatMovesTakesStepsWithAHeadsetOrWithout) {
    UWorld* World = CreateWorld();
    AQuickStartPawn* Pawn = CreatePawn(World);
    for (const bool bHasHeadset : {false, true}) {
        if (bHasHeadset) Stand(170);
        FBox Strides(ForceInit);
        Run(0.5);
        Run(2, [&] {
            Strides += HumanBone(Pawn->Avatar, AETHER_HUMAN_BONE_LEFT_FOOT).GetLocation() - HumanBone(Pawn->Avatar, AETHER_HUMAN_BONE_RIGHT_FOOT).GetLocation();
            Pawn->Avatar->SetRelativeTransform(FTransform(FVector(1.3, 0, 0)) * Pawn->Avatar->GetRelativeTransform());
        });
        check(Strides.Min.X < -10 && Strides.Max.X > 10);
        CHECK_NEAR(CameraLocation(Pawn), HumanBone(Pawn->Avatar, AETHER_HUMAN_BONE_HEAD).GetLocation(), 30);
    }
}

TEST(ResizingSetsWorldToMetersAndTheGamesOwnResizesTheAvatar) {
    Stand(170);
    UWorld* World = CreateWorld();
    AQuickStartPawn* Pawn = CreatePawn(World);
    float& WorldToMeters = World->GetWorldSettings()->WorldToMeters;
    Run(1.5);
    check(Pawn->Avatar->SetEyeHeight(85));
    Run(2);
    CHECK_NEAR(WorldToMeters, 50, 0.01);
    CHECK_NEAR(CameraLocation(Pawn).Z, 85, 0.1);
    CHECK_NEAR(Pawn->FindComponentByClass<UCameraComponent>()->GetComponentTransform().GetScale3D(), FVector(1, 1, 1), 0);
    CHECK_NEAR(Palm(Pawn->Avatar), RightGrip(Pawn), 2);
    CheckUpright(Pawn);

    WorldToMeters = 120;
    Run(2);
    CHECK_NEAR(CameraLocation(Pawn).Z, 204, 0.1);
    CheckUpright(Pawn);
    Pawn->Avatar->SetEyeHeight(85);
    Run(0.1);
    Pawn->Destroy();
    CHECK_NEAR(WorldToMeters, 120, 0);
}

TEST(TPoseTakesBodyTrackersAndNoOtherSource) {
    IXRTrackingSystem& System = Stand(170);
    AQuickStartPawn* Pawn = CreatePawn(CreateWorld(), true, [](AQuickStartPawn& Made) {
        for (const FName Source : {u"Head", u"LeftAim", u"Camera", u"Waist", u"LeftFoot", u"RightFoot"}) NewObject<UMotionControllerComponent>(&Made)->MotionSource = Source;
    });
    System.Devices.Add(u"Camera", FTransform(FVector(100, 0, 120)));
    System.Devices.Add(u"LeftAim", System.Devices[u"Left"]);
    System.Devices.Add(u"Waist", FTransform(FVector(10, 0, 100)));
    FString Reason;
    for (const double Side : {-1, 1}) System.Devices.Add(Side < 0 ? u"LeftFoot" : u"RightFoot", FTransform(FVector(5, 10 * Side, 8)));
    Run(0.5);
    // Until a T-pose, each of the three is ignored with a warning.
    check(std::exchange(StandIn::Log, {}).size() == 3);
    check(!Pawn->Avatar->Calibrate(EAetherCalibration::Height, Reason) && !Reason.IsEmpty());
    for (const double Side : {-1, 1}) System.Devices.Add(Side < 0 ? u"Left" : u"Right", {FQuat({0, 0, 1}, Side * UE_PI / 6) * FQuat({1, 0, 0}, Side * UE_PI / 2), {-8, 80 * Side, 148}});
    Run(0.2);
    check(Pawn->Avatar->Calibrate(EAetherCalibration::Height, Reason));
    uint32 Roles = 0;
    for (const uint32 Role : AetherCalibrationInfo(*Pawn->Avatar->GetAvatar().calibration()).roles) Roles |= Role;
    check(Roles == (AETHER_TRACKER_HEAD | AETHER_TRACKER_LEFT_HAND | AETHER_TRACKER_RIGHT_HAND | AETHER_TRACKER_HIPS | AETHER_TRACKER_LEFT_FOOT | AETHER_TRACKER_RIGHT_FOOT));

    // The user's own calibration is not measured over.
    Run(2, [] { Stand(185); });
    CHECK_NEAR(Pawn->Avatar->GetAvatar().calibration()->eye_height, 170, 0.1);
    System.Devices.Add(u"LeftFoot", FTransform(FVector(25, -10, 45)));
    Run(1, [] { Stand(170); });
    check(HumanBone(Pawn->Avatar, AETHER_HUMAN_BONE_LEFT_FOOT).GetLocation().Z > 30);
}

TEST(HandsEyesAndFaceFollowTheirTrackersOnAPawnThatIsTurned) {
    IXRTrackingSystem& System = Stand(170);
    System.Devices.Add(u"Head", {FQuat({0, 0, 1}, 0.5), {0, 0, 170}});
    AQuickStartPawn* Pawn = CreatePawn(CreateWorld());
    UAetherAvatarComponent* Avatar = Pawn->Avatar;
    const FTransform Root(FQuat({0, 0, 1}, 1), {500, 0, 0});
    Avatar->SetRelativeTransform(Root);

    // A flat hand that points ahead: the palm, the wrist, the thumb's four joints, and five for each finger.
    const FVector Wrist(25, 10, 130);
    TArray<FVector>& Joints = System.HandJoints[1];
    Joints = {Wrist + FVector(5, 0, 0), Wrist};
    for (int32 Joint = 1; Joint <= 4; Joint++) Joints.Add(Wrist + FVector(2.2, -2, 0) * Joint);
    for (int32 Finger = 0; Finger < 4; Finger++)
        for (const double Ahead : {2., 9., 13., 15.5, 17.5}) Joints.Add(Wrist + FVector(Ahead, 2 * Finger - 3, 0));
    // To the left of where the head faces, and to the right of where the pawn does.
    UEyeTrackerFunctionLibrary::Current = {FQuat({0, 0, 1}, 1.2).GetForwardVector(), 1};
    Run(1.5);
    CHECK_NEAR(Palm(Avatar), Root.TransformPosition(Joints[0]), 4);
    const FQuat Eye = HumanBone(Avatar, AETHER_HUMAN_BONE_HEAD).GetRotation().Inverse() * HumanBone(Avatar, AETHER_HUMAN_BONE_LEFT_EYE).GetRotation();
    // This avatar's eyes turn only a little.
    check(Eye.GetForwardVector().Y < -0.01);

    ILiveLinkClient LiveLink;
    LiveLink.Frames.Add(u"Camera", {{{u"FocalLength"}}, {{35}}});
    LiveLink.Frames.Add(u"Phone", {{{u"EyeBlinkRight", u"EyeBlinkLeft"}}, {{0, 1}}});
    IModularFeatures::Registered.Add(ILiveLinkClient::ModularFeatureName, &LiveLink);
    Joints.Reset();
    Run(1.5);
    CHECK_NEAR(Palm(Avatar), RightGrip(Pawn), 4);
    check(ExpressionWeight(Avatar, "blinkLeft") > 0.9 && ExpressionWeight(Avatar, "blinkRight") < 0.1);

    // The face is in packets too.
    UAetherAvatarComponent* Copy = Wear(Pawn->GetWorld(), Avatar->GetAsset());
    Run(1, [&] { check(Copy->ReceivePacket(Avatar->WritePacket())); });
    check(ExpressionWeight(Copy, "blinkLeft") > 0.9 && ExpressionWeight(Copy, "blinkRight") < 0.1);
}

TEST(MicrophoneIsTriedAgainAndMovesTheMouth) {
    UAudioCapture::bHasDevice = false;
    AQuickStartPawn* Pawn = CreatePawn(CreateWorld());
    Run(4);
    check(TakeMessage("no microphone"));
    UAudioCapture::bHasDevice = true;
    Run(1.1);
    const TArray<uint8> Bytes = ReadFile("vowel.f32");
    const float* Next = reinterpret_cast<const float*>(Bytes.GetData());
    Run(0.6, [&] { UAudioCapture::Running(std::exchange(Next, Next + 533), 533); });
    check(Snapshot(Pawn->Avatar).visemes(Pawn->Avatar->GetAvatar())->weights[0] < 0.5f);
}

TEST(SeatMovesTheViewAndStandsUpWhenItIsDestroyed) {
    Stand(170);
    AQuickStartPawn* Pawn = CreatePawn(CreateWorld());
    auto* Seat = NewObject<USceneComponent>(Pawn->GetWorld());
    Seat->SetRelativeTransform({FQuat({0, 0, 1}, UE_PI / 2), {100, 100, 45}});
    Run(1.5);
    Pawn->Avatar->SetSeat(Seat);
    Run(2);
    CHECK_NEAR(HumanBone(Pawn->Avatar, AETHER_HUMAN_BONE_HIPS).GetLocation(), FVector(100, 100, 55), 12);
    CHECK_NEAR(CameraLocation(Pawn), Aether::ToVector(Pawn->Avatar->GetAvatar().viewpoint()->position), 3);
    CHECK_NEAR(Palm(Pawn->Avatar), RightGrip(Pawn), 4);
    Seat->DestroyComponent();
    Run(2);
    CheckUpright(Pawn);
}

TEST(TargetsAndEmotesPoseAnAvatar) {
    UWorld* World = CreateWorld();
    UAetherAvatarComponent* Avatar = Wear(World, Load(World, "pip.vrm"));
    auto* Handle = NewObject<USceneComponent>(World);
    Handle->SetRelativeTransform(FTransform(FVector(25, 20, 110)));
    Avatar->SetTarget(EAetherTarget::RightHand, Handle);
    check(Avatar->PlayEmote(Load(World, "nodding.vrm"), 0, true));
    FBox Facing(ForceInit);
    Run(1);
    Run(1, [&] { Facing += HumanBone(Avatar, AETHER_HUMAN_BONE_HEAD).GetRotation().GetForwardVector(); });
    CHECK_NEAR(Palm(Avatar), FVector(25, 20, 110), 1);
    check(Avatar->IsEmoting() && Facing.Min.Z < -0.3);
    Avatar->SetTarget(EAetherTarget::RightHand, nullptr);
    Avatar->StopEmote();
    Run(1);
    check(!Avatar->IsEmoting() && HumanBone(Avatar, AETHER_HUMAN_BONE_RIGHT_HAND).GetLocation().Y > 45);
}
