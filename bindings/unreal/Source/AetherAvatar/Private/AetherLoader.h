#pragma once

#include "CoreMinimal.h"
#include "AetherDecoding.h"
#include "AetherModelAsset.h"
#include "Async/Future.h"
#include "Containers/Ticker.h"
#include "Subsystems/EngineSubsystem.h"
#include "AetherLoader.generated.h"

/**
 * Loads files in order, one at a time, so that a crowd that joins at once takes one thread and one file's memory.
 * A worker decodes each. Its objects are then made on the game thread, a few milliseconds' worth a frame.
 */
UCLASS()
class UAetherLoader : public UEngineSubsystem
{
	GENERATED_BODY()

public:
	static void Enqueue(UObject* WorldContext, FAetherLoadRequest Request, const FAetherLoaded& OnLoaded, UMaterialInterface* BaseMaterial = nullptr);

	virtual void Initialize(FSubsystemCollectionBase& Collection) override;
	virtual void Deinitialize() override;

private:
	struct FJob
	{
		FAetherLoadRequest Request;
		FAetherLoaded OnLoaded;
		TWeakObjectPtr<UMaterialInterface> BaseMaterial;
	};

	bool Tick(float DeltaSeconds);
	void StartDecoding();
	void PlanSteps();
	void Finish();

	/** The first is under way while there is a File. */
	TArray<FJob> Jobs;
	TSharedPtr<FAetherDecodedFile> File;
	TFuture<void> Decoding;
	/** What remains to be made of the asset, from NextStep on. */
	TArray<TFunction<void()>> Steps;
	int32 NextStep = 0;
	FTSTicker::FDelegateHandle Ticker;

	UPROPERTY(Transient)
	TObjectPtr<UAetherModelAsset> Asset;
};
