#include "AetherReplicator.h"
#include "AetherAvatarComponent.h"
#include "GameFramework/Pawn.h"
#include "Net/UnrealNetwork.h"

namespace AetherReplicator
{
/** The engine drops a connection that sends a longer array. That is 338 meshes, morphs and expressions that are not as the file has them. */
constexpr int32 MaxAppearanceBytes = 2048;
/** A game may change an expression in every frame, and reliable calls must not pile up. */
constexpr float SecondsBetweenAppearances = 0.2f;
}

UAetherReplicator::UAetherReplicator()
{
	PrimaryComponentTick.bCanEverTick = true;
	PrimaryComponentTick.TickGroup = TG_PostUpdateWork;
	SetIsReplicatedByDefault(true);
}

void UAetherReplicator::BeginPlay()
{
	Super::BeginPlay();
	Avatar = GetOwner()->FindComponentByClass<UAetherAvatarComponent>();
	if (!Avatar)
	{
		UE_LOG(LogAether, Warning, TEXT("Aether Replicator needs an avatar on its actor"));
	}
}

void UAetherReplicator::TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction)
{
	Super::TickComponent(DeltaTime, TickType, ThisTickFunction);
	if (!Avatar || !Avatar->GetAvatar() || GetNetMode() == NM_Standalone)
	{
		return;
	}
	if (IsSender())
	{
		Avatar->TakeControl();
		SendPose(DeltaTime);
		SendAppearance(DeltaTime);
	}
	else if (bIsAppearancePending)
	{
		Avatar->ReceiveAppearance(Appearance);
		bIsAppearancePending = false;
	}
}

void UAetherReplicator::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(UAetherReplicator, Appearance);
}

void UAetherReplicator::ServerPacket_Implementation(const TArray<uint8>& Packet)
{
	if (Packet.Num() <= AETHER_PACKET_CAPACITY)
	{
		MulticastPacket(Packet);
	}
}

void UAetherReplicator::MulticastPacket_Implementation(const TArray<uint8>& Packet)
{
	if (Avatar && !IsSender())
	{
		Avatar->ReceivePacket(Packet);
	}
}

void UAetherReplicator::ServerAppearance_Implementation(const TArray<uint8>& Message)
{
	if (Message.Num() <= AetherReplicator::MaxAppearanceBytes)
	{
		Appearance = Message;
		OnRep_Appearance();
	}
}

void UAetherReplicator::OnRep_Appearance()
{
	// It may come before anything is worn.
	bIsAppearancePending = true;
}

bool UAetherReplicator::IsSender() const
{
	const APawn* Pawn = Cast<APawn>(GetOwner());
	return Pawn ? Pawn->IsLocallyControlled() : GetOwner()->HasAuthority();
}

void UAetherReplicator::SendPose(float DeltaTime)
{
	PacketsDue += PacketsPerSecond * DeltaTime;
	if (PacketsDue < 1)
	{
		return;
	}
	PacketsDue = FMath::Frac(PacketsDue);
	// There is no pose until it has been through an update, or if it is no humanoid.
	FTransform Palm;
	if (Avatar->GetAvatarSocket(EAetherSocket::LeftPalm, Palm))
	{
		ServerPacket(Avatar->WritePacket(Quality));
	}
}

void UAetherReplicator::SendAppearance(float DeltaTime)
{
	SecondsUntilAppearance -= DeltaTime;
	const uint64 Revision = *Avatar->GetAvatar().appearance_revision();
	if (SecondsUntilAppearance > 0 || (bHasSentAppearance && Revision == SentRevision))
	{
		return;
	}
	SecondsUntilAppearance = AetherReplicator::SecondsBetweenAppearances;
	SentRevision = Revision;
	bHasSentAppearance = true;
	const TArray<uint8> Message = Avatar->WriteAppearance();
	if (Message.Num() > AetherReplicator::MaxAppearanceBytes)
	{
		UE_LOG(LogAether, Warning, TEXT("The appearance is not sent: it has %d bytes, and the limit is %d"), Message.Num(), AetherReplicator::MaxAppearanceBytes);
		return;
	}
	ServerAppearance(Message);
}
