// The sample of the second release. This line keeps `#pragma once` from taking it for the present one.
#pragma once

#include "CoreMinimal.h"
#include "AetherMicrophone.h"
#include "AetherModelAsset.h"
#include "AetherMotionInput.h"
#include "AetherReplicator.h"
#include "Camera/CameraComponent.h"
#include "GameFramework/Pawn.h"
#include "MotionControllerComponent.h"
#include "QuickStartPawn.generated.h"

/** A VRM that follows the headset, talks, and is seen by other players. */
UCLASS()
class AQuickStartPawn : public APawn
{
	GENERATED_BODY()

public:
	UPROPERTY(EditAnywhere, Category = "Avatar") FString Path = TEXT("Avatars/avatar.vrm");
	UPROPERTY(VisibleAnywhere, Category = "Avatar") TObjectPtr<UAetherAvatarComponent> Avatar;

	AQuickStartPawn()
	{
		Avatar = CreateDefaultSubobject<UAetherAvatarComponent>(TEXT("Avatar"));
		SetRootComponent(Avatar);
		Avatar->bFirstPerson = true;
		CreateDefaultSubobject<UAetherMotionInput>(TEXT("Input"))->bAnimatesWithoutHeadset = true;
		CreateDefaultSubobject<UAetherMicrophone>(TEXT("Microphone"));
		CreateDefaultSubobject<UAetherReplicator>(TEXT("Replicator"));
		USceneComponent* Rig = CreateDefaultSubobject<USceneComponent>(TEXT("Rig"));
		Rig->SetupAttachment(Avatar);
		CreateDefaultSubobject<UCameraComponent>(TEXT("Camera"))->SetupAttachment(Rig);
		for (const FName Source : {FName(TEXT("Left")), FName(TEXT("Right"))})
		{
			UMotionControllerComponent* Hand = CreateDefaultSubobject<UMotionControllerComponent>(Source);
			Hand->MotionSource = Source;
			Hand->SetupAttachment(Rig);
		}
		// The avatar's packets say where it is.
		SetReplicatingMovement(false);
	}

	virtual void BeginPlay() override
	{
		Super::BeginPlay();
		FAetherLoaded OnLoaded;
		OnLoaded.BindDynamic(this, &AQuickStartPawn::Wear);
		UAetherModelAsset::LoadFile(this, Path, OnLoaded);
	}

	UFUNCTION()
	void Wear(UAetherModelAsset* Asset, const FString& Error)
	{
		if (!Avatar->Wear(Asset)) UE_LOG(LogAether, Warning, TEXT("No avatar: %s"), *Error);
	}
};
