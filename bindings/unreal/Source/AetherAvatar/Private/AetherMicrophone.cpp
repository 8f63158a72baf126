#include "AetherMicrophone.h"
#include "AetherAvatarComponent.h"
#include "AudioCapture.h"
#include "GameFramework/Pawn.h"

UAetherMicrophone::UAetherMicrophone()
{
	// Samples come on the device's own thread, so the tick only starts and stops it.
	PrimaryComponentTick.bCanEverTick = true;
	PrimaryComponentTick.TickInterval = 1;
}

void UAetherMicrophone::TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction)
{
	Super::TickComponent(DeltaTime, TickType, ThisTickFunction);
	const APawn* Pawn = Cast<APawn>(GetOwner());
	UAetherAvatarComponent* Avatar = GetOwner()->FindComponentByClass<UAetherAvatarComponent>();
	if (!Avatar || !Avatar->GetAvatar() || !Pawn || !Pawn->IsLocallyControlled() || !Pawn->IsPlayerControlled())
	{
		Stop();
	}
	else if (!Capture && !TryStart(*Avatar) && !bHasWarned)
	{
		bHasWarned = true;
		UE_LOG(LogAether, Warning, TEXT("There is no microphone, or no permission to use it yet. The mouth will move once there is"));
	}
}

void UAetherMicrophone::EndPlay(const EEndPlayReason::Type Reason)
{
	Stop();
	Super::EndPlay(Reason);
}

bool UAetherMicrophone::TryStart(UAetherAvatarComponent& Avatar)
{
	UAudioCapture* Device = NewObject<UAudioCapture>(this);
	if (!Device->OpenDefaultAudioStream())
	{
		return false;
	}
	Voice = *aether::Voice::create(uint32(Device->GetSampleRate()), uint32(Device->GetNumChannels()));
	if (!Voice || !Avatar.GetAvatar().set_voice(Voice))
	{
		return false;
	}
	// It holds only the handle, which the library refuses once the voice has ended.
	Device->AddGeneratorDelegate([Handle = AetherVoice(Voice)](const float* Samples, int32 Count) { aether_voice_push(Handle, Samples, size_t(Count)); });
	Device->StartCapturingAudio();
	Capture = Device;
	return true;
}

void UAetherMicrophone::Stop()
{
	if (Capture)
	{
		Capture->StopCapturingAudio();
	}
	Capture = nullptr;
	Voice.reset();
}
