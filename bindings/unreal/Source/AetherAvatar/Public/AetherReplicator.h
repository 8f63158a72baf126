#pragma once

#include "CoreMinimal.h"
#include "AetherConversions.h"
#include "Components/ActorComponent.h"
#include "AetherReplicator.generated.h"

class UAetherAvatarComponent;

/**
 * Sends its actor's avatar to the other players: poses unreliably, and appearance reliably. The machine that controls the pawn sends,
 * or the server for an actor that is no pawn. Each machine loads and wears the file for itself.
 */
UCLASS(ClassGroup = Aether, meta = (BlueprintSpawnableComponent))
class AETHERAVATAR_API UAetherReplicator : public UActorComponent
{
	GENERATED_BODY()

public:
	UAetherReplicator();

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether", meta = (ClampMin = 1, ClampMax = 90))
	float PacketsPerSecond = 20;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Aether", meta = (ClampMin = 0, ClampMax = 3))
	int32 Quality = 3;

	virtual void BeginPlay() override;
	virtual void TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction) override;
	virtual void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;

private:
	UFUNCTION(Server, Unreliable)
	void ServerPacket(const TArray<uint8>& Packet);
	void ServerPacket_Implementation(const TArray<uint8>& Packet);

	UFUNCTION(NetMulticast, Unreliable)
	void MulticastPacket(const TArray<uint8>& Packet);
	void MulticastPacket_Implementation(const TArray<uint8>& Packet);

	UFUNCTION(Server, Reliable)
	void ServerAppearance(const TArray<uint8>& Message);
	void ServerAppearance_Implementation(const TArray<uint8>& Message);

	UFUNCTION()
	void OnRep_Appearance();

	bool IsSender() const;
	void SendPose(float DeltaTime);
	void SendAppearance(float DeltaTime);

	/** A property, so that whoever joins later gets it. */
	UPROPERTY(ReplicatedUsing = OnRep_Appearance)
	TArray<uint8> Appearance;
	UPROPERTY(Transient)
	TObjectPtr<UAetherAvatarComponent> Avatar;

	bool bIsAppearancePending = false;
	bool bHasSentAppearance = false;
	uint64 SentRevision = 0;
	float SecondsUntilAppearance = 0;
	float PacketsDue = 0;
};
