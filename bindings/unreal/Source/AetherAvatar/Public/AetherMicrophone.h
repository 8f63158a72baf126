#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"
#include "Components/ActorComponent.h"
#include "AetherMicrophone.generated.h"

class UAetherAvatarComponent;
class UAudioCapture;

/** Moves a local player's mouth with the default microphone. It keeps trying while there is none. */
UCLASS(ClassGroup = Aether, meta = (BlueprintSpawnableComponent))
class AETHERAVATAR_API UAetherMicrophone : public UActorComponent
{
	GENERATED_BODY()

public:
	UAetherMicrophone();

	virtual void TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction) override;
	virtual void EndPlay(const EEndPlayReason::Type Reason) override;

private:
	bool TryStart(UAetherAvatarComponent& Avatar);
	void Stop();

	UPROPERTY(Transient)
	TObjectPtr<UAudioCapture> Capture;

	aether::Voice Voice;
	bool bHasWarned = false;
};
