// What the header tool and the net driver would do for the replicator. Calls take 5 frames, and every tenth unreliable one is lost.
#include <deque>

#include "Harness.h"
#include "Net/UnrealNetwork.h"

static TArray<UAetherReplicator*> Replicators;
static std::deque<std::pair<int32, TFunction<void()>>> InFlight;
static int32 NetworkFrame, UnreliableCount;

static void Send(bool bIsReliable, const TFunction<void()>& Call) {
    ReliableCount += bIsReliable;
    if (bIsReliable || ++UnreliableCount % 10 != 0) InFlight.emplace_back(NetworkFrame + 5, Call);
}

void Connect(const TArray<AActor*>& Copies) {
    Replicators.Reset();
    for (AActor* Copy : Copies) Replicators.Add(Copy->FindComponentByClass<UAetherReplicator>());
    check(Replicators[0]->GetIsReplicated() && Copies[0]->HasAuthority());
}

void Disconnect() {
    Replicators.Reset();
    InFlight.clear();
}

void DeliverMessages() {
    for (NetworkFrame++; !InFlight.empty() && InFlight.front().first <= NetworkFrame; InFlight.pop_front()) InFlight.front().second();
    for (int32 Client = 1; Client < Replicators.Num(); Client++) {
        TArray<FLifetimeProperty> Properties;
        Replicators[0]->GetLifetimeReplicatedProps(Properties);
        for (const FLifetimeProperty& Property : Properties) Property.Replicate(Replicators[0], Replicators[Client]);
    }
}

void UAetherReplicator::ServerPacket(const TArray<uint8>& Packet) {
    PacketCount++;
    if (Replicators.Contains(this)) Send(false, [Packet] { Replicators[0]->ServerPacket_Implementation(Packet); });
}

void UAetherReplicator::MulticastPacket(const TArray<uint8>& Packet) {
    check(this == Replicators[0]);
    MulticastPacket_Implementation(Packet);
    for (UAetherReplicator* Copy : Replicators)
        if (Copy != this) Send(false, [Copy, Packet] { Copy->MulticastPacket_Implementation(Packet); });
}

void UAetherReplicator::ServerAppearance(const TArray<uint8>& Message) {
    if (Replicators.Contains(this)) Send(true, [Message] { Replicators[0]->ServerAppearance_Implementation(Message); });
}
