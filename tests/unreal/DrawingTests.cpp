#include <filesystem>

#include "AetherMaterials.h"
#include "Animation/AnimInstance.h"
#include "AnimNode_AetherPose.h"
#include "Components/PoseableMeshComponent.h"
#include "Engine/SkeletalMesh.h"
#include "Harness.h"
#include "Materials/Material.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "ProceduralMeshComponent.h"

// The farthest that a drawn corner is from the library's own, in millimetres. The plugin's arrays say which vertex each corner is.
static double LargestSkinningError(UAetherAvatarComponent* Avatar, uint32 Tier) {
    const aether::Model& Model = Avatar->GetAsset()->Drawable.model;
    const aether::Model Simplified = *Model.simplified_view();
    const aether::Model& OfTier = Tier == AETHER_TIER_FULL_MESH ? Model : Simplified;
    std::vector<AetherSkinnedVertex> Expected(OfTier.info()->vertex_count);
    check(Snapshot(Avatar).skin(Avatar->GetAvatar(), Tier, Expected));
    const aether::SkeletalLod Lod = aether::SkeletalMesh::prepare(Model, 75)->lods.at(Tier);
    const std::vector<uint32> Indices = *OfTier.indices();
    const std::vector<AetherSubmesh> Submeshes = *OfTier.submeshes();
    // Every triangle of every draw must be drawn once, the right way round.
    std::map<std::array<uint32, 3>, int32> Undrawn;
    for (const AetherDrawCall& Draw : *OfTier.draws()) {
        const uint32* First = Indices.data() + Submeshes[Draw.submesh].first_index;
        const bool bIsReversed = Draw.permutation & AETHER_DRAW_CULL_FRONT;
        for (uint32 At = 0; At < Submeshes[Draw.submesh].third_person_count; At += 3) Undrawn[{First[At], First[At + 1 + bIsReversed], First[At + 2 - bIsReversed]}]++;
    }

    const TArray<FDraw> Draws = Capture(Avatar);
    const FTransform Root = Avatar->GetComponentTransform();
    double Largest = 0;
    int32 NextDraw = 0;
    for (const aether::SkeletalSection& Section : Lod.sections) {
        if (Section.audience == aether::Audience::Wearer) continue;
        const FDraw& Draw = Draws[NextDraw++];
        const auto Source = [&](int32 Corner) { return Lod.sources[Lod.indices[Section.first_index + uint32(Corner)]]; };
        for (int32 Corner = 0; Corner < Draw.Corners.Num(); Corner++) {
            Largest = FMath::Max(Largest, 10 * FVector::Dist(Draw.Corners[Corner], Root.TransformPosition(Aether::ToVector(Expected[Source(Corner)].position))));
            if (Corner % 3 == 0) Undrawn[{Source(Corner), Source(Corner + 1), Source(Corner + 2)}]--;
        }
    }
    check(NextDraw == Draws.Num() && !Undrawn.empty() && std::all_of(Undrawn.begin(), Undrawn.end(), [](const auto& Pair) { return Pair.second == 0; }));
    return Largest;
}

TEST(EnginesSkinningIsWithinAHundredthOfAMillimetreInBothTiers) {
    UWorld* World = CreateWorld(NM_Standalone, [](UAetherSubsystem& Settings) {
        Settings.MinimumRating = AETHER_RATING_OVER_BUDGET;
        Settings.MaxTextureSide = 64;
    });
    std::vector<std::string> Names = {"pip.vrm", "ribbon.vrm"};
    for (const auto& Entry : std::filesystem::directory_iterator(Folder))
        if (Entry.path().filename().string().rfind("skinned_", 0) == 0) Names.push_back(Entry.path().filename().string());
    for (const std::string& Name : Names) {
        UAetherModelAsset* Asset = Load(World, Name.c_str());
        UAetherAvatarComponent* Avatar = Wear(World, Asset, {100, 50, 0});
        check(Avatar->CalibrateByHeight(165));
        Avatar->SetTracker(EAetherTracker::Head, {FQuat({0, 0, 1}, 0.6) * FQuat({0, 1, 0}, 0.3), {15, 0, 135}});
        Avatar->SetTracker(EAetherTracker::LeftHand, {FQuat({1, 0, 0}, 1), {30, -20, 160}});
        Avatar->SetTracker(EAetherTracker::RightHand, {FQuat({0, 1, 0}, -1), {40, 10, 90}});
        for (uint32 Morph = 0; Morph < Asset->Drawable.info.morph_count; Morph += 2) check(Avatar->GetAvatar().set_morph(Morph, 0.3f));
        for (const uint32 Tier : {AETHER_TIER_FULL_MESH, AETHER_TIER_SIMPLIFIED}) {
            check(Avatar->GetAvatar().pin_tier(Tier));
            Run(0.5);
            const double Error = LargestSkinningError(Avatar, Tier);
            std::printf("%s, tier %u: %d sections, %.4f mm\n", Name.c_str(), Tier, Capture(Avatar).Num(), Error);
            CHECK_NEAR(Error, 0, 0.01);
        }
        Avatar->GetOwner()->Destroy();
    }
}

TEST(TrianglesFaceAlongTheirNormalsAndOutlinesTheOtherWay) {
    UWorld* World = CreateWorld();
    UAetherAvatarComponent* Avatar = Wear(World, Load(World, "ribbon.vrm"));
    Run(0.1);
    int32 OutlineCount = 0;
    for (const FDraw& Draw : Capture(Avatar)) {
        OutlineCount += Draw.bIsOutline;
        double Facing = 0;
        for (int32 At = 0; At < Draw.Corners.Num(); At += 3) Facing += ((Draw.Corners[At + 2] - Draw.Corners[At]) ^ (Draw.Corners[At + 1] - Draw.Corners[At])) | Draw.Normals[At];
        check((Facing < 0) == Draw.bIsOutline);
        check((Cast<UMaterial>(Draw.Material->Parent)->GetExpressionInputForProperty(MP_WorldPositionOffset)->Expression != nullptr) == Draw.bIsOutline);
    }
    // 200 joints, at 75 to a section.
    check(OutlineCount == 3 && Capture(Avatar).Num() == 6);
}

TEST(HeadIsHiddenFromItsOwnerAlone) {
    UWorld* World = CreateWorld();
    UAetherAvatarComponent* Avatar = Wear(World, Load(World, "pip.vrm"));
    Run(0.1);
    const int32 WholeCount = CountCorners(Capture(Avatar));
    Avatar->bFirstPerson = true;
    Run(0.1);
    check(CountCorners(Capture(Avatar, EView::Mirror)) == WholeCount && CountCorners(Capture(Avatar, EView::Shadow)) == WholeCount);
    const std::vector<aether::Section> Sections = *aether::sections(Avatar->GetAsset()->Drawable.model, true);
    size_t HeadlessCount = 0;
    for (const aether::Section& Section : Sections) HeadlessCount += Section.indices.size();
    check(size_t(CountCorners(Capture(Avatar, EView::Owner))) == HeadlessCount);
    check(Around(Capture(Avatar, EView::Owner)).Max.Z < Around(Capture(Avatar)).Max.Z - 15);

    // The whole mesh casts no shadow once it is a billboard.
    check(Avatar->GetAvatar().pin_tier(AETHER_TIER_BILLBOARD));
    Run(0.5);
    check(Capture(Avatar, EView::Shadow).Num() == 0);
    Avatar->bFirstPerson = false;
    check(Avatar->GetAvatar().pin_tier(AETHER_TIER_FULL_MESH));
    Run(0.5);
    check(CountCorners(Capture(Avatar, EView::Owner)) == WholeCount);
}

// The quads with an area, of each procedural mesh whose material is an instance, or is not.
static TArray<TArray<FProcMeshVertex>> Quads(UWorld* World, bool bBillboards) {
    TArray<TArray<FProcMeshVertex>> Meshes;
    for (UActorComponent* Component : World->Registered) {
        auto* Mesh = Cast<UProceduralMeshComponent>(Component);
        if (!Mesh || (Cast<UMaterialInstanceDynamic>(Mesh->GetMaterial(0)) != nullptr) != bBillboards) continue;
        const TArray<FProcMeshVertex>& Vertices = Mesh->GetProcMeshSection(0)->ProcVertexBuffer;
        TArray<FProcMeshVertex>& Kept = Meshes.AddDefaulted_GetRef();
        for (int32 At = 0; At < Vertices.Num(); At++)
            if (FVector::Dist(Vertices[At].Position, Vertices[At ^ 2].Position) > 0) Kept.Add(Vertices[At]);
    }
    return Meshes;
}

TEST(TiersShareEveryPixelAsAnAvatarRecedes) {
    UWorld* World = CreateWorld();
    UAetherAvatarComponent* Avatar = Wear(World, Load(World, "pip.vrm"));
    Run(0.5);
    for (const double Distance : {1500, 6000, 20000, 6000, 1500, 0}) {
        Avatar->SetRelativeTransform(FTransform(FVector(Distance, 0, 0)));
        int32 FadingFrames = 0;
        for (int32 Frame = 0; Frame < 45; Frame++) {
            Run(0);
            // The weights of the finer tier and of the coarser.
            double Weights[2] = {};
            int32 TierCount = 0;
            USkinnedMeshComponent* Last = nullptr;
            for (const FDraw& Draw : Capture(Avatar)) {
                const FVector4 Fade = Draw.Component->PrimitiveData.FindRef(Aether::MaterialParameters::FadeData);
                check(Fade.X == 0 || Cast<UMaterial>(Draw.Material->Parent)->BlendMode != BLEND_Opaque);
                if (std::exchange(Last, Draw.Component) == Draw.Component) continue;
                Weights[Fade.Y > 0] += 1 - Fade.X;
                TierCount++;
            }
            for (const bool bBillboards : {true, false}) {
                for (const TArray<FProcMeshVertex>& Quad : Quads(World, bBillboards)) {
                    Weights[!bBillboards || Quad[0].Color.R > 0] += Quad[0].Color.A / 255.0;
                    TierCount++;
                }
            }
            CHECK_NEAR(Weights[0] + Weights[1], 1, 0.01);
            FadingFrames += TierCount == 2 && Weights[0] > 0 && Weights[1] > 0;
        }
        check(FadingFrames > 20 && FadingFrames < 30);
    }
    check(Cast<UMaterial>(Capture(Avatar)[0].Material->Parent)->BlendMode == BLEND_Opaque);
}

TEST(FarCrowdIsOneMeshOfBillboardsAndOneOfDots) {
    UWorld* World = CreateWorld();
    UAetherModelAsset* Asset = Load(World, "pip.vrm");
    TArray<UAetherAvatarComponent*> Crowd;
    for (int32 Index = 0; Index < 50; Index++) {
        Crowd.Add(Wear(World, Asset, {Index < 30 ? 5000. : 20000., 20. * Index, 0}));
        Run(0);
    }
    Crowd[0]->GetOwner()->SetActorHiddenInGame(true);
    Run(0.5);
    check(Quads(World, true).Num() == 1 && Quads(World, true)[0].Num() == 4 * 29 && Quads(World, false).Num() == 1 && Quads(World, false)[0].Num() == 4 * 20);
    for (const bool bBillboards : {true, false}) {
        // Seen along X, its first corner is at the top left and its third at the bottom right.
        const TArray<FProcMeshVertex> Corners = Quads(World, bBillboards)[0];
        const FVector Diagonal = Corners[2].Position - Corners[0].Position;
        CHECK_NEAR(Diagonal.GetSafeNormal(), FVector(0, 1, -1).GetSafeNormal(), 0.1);
        check(Corners[0].UV0.X < Corners[2].UV0.X && (Corners[0].UV0.Y < Corners[2].UV0.Y) == bBillboards);
    }
    for (UAetherAvatarComponent* Avatar : Crowd) Avatar->GetOwner()->Destroy();
    Run(0);
    check(World->Registered.Num() == 0);
}

TEST(UnseenAvatarIsNotPosedUntilItComesIntoView) {
    UWorld* World = CreateWorld();
    UAetherAvatarComponent* Avatar = Wear(World, Load(World, "pip.vrm"));
    IsInView = [](UPrimitiveComponent*) { return false; };
    Run(0.5);
    const int32& RefreshCount = Cast<UPoseableMeshComponent>(Avatar->GetMesh())->RefreshCount;
    const int32 Before = RefreshCount;
    Run(1);
    check(Before > 0 && RefreshCount == Before && !State(Avatar).posed);
    IsInView = [](UPrimitiveComponent*) { return true; };
    Run(2 / 90.);
    check(RefreshCount == Before + 1);
}

TEST(BoundsFollowAnUnseenAvatarAcrossItsRoom) {
    UWorld* World = CreateWorld();
    UAetherAvatarComponent* Avatar = Wear(World, Load(World, "pip.vrm"));
    IsInView = [](UPrimitiveComponent*) { return false; };
    Run(0.5);
    Avatar->SetTracker(EAetherTracker::Head, FTransform(FVector(300, 0, 110)));
    Run(1);
    check(!State(Avatar).posed);
    CHECK_NEAR(Avatar->GetMesh()->Bounds.Origin.X, 300, 30);
}

TEST(HiddenAvatarHasNoMeshOrShadowAndIsNotPosed) {
    UWorld* World = CreateWorld();
    UAetherAvatarComponent* Avatar = Wear(World, Load(World, "pip.vrm"));
    Avatar->bFirstPerson = true;
    for (const bool bHidesActor : {true, false}) {
        Run(0.1);
        check(Capture(Avatar).Num() > 0);
        bHidesActor ? Avatar->GetOwner()->SetActorHiddenInGame(true) : Avatar->SetVisibility(false);
        Run(0.1);
        for (const EView View : {EView::Owner, EView::Mirror, EView::Shadow}) check(Capture(Avatar, View).Num() == 0);
        check(!State(Avatar).posed);
        Avatar->GetOwner()->SetActorHiddenInGame(false);
    }
}

TEST(ColourExpressionTintsOnlyItsOwnAvatar) {
    UWorld* World = CreateWorld();
    UAetherModelAsset* Asset = Load(World, "blushing.vrm");
    UAetherAvatarComponent *Shy = Wear(World, Asset), *Calm = Wear(World, Asset);
    const auto Green = [](UAetherAvatarComponent* Avatar) { return Capture(Avatar)[0].Material->Vectors[u"Constant0"].G; };
    Run(0.1);
    check(Capture(Shy)[0].Material == Capture(Calm)[0].Material);
    for (const float Weight : {1.f, 0.f}) {
        check(Shy->SetExpression(u"blush", Weight));
        Run(1);
        CHECK_NEAR(Green(Shy), 1 - 0.75 * Weight, 0.001);
        CHECK_NEAR(Green(Calm), 1, 0);
    }
}

TEST(GamesOwnMaterialGetsNoOutlineAndOneTierAtATime) {
    UWorld* World = CreateWorld();
    UAetherModelAsset* Asset = Load(World, "ribbon.vrm");
    auto* Studio = NewObject<UMaterialInstanceDynamic>();
    Asset->Materials[0] = Studio;
    UAetherAvatarComponent* Avatar = Wear(World, Asset);
    Run(0.1);
    check(Avatar->GetAvatar().pin_tier(AETHER_TIER_SIMPLIFIED));
    Run(0.5, [&] {
        const TArray<FDraw> Draws = Capture(Avatar);
        for (const FDraw& Draw : Draws) check(Draw.Material == Studio && !Draw.bIsOutline && Draw.Lod == Draws[0].Lod);
        check(Draws.Num() > 0);
    });
}

TEST(GamesOwnSkeletonOf875BonesIsDrivenNearAndFar) {
    UWorld* World = CreateWorld();
    const aether::Model& Pip = Load(World, "pip.vrm")->Drawable.model;
    const std::vector<AetherRigBone> Rest = *Pip.bones();
    auto* Asset = NewObject<USkeletalMesh>();
    FReferenceSkeletonModifier Modifier(Asset->GetRefSkeleton(), nullptr);
    Modifier.Add({u"root", u"", INDEX_NONE}, FTransform());
    FComponentSpacePoseContext Context;
    for (uint32 Bone = 0; Bone < 874; Bone++) {
        const bool bIsPips = Bone < Rest.size();
        const FName Name = UTF8_TO_TCHAR(bIsPips ? *Pip.text(AETHER_TEXT_BONE_NAME, Bone) : "corrective" + std::to_string(Bone));
        Modifier.Add({Name, u"", bIsPips ? int32(Rest[Bone].parent + 1) : 0}, bIsPips ? Aether::ToEngine(Rest[Bone].rest) : FTransform());
        Context.Pose.Compact.Bones.Add({int32(Bone)});
    }
    UAetherAvatarComponent* Avatar = Wear(World, nullptr);
    auto* Mesh = NewObject<USkeletalMeshComponent>(Avatar->GetOwner());
    Mesh->SetSkinnedAssetAndUpdate(Asset);
    check(Avatar->Drive(Mesh));

    FAnimNode_AetherPose Node;
    const auto* Animation = NewObject<UAnimInstance>(Mesh);
    for (const double Distance : {0, 20000, 0}) {
        const FVector Head(5, 0, 110 + Distance / 2000);
        Avatar->SetRelativeTransform(FTransform(FVector(Distance, 0, 0)));
        Avatar->SetTracker(EAetherTracker::Head, FTransform(Head));
        Run(1.5);
        Node.PreUpdate(Animation);
        TArray<FBoneTransform> Bones;
        Node.EvaluateSkeletalControl_AnyThread(Context, Bones);
        CHECK_NEAR(Bones[int32(*Pip.find_human_bone(AETHER_HUMAN_BONE_HEAD)) + 1].Transform.GetLocation(), Head, 1);
        check(State(Avatar).tier == (Distance > 0 ? AETHER_TIER_SIMPLIFIED : AETHER_TIER_FULL_MESH));
    }
}
