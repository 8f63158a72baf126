#pragma once

#include "CoreMinimal.h"
#include "AetherModelAsset.h"
#include "AetherMotionInput.h"
#include "Camera/CameraComponent.h"
#include "GameFramework/Pawn.h"
#include "MotionControllerComponent.h"
#include "QuickStartPawn.generated.h"

/** A VRM that follows the headset. */
UCLASS()
class AQuickStartPawn : public APawn
{
	GENERATED_BODY()

public:
	UPROPERTY(EditAnywhere, Category = "Avatar") FString Path;
	UPROPERTY(EditAnywhere, Category = "Avatar") TObjectPtr<UMaterialInterface> Material;
	UPROPERTY(VisibleAnywhere, Category = "Avatar") TObjectPtr<UAetherAvatarComponent> Avatar;

	AQuickStartPawn()
	{
		Avatar = CreateDefaultSubobject<UAetherAvatarComponent>(TEXT("Avatar"));
		SetRootComponent(Avatar);
		CreateDefaultSubobject<UAetherMotionInput>(TEXT("Input"));
		USceneComponent* Rig = CreateDefaultSubobject<USceneComponent>(TEXT("Rig"));
		Rig->SetupAttachment(Avatar);
		CreateDefaultSubobject<UCameraComponent>(TEXT("Camera"))->SetupAttachment(Rig);
		for (const FName Source : {FName(TEXT("Left")), FName(TEXT("Right"))})
		{
			UMotionControllerComponent* Hand = CreateDefaultSubobject<UMotionControllerComponent>(Source);
			Hand->MotionSource = Source;
			Hand->SetupAttachment(Rig);
		}
		AutoPossessPlayer = EAutoReceiveInput::Player0;
	}

	virtual void BeginPlay() override
	{
		Super::BeginPlay();
		FAetherLoaded OnLoaded;
		OnLoaded.BindDynamic(this, &AQuickStartPawn::Wear);
		UAetherModelAsset::LoadAsync(this, Path, Material, OnLoaded);
	}

	UFUNCTION()
	void Wear(UAetherModelAsset* Asset, const FString& Error)
	{
		Avatar->bFirstPerson = IsLocallyControlled();
		if (!Avatar->Wear(Asset)) UE_LOG(LogAether, Warning, TEXT("No avatar: %s"), *Error);
	}
};
